//! Each mode's own section of a recipe.

use super::settings::{names, settings};
use super::{Animation, CourseGrid, Masonry, PixelBrush};
use crate::Color;

names! {
    /// What a recipe makes. Every mode takes the layer stack.
    Mode {
        /// One terrain.
        Base,
        /// An image, made seamless.
        FromExisting,
        /// Scattered decals, which may move.
        Motif,
        /// The 16 connections of a road.
        Road,
        /// The transitions between two terrains.
        Corner,
        /// Masonry or planks.
        Wall,
        /// Shingles, tiles, slates or thatch.
        Roof,
    }
}

settings! {
    /// An image in place of the fill.
    FromExisting {
        /// A PNG. It is stretched over the tile.
        image: String = String::new();
        /// How far in from each edge its seam is blended away. The default is 0.2 if it has a seam.
        heal: Option<f32> = None, 0..=0.5;
        /// How much its brightness raises the height map.
        height: f32 = 0.0, 0..=1;
    }
}

settings! {
    /// Decals over the terrain, in one frame or several.
    Motif {
        /// The decal, and how it is scattered.
        brush: PixelBrush = PixelBrush::default();
        /// The number of frames in the loop.
        frames: u32 = 1, 1..=32;
        /// Frames a second, for the tile set.
        fps: f32 = 8.0, 0.1..=120;
        /// What changes from frame to frame.
        animation: Animation = Animation::Sway;
        /// How much it changes.
        amount: f32 = 0.5, 0..=1;
        /// Draws the decals over the `layer_stack`, and not under it.
        on_top: bool = false;
    }
}

settings! {
    /// The recipe's terrain as a road over the `ground`.
    Road {
        /// The road's width.
        width: f32 = 0.5, 0.1..=0.8;
    }
}

settings! {
    /// The recipe's terrain as patches over the `ground`.
    Corner {
        /// 16, for terrain painted at the corners of tiles, or 47, for terrain painted on tiles.
        tiles: u32 = 16, 16..=47;
    }
}

settings! {
    /// Courses in the recipe's palette, over mortar.
    Wall {
        /// What it is built of. It stands in for `courses.pattern`.
        pattern: Option<Masonry> = None;
        /// How it is laid.
        courses: CourseGrid = CourseGrid::default();
        /// The colour of its joints. The default suits the pattern.
        mortar: Option<Color> = None;
        /// 1, or 16 for the connections of a wall that is seen from above.
        tiles: u32 = 1, 1..=16;
        /// That wall's width.
        width: f32 = 0.5, 0.1..=0.8;
    }
}

settings! {
    /// How a set's outline meets its ground. The defaults are neat for what is built.
    Edge {
        /// How far it wanders.
        wobble: Option<f32> = None, 0..=1;
        /// How far the higher of the two surfaces reaches into the other, stone by stone.
        ragged: Option<f32> = None, 0..=1;
        /// How gradually it fades.
        softness: Option<f32> = None, 0..=1;
        /// How round its corners are.
        roundness: Option<f32> = None, 0..=1;
        /// How far it stands above the ground, as a share of `relief`.
        lift: Option<f32> = None, -1..=1;
        /// The colour of a line along it, such as foam.
        rim: Option<Color> = None;
    }
}
