//! Gives the new text of each value from its old text, its old data and its new data.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::matching::{self, Step, id_of, likeness};
use super::outline::{Collection, Entry, Layout, Node, Outline, Shape, indent_of};
use crate::yaml::data::Data;
use crate::yaml::write::Syntax;

/// How values that are new to the text are written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub syntax: Syntax,
    /// Whether a text of several lines may go under a `|`.
    pub allows_block_text: bool,
    /// Whether it is JSON of more than one line.
    pub is_indented: bool,
    /// Whether it is JSON whose every object, or whose every array, has a line for each entry.
    pub spreads_maps: bool,
    pub spreads_lists: bool,
    /// Whether it is JSON with no spaces after its marks.
    pub is_packed: bool,
    /// What each level of JSON is indented by.
    pub indent: (char, usize),
}

impl Style {
    pub fn of(outline: &Outline, syntax: Syntax, allows_block_text: bool) -> Self {
        let (text, is_json) = (outline.text, syntax == Syntax::Json);
        let all_spread = |is_map| {
            let mut all = outline.root.descendants().filter_map(|node| {
                let first =
                    node.collection().filter(|all| all.is_map == is_map)?.entries.first()?;
                Some(text[node.span.start..first.span.start].contains('\n'))
            });
            is_json && all.next() == Some(true) && all.all(|is_spread| is_spread)
        };
        let first = outline.root.collection().and_then(|root| root.entries.first());
        let margin = first.map_or("", |entry| super::outline::line_before(text, entry.span.start));
        let is_margin = !margin.is_empty() && margin.trim().is_empty();
        Self {
            syntax,
            allows_block_text,
            is_indented: is_json && text.trim_end().contains('\n'),
            spreads_maps: all_spread(true),
            spreads_lists: all_spread(false),
            is_packed: is_json
                && first.is_some_and(|entry| entry.head_end == entry.value.span.start),
            indent: if is_margin {
                (if margin.starts_with('\t') { '\t' } else { ' ' }, margin.len())
            } else {
                (' ', 2)
            },
        }
    }
}

/// An item of any list in the text, which may turn up in another.
#[derive(Clone, Copy)]
pub(super) struct TypedItem<'a> {
    pub list: &'a Node,
    pub entries: &'a Collection,
    pub index: usize,
    pub data: &'a Data,
}

pub(super) struct Patcher<'a> {
    pub outline: &'a Outline<'a>,
    pub text: &'a str,
    pub style: Style,
    data: &'a [Data; 2],
    /// By their IDs, or else by their data.
    typed_items: OnceCell<HashMap<&'a Data, Vec<TypedItem<'a>>>>,
}

impl<'a> Patcher<'a> {
    pub fn new(outline: &'a Outline<'a>, style: Style, data: &'a [Data; 2]) -> Self {
        Self { outline, text: outline.text, style, data, typed_items: OnceCell::new() }
    }

    pub fn document(&self) -> String {
        let (root, [old, new]) = (&self.outline.root, self.data);
        let content =
            self.collection(root, Some(old), new).unwrap_or_else(|| self.new_flow_value(new, ""));
        self.spliced(0..self.text.len(), root.span.clone(), &content)
    }

    /// The text of `whole`, with `part` of it replaced.
    pub fn spliced(&self, whole: Range<usize>, part: Range<usize>, with: &str) -> String {
        [&self.text[whole.start..part.start], with, &self.text[part.end..whole.end]].concat()
    }

    /// The text in place of a node's span, if it is a collection that can stay one of its kind.
    pub fn collection(&self, node: &Node, old: Option<&Data>, new: &Data) -> Option<String> {
        let collection = node.collection()?;
        let steps = self.steps(collection, old, new)?;
        match collection.layout {
            Layout::Block(_) if steps.iter().all(|step| matches!(step, Step::Remove(_))) => None,
            Layout::Block(indent) => Some(self.block(node, collection, indent, &steps)),
            Layout::Flow => Some(self.flow(node, collection, &steps)),
            Layout::BarePair => match (&collection.entries[..], &steps[..]) {
                ([entry], &[Step::Change { key, old, new, .. }]) => {
                    Some(self.flow_entry(entry, key, old, new))
                }
                _ => None,
            },
        }
    }

