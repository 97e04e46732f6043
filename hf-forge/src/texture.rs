//! What a recipe comes to.

use fearless_simd::{Level, dispatch};
use hf_grid::Seed;

use crate::paint::light::Light;
use crate::paint::surface::{Surface, around};
use crate::paint::{Tiling, pack};
use crate::sets::Wang;
use crate::{Image, Problem, SetKind};

/// One of a tile's pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Map {
    /// sRGB and alpha.
    Color,
    /// Grey, with white the highest. `heights` gives 16 bits.
    Height,
    /// In tangent space, with green up, as in glTF and OpenGL.
    Normal,
    /// Grey, with white the roughest.
    Roughness,
}

/// One square of a [`Texture`].
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub(crate) surface: Surface,
    pub(crate) relief: f32,
    pub(crate) is_pixel: bool,
    pub(crate) wang: Option<Wang>,
    pub(crate) variant: u32,
    pub(crate) frame: u32,
}

impl Tile {
    /// One of its maps.
    pub fn image(&self, map: Map) -> Image {
        Image {
            width: self.surface.size,
            pixels: lay_out(&[self], 1, |tile, y, out| tile.row(map, y, out)),
        }
    }

    /// Its heights, row by row. Their whole range is the recipe's `relief`.
    pub fn heights(&self) -> Vec<u16> {
        lay_out(&[self], 1, Self::height_row)
    }

    /// How much of the ambient light reaches each pixel, row by row. It is 255 but in hollows. These are
    /// the shadows that a recipe's `shadow` paints in, for a material that leaves them to the engine.
    pub fn occlusion(&self) -> Vec<u8> {
        let mut white = self.surface.clone();
        white.colors.fill([255; 4]);
        let only_shadows = Light { relief: self.relief, light: 0.0, shadow: 1.5 };
        only_shadows.paint(Tiling::new(white.size, self.is_pixel), &mut white);
        white.colors.into_iter().map(|[red, ..]| red).collect()
    }

    /// In a set, where it shows the upper terrain: the top edge, the top right corner, and so on
    /// clockwise. Those that the set does not match by are false.
    pub fn wang(&self) -> Option<[bool; 8]> {
        self.wang
    }

    /// Which variant it is, from 0.
    pub fn variant(&self) -> u32 {
        self.variant
    }

    /// Which frame it is, from 0.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    fn height_row(&self, y: usize, out: &mut [u16]) {
        out.copy_from_slice(around(&self.surface.heights, out.len(), self.surface.apron, y)[0]);
    }

    fn row(&self, map: Map, y: usize, out: &mut [[u8; 4]]) {
        let (surface, size) = (&self.surface, out.len());
        let [here, left, right, above, below] = around(&surface.heights, size, surface.apron, y);
        let steepness = self.relief / 65535.0 * size as f32 / 2.0;
        let grey = |level: u8| [level, level, level, 255];
        dispatch!(Level::new(), _simd => match map {
            Map::Color => out.copy_from_slice(&surface.colors[y * size..][..size]),
            Map::Height => out.iter_mut().zip(here).for_each(|(out, height)| *out = grey((height >> 8) as u8)),
            Map::Roughness => out.iter_mut().zip(&surface.roughness[y * size..]).for_each(|(out, &level)| *out = grey(level)),
            Map::Normal => {
                for (x, out) in out.iter_mut().enumerate() {
                    let across = (f32::from(left[x]) - f32::from(right[x])) * steepness;
                    let up = (f32::from(below[x]) - f32::from(above[x])) * steepness;
                    let half = 0.5 / (across * across + up * up + 1.0).sqrt();
                    *out = pack([across * half + 0.5, up * half + 0.5, half + 0.5, 1.0]);
                }
            }
        });
    }
}

