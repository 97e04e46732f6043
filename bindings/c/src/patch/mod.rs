//! A patch as C's structures, which point into the patch itself.

mod looks;
mod terrain;

use std::ffi::c_char;
use std::ptr::null;

use hf_bake::session::{Item, Link, Model, Patch, Shape, ShapeKind, Walkable};

use crate::lending::{Loan, first_of};
use looks::{HfBytes, HfMaterial, HfSurface};
use terrain::{HfGround, HfLayers, HfPaint};

/// The difference between a scene and what the patches so far have given. Take its fields in order.
#[repr(C)]
pub struct HfPatch {
    /// Whether it has everything, so that whatever came before is to be dropped.
    pub is_first: bool,
    /// New materials. Add them to the end of your list, by whose indices surfaces name them.
    pub materials: *const HfMaterial,
    pub material_count: usize,
    /// New models, likewise.
    pub models: *const HfModel,
    pub model_count: usize,
    /// The terrain's materials for its shader, if they have changed and the terrain is not "plain".
    pub layers: *const HfLayers,
    /// The keys of the items that are gone. You may never have had some.
    pub removed: *const *const c_char,
    pub removed_count: usize,
    /// Each is new, or replaces the one that has its key.
    pub items: *const HfItem,
    pub item_count: usize,
    /// If there is a terrain, and it is given as "images".
    pub ground: *const HfGround,
    /// Whether the scene has caught up. If not, update again.
    pub is_done: bool,
}

/// One thing in the scene: a mesh of its own, the copies of a model, a trigger or some navigation mesh.
#[repr(C)]
pub struct HfItem {
    /// Unique in the scene, and the same after any edit elsewhere.
    pub key: *const c_char,
    /// Such as "terrain", "water", "buildings", "objects", "scatter" or "navigation".
    pub group: *const c_char,
    /// The name of its node, the ID of its object or its scatter, or the name of its agent.
    pub name: *const c_char,
    /// 16 floats for each copy, column by column. Only a scatter's chunk has several.
    pub matrices: *const f32,
    pub matrix_count: usize,
    /// The index of the model that it shows and collides by, or -1.
    pub model: i32,
    /// What it draws, if it has no model.
    pub surfaces: *const HfSurface,
    pub surface_count: usize,
    /// A square of the share of the ambient light that reaches those, by their second UVs.
    pub occlusion: *const u8,
    pub occlusion_side: usize,
    /// For a chunk of "painted" terrain.
    pub paint: *const HfPaint,
    /// What it collides by, if it has no model.
    pub colliders: *const HfShape,
    pub collider_count: usize,
    /// The convex pieces of its trigger.
    pub volume: *const HfShape,
    pub volume_count: usize,
    /// The user's own values as a JSON object, or no text.
    pub props: *const c_char,
    /// Where an agent can walk.
    pub walkable: *const HfWalkable,
    pub walkable_count: usize,
    /// The drops and ladders that start there.
    pub links: *const HfLink,
    pub link_count: usize,
}

/// What objects and instances are copies of.
#[repr(C)]
pub struct HfModel {
    /// What the level calls it: a file, a reference to an engine's prefab, or a stand-in.
    pub name: *const c_char,
    /// For a file, all of it as a binary glTF. The surfaces are then a likeness.
    pub gltf: HfBytes,
    /// Whether the engine should find it by its name. The surfaces are then a stand-in.
    pub is_reference: bool,
    pub surfaces: *const HfSurface,
    pub surface_count: usize,
    pub colliders: *const HfShape,
    pub collider_count: usize,
}

/// The first three have a centre and a size, and the others have points and indices.
#[repr(C)]
pub enum HfShapeKind {
    Box = 0,
    /// Its size is its diameter three times.
    Sphere = 1,
    /// Upright. Its size is its diameter, its height from tip to tip, and its diameter.
    Capsule = 2,
    Convex = 3,
    Mesh = 4,
}

/// A collider, or a piece of a trigger.
#[repr(C)]
pub struct HfShape {
    pub kind: HfShapeKind,
    pub centre: [f32; 3],
    pub size: [f32; 3],
    /// Three floats each.
    pub points: *const f32,
    pub point_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
    /// The name of the material on a collider's top, for footsteps.
    pub material: *const c_char,
}

