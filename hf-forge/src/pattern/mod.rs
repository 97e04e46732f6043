//! Each pattern's params, and how it is laid out on one tile.

pub(crate) mod cells;
pub(crate) mod courses;
pub(crate) mod cracks;
pub(crate) mod fields;
pub(crate) mod roof;
mod scatter;
pub(crate) mod spots;
pub(crate) mod stamps;
pub(crate) mod streaks;

use glam::Vec2;
use hf_grid::Seed;

use crate::Problem;
use crate::paint::field::{Field, Octaves};
use crate::paint::marks::{Footprint, Marks, Piece, bin};
use crate::paint::{Block, Print, Tiling};
use crate::recipe::{Pattern, Roof};
use fields::{CloudField, WaveField};
use stamps::{Decal, Stamps};

/// A pattern with its seed and its decal.
pub(crate) struct Source {
    pub figure: Figure,
    pub seed: Seed,
}

pub(crate) enum Figure {
    Pattern(Pattern),
    Decal(Decal),
    Roof(Roof),
}

impl Figure {
    /// The height that suits it, in tiles.
    pub fn depth(&self) -> f32 {
        match self {
            Self::Pattern(Pattern::Speckle(speckle)) => speckle.size * 0.35,
            Self::Pattern(Pattern::OrganicBlob(blob)) => blob.size * 0.04,
            Self::Pattern(Pattern::Streaks(streaks)) => streaks.width * 0.8,
            Self::Pattern(Pattern::VoronoiCells(cells)) if cells.edges => -0.006,
            Self::Pattern(Pattern::VoronoiCells(_) | Pattern::CourseGrid(_)) => 0.014,
            Self::Pattern(Pattern::BranchingCracks(cracks)) => cracks.width * -0.8,
            Self::Pattern(Pattern::Waves(_)) => 0.012,
            Self::Pattern(Pattern::Clouds(_)) => 0.0,
            Self::Pattern(Pattern::PixelBrush(_)) | Self::Decal(_) => 0.008,
            Self::Roof(_) => 0.028,
        }
    }
}

/// A pattern that is ready to be drawn, block by block.
pub(crate) enum Sheet {
    Marks(Box<Marks>, Vec<Vec<Piece>>),
    Stamps(Stamps, Vec<Vec<Piece>>),
    Clouds(Box<CloudField>),
    Waves(Box<WaveField>),
}

impl Sheet {
    pub fn lay(tiling: Tiling, source: &Source, budget: &mut Budget) -> Result<Self, Problem> {
        let seed = source.seed;
        let marks = match &source.figure {
            Figure::Decal(decal) => {
                budget.check_copies(decal.copies(tiling))?;
                let stamps = decal.lay(tiling, seed);
                budget.spend(stamps.footprints())?;
                let bins = bin(tiling, stamps.footprints());
                return Ok(Self::Stamps(stamps, bins));
            }
            Figure::Roof(roof) => roof.lay(tiling, seed),
            Figure::Pattern(pattern) => match pattern {
                Pattern::Clouds(clouds) => {
                    return Ok(Self::Clouds(clouds.lay(tiling, seed).into()));
                }
                Pattern::Waves(waves) => return Ok(Self::Waves(waves.lay(tiling, seed).into())),
                Pattern::Speckle(speckle) => speckle.lay(tiling, seed),
                Pattern::OrganicBlob(blob) => blob.lay(tiling, seed),
                Pattern::Streaks(streaks) => streaks.lay(tiling, seed)?,
                Pattern::VoronoiCells(cells) => cells.lay(tiling, seed),
                Pattern::BranchingCracks(cracks) => cracks.lay(tiling, seed),
                Pattern::CourseGrid(courses) => courses.lay(tiling, seed),
                Pattern::PixelBrush(_) => unreachable!("the plan has made it a decal"),
            },
        };
        let footprints = || marks.list.iter().map(|mark| marks.wear.footprint(mark));
        budget.spend(footprints())?;
        let bins = bin(tiling, footprints());
        Ok(Self::Marks(marks.into(), bins))
    }

