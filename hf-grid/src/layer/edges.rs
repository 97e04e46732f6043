use std::collections::BTreeMap;

use crate::{Cell, CellRect, GridError, InvalidValue, Layer};

/// One of the two directions of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Axis {
    /// Along x.
    X,
    /// Along z.
    Z,
}

/// A piece of grid line one cell long, from `corner` towards greater x or z.
///
/// Corner `[x, z]` is the least corner of cell `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    /// Where it starts.
    pub corner: Cell,
    /// The direction in which it runs.
    pub along: Axis,
}

impl Edge {
    /// The most edges in one line.
    pub const MAX_LINE: u64 = 1 << 16;

    /// The edges between two corners. Fails unless the corners differ in exactly one coordinate.
    pub fn line(from: Cell, to: Cell) -> Result<impl Iterator<Item = Self> + Clone, GridError> {
        let span = CellRect::new(from, to);
        let along = match (from[0] == to[0], from[1] == to[1]) {
            (false, true) => Axis::X,
            (true, false) => Axis::Z,
            _ => return Err(GridError::NotOnGridLine(from, to)),
        };
        span.check(Self::MAX_LINE + 1)?;
        let [x, z] = span.min();
        Ok((0..span.area() as i32 - 1).map(move |step| match along {
            Axis::X => Self { corner: [x + step, z], along },
            Axis::Z => Self { corner: [x, z + step], along },
        }))
    }

    /// The cells on its lesser and its greater side.
    pub fn cells(&self) -> [Cell; 2] {
        let [x, z] = self.corner;
        match self.along {
            Axis::X => [[x, z.saturating_sub(1)], [x, z]],
            Axis::Z => [[x.saturating_sub(1), z], [x, z]],
        }
    }
}

/// A gap in a wall: a door, a window, or no wall at all. Heights count from the floor's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    sill: f32,
    height: Option<f32>,
}

impl Opening {
    /// No wall at all, as on a balcony.
    pub const NO_WALL: Self = Self { sill: 0.0, height: None };

    /// A gap that starts `sill` metres above the floor. With no `height` it is open to the top. Fails
    /// unless the sill is from 0 to 10,000 m, and a height from 0.01.
    pub fn new(sill: f32, height: Option<f32>) -> Result<Self, InvalidValue> {
        let check_height = |metres| InvalidValue::check("height", metres, 0.01..=1e4, "m");
        Ok(Self {
            sill: InvalidValue::check("sill", sill, 0.0..=1e4, "m")?,
            height: height.map(check_height).transpose()?,
        })
    }

    /// A gap from the floor up to `height` metres.
    pub fn door(height: f32) -> Result<Self, InvalidValue> {
        Self::new(0.0, Some(height))
    }

    /// The metres of wall below the gap.
    pub fn sill(&self) -> f32 {
        self.sill
    }

    /// The height of the gap in metres, unless it is open to the top.
    pub fn height(&self) -> Option<f32> {
        self.height
    }

    /// Whether two gaps have any height in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        // Walls are built to 0.1 mm, and a sum of heights may be off by less.
        let is_under =
            |a: &Self, b: &Self| a.height.is_some_and(|height| a.sill + height < b.sill + 5e-5);
        !is_under(self, other) && !is_under(other, self)
    }
}

/// What stands on an [`Edge`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EdgeState {
    /// Whether a wall is centred on the edge. It has no effect on the floor's outline, where a wall
    /// stands anyway.
    pub partition: bool,
    /// The gap in whichever wall stands here, or the lowest of its [`openings`](Self::openings).
    pub opening: Option<Opening>,
    higher: [Option<Opening>; Self::MAX_OPENINGS - 1],
}

impl EdgeState {
    /// The most openings on one edge.
    pub const MAX_OPENINGS: usize = 8;

    /// Its gaps, from the floor up. No two overlap.
    pub fn openings(&self) -> impl Iterator<Item = Opening> + use<> {
        [self.opening].into_iter().chain(self.higher).map_while(|opening| opening)
    }
}

pub(super) type EdgePatch = Vec<(Edge, EdgeState)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Edges {
    states: BTreeMap<Edge, EdgeState>,
    journal: Option<BTreeMap<Edge, EdgeState>>,
}

impl PartialEq for Edges {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states
    }
}

impl Edges {
    pub fn all(&self) -> impl Iterator<Item = (Edge, EdgeState)> {
        self.states.iter().map(|(edge, state)| (*edge, *state))
    }

    pub fn begin(&mut self) {
        self.journal.get_or_insert_default();
    }

