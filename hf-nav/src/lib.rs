#![doc = include_str!("../README.md")]

mod agent;
mod alike;
mod area;
mod body;
mod builder;
mod error;
mod explain;
mod ground;
mod mesh;
mod query;
mod shape;
mod tile;
mod tree;
mod walls;
mod weld;

pub use agent::Agent;
pub use area::Area;
pub use body::Body;
pub use builder::Builder;
pub use error::NavError;
pub use explain::{Explainer, Obstacle, ObstacleKind};
pub use mesh::{Link, LinkKind, NavMesh, Place, Polygon, PolygonId};
pub use query::{Path, Reach, Waypoint};
pub use shape::Shape;
pub use tile::Tile;
pub use weld::{Face, Welded};

/// The least and the greatest `[x, z]` of a rectangle.
type Extent = [glam::DVec2; 2];

fn widen(point: [f32; 3]) -> glam::DVec3 {
    point.map(f64::from).into()
}

fn narrow(point: glam::DVec3) -> [f32; 3] {
    point.as_vec3().into()
}
