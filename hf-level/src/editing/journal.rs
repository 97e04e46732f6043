//! Which parts of a document its latest changes touched, so that a reader need not compare it all.

use std::collections::VecDeque;
use std::sync::Arc;

const KEPT: usize = 256;

/// One state of one document. It is told from all others by its address, which none can take while
/// anything remembers it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Revision(Arc<()>);

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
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
        Self { revision: Revision::default(), latest: VecDeque::new() }
    }

    pub fn record(&mut self, touched: Touched) {
        self.latest.truncate(KEPT);
        self.latest.push_front((std::mem::take(&mut self.revision), touched));
    }

    pub fn since(&self, seen: Option<&Revision>) -> Touched {
        if seen == Some(&self.revision) {
            return Touched::default();
        }
        match self.latest.iter().position(|(from, _)| Some(from) == seen) {
            Some(first) => self.latest.range(..=first).fold(Touched::default(), |a, b| a.and(b.1)),
            None => Touched::ALL,
        }
    }
}
