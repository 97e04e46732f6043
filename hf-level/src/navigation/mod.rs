//! The evaluator's last stage: navigation meshes from a scene's colliders, and what they say about play.

mod bodies;
mod goals;
mod halo;
mod places;
mod rooms;
mod settings;
mod stage;
mod verdict;

pub(crate) use halo::halo;
pub(crate) use places::Places;
pub(crate) use settings::Settings;
pub(crate) use stage::{Navigator, Source};

use hf_grid::CellRect;
use hf_nav::NavMesh;

/// Where one size of agent can walk in a [`Scene`](crate::Scene).
///
/// ```
/// use hf_level::{Level, NoFiles, document::*};
///
/// let level = Level::new()
///     .floors([FloorDef::new().edits([FloorEdit::Rect(CellSpan::new([0, 0], [9, 9]))])])
///     .navigation(NavigationDef::new().radius(0.5));
/// let mesh = &level.build(&mut NoFiles)?.navigation[0].mesh;
/// let corner = mesh.nearest([0.0, 0.2, 0.0], 1.0).unwrap();
/// assert_eq!(corner.position.map(|metres| (metres * 10.0).round()), [5.0, 2.0, 5.0]);
/// # Ok::<(), hf_level::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Navigation {
    /// Its name under `agents`. The level's own agent, which comes first, has an empty one.
    pub agent: String,
    /// Its mesh.
    pub mesh: NavMesh,
    /// The tiles that are the scene's own. A region's mesh also has those next to them, which its links
    /// may end in. They are the same as its neighbours', so [`NavMesh::merge`] puts regions together.
    pub tiles: CellRect,
    /// Where the agent stands at the level's `start`, if that is on this mesh.
    pub start: Option<hf_nav::Place>,
}
