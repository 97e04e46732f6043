pub use hf_brush::BlendSlot;

use hf_grid::Cell;

use super::lenient::{blank, whole};
use super::{BrushShape, Elevation, FloorSnapshot};

edit! {
    /// A painted layer. Its `id` is `floor` by default.
    FloorDef {
        /// The height of its underside.
        y: Elevation,
        /// The side of a cell. 1 m by default, or as its first plan has it among a file's several grids.
        cell: Option<f32>,
        /// Where the least corner of cell `[0, 0]` is.
        at: [f32; 2],
        /// Its turn about `at`, counter-clockwise seen from above.
        angle: f32,
        /// Cells per chunk side. 32 by default.
        #[serde(deserialize_with = "whole")]
        chunk_size: Option<u32>,
        /// 0.2 m by default. The ceiling has it too.
        floor_thickness: Option<f32>,
        /// 3 m from `y` by default. With 0 there are no walls.
        wall_height: Option<f32>,
        /// 0.2 m by default.
        wall_thickness: Option<f32>,
        /// Whether a slab lies on top of the walls.
        ceiling: bool,
        /// Takes away all the ground over it, as for a sunken court. Otherwise that is cut only as high as its walls, or 3 m.
        open_to_sky: bool,
        /// The material of cells that are given none.
        material: Option<String>,
        /// The material of its walls.
        wall_material: Option<String>,
        /// The material of its ceiling.
        ceiling_material: Option<String>,
        /// Makes the floor uneven.
        heightmap: Option<FloorHeightmap>,
        /// Applied in order.
        #[serde(deserialize_with = "blank")]
        edits: Vec<FloorEdit>,
    }
}

section! {
    /// An image with one pixel per cell corner, which repeats.
    FloorHeightmap required {
        /// The image.
        file: String,
    } {
        /// The metres above `y` of the image's 0 and of its full scale.
        range: Option<[f32; 2]>,
        /// Whether the walls rise and fall with it. They do by default.
        walls_follow: Option<bool>,
        /// Up to four materials, for the blend slots A to D.
        #[serde(deserialize_with = "blank")]
        slots: Vec<String>,
    }
}

edit_kinds! {
    /// One change to a layer. Places are in cells.
    FloorEdit {
        "rect" => Rect(CellSpan),
        "line" => Line(CellSpan),
        "brush" => Brush(CellPath) with cells path,
        "bucket" => Bucket(Bucket),
        "blend" => Blend(Blend) with cells path,
        "plan" => Plan(Plan),
        "wall" => Wall(Wall),
        "opening" => Opening(OpeningDef),
        "wall_height" => WallHeight(WallHeight),
        "group" => Group(FloorGroup),
        "snapshot" => Snapshot(FloorSnapshot),
    }
}

/// The names of an edit's materials, as `$slice` gives them.
macro_rules! materials {
    ($edit:expr, $slice:ident, $none:expr) => {
        match $edit {
            Self::Rect(def) | Self::Line(def) => def.material.$slice(),
            Self::Brush(def) => def.material.$slice(),
            Self::Bucket(def) => def.material.$slice(),
            Self::Plan(def) => def.material.$slice(),
            Self::Snapshot(def) => def.materials.$slice(),
            Self::Blend(_)
            | Self::Wall(_)
            | Self::Opening(_)
            | Self::WallHeight(_)
            | Self::Group(_) => $none,
        }
    };
}

impl FloorEdit {
    pub(crate) fn materials(&self) -> &[String] {
        materials!(self, as_slice, &[])
    }

    pub(crate) fn materials_mut(&mut self) -> &mut [String] {
        materials!(self, as_mut_slice, &mut [])
    }
}

edit! {
    /// Edits that are hidden, locked and moved together.
    FloorGroup {
        /// Makes a [`Document`](crate::Document) refuse to change it, but for hiding it.
        locked: bool,
        /// Applied in order.
        #[serde(deserialize_with = "blank")]
        edits: Vec<FloorEdit>,
    }
}

