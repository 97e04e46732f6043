use crate::{InvalidValue, Layer, PaintGrid};

/// Meshing a chunk reads this far round it, so the limit bounds that work.
const MAX_WALL_CELLS: f32 = 32.0;

pub(super) fn check_wall_height(metres: f32) -> Result<f32, InvalidValue> {
    InvalidValue::check("wall height", metres, 0.0..=1e4, "m")
}

/// How a layer's floor, walls and ceiling are built. Heights count from the grid's `y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Structure {
    floor_thickness: f32,
    wall_height: f32,
    wall_thickness: f32,
    ceiling: bool,
    walls_follow_ground: bool,
}

impl Default for Structure {
    /// A floor 0.2 m thick, walls 3 m high and 0.2 m thick, and no ceiling.
    fn default() -> Self {
        Self {
            floor_thickness: 0.2,
            wall_height: 3.0,
            wall_thickness: 0.2,
            ceiling: false,
            walls_follow_ground: false,
        }
    }
}

impl Structure {
    /// Sets the thickness of the floor and the ceiling, from 0.01 to 1,000 m.
    pub fn with_floor_thickness(self, metres: f32) -> Result<Self, InvalidValue> {
        let floor_thickness = InvalidValue::check("floor thickness", metres, 0.01..=1e3, "m")?;
        Ok(Self { floor_thickness, ..self })
    }

    /// Sets the height of the walls, up to 10,000 m. With 0 there are none.
    pub fn with_wall_height(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { wall_height: check_wall_height(metres)?, ..self })
    }

    /// Sets the thickness of walls and partitions, from 0.01 to 1,000 m.
    pub fn with_wall_thickness(self, metres: f32) -> Result<Self, InvalidValue> {
        let wall_thickness = InvalidValue::check("wall thickness", metres, 0.01..=1e3, "m")?;
        Ok(Self { wall_thickness, ..self })
    }

    /// Sets whether a slab lies on top of the walls, where the next storey's floor would be.
    pub fn with_ceiling(self, ceiling: bool) -> Self {
        Self { ceiling, ..self }
    }

    /// Sets whether walls and ceiling rise and fall with the layer's heightmap.
    pub fn with_walls_following_ground(self, walls_follow_ground: bool) -> Self {
        Self { walls_follow_ground, ..self }
    }

    /// The thickness of the floor and the ceiling, in metres.
    pub fn floor_thickness(&self) -> f32 {
        self.floor_thickness
    }

    /// The height of the walls, in metres.
    pub fn wall_height(&self) -> f32 {
        self.wall_height
    }

    /// The thickness of the walls, in metres.
    pub fn wall_thickness(&self) -> f32 {
        self.wall_thickness
    }

    /// Whether there is a ceiling.
    pub fn ceiling(&self) -> bool {
        self.ceiling
    }

    /// Whether walls follow the heightmap.
    pub fn walls_follow_ground(&self) -> bool {
        self.walls_follow_ground
    }
}

/// The look of one of a layer's four blend slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    texture: Option<String>,
    uv_scale: f32,
    tint: [u8; 4],
}

impl Slot {
    /// Takes a texture's path, its repeats per cell, and an sRGB tint with alpha. Fails if the repeats
    /// are beyond ±1,000,000.
    pub fn new(
        texture: Option<String>,
        uv_scale: f32,
        tint: [u8; 4],
    ) -> Result<Self, InvalidValue> {
        Ok(Self {
            texture,
            uv_scale: InvalidValue::check("UV scale", uv_scale, -1e6..=1e6, "")?,
            tint,
        })
    }

    /// Grass, earth, rock and grey.
    pub(super) fn defaults() -> [Self; 4] {
        [0x598c40ff_u32, 0x8c734dff, 0x73808cff, 0x808080ff].map(|tint| Self {
            texture: None,
            uv_scale: 1.0,
            tint: tint.to_be_bytes(),
        })
    }

    /// The texture's path, which this crate never opens.
    pub fn texture(&self) -> Option<&str> {
        self.texture.as_deref()
    }

    /// The texture's repeats per cell.
    pub fn uv_scale(&self) -> f32 {
        self.uv_scale
    }

    /// The sRGB colour and alpha that multiply the texture, or stand in for it.
    pub fn tint(&self) -> [u8; 4] {
        self.tint
    }
}

impl Layer {
    /// Where the cells lie.
    #[inline]
    pub fn grid(&self) -> &PaintGrid {
        &self.grid
    }

    /// Moves, turns or scales the layer. Fails if its walls would be over 32 cells thick.
    pub fn set_grid(&mut self, grid: PaintGrid) -> Result<(), InvalidValue> {
        self.set_shape(grid, self.structure)
    }

    /// How the floor and walls are built.
    #[inline]
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Sets how the floor and walls are built. Fails if the walls would be over 32 cells thick.
    pub fn set_structure(&mut self, structure: Structure) -> Result<(), InvalidValue> {
        self.set_shape(self.grid, structure)
    }

    fn set_shape(&mut self, grid: PaintGrid, structure: Structure) -> Result<(), InvalidValue> {
        let cells = structure.wall_thickness / grid.cell_size();
        InvalidValue::check("wall thickness", cells, 0.0..=MAX_WALL_CELLS, "cells")?;
        (self.grid, self.structure) = (grid, structure);
        self.dirty_everything();
        Ok(())
    }

    /// The cells per chunk side.
    #[inline]
    pub fn chunk_size(&self) -> u32 {
        self.chunk_size
    }

    /// Sets the cells per chunk side, from 1 to [`Self::MAX_CHUNK_SIZE`].
    pub fn set_chunk_size(&mut self, cells: u32) -> Result<(), InvalidValue> {
        InvalidValue::check(
            "chunk size",
            cells as f32,
            1.0..=Self::MAX_CHUNK_SIZE as f32,
            "cells",
        )?;
        self.chunk_size = cells;
        self.dirty_everything();
        Ok(())
    }

    /// The blend slots A, B, C and D.
    pub fn slots(&self) -> &[Slot; 4] {
        &self.slots
    }

    /// The blend slots, to change. They have no effect on geometry.
    pub fn slots_mut(&mut self) -> &mut [Slot; 4] {
        &mut self.slots
    }
}
