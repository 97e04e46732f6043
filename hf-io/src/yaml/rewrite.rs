//! Changes a YAML text to say something new, and keeps the lines of all that is still the same.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_saphyr::Location;

use super::positions::Tree;
use super::write::{Data, Syntax, write};
use crate::Error;

/// Changes `text`, which reads as `old`, so that it reads as `new`. Keys and items that are the same
/// keep their lines and comments, moved ones too.
///
/// A changed item that is written on one line, and a list that was empty, are written afresh. So is a
/// whole text that is JSON, or in which a change goes through an anchor or an alias. Fails if
/// the result would not read back, as with a number that is not finite.
pub fn rewrite<T: Serialize + DeserializeOwned>(
    text: &[u8],
    old: &T,
    new: &T,
) -> Result<String, Error> {
    let (old_data, data) = (Data::of(old)?, Data::of(new)?);
    let reads_back = |text: &str| {
        Ok::<_, Error>(Data::of(&super::parse::<T>(text.as_bytes(), "document")?)? == data)
    };
    let text = encoding_rs::UTF_8.decode(text).0;
    if old_data == data {
        return Ok(text.into_owned());
    }
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    let mut merger =
        Merger { lines: text.lines().map(str::to_owned).collect(), typed: HashMap::new() };
    let (tree, all) = (Tree::of(text.as_bytes())?, 0..merger.lines.len());
    merger.gather(all.clone(), &tree, &old_data);
    let merged = merger.block(all, &tree, [&old_data, &data]).filter(|_| !is_json);
    let result = match merged.filter(|text| reads_back(text).is_ok_and(|same| same)) {
        Some(merged) => merged,
        None => {
            let fresh = write(new, if is_json { Syntax::Json } else { Syntax::Yaml })?;
            let why = "a value, such as a number that is not finite, would not read back the same";
            reads_back(&fresh)
                .is_ok_and(|same| same)
                .then_some(fresh)
                .ok_or_else(|| Error::new(why))?
        }
    };
    Ok(if text.contains("\r\n") { result.replace('\n', "\r\n") } else { result })
}

/// A key or an item that starts a line.
struct Entry {
    /// Its comments come first, from here on.
    start: usize,
    body: Range<usize>,
    indent: usize,
}

struct Merger<'a> {
    lines: Vec<String>,
    /// Each item of any list as it was typed, without its indent, for when it moves to another list.
    typed: HashMap<&'a Data, Vec<String>>,
}

impl<'a> Merger<'a> {
    fn gather(&mut self, lines: Range<usize>, tree: &Tree, data: &'a Data) {
        // An item's first key shares its line with the dash, so keys are told apart by their lines alone.
        let starts = tree.keys.iter().map(|key| key.0.referenced.line() as usize);
        let ends = starts.clone().skip(1).map(|line| line.saturating_sub(1)).chain([lines.end]);
        for ((key, inner), (start, end)) in tree.keys.iter().zip(starts.zip(ends)) {
            data.get(&key.value)
                .filter(|_| start < end)
                .into_iter()
                .for_each(|value| self.gather(start..end, inner, value));
        }
        let Data::List(items) = data else { return };
        let entries =
            self.entries(&lines, tree.items.iter().map(|item| item.referenced).collect(), "-");
        for (entry, (item, inner)) in
            entries.into_iter().flatten().zip(items.iter().zip(&tree.items))
        {
            let unindented = |line: &String| {
                line[line.bytes().take(entry.indent).take_while(|&b| b == b' ').count()..]
                    .to_owned()
            };
            self.typed.entry(item).or_insert_with(|| {
                self.lines[entry.start..entry.body.end].iter().map(unindented).collect()
            });
            self.gather(entry.body, &inner.value, item);
        }
    }

    fn copy(&self, lines: Range<usize>, out: &mut String) {
        self.lines[lines].iter().for_each(|line| out.extend([line, "\n"]));
    }

    /// Where the comments and blank lines just before `line` start. Deeper ones may be a floor plan.
    fn comments_before(&self, line: usize, limit: usize, indent: usize) -> usize {
        let is_comment = |text: &&String| {
            let rest = text.trim_start();
            rest.is_empty() || rest.starts_with('#') && text.len() - rest.len() <= indent
        };
        line - self.lines[limit..line].iter().rev().take_while(is_comment).count()
    }

