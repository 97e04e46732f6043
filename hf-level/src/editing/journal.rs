//! Which parts of a document its latest changes touched, so that a reader need not compare it all.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

const KEPT: usize = 256;

/// One state of one document. No other state of any document has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touched {
    /// The materials, the terrain's own keys or the includes, which bear on everything.
    pub settings: bool,
    /// The terrain's edits, but for this many at the start of the list and at its end.
    pub terrain: Option<[usize; 2]>,
    /// Any other list.
    pub rest: bool,
}

impl Touched {
    pub const ALL: Self = Self { settings: true, terrain: Some([0, 0]), rest: true };

    pub fn and(self, other: Self) -> Self {
        let spans = self.terrain.into_iter().chain(other.terrain);
        Self {
            settings: self.settings | other.settings,
            terrain: spans.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]),
            rest: self.rest | other.rest,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    pub revision: Revision,
    /// Each with the revision that it started from.
    latest: VecDeque<(Revision, Touched)>,
}

impl Journal {
    pub fn new() -> Self {
        Self { revision: Revision::next(), latest: VecDeque::new() }
    }

    pub fn record(&mut self, touched: Touched) {
        self.latest.truncate(KEPT);
        self.latest.push_front((std::mem::replace(&mut self.revision, Revision::next()), touched));
    }

    pub fn since(&self, seen: Option<Revision>) -> Touched {
        if seen == Some(self.revision) {
            return Touched::default();
        }
        match self.latest.iter().position(|&(from, _)| Some(from) == seen) {
            Some(first) => self.latest.range(..=first).fold(Touched::default(), |a, b| a.and(b.1)),
            None => Touched::ALL,
        }
    }
}
