mod find;
mod flight;

pub use find::{find_connectors, find_connectors_among};
pub(crate) use flight::Flight;

use hf_grid::{Cell, InvalidValue, LayerId, LayerStack};

/// The cell at one end of a [`Connector`], where one stands before or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Landing {
    /// Its layer.
    pub layer: LayerId,
    /// The cell, in that layer's grid.
    pub cell: Cell,
}

/// What a [`Connector`] is built as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum ConnectorKind {
    /// A slope.
    Ramp,
    /// Equal steps.
    Stairs,
    /// Stairs for a rise of 2 m or more, and otherwise a ramp.
    #[default]
    ByRise,
}

impl ConnectorKind {
    fn has_steps(self, rise: f64) -> bool {
        self == Self::Stairs || (self == Self::ByRise && rise >= crate::solid::ticks(2.0))
    }
}

/// How a [`Connector`] is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConnectorStyle {
    kind: ConnectorKind,
    width: u32,
    step_height: f32,
    headroom: f32,
    step_colliders: bool,
}

impl Default for ConnectorStyle {
    /// Chosen by rise, one cell wide, with steps of at most 0.2 m and 2.1 m of headroom.
    fn default() -> Self {
        Self {
            kind: ConnectorKind::default(),
            width: 1,
            step_height: 0.2,
            headroom: 2.1,
            step_colliders: false,
        }
    }
}

impl ConnectorStyle {
    /// Whether it is a ramp or stairs.
    pub fn kind(&self) -> ConnectorKind {
        self.kind
    }

    /// The width, in cells of the lower layer.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The greatest height of a step, in metres.
    pub fn step_height(&self) -> f32 {
        self.step_height
    }

    /// The metres that are cleared above it.
    pub fn headroom(&self) -> f32 {
        self.headroom
    }

    /// Whether stairs collide as steps, and not as a ramp.
    pub fn has_step_colliders(&self) -> bool {
        self.step_colliders
    }

    /// Sets whether it is a ramp or stairs.
    pub fn with_kind(self, kind: ConnectorKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the width, from 1 to 256 cells of the lower layer. Along an axis, an even width has its
    /// extra cell on the side of greater x or z, so that it stays on the grid.
    pub fn with_width(self, cells: u32) -> Result<Self, InvalidValue> {
        InvalidValue::check("width", cells as f32, 1.0..=256.0, "cells")?;
        Ok(Self { width: cells, ..self })
    }

    /// Sets the greatest height of a step, from 0.01 to 100 m.
    pub fn with_step_height(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self {
            step_height: InvalidValue::check("step height", metres, 0.01..=100.0, "m")?,
            ..self
        })
    }

    /// Sets the height that is cleared of walls and slabs above it, from 0.1 to 1,000 m.
    pub fn with_headroom(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { headroom: InvalidValue::check("headroom", metres, 0.1..=1e3, "m")?, ..self })
    }

    /// Makes stairs collide as their steps. By default they collide as a ramp, which characters
    /// climb without jolts.
    pub fn with_step_colliders(self, step_colliders: bool) -> Self {
        Self { step_colliders, ..self }
    }
}

/// A ramp or stairs between two filled cells, in any direction.
///
/// It runs from the edge of the lower cell to the edge of the upper one. If that would be steeper
/// than 45°, it starts farther back on the lower floor. A [`crate::Reconciler`] opens the walls and
/// slabs in its way.
///
/// ```
/// use hf_grid::{CellRect, Layer, LayerStack, PaintGrid};
/// use hf_synth::{Connector, ConnectorStyle, Landing};
///
/// let mut stack = LayerStack::new();
/// let (yard, loft) = (stack.add(Layer::new("yard"))?, stack.add(Layer::new("loft"))?);
/// stack[yard].fill_rect(CellRect::new([0, 0], [11, 7]), true)?;
/// stack[loft].fill_rect(CellRect::new([0, 0], [5, 7]), true)?;
/// stack[loft].set_grid(PaintGrid::default().with_y(3.0)?)?;
///
/// let (from, to) = (Landing { layer: yard, cell: [11, 6] }, Landing { layer: loft, cell: [5, 6] });
/// let stairs = Connector::new(from, to, ConnectorStyle::default());
/// assert_eq!(stairs.check(&stack), Ok(()));
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Connector {
    ends: [Landing; 2],
    style: ConnectorStyle,
}

impl Connector {
    /// Joins two cells. Either may be the lower.
    pub fn new(from: Landing, to: Landing, style: ConnectorStyle) -> Self {
        Self { ends: [from.min(to), from.max(to)], style }
    }

    /// Its two ends, which are also its identity. They are in the order of their layers.
    pub fn ends(&self) -> [Landing; 2] {
        self.ends
    }

    /// How it is built.
    pub fn style(&self) -> ConnectorStyle {
        self.style
    }

    /// The box that holds it, its landings and its headroom. Keep other things out of it. Fails where
    /// [`Self::check`] does.
    pub fn cuboid(&self, stack: &LayerStack) -> Result<crate::Cuboid, ConnectorError> {
        Flight::new(stack, self).map(|flight| flight.cuboid())
    }

    /// Says why it cannot be built on these layers, if it cannot.
    pub fn check(&self, stack: &LayerStack) -> Result<(), ConnectorError> {
        Flight::new(stack, self).map(drop)
    }
}

/// Why a [`Connector`] cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConnectorError {
    /// One of its layers is not in the stack.
    #[error("layer {0:?} was removed")]
    NoLayer(String),
    /// One of its ends is not a filled cell.
    #[error("cell {cell:?} of layer {layer:?} is not painted")]
    NoFloor {
        /// The layer's name.
        layer: String,
        /// The empty cell.
        cell: Cell,
    },
    /// Its ends give it no direction.
    #[error("one end is right above the other; move them apart to give it a direction")]
    NoDirection,
    /// It cannot start far enough back to stay within 45°.
    #[error(
        "a rise of {rise} m needs as long a run, but layer {layer:?} has no floor at {cell:?} to start from"
    )]
    TooSteep {
        /// The rise in metres.
        rise: f32,
        /// The lower layer's name.
        layer: String,
        /// Where it would have to start.
        cell: Cell,
    },
    /// It is past the limit of 1,024 cells or 1,024 steps.
    #[error("it would have {count} {what}, and the limit is {limit}", limit = flight::MAX_PARTS)]
    TooLong {
        /// How many it would have.
        count: u64,
        /// `"cells of length"` or `"steps"`.
        what: &'static str,
    },
}
