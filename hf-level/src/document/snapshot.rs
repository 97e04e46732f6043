//! What [`Document::collapse_terrain`](crate::Document::collapse_terrain) and
//! [`Document::collapse_floor`](crate::Document::collapse_floor) leave in place of old edits.

use super::TerrainEdit;
use super::lenient::blank;

edit! {
    /// Replaces the ground with what some edits had come to. It is not meant to be typed.
    TerrainSnapshot required {
        /// The bounds of the terrain that it was taken from.
        bounds: [f32; 4],
        /// That terrain's spacing.
        spacing: [f32; 2],
    } {
        /// The height where it has no tile.
        base: f32,
        /// The materials that its tiles count by.
        #[serde(deserialize_with = "blank")]
        materials: Vec<String>,
        /// The shapes that do more than move the ground.
        #[serde(deserialize_with = "blank")]
        shapes: Vec<KeptShape>,
        /// Packed heights, holes and paint.
        #[serde(deserialize_with = "blank")]
        tiles: Vec<String>,
    }
}

section! {
    /// A road or a shape with water, inside a snapshot. It keeps its outline, its
    /// water and its effect on scatter and on later roads.
    KeptShape {
        /// The shape.
        edit: Option<Box<TerrainEdit>>,
        /// The packed heights that it read from the ground.
        ground: String,
        /// For water that `rivers` found, the packed heights where its edge was open. Elsewhere a cut lets it out.
        banks: Option<String>,
    }
}

edit! {
    /// Replaces a layer's cells and walls with what some edits had come to. It is not meant to be typed.
    FloorSnapshot {
        /// The materials that its tiles count by, from 1.
        #[serde(deserialize_with = "blank")]
        materials: Vec<String>,
        /// The size of a cell and its shift along x and z, if the floor took its grid from a plan in it.
        grid: Option<[f32; 3]>,
        /// Packed cells, paint, wall heights and edges.
        #[serde(deserialize_with = "blank")]
        tiles: Vec<String>,
    }
}
