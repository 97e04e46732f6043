//! The data knows nothing of anchors, so an alias has to keep its value when its anchor changes.

use std::collections::BTreeMap;

use hf_grid::{Limit, Limits};

use super::outline::{Collection, Node, Outline, Shape};
use crate::yaml::write::{Syntax, quoted};

/// Anchored nodes by the parser's numbers for them.
type Anchors<'a> = BTreeMap<usize, &'a Node>;

pub(super) fn all_anchors<'a>(outline: &'a Outline) -> Anchors<'a> {
    outline
        .root
        .descendants()
        .filter(|node| node.anchor > 0)
        .map(|node| (node.anchor, node))
        .collect()
}

/// The anchors whose text is no longer in `patched`.
pub(super) fn changed_anchors<'a>(outline: &'a Outline, patched: &str) -> Anchors<'a> {
    let (mut anchors, text) = (all_anchors(outline), outline.text);
    anchors.retain(|_, node| {
        let own = &text[text[..node.span.start].rfind('&').unwrap_or(0)..node.span.end];
        let ends_there = |(at, _)| {
            patched[at + own.len()..]
                .chars()
                .next()
                .is_none_or(|c: char| c.is_whitespace() || ",]}".contains(c))
        };
        !patched.match_indices(own).any(ends_there)
    });
    anchors
}

/// The text with a value in place of each alias of some anchors. `None` if there is no such alias, or
/// the text would be past its limit.
pub(super) fn written_out(outline: &Outline, chosen: &Anchors, limits: Limits) -> Option<String> {
    let (all, mut out, mut copied) = (all_anchors(outline), String::new(), 0);
    for node in outline.root.descendants() {
        if matches!(node.shape, Shape::Alias(anchor) if chosen.contains_key(&anchor)) {
            out += &outline.text[copied..node.span.start];
            write_on_one_line(outline.text, node, &all, 0, limits, &mut out)?;
            copied = node.span.end;
        }
    }
    (copied > 0).then(|| out + &outline.text[copied..])
}

fn write_on_one_line(
    text: &str,
    node: &Node,
    anchors: &Anchors,
    depth: usize,
    limits: Limits,
    out: &mut String,
) -> Option<()> {
    if limits.is_passed(Limit::Nesting, depth / 2) || limits.is_passed(Limit::TextBytes, out.len())
    {
        return None;
    }
    match &node.shape {
        Shape::Empty => *out += "null",
        Shape::Alias(anchor) => {
            write_on_one_line(text, anchors.get(anchor)?, anchors, depth + 1, limits, out)?
        }
        Shape::Scalar(value) => match &text[node.span.clone()] {
            typed if typed.contains(['\n', ',', '[', ']', '{', '}']) => {
                *out += &quoted(value, Syntax::Json)
            }
            typed => *out += typed,
        },
        Shape::Collection(Collection { is_map, entries, .. }) => {
            out.push(if *is_map { '{' } else { '[' });
            for (index, entry) in entries.iter().enumerate() {
                *out += if index > 0 { ", " } else { "" };
                if *is_map {
                    *out += &if entry.key == "<<" {
                        entry.key.clone()
                    } else {
                        quoted(&entry.key, Syntax::Yaml)
                    };
                    *out += ": ";
                }
                write_on_one_line(text, &entry.value, anchors, depth + 1, limits, out)?;
            }
            out.push(if *is_map { '}' } else { ']' });
        }
    }
    Some(())
}

/// The keys that a mapping's `<<` brings in.
pub(super) fn merged_keys(outline: &Outline, map: &Collection) -> Vec<String> {
    let Some(merge) = map.entries.iter().find(|entry| entry.key == "<<") else { return Vec::new() };
    let (mut anchors, mut keys, mut waiting) =
        (all_anchors(outline), Vec::new(), vec![&merge.value]);
    while let Some(node) = waiting.pop() {
        match &node.shape {
            Shape::Alias(anchor) => waiting.extend(anchors.remove(anchor)),
            Shape::Collection(source) => {
                for entry in &source.entries {
                    match source.is_map && entry.key != "<<" {
                        true => keys.push(entry.key.clone()),
                        false => waiting.push(&entry.value),
                    }
                }
            }
            Shape::Empty | Shape::Scalar(_) => {}
        }
    }
    keys
}
