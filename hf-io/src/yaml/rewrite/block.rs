//! Collections that have a line for each entry.

use super::matching::Step;
use super::outline::{Collection, Entry, Layout, Node, Shape, indent_of, line_end};
use super::patcher::{Patcher, reindented};
use super::scalars;
use crate::yaml::data::Data;
use crate::yaml::write::{self, Syntax};

impl Patcher<'_> {
    pub fn block(
        &self,
        node: &Node,
        collection: &Collection,
        indent: usize,
        steps: &[Step],
    ) -> String {
        let mut out = String::new();
        for &step in steps {
            match step {
                Step::Keep(index) => {
                    out += &self.lead(node, collection, index, indent);
                    out += &self.text[collection.entries[index].span.clone()];
                }
                Step::Change { index, key, old, new } => {
                    out += &self.lead(node, collection, index, indent);
                    out += &self.block_entry(&collection.entries[index], indent, key, old, new);
                }
                // The comments above an item are its own. Those above a key may head a whole section.
                Step::Remove(index) => {
                    let lead = self.lead(node, collection, index, indent);
                    if collection.is_map && lead.contains('#') {
                        out += lead.rsplit_once('\n').map_or("", |(comments, _)| comments);
                    }
                }
                Step::Add { key: Some(key), new } => {
                    let value = write::after_key(new, indent, self);
                    out += &format!("\n{:indent$}{}:{value}", "", write::quoted(key, Syntax::Yaml));
                }
                Step::Add { key: None, new } => out += &write::item_lines(new, indent, self),
            }
        }
        // A block that starts after a dash, or starts the document, does so still.
        let starts_in_line = node.span.start == collection.entries[0].span.start;
        if starts_in_line { out.trim_start().to_owned() } else { out }
    }

    /// What comes before an entry: a line feed, any comments and blank lines, and its indent.
    fn lead(&self, node: &Node, collection: &Collection, index: usize, indent: usize) -> String {
        let start = index
            .checked_sub(1)
            .map_or(node.span.start, |previous| collection.entries[previous].span.end);
        match &self.text[start..collection.entries[index].span.start] {
            "" => format!("\n{:indent$}", ""),
            lead => lead.to_owned(),
        }
    }

    fn block_entry(
        &self,
        entry: &Entry,
        indent: usize,
        key: Option<&str>,
        old: Option<&Data>,
        new: &Data,
    ) -> String {
        let value = &entry.value;
        let in_place = |content: &str| {
            self.head(entry, key, value.span.start)
                + content
                + &self.text[value.span.end..entry.span.end]
        };
        let is_blank_pair =
            value.span.len() == 2 && value.collection().is_some_and(|all| all.entries.is_empty());
        // An edit that has become a group would otherwise have all its members on its one line.
        let outgrows_line = key.is_some()
            && new.needs_lines()
            && !self.text[value.span.clone()].contains('\n')
            && old.is_some_and(|old| !old.needs_lines());
        if old == Some(new) {
            return in_place(&self.text[value.span.clone()]);
        } else if !is_blank_pair
            && !outgrows_line
            && let Some(content) = self.collection(value, old, new)
        {
            return in_place(&content);
        }
        let typed = &self.text[value.span.clone()];
        let is_block_text =
            matches!(value.shape, Shape::Scalar(_)) && typed.starts_with(['|', '>']);
        if let Data::Text(text) = new
            && is_block_text
            && self.style.allows_block_text
        {
            let (header, lines) = typed.split_once('\n').unwrap_or((typed, ""));
            let has_own_indent =
                !header.split('#').next().unwrap_or_default().contains(char::is_numeric);
            let first_line =
                lines.lines().find(|line| !line.trim().is_empty()).filter(|_| has_own_indent);
            let step = first_line.map_or(2, |line| indent_of(line).saturating_sub(indent));
            if let Some(block) = write::block_text(text, indent, step) {
                return in_place(&with_remark(
                    &block,
                    header.trim_start_matches(|c: char| !c.is_whitespace()),
                ));
            }
        }

        let is_item = entry.key_end == entry.span.start;
        let fresh = if is_item {
            write::after_dash(new, indent, self)
        } else {
            write::after_key(new, indent, self)
        };
        let is_block = value.collection().is_some_and(|all| matches!(all.layout, Layout::Block(_)));
        if !fresh.contains('\n') && !typed.is_empty() && !is_block && !is_block_text {
            return in_place(
                &scalars::in_like_style(value, typed, old, new)
                    .unwrap_or_else(|| fresh[1..].to_owned()),
            );
        }
        // The value takes another shape, and the comment on the key's line stays on it.
        let first_line = entry.head_end..line_end(self.text, entry.head_end);
        let remark = self.outline.comments(first_line.clone()).next().map_or("", |comment| {
            let code = self.text[first_line].trim_end().strip_suffix(comment).unwrap_or_default();
            &self.text[entry.head_end + code.trim_end().len()..]
                [..code.len() - code.trim_end().len() + comment.len()]
        });
        let below = &self.text[line_end(self.text, value.span.end)..entry.span.end];
        self.head(entry, key, entry.head_end) + &with_remark(&fresh, remark) + below
    }
}

impl write::Source for Patcher<'_> {
    fn allows_block_text(&self) -> bool {
        self.style.allows_block_text
    }

    fn typed_item(&self, item: &Data, indent: usize) -> Option<String> {
        let typed = self.moved_item(item)?;
        let entry = &typed.entries.entries[typed.index];
        if let Layout::Block(own) = typed.entries.layout {
            let lead = self.lead(typed.list, typed.entries, typed.index, own);
            return Some(reindented(
                &(lead + &self.block_entry(entry, own, None, Some(typed.data), item)),
                own,
                indent,
            ));
        }
        let (comments, body) = self.on_one_line(typed, item);
        let comments: String =
            comments.iter().map(|comment| format!("\n{:indent$}{comment}", "")).collect();
        Some(format!("{comments}\n{:indent$}- {body}", ""))
    }
}

/// Puts a comment, with the spaces before it, at the end of the first line.
fn with_remark(text: &str, remark: &str) -> String {
    let (first, rest) = text.split_at(line_end(text, 0));
    [first, remark, rest].concat()
}
