//! What an engine has to add, replace and remove.

use std::sync::Arc;

use hf_grid::{Cell, CellRect};
use hf_io::level::TerrainLayers;
use hf_synth::{Material, OcclusionMap};

/// The difference between a scene and what the patches so far have given. Take its fields in order.
///
/// All is in metres, with Y up and counter-clockwise front faces, as in glTF.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Whether it has everything, so that whatever came before is to be dropped.
    pub is_first: bool,
    /// New materials. Add them to the end of your list, by whose indices surfaces name them.
    pub materials: Vec<Material>,
    /// New models, likewise.
    pub models: Vec<Model>,
    /// The terrain's materials for its shader, if they have changed. [`TerrainAs::Plain`](super::TerrainAs)
    /// has none.
    pub layers: Option<TerrainLayers>,
    /// The keys of the items that are gone. You may never have had some.
    pub removed: Vec<String>,
    /// Each is new, or replaces the one that has its key.
    pub items: Vec<Item>,
    /// With [`TerrainAs::Images`](super::TerrainAs), the terrain as images. `None` if there is no terrain.
    pub ground: Option<Ground>,
    /// Whether the scene has caught up. If not, update again.
    pub is_done: bool,
}

/// One thing in the scene: a mesh of its own, the copies of a model, a trigger or some navigation mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Unique in the scene, and the same after any edit elsewhere.
    pub key: String,
    /// `objects`, `scatter`, `navigation`, or the [group](hf_level::Node::group) of a node, such as `terrain`.
    pub group: String,
    /// The name of its node, the ID of its object or its scatter, or the name of its agent.
    pub name: String,
    /// From its own space to the level's, column by column. A scatter's chunk has one for each instance,
    /// and all else has one.
    pub matrices: Vec<[f32; 16]>,
    /// The index of the model that it shows and collides by, if any.
    pub model: Option<u32>,
    /// What it draws, if it has no model.
    pub surfaces: Vec<Surface>,
    /// The share of the ambient light that reaches those, by their second UVs.
    pub occlusion: Option<OcclusionMap>,
    /// With [`TerrainAs::Painted`](super::TerrainAs), the paint under a chunk of terrain.
    pub paint: Option<Paint>,
    /// What it collides by, if it has no model.
    pub colliders: Vec<Shape>,
    /// The convex pieces of its trigger, if it is one.
    pub volume: Vec<Shape>,
    /// The user's own values as a JSON object, or no text if it has none. Water has `water: true`.
    pub props: String,
    /// Where an agent can walk.
    pub walkable: Vec<Walkable>,
    /// The drops and ladders that start there.
    pub links: Vec<Link>,
}

/// What objects and instances are copies of.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// What the level calls it: a file, a reference to an engine's prefab, or a stand-in.
    pub name: String,
    /// For a file, all of it as a binary glTF. The surfaces are then a likeness, at rest and in its base colours.
    pub gltf: Option<Arc<[u8]>>,
    /// Whether the engine should find it by its name. The surfaces are then a stand-in.
    pub is_reference: bool,
    /// What to draw.
    pub surfaces: Vec<Surface>,
    /// What it collides by.
    pub colliders: Vec<Shape>,
}

/// Triangles of one material. Each attribute has a value for every position, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// An index among the materials so far. Terrain has none unless it is [plain](super::TerrainAs).
    pub material: Option<u32>,
    /// Whether it is a ceiling, which an editor may want to see through.
    pub is_ceiling: bool,
    /// In its item's or its model's space.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// As in glTF, if the material has a normal map.
    pub tangents: Vec<[f32; 4]>,
    /// V runs down. Multiply them by the material's `texture_scale`.
    pub uvs: Vec<[f32; 2]>,
    /// For the item's occlusion. On water they are the depth and the distance to the shore.
    pub uvs2: Vec<[f32; 2]>,
    /// Linear RGBA, which multiplies the material's colour.
    pub colors: Vec<[u8; 4]>,
    /// Water's velocity along x and z.
    pub flow: Vec<[f32; 2]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// What sort of thing a [`Shape`] is. Bindings give these by name or by number, so there will be no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ShapeKind {
    /// Along the local axes.
    Box,
    /// Its `size` is its diameter three times.
    Sphere,
    /// Upright. Its `size` is its diameter, its height from tip to tip, and its diameter.
    Capsule,
    /// A convex solid, of which most engines need only the points.
    Convex,
    /// Any surface.
    Mesh,
}

/// A collider, or a piece of a trigger.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// A box, a sphere or a capsule has a `centre` and a `size`. The others have `points` and `indices`.
    pub kind: ShapeKind,
    /// Its middle.
    pub centre: [f32; 3],
    /// Its whole extent along each axis.
    pub size: [f32; 3],
    /// Its vertices.
    pub points: Vec<[f32; 3]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The name of the material on a collider's top, for footsteps.
    pub material: String,
}

/// The terrain's materials at a rectangle of samples, as [`hf_synth::shaders::TERRAIN`] reads them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// Which they are.
    pub samples: CellRect,
    /// The x and z of the first.
    pub corner: [f64; 2],
    /// The metres between them.
    pub spacing: [f32; 2],
    /// The four strongest materials at each, row by row.
    pub ids: Vec<[u8; 4]>,
    /// Their shares.
    pub weights: Vec<[u8; 4]>,
}

/// The terrain for a clipmap or for an engine's own. A large one arrives over several patches.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// If there is one, make the images afresh.
    pub layout: Option<Layout>,
    /// What to write into those of the heights and the holes.
    pub heights: Vec<Heights>,
    /// What to write into those of the paint.
    pub paint: Vec<Paint>,
}

/// Where a terrain's samples lie: all of them, or those in view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Which they are.
    pub samples: CellRect,
    /// The x and z of the first.
    pub corner: [f64; 2],
    /// The metres between them.
    pub spacing: [f32; 2],
}

/// The ground at a rectangle of samples, row by row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heights {
    /// Which they are.
    pub samples: CellRect,
    /// The height of each.
    pub metres: Vec<f32>,
    /// 255 at the least sample of each quad that is a hole, and otherwise 0.
    pub holes: Vec<u8>,
}

/// Convex polygons of one area. Neighbours share whole edges, also from item to item.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walkable {
    /// What is underfoot.
    pub material: String,
    /// What a metre costs.
    pub cost: f32,
    /// The door that it is in, or no text.
    pub door: String,
    /// In its item's space.
    pub points: Vec<[f32; 3]>,
    /// How many corners each polygon has.
    pub counts: Vec<u32>,
    /// Those of one polygon after another, counter-clockwise. The first three of each are not in a line.
    pub corners: Vec<u32>,
    /// The same as triangles.
    pub indices: Vec<u32>,
}

/// A way from one polygon to another that does not touch it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Link {
    /// In its item's space.
    pub from: [f32; 3],
    /// Likewise.
    pub to: [f32; 3],
    /// A ladder leads both ways, and a drop only down.
    pub is_ladder: bool,
}

/// What an item's key stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Node(String),
    Object(String),
    /// A scatter's ID, and a chunk of it.
    Instances(String, Cell),
    /// An agent's name, and a block of tiles.
    Navigation(String, Cell),
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Node(name) => write!(f, "node {name}"),
            Self::Object(id) => write!(f, "object {id}"),
            Self::Instances(id, [x, z]) => write!(f, "scatter {x},{z} {id}"),
            Self::Navigation(agent, [x, z]) => write!(f, "navigation {x},{z} {agent}"),
        }
    }
}