    /// False if it surely leaves the block bare.
    pub fn reaches(&self, block: Block) -> bool {
        match self {
            Self::Marks(marks, _) if marks.is_inverse => true,
            Self::Marks(_, bins) | Self::Stamps(_, bins) => !bins[block.index()].is_empty(),
            Self::Clouds(_) | Self::Waves(_) => true,
        }
    }

    pub fn draw(&self, block: Block, print: &mut Print) {
        match self {
            Self::Marks(marks, bins) => marks.draw(block, &bins[block.index()], print),
            Self::Stamps(stamps, bins) => stamps.draw(block, &bins[block.index()], print),
            Self::Clouds(clouds) => clouds.draw(block, print),
            Self::Waves(waves) => waves.draw(block, print),
        }
    }
}

/// What a tile's layers may still draw, so that no recipe runs for hours or fills the memory.
pub(crate) struct Budget {
    marks: u64,
    pixels: u64,
}

impl Budget {
    const MARKS: u64 = 500_000;
    const COATS: u64 = 200;

    pub fn new(tiling: Tiling) -> Self {
        // On a small tile every mark has a pixel or more, which costs next to nothing.
        let side = tiling.size.max(512) as u64;
        Self { marks: Self::MARKS, pixels: Self::COATS * side * side }
    }

    fn spend(&mut self, footprints: impl Iterator<Item = Footprint>) -> Result<(), Problem> {
        for footprint in footprints {
            let left = self.marks.checked_sub(1).zip(self.pixels.checked_sub(footprint.area()));
            (self.marks, self.pixels) = left.ok_or_else(Self::overdrawn)?;
        }
        Ok(())
    }

    /// Refuses a brush before any of its copies takes memory.
    fn check_copies(&self, copies: u32) -> Result<(), Problem> {
        if u64::from(copies) > self.marks {
            return Err(Problem::new(format!(
                "this brush needs {copies} copies, and a tile may have {} marks in all; lower the density or raise the size",
                Self::MARKS
            )));
        }
        Ok(())
    }

    fn overdrawn() -> Problem {
        Problem::new(format!(
            "a tile may have {} marks, which cover it {} times over; lower the count or the size",
            Self::MARKS,
            Self::COATS
        ))
    }
}

/// Numbered throws of one seed.
#[derive(Clone, Copy)]
struct Dice(Seed);

impl Dice {
    /// From 0 to 1.
    fn unit(self, throw: u64) -> f32 {
        self.0.mix(throw).unit()
    }

    /// From -1 to 1.
    fn signed(self, throw: u64) -> f32 {
        self.unit(throw) * 2.0 - 1.0
    }

    /// Takes this throw and the next.
    fn point(self, throw: u64) -> Vec2 {
        Vec2::new(self.signed(throw), self.signed(throw + 1))
    }

    /// The dice of a part, apart from all throws.
    fn part(self, index: u32) -> Self {
        Self(self.0.at([index as i32, 1]))
    }

    /// A variant's own dice.
    fn varied(self, tiling: Tiling) -> Self {
        if tiling.variant == 0 { self } else { Self(self.0.at([tiling.variant as i32, 2])) }
    }

    /// The dice for the looks of something that all variants have in one place.
    fn for_looks(self, tiling: Tiling, footprint: Footprint) -> Self {
        if footprint.is_on_border(tiling) { self } else { self.varied(tiling) }
    }
}

/// The direction of an angle in degrees, in pixels, where y runs down.
fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec2::new(cos, -sin)
}

/// The rough surface of stone.
fn grit(tiling: Tiling, seed: Seed, cells: f32) -> Field {
    Field::new(tiling, seed.named("grit"), Octaves::new(cells * 1.2, 4, 0.75).of_values())
}

/// Noise that moves pixels by up to `pixels`, unless that is none.
fn warp(tiling: Tiling, seed: Seed, pixels: f32, octaves: Octaves) -> Option<(f32, [Field; 2])> {
    let field = |axis| Field::new(tiling, seed.named("warp").mix(axis), octaves);
    (pixels > 0.0).then(|| (pixels, [0, 1].map(field)))
}
