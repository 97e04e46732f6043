use hf_grid::{Cell, InvalidValue, Seed};
use serde::{Deserialize, Serialize};

use super::{Side, StoreyPlan};
use crate::Problem;

/// The kind of roof over every square that has no storey above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Roof {
    /// Pitched, with a gable at the end of each wing.
    #[default]
    Gabled,
    /// Pitched, down to eaves all round.
    Hipped,
    /// Level, inside a parapet. One beside an upper storey gets a door.
    Flat,
}

/// What a wall has in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WallKind {
    /// Nothing.
    #[default]
    Plain,
    /// One window, or upstairs the style's upper windows.
    Window,
    /// Two windows, or upstairs the style's upper windows.
    Windows,
    /// A door.
    Door,
}

/// A side of a square of one storey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub storey: usize,
    pub square: Cell,
    pub side: Side,
}

/// What to build. Whatever is not set by hand goes by seeded rule, so that every room can be reached.
///
/// Storeys count from 0, the ground storey.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub(super) plans: Vec<StoreyPlan>,
    pub(super) roof: Roof,
    pub(super) seed: Seed,
    pub(super) windows: f32,
    pub(super) openings: Vec<(Spot, WallKind)>,
    pub(super) stairs: Vec<Spot>,
}

impl Design {
    /// The most storeys.
    pub const MAX_STOREYS: usize = 16;
    /// The most squares in all storeys together. One plan alone may have more, and is then refused.
    pub const MAX_SQUARES: usize = 2048;

    /// One storey under a gabled roof.
    pub fn new(ground: StoreyPlan) -> Self {
        Self {
            plans: vec![ground],
            roof: Roof::default(),
            seed: Seed::default(),
            windows: 0.75,
            openings: Vec::new(),
            stairs: Vec::new(),
        }
    }

    /// Adds a storey on top, of any outline. Fails past [`Self::MAX_STOREYS`].
    pub fn with_upper(mut self, plan: StoreyPlan) -> Result<Self, Problem> {
        check_storeys(self.plans.len() + 1, 1)?;
        self.plans.push(plan);
        Ok(self)
    }

    /// Repeats the top plan until there are this many storeys. Fails if there are more already.
    pub fn with_storeys(mut self, storeys: usize) -> Result<Self, Problem> {
        check_storeys(storeys, self.plans.len())?;
        self.plans.resize(storeys, self.plans[self.plans.len() - 1].clone());
        Ok(self)
    }

    /// Sets the kind of roof.
    pub fn with_roof(self, roof: Roof) -> Self {
        Self { roof, ..self }
    }

    /// Sets the seed of the rules for doors, windows, stairs and chimneys.
    pub fn with_seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets the share of outer walls that get windows by rule, from 0 to 1. It is 0.75 at first.
    pub fn with_windows(self, share: f32) -> Result<Self, Problem> {
        match InvalidValue::check("the share", share, 0.0..=1.0, "") {
            Ok(windows) => Ok(Self { windows, ..self }),
            Err(error) => Err(Problem::at("windows", error)),
        }
    }

    /// Sets the wall on one side of a square by hand.
    pub fn with_opening(mut self, storey: usize, square: Cell, side: Side, kind: WallKind) -> Self {
        self.openings.push((Spot { storey, square, side }, kind));
        self
    }

    /// Sets stairs up from a storey by hand. They fill the square, and are entered and left on
    /// `side`, where they take a little of the next square too.
    pub fn with_stairs(mut self, storey: usize, square: Cell, side: Side) -> Self {
        self.stairs.push(Spot { storey, square, side });
        self
    }

    /// Each storey's plan, from the ground up.
    pub fn plans(&self) -> &[StoreyPlan] {
        &self.plans
    }
}

fn check_storeys(storeys: usize, least: usize) -> Result<(), Problem> {
    let most = Design::MAX_STOREYS;
    match (least..=most).contains(&storeys) {
        true => Ok(()),
        false => {
            Err(Problem::at("storeys", format!("it must be from {least} to {most}, got {storeys}")))
        }
    }
}
