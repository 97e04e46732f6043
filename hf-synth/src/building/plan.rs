use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, CellRect, Edge, Layer};

use super::{Side, WallKind};
use crate::Problem;

/// One storey's outline and inner walls, on a grid of 3 m squares.
///
/// ```
/// // An L of two rooms. A wall stands wherever two different letters meet.
/// let plan = hf_synth::StoreyPlan::parse("aab\n..b")?;
/// assert_eq!(plan.squares().count(), 4);
/// # Ok::<(), hf_synth::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoreyPlan {
    pub(super) squares: BTreeSet<Cell>,
    pub(super) partitions: BTreeSet<Edge>,
    pub(super) openings: BTreeMap<Edge, WallKind>,
}

impl StoreyPlan {
    /// The most squares along each side.
    pub const MAX_SIDE: usize = 64;

    /// Reads one character per square, with north at the top. `.` and spaces are open ground. `#`,
    /// letters and digits are rooms. Fails at any other character, or past [`Self::MAX_SIDE`].
    pub fn parse(text: &str) -> Result<Self, Problem> {
        if text.trim().contains(' ') && !text.trim().contains('\n') {
            return Err(refusal("this is one row with spaces in it, as YAML makes of rows without a `|` above them; write `|`, or use . for open ground".to_owned()));
        }
        let mut rooms = BTreeMap::new();
        for (z, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            for (x, mark) in line.trim_end().chars().enumerate() {
                if matches!(mark, '.' | ' ') {
                    continue;
                } else if !(mark == '#' || mark.is_ascii_alphanumeric()) {
                    return Err(refusal(format!(
                        "row {}, column {} has {mark:?}; use #, a letter or a digit for a room, and . for none",
                        z + 1,
                        x + 1
                    )));
                } else if x.max(z) >= Self::MAX_SIDE {
                    return Err(too_large());
                }
                rooms.insert([x as i32, z as i32], mark);
            }
        }
        let mut partitions = BTreeSet::new();
        for (&square, mark) in &rooms {
            let differs =
                |side: &Side| rooms.get(&side.of(square)).is_some_and(|other| other != mark);
            partitions.extend(Side::ALL.into_iter().filter(differs).map(|side| side.edge(square)));
        }
        Self::new(rooms.into_keys().collect(), partitions, BTreeMap::new())
    }

    /// Takes each painted cell as a square, whatever the layer's cell size, with the cell `first`
    /// as square `[0, 0]`. Partitions become inner walls. Openings with a sill become windows, and
    /// the others doors, in the style's sizes. Fails if a cell lies before `first`, or past
    /// [`Self::MAX_SIDE`] from it.
    pub fn from_layer(layer: &Layer, first: Cell) -> Result<Self, Problem> {
        let reach =
            CellRect::new(first, first.map(|c| c.saturating_add(Self::MAX_SIDE as i32 - 1)));
        if layer.cells().bounds().is_some_and(|all| reach.union(all) != reach) {
            return Err(too_large());
        }
        let local = |[x, z]: Cell| [x - first[0], z - first[1]];
        let (mut partitions, mut openings) = (BTreeSet::new(), BTreeMap::new());
        for (edge, state) in layer.edges_in(reach.grown(1)) {
            let rooms = edge.cells().iter().filter(|&&cell| layer.cells().contains(cell)).count();
            let edge = Edge { corner: local(edge.corner), ..edge };
            let is_partition = rooms == 2 && state.partition;
            partitions.extend(is_partition.then_some(edge));
            if let Some(opening) = state.opening.filter(|_| rooms == 1 || is_partition) {
                let kind = if opening.sill() > 0.0 { WallKind::Window } else { WallKind::Door };
                openings.insert(edge, kind);
            }
        }
        Self::new(layer.cells().iter().map(local).collect(), partitions, openings)
    }

    fn new(
        squares: BTreeSet<Cell>,
        partitions: BTreeSet<Edge>,
        openings: BTreeMap<Edge, WallKind>,
    ) -> Result<Self, Problem> {
        match squares.is_empty() {
            true => Err(refusal("it has no squares".into())),
            false => Ok(Self { squares, partitions, openings }),
        }
    }

    /// The squares that are indoors, as `[x, z]`.
    pub fn squares(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        self.squares.iter().copied()
    }
}

fn refusal(message: String) -> Problem {
    Problem::at("plan", message)
}

fn too_large() -> Problem {
    let side = StoreyPlan::MAX_SIDE;
    refusal(format!("it must lie within {side} by {side} squares from its first corner"))
}