    fn steps<'d>(
        &self,
        collection: &Collection,
        old: Option<&'d Data>,
        new: &'d Data,
    ) -> Option<Vec<Step<'d>>> {
        static NO_KEYS: Data = Data::Map(Vec::new());
        match (old, new) {
            (Some(Data::Map(_)) | None, Data::Map(_)) if collection.is_map => {
                let merged = super::aliases::merged_keys(self.outline, collection);
                Some(matching::keys(&collection.entries, &merged, old.unwrap_or(&NO_KEYS), new))
            }
            (Some(Data::List(old)), Data::List(new)) => matching::items(collection, old, new),
            (None, Data::List(new)) => matching::items(collection, &[], new),
            // A bare list may stand for the key that holds it, as a palette's stops do.
            (Some(old @ Data::Map(_)), Data::Map(pairs)) if old.pairs().len() == pairs.len() => {
                match pairs
                    .iter()
                    .filter(|(key, value)| old.get(key) != Some(value))
                    .collect::<Vec<_>>()[..]
                {
                    [(key, new @ Data::List(_))] => {
                        self.steps(collection, Some(old.get(key)?), new)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// An entry's text up to `end`, under a new key if it has one.
    pub fn head(&self, entry: &Entry, key: Option<&str>, end: usize) -> String {
        let quoted = key.map(|key| crate::yaml::write::quoted(key, self.style.syntax));
        [
            quoted.as_deref().unwrap_or(&self.text[entry.span.start..entry.key_end]),
            &self.text[entry.key_end..end],
        ]
        .concat()
    }

    /// The item in the text that a new item of some other list was.
    pub fn moved_item(&self, item: &Data) -> Option<TypedItem<'a>> {
        let all = self.typed_items.get_or_init(|| {
            let mut all = HashMap::new();
            gather_items(&self.outline.root, &self.data[0], &mut all);
            all
        });
        let namesakes =
            [id_of(item), Some(item)].into_iter().flatten().filter_map(|key| all.get(key));
        let rated = namesakes.flatten().map(|typed| (likeness(typed.data, item), typed));
        rated
            .filter(|rated| rated.0 >= 0.5)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|rated| *rated.1)
    }

    /// The comments above an item, in it and after it.
    pub fn comments_of(&self, item: TypedItem) -> Vec<&'a str> {
        let (entries, end_of_line) =
            (&item.entries.entries, |at| super::outline::line_end(self.text, at));
        let before = item
            .index
            .checked_sub(1)
            .map_or(item.list.span.start, |previous| entries[previous].span.end);
        let own = &entries[item.index].span;
        let next = entries.get(item.index + 1).map_or(item.list.span.end, |next| next.span.start);
        self.outline
            .comments(end_of_line(before).min(own.start)..end_of_line(own.end).min(next))
            .collect()
    }
}

fn gather_items<'a>(
    node: &'a Node,
    data: &'a Data,
    all: &mut HashMap<&'a Data, Vec<TypedItem<'a>>>,
) {
    let Shape::Collection(entries) = &node.shape else { return };
    for (index, entry) in entries.entries.iter().enumerate() {
        let inner = match data {
            Data::List(items) => items.get(index).filter(|item| matches!(item, Data::Map(_))),
            _ => data.get(&entry.key),
        };
        let Some(data) = inner else { continue };
        if !entries.is_map {
            all.entry(id_of(data).unwrap_or(data)).or_default().push(TypedItem {
                list: node,
                entries,
                index,
                data,
            });
        }
        gather_items(&entry.value, data, all);
    }
}

/// Moves every line but the first from one indent to another.
pub(super) fn reindented(text: &str, from: usize, to: usize) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |all, line| match line {
        "" => all + "\n",
        _ => all + &format!("\n{:to$}{}", "", &line[indent_of(line).min(from)..]),
    })
}
