//! Collections in brackets and braces, which is all that JSON has.

use super::matching::Step;
use super::outline::{Collection, Entry, Layout, Node, Shape, line_before};
use super::patcher::{Patcher, TypedItem};
use super::scalars;
use crate::yaml::data::Data;
use crate::yaml::write::{Syntax, quoted};

/// An entry with all that stands round it, which is `LEAD BODY BEFORE_COMMA , REMARK`.
#[derive(Clone, Default)]
struct Piece {
    /// Spaces, or a line feed with any comments above the entry.
    lead: String,
    body: String,
    before_comma: String,
    /// A comment to the end of the line, with the spaces before it.
    remark: String,
}

/// A collection taken apart at its commas.
struct Pieces {
    /// The bracket, and any comment on its line.
    opening: Piece,
    entries: Vec<Piece>,
    has_last_comma: bool,
    /// From after the last remark to the bracket.
    closing: String,
}

impl Patcher<'_> {
    pub fn flow(&self, node: &Node, collection: &Collection, steps: &[Step]) -> String {
        if let (true, Some(all)) = (node.span.len() == 2, only_added(collection, steps)) {
            return self.new_flow_value(&all, margin(self.text, node.span.start));
        }
        let Pieces { opening, entries, has_last_comma, closing } = self.pieces(node, collection);
        let first_space = entries.first().map_or("", |first| last_space(&first.lead));
        let later_space = match &entries[..] {
            [_, .., last] if !last.lead.is_empty() || self.style.is_packed => {
                last_space(&last.lead)
            }
            _ if first_space.contains('\n') => first_space,
            _ => {
                if self.style.is_packed {
                    ""
                } else {
                    " "
                }
            }
        };
        let new_line = self.new_line_in(node, &entries);

        // `carried` is what a removed entry leaves for the next: its line, and the comments above a key.
        let (mut pieces, mut carried) = (vec![opening], String::new());
        for &step in steps {
            let space = if pieces.len() == 1 { first_space } else { later_space };
            let mut piece = match step {
                Step::Keep(index) => entries[index].clone(),
                Step::Change { index, key, old, new } => Piece {
                    body: self.flow_entry(&collection.entries[index], key, old, new),
                    ..entries[index].clone()
                },
                Step::Add { key, new } => self.new_piece(key, new, space, &new_line),
                Step::Remove(index) => {
                    let gone = &entries[index];
                    if gone.lead.contains('\n') {
                        let comments = if collection.is_map { comments_in(&gone.lead) } else { "" };
                        carried =
                            [comments_in(&carried), comments, last_space(&gone.lead)].concat();
                    } else if let Some(last) =
                        pieces.last_mut().filter(|last| last.remark.is_empty())
                    {
                        // It shares its line, so the comment there is not its alone.
                        last.remark.clone_from(&gone.remark);
                    }
                    continue;
                }
            };
            let has_changed_role =
                step.index().is_some_and(|index| (index == 0) != (pieces.len() == 1));
            if has_changed_role && !piece.lead.contains('#') {
                piece.lead = space.to_owned();
            }
            let carried = std::mem::take(&mut carried);
            if piece.lead.contains('\n') {
                piece.lead.insert_str(0, comments_in(&carried));
            } else if !carried.is_empty() {
                piece.lead = carried;
            }
            pieces.push(piece);
        }
        let lead = comments_in(&carried).to_owned();
        let is_bare = pieces.len() == 1
            && pieces[0].remark.is_empty()
            && lead.is_empty()
            && !closing.contains('#');
        let (space, bracket) = closing.split_at(closing.len() - 1);
        let space = if is_bare {
            ""
        } else if !lead.is_empty() && !space.contains('\n') {
            &new_line
        } else {
            space
        };
        pieces.push(Piece { lead: lead + space, body: bracket.to_owned(), ..Piece::default() });
        joined(&pieces, has_last_comma, &new_line)
    }

    fn pieces(&self, node: &Node, collection: &Collection) -> Pieces {
        let bracket = node.span.start..node.span.start + 1;
        let bodies: Vec<_> = [bracket]
            .into_iter()
            .chain(collection.entries.iter().map(|entry| entry.span.clone()))
            .collect();
        let (mut pieces, mut lead, mut has_last_comma) = (Vec::new(), "", false);
        for (index, body) in bodies.iter().enumerate() {
            let after = &self.text
                [body.end..bodies.get(index + 1).map_or(node.span.end, |next| next.start)];
            let comma = comma_in(after);
            let (before_comma, after) =
                comma.map_or(("", after), |at| (&after[..at], &after[at + 1..]));
            let remark =
                after.split_once('\n').map(|(line, _)| line).filter(|line| line.contains('#'));
            let remark = remark.unwrap_or_default();
            let [own_lead, body, before_comma, own_remark] =
                [lead, &self.text[body.clone()], before_comma, remark].map(str::to_owned);
            pieces.push(Piece { lead: own_lead, body, before_comma, remark: own_remark });
            (lead, has_last_comma) = (&after[remark.len()..], comma.is_some());
        }
        Pieces {
            opening: pieces.remove(0),
            entries: pieces,
            has_last_comma,
            closing: lead.to_owned(),
        }
    }

    /// A line feed and the indent of the collection's own lines, or one that is deep enough if it has none.
    fn new_line_in(&self, node: &Node, entries: &[Piece]) -> String {
        let own =
            entries.iter().map(|piece| last_space(&piece.lead)).find(|space| space.contains('\n'));
        own.map_or_else(|| self.deeper_line(margin(self.text, node.span.start)), str::to_owned)
    }

    fn deeper_line(&self, margin: &str) -> String {
        let (mark, count) = match self.style.syntax {
            Syntax::Json => self.style.indent,
            // Past a dash and the key that follows it.
            Syntax::Yaml => (' ', 4),
        };
        format!("\n{margin}{}", mark.to_string().repeat(count))
    }

    pub fn flow_entry(
        &self,
        entry: &Entry,
        key: Option<&str>,
        old: Option<&Data>,
        new: &Data,
    ) -> String {
        let (value, typed) = (&entry.value, &self.text[entry.value.span.clone()]);
        let content = (old == Some(new)).then(|| typed.to_owned());
        let content = content
            .or_else(|| self.collection(value, old, new))
            .or_else(|| scalars::in_like_style(value, typed, old, new))
            .unwrap_or_else(|| self.new_flow_value(new, margin(self.text, entry.span.start)));
        let marks = match value.shape {
            Shape::Empty if entry.head_end == entry.key_end => ": ",
            Shape::Empty => " ",
            _ => "",
        };
        self.head(entry, key, value.span.start) + marks + &content
    }

    /// `space` is what stands before an entry in its place, and `new_line` is for one with comments.
    fn new_piece(&self, key: Option<&str>, value: &Data, space: &str, new_line: &str) -> Piece {
        let margin = &new_line[1..];
        let (comments, body) = match (key, self.moved_item(value)) {
            (Some(key), _) => {
                let colon = if self.style.is_packed { ":" } else { ": " };
                (
                    Vec::new(),
                    quoted(key, self.style.syntax) + colon + &self.new_flow_value(value, margin),
                )
            }
            (None, Some(typed)) if !self.style.spreads_maps => self.on_one_line(typed, value),
            (None, _) => (Vec::new(), self.new_flow_value(value, margin)),
        };
        let above: String = comments.iter().map(|comment| [new_line, comment].concat()).collect();
        Piece {
            lead: if above.is_empty() { space.to_owned() } else { above + new_line },
            body,
            ..Piece::default()
        }
    }

    /// An item from another list, as all of its comments and then its value in braces.
    pub fn on_one_line(&self, typed: TypedItem, new: &Data) -> (Vec<&str>, String) {
        let entry = &typed.entries.entries[typed.index];
        let own = &self.text[entry.value.span.clone()];
        let is_in_braces = entry.value.collection().is_some_and(|all| all.layout == Layout::Flow);
        let kept = match is_in_braces && !own.contains('\n') && entry.value.anchor == 0 {
            true => self.collection(&entry.value, Some(typed.data), new),
            false => None,
        };
        (self.comments_of(typed), kept.unwrap_or_else(|| new.inline(self.style.syntax)))
    }

    /// A value that is new to the text, on a line that starts with `margin`.
    pub fn new_flow_value(&self, value: &Data, margin: &str) -> String {
        let style = self.style;
        let (brackets, entries, always_spreads): (_, Vec<_>, _) = match value {
            Data::List(items) if !items.is_empty() => {
                (["[", "]"], items.iter().map(|item| (None, item)).collect(), style.spreads_lists)
            }
            Data::Map(pairs) if !pairs.is_empty() => (
                ["{", "}"],
                pairs.iter().map(|(key, value)| (Some(&**key), value)).collect(),
                style.spreads_maps,
            ),
            _ => return value.inline(style.syntax),
        };
        let spreads = always_spreads || style.is_indented && value.needs_lines();
        let new_line = self.deeper_line(margin);
        let [first_space, later_space] = match (spreads, style.is_packed) {
            (true, _) => [&*new_line; 2],
            (false, true) => [""; 2],
            (false, false) => ["", " "],
        };
        let bracket =
            |lead: String, body: &str| Piece { lead, body: body.to_owned(), ..Piece::default() };
        let mut pieces = vec![bracket(String::new(), brackets[0])];
        for (key, value) in entries {
            let space = if pieces.len() == 1 { first_space } else { later_space };
            pieces.push(self.new_piece(key, value, space, &new_line));
        }
        pieces.push(bracket(
            if spreads { format!("\n{margin}") } else { String::new() },
            brackets[1],
        ));
        joined(&pieces, false, &new_line)
    }
}

