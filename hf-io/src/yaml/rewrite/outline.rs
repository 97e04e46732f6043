//! Where each value, key and comment of a document is in its text, by byte.

use std::ops::Range;

use hf_grid::Limit;
use serde_saphyr::granit_parser::{Event, Parser, Span, StructureStyle};

pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub root: Node,
    /// In order, each from its `#` to the end of its line.
    comments: Vec<Range<usize>>,
}

pub(super) struct Node {
    /// Without its anchor and its tag. A block collection goes on to the end of its last line, and if
    /// it starts on a line of its own, this starts at the end of the line above its first comment.
    pub span: Range<usize>,
    /// The parser's number for its anchor, or 0.
    pub anchor: usize,
    pub shape: Shape,
}

pub(super) enum Shape {
    /// Nothing is written.
    Empty,
    Scalar(String),
    /// Holds its anchor's number.
    Alias(usize),
    Collection(Collection),
}

pub(super) struct Collection {
    pub is_map: bool,
    pub layout: Layout,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A line for each entry, at this indent.
    Block(usize),
    /// In brackets or braces.
    Flow,
    /// The `a: 1` of `[a: 1]`, which has no braces.
    BarePair,
}

/// A key with its value, or an item with its dash.
pub(super) struct Entry {
    /// Empty for an item.
    pub key: String,
    /// In a block, it goes on to the end of its line, and over any comments that are indented under it.
    pub span: Range<usize>,
    pub key_end: usize,
    /// Where its colon or dash, and then its value's anchor and tag, have ended.
    pub head_end: usize,
    pub value: Node,
}

impl<'a> Outline<'a> {
    /// `None` if the text is not valid, or has a key that is no scalar.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut events = Parser::new_from_str(text).map_while(Result::ok);
        let mut reader = Reader { text, at: 0, comments: Vec::new(), events: &mut events };
        reader.events.next().filter(|event| matches!(event.0, Event::StreamStart { .. }))?;
        if let (Event::DocumentStart { explicit: true, .. }, span) = reader.events.next()? {
            reader.at = span.byte_range()?.end;
        }
        let first = reader.next_event()?;
        let (_, root) = reader.node(first, 0)?;
        let mut comments = reader.comments;
        comments.sort_by_key(|comment| comment.start);
        comments.dedup();
        Some(Self { text, root, comments })
    }

    /// The comments that start within some bytes.
    pub fn comments(&self, bytes: Range<usize>) -> impl Iterator<Item = &'a str> {
        let first = self.comments.partition_point(|comment| comment.start < bytes.start);
        let within =
            self.comments[first..].iter().take_while(move |comment| comment.start < bytes.end);
        within.map(|comment| self.text[comment.clone()].trim_end())
    }
}

impl Node {
    pub fn collection(&self) -> Option<&Collection> {
        match &self.shape {
            Shape::Collection(collection) => Some(collection),
            _ => None,
        }
    }

    /// Itself and all that it holds, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(
                node.collection()
                    .iter()
                    .flat_map(|all| all.entries.iter().rev().map(|entry| &entry.value)),
            );
            Some(node)
        })
    }
}

/// Where the line that a byte is in ends, before its line feed.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// The text from the start of a byte's line up to it.
pub(super) fn line_before(text: &str, at: usize) -> &str {
    &text[text[..at].rfind('\n').map_or(0, |feed| feed + 1)..at]
}

pub(super) fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Follows the parser through the text. Its events say what comes next, but not where the marks are.
struct Reader<'a, 'e> {
    text: &'a str,
    /// Just after all that has been read.
    at: usize,
    comments: Vec<Range<usize>>,
    events: &'e mut dyn Iterator<Item = (Event<'a>, Span)>,
}