    pub fn finish(&mut self) -> EdgePatch {
        let journal = self.journal.take().unwrap_or_default();
        let now = |edge| self.states.get(&edge).copied().unwrap_or_default();
        journal.into_iter().filter(|&(edge, old)| old != now(edge)).collect()
    }
}

impl Layer {
    /// What stands on an edge.
    pub fn edge(&self, edge: Edge) -> EdgeState {
        self.edges.states.get(&edge).copied().unwrap_or_default()
    }

    /// The edges with a partition or an opening that start at one of these corners, column by column.
    pub fn edges_in(&self, corners: CellRect) -> impl Iterator<Item = (Edge, EdgeState)> {
        let first_in_column = move |x| Edge { corner: [x, corners.min()[1]], along: Axis::X };
        let mut rest = self.edges.states.range(first_in_column(corners.min()[0])..);
        std::iter::from_fn(move || {
            loop {
                let (&edge, &state) =
                    rest.next().filter(|(e, _)| e.corner[0] <= corners.max()[0])?;
                if corners.contains(edge.corner) {
                    return Some((edge, state));
                }
                let past_column = edge.corner[1] > corners.max()[1];
                let column = edge.corner[0] + i32::from(past_column);
                rest = self.edges.states.range(first_in_column(column)..);
            }
        })
    }

    /// Builds or removes a partition on an edge, and returns whether that changed it.
    pub fn set_partition(&mut self, edge: Edge, partition: bool) -> bool {
        self.set_edge(edge, EdgeState { partition, ..self.edge(edge) })
    }

    /// Gives the wall on an edge just this opening, or none, and returns whether that changed it.
    ///
    /// It shows only where there is a wall. The far side of cell `n` is line `n + 1`.
    ///
    /// ```
    /// use hf_grid::{Edge, Layer, Opening};
    ///
    /// let mut layer = Layer::new("hall");
    /// for edge in Edge::line([2, 0], [4, 0])? {
    ///     assert!(layer.set_opening(edge, Some(Opening::door(2.2)?)));
    /// }
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn set_opening(&mut self, edge: Edge, opening: Option<Opening>) -> bool {
        self.set_edge(edge, EdgeState { opening, higher: Default::default(), ..self.edge(edge) })
    }

    /// Like [`Self::set_opening`], but keeps the openings that are wholly above or below the new one.
    /// Fails past [`EdgeState::MAX_OPENINGS`].
    ///
    /// ```
    /// use hf_grid::{Axis, Edge, Layer, Opening};
    ///
    /// let (mut layer, edge) = (Layer::new("hall"), Edge { corner: [2, 0], along: Axis::X });
    /// let (door, fanlight) = (Opening::door(2.0)?, Opening::new(2.2, Some(0.4))?);
    /// layer.add_opening(edge, fanlight)?;
    /// layer.add_opening(edge, door)?;
    /// assert!(layer.edge(edge).openings().eq([door, fanlight]));
    /// # Ok::<(), hf_grid::InvalidValue>(())
    /// ```
    pub fn add_opening(&mut self, edge: Edge, opening: Opening) -> Result<bool, InvalidValue> {
        let old = self.edge(edge);
        let kept = old.openings().filter(|other| !other.overlaps(&opening));
        let mut all: Vec<_> = kept.chain([opening]).collect();
        let counts = 1.0..=EdgeState::MAX_OPENINGS as f32;
        InvalidValue::check("the openings above each other", all.len() as f32, counts, "")?;
        all.sort_by(|a, b| a.sill.total_cmp(&b.sill));
        let higher = std::array::from_fn(|index| all.get(index + 1).copied());
        Ok(self.set_edge(edge, EdgeState { opening: Some(all[0]), higher, ..old }))
    }

    /// Puts on an edge what stands there in another layer, and returns whether that changed it.
    pub fn copy_edge(&mut self, edge: Edge, from: &Self) -> bool {
        self.set_edge(edge, from.edge(edge))
    }

    fn set_edge(&mut self, edge: Edge, state: EdgeState) -> bool {
        self.replace_edge(edge, state) != state
    }

    /// Returns the state before, or `state` itself for an edge that cannot be stored.
    pub(super) fn replace_edge(&mut self, edge: Edge, state: EdgeState) -> EdgeState {
        let old = self.edge(edge);
        if old == state || !CellRect::WORLD.contains(edge.corner) {
            return state;
        }
        if let Some(journal) = &mut self.edges.journal {
            journal.entry(edge).or_insert(old);
        }
        if state == EdgeState::default() {
            self.edges.states.remove(&edge);
        } else {
            self.edges.states.insert(edge, state);
        }
        let [lesser, greater] = edge.cells();
        self.dirty.mark(CellRect::new(lesser, greater));
        old
    }
}
