use crate::check::Checker;
use crate::ground::{Op, Step};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What a sample costs a plain tool, in the unit of [`Checker::spend`].
pub(super) const SAMPLE: u64 = 4;

/// All that the library has to know of one kind of terrain edit.
pub(super) trait Kind {
    type Keys;

    /// Turns its keys into steps, each of which says what it writes and how far round that it reads.
    fn check(keys: &Self::Keys, context: &mut Context) -> Result<Op, Problem>;

    /// Moves it to where an include puts its level.
    fn relocate(keys: &mut Self::Keys, to: &Placing, place: &Place) -> Result<(), Problem>;

    /// The names of the files that it reads, for an include to put its folder in front of.
    fn file_names(keys: &mut Self::Keys) -> Vec<&mut String>;

    /// The IDs of the shapes and buildings that it measures from, to follow when one is renamed.
    fn names(_: &mut Self::Keys) -> Vec<&mut String> {
        Vec::new()
    }
}

/// The edit in hand, and what it is checked against.
pub(super) struct Context<'a, 'b> {
    pub checker: &'a mut Checker<'b>,
    /// Its layout and materials. The edit must not look at its heights.
    pub terrain: &'a Terrain,
    pub id: &'a str,
    pub place: &'a Place,
}

impl Context<'_, '_> {
    /// The operation of some steps, once their work has been counted.
    pub fn op(&mut self, steps: impl IntoIterator<Item = Step>) -> Result<Op, Problem> {
        let op = Op::of(steps);
        self.checker.spend(self.place, op.steps.iter().map(|step| step.work).sum()).map(|()| op)
    }
}