impl<'a> Reader<'a, '_> {
    fn next_event(&mut self) -> Option<(Event<'a>, Span)> {
        let is_content = |event: &Event| {
            matches!(
                event,
                Event::Scalar { .. }
                    | Event::Alias { .. }
                    | Event::SequenceStart { .. }
                    | Event::SequenceEnd { .. }
                    | Event::MappingStart { .. }
                    | Event::MappingEnd { .. }
            )
        };
        (&mut self.events).find(|event| is_content(&event.0))
    }

    /// Where the next mark or word starts, past spaces and comments.
    fn peek(&mut self) -> usize {
        let mut at = self.at;
        loop {
            at =
                self.text.len() - self.text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len();
            if !self.text[at..].starts_with('#') {
                return at;
            }
            self.comments.push(at..line_end(self.text, at));
            at = line_end(self.text, at);
        }
    }

    /// Steps over a mark if it comes next, and says where it was.
    fn take(&mut self, marks: &[char]) -> Option<usize> {
        let at = self.peek();
        self.text[at..].starts_with(marks).then(|| self.at = at + 1).map(|()| at)
    }

    /// Also gives where its anchor and its tag end.
    fn node(&mut self, (event, span): (Event<'a>, Span), depth: usize) -> Option<(usize, Node)> {
        let (anchor, has_tag) = match &event {
            Event::Scalar { anchor_id, tag, .. }
            | Event::SequenceStart { anchor_id, tag, .. }
            | Event::MappingStart { anchor_id, tag, .. } => (*anchor_id, tag.is_some()),
            _ => (0, false),
        };
        for _ in 0..usize::from(anchor > 0) + usize::from(has_tag) {
            self.take(&['&', '!'])?;
            self.at +=
                self.text[self.at..].find(|c: char| c.is_whitespace() || ",]}".contains(c))?;
        }
        let (head_end, start) = (self.at, self.peek());
        let (start, shape) = match event {
            Event::Scalar { value, .. }
                if value.is_empty() && !self.text[start..].starts_with(['"', '\'', '|', '>'])
                    || span.is_empty() && span.byte_range()?.end <= start =>
            {
                (self.at, Shape::Empty)
            }
            Event::Scalar { value, .. } => {
                self.at = self.scalar_end(start, span.byte_range()?.end)?;
                (start, Shape::Scalar(value.into_owned()))
            }
            Event::Alias { anchor_id, .. } => {
                self.at = span.byte_range()?.end;
                (start, Shape::Alias(anchor_id))
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                let (start, layout) = if style == StructureStyle::Block {
                    let before = line_before(self.text, start);
                    let has_own_line = depth > 0 && before.trim().is_empty();
                    (
                        if has_own_line { line_end(self.text, self.at) } else { start },
                        Layout::Block(before.len()),
                    )
                } else {
                    (start, self.take(&['[', '{']).map_or(Layout::BarePair, |_| Layout::Flow))
                };
                let entries = self.entries(is_map, layout, depth + 1)?;
                (start, Shape::Collection(Collection { is_map, layout, entries }))
            }
            _ => return None,
        };
        Some((head_end, Node { span: start..self.at, anchor, shape }))
    }

    /// The parser counts the blank lines after a block of text into it. They are its own only after `|+`.
    fn scalar_end(&mut self, start: usize, parsed_end: usize) -> Option<usize> {
        if !self.text[start..].starts_with(['|', '>']) {
            return Some(start + self.text.get(start..parsed_end)?.trim_end().len());
        }
        let header = &self.text[start..line_end(self.text, start)];
        self.comments.extend(header.find('#').map(|at| start + at..start + header.len()));
        let whole = &self.text[..parsed_end.max(start + header.len())];
        let keeps_blanks = header.split_whitespace().next()?.contains('+');
        let last = if keeps_blanks {
            whole.trim_end_matches(' ').strip_suffix('\n').unwrap_or(whole)
        } else {
            whole.trim_end()
        };
        Some(line_end(self.text, last.len().max(start)))
    }

    fn entries(&mut self, is_map: bool, layout: Layout, depth: usize) -> Option<Vec<Entry>> {
        // This only guards the stack, since the result has to read back within the limits.
        if depth as u64 > Limit::Nesting.ceiling() {
            return None;
        }
        let mut entries = Vec::new();
        loop {
            let event = self.next_event()?;
            if layout == Layout::Flow {
                self.take(&[',']);
            }
            if matches!(event.0, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                return if layout == Layout::Flow {
                    self.take(&[']', '}']).map(|_| entries)
                } else {
                    Some(entries)
                };
            }
            let start = self.peek();
            let (key, key_end, event) = if is_map {
                let Shape::Scalar(key) = self.node(event, depth)?.1.shape else { return None };
                let key_end = self.at;
                self.take(&[':']);
                (key, key_end, self.next_event()?)
            } else {
                self.at = if layout == Layout::Flow { start } else { self.take(&['-'])? + 1 };
                (String::new(), start, event)
            };
            let (head_end, value) = self.node(event, depth)?;
            if let Layout::Block(indent) = layout {
                self.finish_lines(indent);
            }
            entries.push(Entry { key, span: start..self.at, key_end, head_end, value });
        }
    }

    /// Goes on to the end of the line, and over the comments below it that are indented further.
    fn finish_lines(&mut self, indent: usize) {
        let next = self.peek();
        self.at = line_end(self.text, self.at);
        let mut end = self.at;
        for line in self.text.get(self.at..next).unwrap_or_default().split('\n').skip(1) {
            end += 1 + line.len();
            match line.trim().is_empty() {
                true => {}
                false if indent_of(line) > indent => self.at = end,
                false => break,
            }
        }
    }
}
