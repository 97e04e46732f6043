//! Groups a tile's spans into sheets. A sheet is joined, has one area, and seen from above neither
//! covers nor touches itself where it is not joined. So its outline is a plain polygon with holes.

use super::spans::Spans;
use super::{NONE, TILE_CELLS};

/// A span that is still to be given a sheet.
const OPEN: u32 = NONE - 1;

#[derive(Default)]
pub(super) struct Sheets {
    /// For each span.
    pub sheet_of: Vec<u32>,
    members: Vec<u32>,
    /// Where each sheet's members end.
    ends: Vec<usize>,
}

impl Sheets {
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn members(&self, sheet: u32) -> &[u32] {
        let start = sheet.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.members[start..self.ends[sheet as usize]]
    }

    pub fn find(&mut self, spans: &Spans) {
        let window = spans.window;
        self.sheet_of.clear();
        self.sheet_of.resize(spans.all.len(), NONE);
        self.members.clear();
        self.ends.clear();
        let is_own = |&at: &usize| {
            spans.place(at as u32).iter().all(|at| (0..TILE_CELLS as i32).contains(at))
        };
        let upper = (window.cells()..spans.all.len()).filter(is_own);
        let own = window.rows(window.border).flatten().chain(upper);
        own.clone().for_each(|at| self.sheet_of[at] = if spans.is_kept[at] { OPEN } else { NONE });
        own.for_each(|at| {
            if self.sheet_of[at] == OPEN {
                self.spread(spans, at as u32);
            }
        });
    }

    fn spread(&mut self, spans: &Spans, seed: u32) {
        let (sheet, area) = (self.count(), spans.all[seed as usize].area);
        let mut next = self.members.len();
        self.sheet_of[seed as usize] = sheet;
        self.members.push(seed);
        while let Some(&from) = self.members.get(next) {
            next += 1;
            for to in spans.all[from as usize].links {
                if self.sheet_of.get(to as usize) != Some(&OPEN) {
                    continue;
                }
                let span = &spans.all[to as usize];
                let is_alone = u32::from(span.cell) == to && span.above == NONE;
                if span.area == area && (is_alone || !self.would_fold(spans, to, sheet)) {
                    self.sheet_of[to as usize] = sheet;
                    self.members.push(to);
                }
            }
        }
        self.ends.push(self.members.len());
    }

    /// Whether the sheet has a span of another storey in this span's cell, or in one of the eight round it.
    fn would_fold(&self, spans: &Spans, span: u32, sheet: u32) -> bool {
        let has_other = |own: u32| {
            let mut at = spans.all.get(own as usize).map_or(NONE, |own| own.cell.into());
            while at != NONE && (at == own || self.sheet_of[at as usize] != sheet) {
                at = spans.all[at as usize].above;
            }
            at != NONE
        };
        let rows = [span, spans.link(span, 1), spans.link(span, 3)];
        rows.into_iter()
            .any(|at| [at, spans.link(at, 0), spans.link(at, 2)].into_iter().any(has_other))
    }
}