/// The first and the last piece are the brackets.
fn joined(pieces: &[Piece], has_last_comma: bool, new_line: &str) -> String {
    let (mut out, mut is_in_comment) = (String::new(), false);
    for (index, piece) in pieces.iter().enumerate() {
        out += if is_in_comment && !piece.lead.contains('\n') { new_line } else { &piece.lead };
        out += &piece.body;
        out += &piece.before_comma;
        if index > 0 && index + 2 < pieces.len() + usize::from(has_last_comma) {
            out.push(',');
        }
        out += &piece.remark;
        is_in_comment = !piece.remark.is_empty();
    }
    out
}

/// The content of a collection that had none.
fn only_added(collection: &Collection, steps: &[Step]) -> Option<Data> {
    let added = steps.iter().map(|step| match *step {
        Step::Add { key, new } => Some((key.unwrap_or_default().to_owned(), new.clone())),
        _ => None,
    });
    let pairs: Vec<_> = added.collect::<Option<_>>()?;
    Some(if collection.is_map {
        Data::Map(pairs)
    } else {
        Data::List(pairs.into_iter().map(|pair| pair.1).collect())
    })
}

/// Where the comma is in the spaces and comments between two entries.
fn comma_in(between: &str) -> Option<usize> {
    let mut is_comment = false;
    between.find(|c| {
        is_comment = c == '#' || is_comment && c != '\n';
        c == ',' && !is_comment
    })
}

/// A lead from its last line feed on.
fn last_space(lead: &str) -> &str {
    &lead[lead.rfind('\n').unwrap_or(0)..]
}

/// A lead up to its last line feed, if it has a comment.
fn comments_in(lead: &str) -> &str {
    if lead.contains('#') { &lead[..lead.rfind('\n').unwrap_or(0)] } else { "" }
}

/// The spaces that a byte's line starts with.
fn margin(text: &str, at: usize) -> &str {
    let line = line_before(text, at);
    &line[..line.len() - line.trim_start().len()]
}