edit! {
    /// A rectangle or a line of cells, with both ends included.
    CellSpan required {
        /// One end.
        #[serde(deserialize_with = "whole")]
        from: Cell,
        /// The other.
        #[serde(deserialize_with = "whole")]
        to: Cell,
    } {
        /// Empties the cells.
        erase: bool,
        /// The cells' material.
        material: Option<String>,
    }
}

edit! {
    /// A drag of the cell brush.
    CellPath required {
        /// The cells that the pointer passed.
        #[serde(deserialize_with = "whole")]
        path: Vec<Cell>,
    } {
        /// In cells. 1, the default, is a single cell.
        #[serde(deserialize_with = "whole")]
        radius: Option<u32>,
        /// A square by default.
        shape: Option<BrushShape>,
        /// Empties the cells.
        erase: bool,
        /// The cells' material.
        material: Option<String>,
        /// Closes gaps, drops specks and widens corridors afterwards.
        clean_up: bool,
    }
}

edit! {
    /// Paints the area round a cell that is, like it, all filled or all empty.
    Bucket required {
        /// The cell.
        #[serde(deserialize_with = "whole")]
        at: Cell,
    } {
        /// Two corners that bound the area. Open ground needs them.
        #[serde(deserialize_with = "whole")]
        within: Option<[Cell; 2]>,
        /// Empties the cells.
        erase: bool,
        /// The cells' material.
        material: Option<String>,
    }
}

edit! {
    /// Sets one blend weight of the filled cells under a drag.
    Blend required {
        /// The cells that the pointer passed.
        #[serde(deserialize_with = "whole")]
        path: Vec<Cell>,
    } {
        /// In cells. 1 by default.
        #[serde(deserialize_with = "whole")]
        radius: Option<u32>,
        /// A square by default.
        shape: Option<BrushShape>,
        /// B by default.
        slot: BlendSlot,
        /// From 0 to 1, which is the default.
        weight: Option<f32>,
    }
}

edit! {
    /// Cells from a picture, from text or from a map, one per pixel, character or tile.
    Plan {
        /// An image whose dark pixels are floor, a text file, or a map of Tiled or LDtk.
        file: Option<String>,
        /// Which of the file's layers, if it shows several. An IntGrid's name alone takes it from all levels.
        layer: Option<String>,
        /// Lines of `#` for floor, and `.` or a space for none.
        rows: Option<String>,
        /// The cell of the first pixel or character.
        #[serde(deserialize_with = "whole")]
        at: Cell,
        /// Takes the light pixels, or the `.`, as floor.
        invert: bool,
        /// Empties the cells.
        erase: bool,
        /// The cells' material.
        material: Option<String>,
    }
}

edit! {
    /// A partition along a grid line. Corner `[x, z]` is the least corner of cell `[x, z]`.
    Wall required {
        /// The corner at one end.
        #[serde(deserialize_with = "whole")]
        from: Cell,
        /// The corner at the other.
        #[serde(deserialize_with = "whole")]
        to: Cell,
    } {
        /// Removes partitions.
        erase: bool,
    }
}

edit! {
    /// A gap in the walls along a grid line. With neither `sill` nor `height` there is no wall at all.
    OpeningDef required {
        /// The corner at one end.
        #[serde(deserialize_with = "whole")]
        from: Cell,
        /// The corner at the other.
        #[serde(deserialize_with = "whole")]
        to: Cell,
    } {
        /// The wall that stays below the gap, from the floor's surface.
        sill: f32,
        /// The height of the gap. By default it is open to the top.
        height: Option<f32>,
        /// Closes openings.
        erase: bool,
    }
}

edit! {
    /// Gives the walls beside a rectangle of cells a height of their own.
    WallHeight required {
        /// One corner cell.
        #[serde(deserialize_with = "whole")]
        from: Cell,
        /// The opposite one.
        #[serde(deserialize_with = "whole")]
        to: Cell,
        /// From the layer's `y`.
        height: f32,
    }
}