/// One tile, or a recipe's variants, frames or set, with the atlas that holds them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) tiles: Vec<Tile>,
    pub(crate) set: Option<(SetKind, [&'static str; 2])>,
    pub(crate) frames: u32,
    pub(crate) variants: u32,
    pub(crate) fps: Option<f32>,
}

/// An atlas's columns and rows. Variants lie below each other, unless each is a single tile.
pub(crate) fn grid(set: Option<SetKind>, frames: u32, variants: u32) -> [usize; 2] {
    let [columns, rows] = match (set, frames) {
        (Some(SetKind::Mixed), _) => [8, 6 * variants],
        (Some(_), _) => [4, 4 * variants],
        (None, 1) => [variants, 1],
        (None, _) => [frames, variants],
    };
    [columns as usize, rows as usize]
}

impl Texture {
    /// The tiles, in the atlas's order. There is at least one.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// A tile's side in pixels.
    pub fn tile_size(&self) -> usize {
        self.tiles[0].surface.size
    }

    /// The atlas's columns and rows of tiles.
    pub fn grid(&self) -> [usize; 2] {
        grid(self.set_kind(), self.frames, self.variants)
    }

    /// What its tiles match by, if it is a set.
    pub fn set_kind(&self) -> Option<SetKind> {
        self.set.map(|set| set.0)
    }

    /// The names of a set's ground and of its upper terrain.
    pub fn terrain_names(&self) -> Option<[&str; 2]> {
        self.set.map(|set| set.1)
    }

    /// Frames a second, if it is animated. Each row of the atlas is then one loop.
    pub fn fps(&self) -> Option<f32> {
        self.fps
    }

    /// One map of the atlas, which for most recipes is just the tile.
    pub fn image(&self, map: Map) -> Image {
        self.picture(&Vec::from_iter(&self.tiles), self.grid()[0], map)
    }

    /// The atlas's heights, row by row.
    pub fn heights(&self) -> Vec<u16> {
        lay_out(&Vec::from_iter(&self.tiles), self.grid()[0], Tile::height_row)
    }

    /// A square of `count` by `count` tiles as a level might have them, with variants mixed and a
    /// set's tiles matched. Fails if it has no pixels or more than [`Image::MAX_PIXELS`].
    pub fn tiled(&self, map: Map, count: usize) -> Result<Image, Problem> {
        Image::check_size([count.saturating_mul(self.tile_size()); 2])?;
        if count == 0 {
            return Err(Problem::new("a preview needs at least one tile"));
        }
        let wangs = self.set_kind().map(SetKind::tiles).unwrap_or_default();
        let pick = |index: usize| {
            let at = [index % count, index / count].map(|c| c as i32);
            let variant = Seed::new(1).at(at).bits() % u64::from(self.variants);
            let wang = self.set_kind().and_then(|kind| sample_level(kind, at));
            let shape = wang.and_then(|wang| wangs.iter().rposition(|&known| known == wang));
            &self.tiles[variant as usize * (self.tiles.len() / self.variants as usize)
                + shape.unwrap_or(0)]
        };
        Ok(self.picture(&Vec::from_iter((0..count * count).map(pick)), count, map))
    }

    fn picture(&self, tiles: &[&Tile], columns: usize, map: Map) -> Image {
        let pixels = lay_out(tiles, columns, |tile, y, out| tile.row(map, y, out));
        Image { width: columns * self.tile_size(), pixels }
    }
}

fn lay_out<T: Copy + Default>(
    tiles: &[&Tile],
    columns: usize,
    row: impl Fn(&Tile, usize, &mut [T]),
) -> Vec<T> {
    let size = tiles[0].surface.size;
    let mut all = vec![T::default(); tiles.len() * size * size];
    for (index, out) in all.chunks_exact_mut(size).enumerate() {
        let y = index / columns;
        row(tiles[y / size * columns + index % columns], y % size, out);
    }
    all
}

/// The tile at a place of a level that repeats every four tiles, and has bends, forks and ends.
fn sample_level(kind: SetKind, [x, y]: [i32; 2]) -> Option<Wang> {
    const AROUND: [[i32; 2]; 8] =
        [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
    let rows: [&[u8; 4]; 4] = match kind {
        SetKind::Edge => [b".#..", b"####", b".#.#", b"##.."],
        SetKind::Corner => [b"....", b".##.", b".###", b"..#."],
        SetKind::Mixed => [b"##..", b"###.", b".##.", b"..#."],
    };
    let on = |[dx, dy]: [i32; 2]| rows[((y + dy) & 3) as usize][((x + dx) & 3) as usize] == b'#';
    let wang = std::array::from_fn(|i| match (kind, AROUND[i]) {
        (SetKind::Corner, step) => i % 2 == 1 && on(step.map(|c| c.max(0))),
        (SetKind::Edge, step) => i % 2 == 0 && on(step),
        (SetKind::Mixed, [dx, dy]) => on([dx, dy]) && on([dx, 0]) && on([0, dy]),
    });
    (kind == SetKind::Corner || on([0, 0])).then_some(wang)
}