/// Convex polygons of one area. Neighbours share whole edges, also from item to item.
#[repr(C)]
pub struct HfWalkable {
    pub material: *const c_char,
    /// What a metre costs.
    pub cost: f32,
    /// The door that it is in, or no text.
    pub door: *const c_char,
    /// Three floats each.
    pub points: *const f32,
    pub point_count: usize,
    /// How many corners each polygon has.
    pub counts: *const u32,
    pub polygon_count: usize,
    /// Those of one polygon after another.
    pub corners: *const u32,
    /// The same as triangles.
    pub indices: *const u32,
    pub index_count: usize,
}

/// A ladder, which leads both ways, or a drop.
#[repr(C)]
pub struct HfLink {
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub is_ladder: bool,
}

impl HfPatch {
    pub fn of(patch: &Patch, loan: &mut Loan) -> Self {
        Self {
            is_first: patch.is_first,
            materials: loan.each(&patch.materials, HfMaterial::of),
            material_count: patch.materials.len(),
            models: loan.each(&patch.models, HfModel::of),
            model_count: patch.models.len(),
            layers: loan.each(patch.layers.as_slice(), HfLayers::of),
            removed: loan.each(&patch.removed, |key, loan| loan.text(key)),
            removed_count: patch.removed.len(),
            items: loan.each(&patch.items, HfItem::of),
            item_count: patch.items.len(),
            ground: loan.each(patch.ground.as_slice(), HfGround::of),
            is_done: patch.is_done,
        }
    }
}

impl HfItem {
    fn of(item: &Item, loan: &mut Loan) -> Self {
        Self {
            key: loan.text(&item.key),
            group: loan.text(&item.group),
            name: loan.text(&item.name),
            matrices: first_of(&item.matrices).cast(),
            matrix_count: item.matrices.len(),
            model: item.model.map_or(-1, |index| index as i32),
            surfaces: loan.each(&item.surfaces, HfSurface::of),
            surface_count: item.surfaces.len(),
            occlusion: item.occlusion.as_ref().map_or(null(), |map| first_of(map.pixels())),
            occlusion_side: item.occlusion.as_ref().map_or(0, |map| map.side()),
            paint: loan.each(item.paint.as_slice(), HfPaint::of),
            colliders: loan.each(&item.colliders, HfShape::of),
            collider_count: item.colliders.len(),
            volume: loan.each(&item.volume, HfShape::of),
            volume_count: item.volume.len(),
            props: loan.text(&item.props),
            walkable: loan.each(&item.walkable, HfWalkable::of),
            walkable_count: item.walkable.len(),
            links: loan.each(&item.links, |&Link { from, to, is_ladder, .. }, _| HfLink {
                from,
                to,
                is_ladder,
            }),
            link_count: item.links.len(),
        }
    }
}

impl HfModel {
    fn of(model: &Model, loan: &mut Loan) -> Self {
        Self {
            name: loan.text(&model.name),
            gltf: HfBytes::of(&model.gltf),
            is_reference: model.is_reference,
            surfaces: loan.each(&model.surfaces, HfSurface::of),
            surface_count: model.surfaces.len(),
            colliders: loan.each(&model.colliders, HfShape::of),
            collider_count: model.colliders.len(),
        }
    }
}

impl HfShape {
    fn of(shape: &Shape, loan: &mut Loan) -> Self {
        let kind = match shape.kind {
            ShapeKind::Box => HfShapeKind::Box,
            ShapeKind::Sphere => HfShapeKind::Sphere,
            ShapeKind::Capsule => HfShapeKind::Capsule,
            ShapeKind::Convex => HfShapeKind::Convex,
            ShapeKind::Mesh => HfShapeKind::Mesh,
        };
        Self {
            kind,
            centre: shape.centre,
            size: shape.size,
            points: first_of(&shape.points).cast(),
            point_count: shape.points.len(),
            indices: first_of(&shape.indices),
            index_count: shape.indices.len(),
            material: loan.text(&shape.material),
        }
    }
}

impl HfWalkable {
    fn of(walkable: &Walkable, loan: &mut Loan) -> Self {
        Self {
            material: loan.text(&walkable.material),
            cost: walkable.cost,
            door: loan.text(&walkable.door),
            points: first_of(&walkable.points).cast(),
            point_count: walkable.points.len(),
            counts: first_of(&walkable.counts),
            polygon_count: walkable.counts.len(),
            corners: first_of(&walkable.corners),
            indices: first_of(&walkable.indices),
            index_count: walkable.indices.len(),
        }
    }
}
