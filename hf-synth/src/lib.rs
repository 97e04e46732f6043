#![doc = include_str!("../README.md")]

mod boxes;
#[cfg(feature = "kit")]
mod building;
mod check;
mod clipmap;
mod collider;
mod connector;
mod fit;
mod ground;
mod hollow;
mod hull;
#[cfg(feature = "kit")]
mod kit;
mod material;
mod mesh;
mod mesh_bytes;
mod mesher;
mod occlusion;
mod reconcile;
#[cfg(feature = "kit")]
mod ripples;
pub mod shaders;
mod shell;
mod solid;
mod sparse;
mod stairwell;
mod stand_in;

pub use boxes::{ChunkBoxes, Cuboid, FloorRect, WallRun};
#[cfg(feature = "kit")]
pub use building::{Building, Design, Placement, Roof, Side, StoreyPlan, WallKind};
pub use check::{Fault, FaultKind, check_meshes};
pub use clipmap::{Clipmap, Ring};
pub use collider::Collider;
pub use connector::{
    Connector, ConnectorError, ConnectorKind, ConnectorStyle, Landing, find_connectors,
    find_connectors_among,
};
pub use fit::Fit;
pub use ground::blend_image;
#[cfg(feature = "kit")]
pub use kit::{
    Anchor, Join, Kit, Lod, Piece, PieceId, Problem, Style, check_piece_fittings, check_piece_mesh,
};
pub use material::{Alpha, Material, Model, Original};
pub use mesh::{MaterialRange, Mesh, Surface};
pub use mesher::Mesher;
pub use occlusion::{GroundShade, OcclusionMap};
pub use reconcile::{Item, ItemChange, ItemId, Part, Reconciler, parts_near};
pub use sparse::Adaptive;
