#![doc = include_str!("../README.md")]

mod boxes;
mod check;
mod collider;
mod connector;
mod ground;
mod material;
mod mesh;
mod mesher;
mod reconcile;
mod shell;
mod solid;
mod stand_in;

pub use boxes::{ChunkBoxes, Cuboid, FloorRect, WallRun};
pub use check::{Fault, FaultKind, check_meshes};
pub use collider::Collider;
pub use connector::{
    Connector, ConnectorError, ConnectorKind, ConnectorStyle, Landing, find_connectors,
};
pub use ground::blend_image;
pub use material::{Alpha, Material, Model};
pub use mesh::{MaterialRange, Mesh, Surface};
pub use mesher::Mesher;
pub use reconcile::{Change, Item, ItemId, Part, Reconciler};