    /// `None` unless each has a line of its own, after `mark`.
    fn entries(
        &self,
        lines: &Range<usize>,
        places: Vec<Location>,
        mark: &str,
    ) -> Option<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        for place in places {
            let line =
                (place.line() as usize).checked_sub(1).filter(|line| lines.contains(line))?;
            let before = self.lines[line].get(..(place.column() as usize).checked_sub(1)?)?;
            let indent = before.len() - before.trim_start().len();
            let limit = entries.last().map_or(lines.start, |last| last.body.start + 1);
            if before.trim() != mark || limit > line {
                return None;
            }
            // What stands above the first is about the whole block, unless it touches an item.
            let start = self.comments_before(line, limit, indent);
            let start = if entries.is_empty() && mark.is_empty() { line } else { start };
            entries.last_mut().into_iter().for_each(|last| last.body.end = start);
            let end = self.comments_before(lines.end, line + 1, indent);
            entries.push(Entry { start, body: line..end, indent });
        }
        Some(entries).filter(|entries| !entries.is_empty())
    }

    /// The new text of a block of keys or of items, unless it has to be written afresh.
    fn block(&mut self, lines: Range<usize>, tree: &Tree, data: [&Data; 2]) -> Option<String> {
        let (entries, body) = match data {
            [Data::Map(_), Data::Map(new)] if !new.is_empty() => {
                let entries = self.entries(
                    &lines,
                    tree.keys.iter().map(|key| key.0.referenced).collect(),
                    "",
                )?;
                let body = self.keys(&entries, tree, data, new);
                (entries, body)
            }
            [Data::List(old), Data::List(new)]
                if !new.is_empty() && old.len() == tree.items.len() =>
            {
                let entries = self.entries(
                    &lines,
                    tree.items.iter().map(|item| item.referenced).collect(),
                    "-",
                )?;
                let body = self.items(&entries, tree, old, new);
                (entries, body)
            }
            _ => return None,
        };
        let mut out = String::new();
        self.copy(lines.start..entries[0].start, &mut out);
        out += &body;
        self.copy(entries[entries.len() - 1].body.end..lines.end, &mut out);
        Some(out)
    }

    fn keys(
        &mut self,
        entries: &[Entry],
        tree: &Tree,
        [old, new]: [&Data; 2],
        pairs: &[(String, Data)],
    ) -> String {
        let mut texts: Vec<(&str, String)> = Vec::new();
        for (entry, (key, inner)) in entries.iter().zip(&tree.keys) {
            let (key, mut out) = (key.value.as_str(), String::new());
            match (old.get(key), new.get(key)) {
                (old, new) if old == new => self.copy(entry.start..entry.body.end, &mut out),
                (_, None) => continue,
                (old, Some(new)) => {
                    let below = entry.body.start + 1..entry.body.end;
                    match old.and_then(|old| self.block(below, inner, [old, new])) {
                        Some(block) => {
                            self.copy(entry.start..entry.body.start + 1, &mut out);
                            out += &block;
                        }
                        None => self
                            .afresh(entry, &mut out, |out| new.under_key(key, entry.indent, out)),
                    }
                }
            }
            texts.push((key, out));
        }
        // A new key goes after the one that comes before it in the document.
        let mut at = 0;
        for (key, value) in pairs {
            match texts.iter().position(|text| text.0 == key) {
                Some(known) => at = known + 1,
                None if old.get(key) == Some(value) => {}
                None => {
                    texts.insert(at, (key, String::new()));
                    value.under_key(key, entries[0].indent, &mut texts[at].1);
                    at += 1;
                }
            }
        }
        texts.into_iter().map(|text| text.1).collect()
    }

    fn items(&mut self, entries: &[Entry], tree: &Tree, old: &[Data], new: &[Data]) -> String {
        let mut unused = HashMap::<&Data, Vec<usize>>::new();
        old.iter()
            .enumerate()
            .rev()
            .for_each(|(at, item)| unused.entry(item).or_default().push(at));
        let same: Vec<_> = new.iter().map(|item| unused.get_mut(item)?.pop()).collect();
        let mut left: Vec<usize> = unused.into_values().flatten().collect();
        left.sort_unstable();

        let (mut out, mut next) = (String::new(), 0);
        for (item, same) in new.iter().zip(same) {
            if let Some(at) = same {
                self.copy(entries[at].start..entries[at].body.end, &mut out);
                next = at + 1;
                continue;
            }
            if let Some(typed) = self.typed.get(item).filter(|_| !old.contains(item)) {
                let indent = |line: &String| if line.is_empty() { 0 } else { entries[0].indent };
                typed.iter().for_each(|line| out += &format!("{:1$}{line}\n", "", indent(line)));
                continue;
            }
            let by_id =
                left.iter().position(|&at| id_of(item).is_some() && id_of(&old[at]) == id_of(item));
            let in_place =
                || left.binary_search(&next).ok().filter(|_| id_of(&old[next]).is_none());
            let Some(at) = by_id.or_else(in_place).map(|found| left.remove(found)) else {
                item.as_item(entries[0].indent, &mut out);
                continue;
            };
            let (entry, dash) = (&entries[at], entries[at].indent..=entries[at].indent);
            // Without its dash, an item is a block like any other.
            self.lines[entry.body.start].replace_range(dash.clone(), " ");
            let is_indented =
                |block: &String| block.bytes().take(entry.indent + 2).all(|b| b == b' ');
            match self
                .block(entry.body.clone(), &tree.items[at].value, [&old[at], item])
                .filter(is_indented)
            {
                Some(mut block) => {
                    block.replace_range(dash, "-");
                    self.copy(entry.start..entry.body.start, &mut out);
                    out += &block;
                }
                None => self.afresh(entry, &mut out, |out| item.as_item(entry.indent, out)),
            }
            next = at + 1;
        }
        out
    }

    /// Writes an entry anew, under its old comments and before the one at the end of its first line.
    fn afresh(&self, entry: &Entry, out: &mut String, write: impl FnOnce(&mut String)) {
        self.copy(entry.start..entry.body.start, out);
        let (start, line) = (out.len(), &self.lines[entry.body.start]);
        write(out);
        let code = line
            .split_once(" #")
            .map(|(code, _)| code)
            .filter(|code| ['"', '\''].iter().all(|&quote| code.matches(quote).count() % 2 == 0));
        if let (Some(code), Some(end)) = (code, out[start..].find('\n')) {
            out.insert_str(start + end, &line[code.trim_end().len()..]);
        }
    }
}

/// An item's `id`, which an edit has under its kind.
fn id_of(item: &Data) -> Option<&Data> {
    match item {
        Data::Map(pairs) if pairs.len() == 1 => item.get("id").or(pairs[0].1.get("id")),
        _ => item.get("id"),
    }
}
