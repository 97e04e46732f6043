//! Each pattern's params, and how it is laid out on one tile.

mod budget;
pub(crate) mod cells;
mod common;
pub(crate) mod courses;
pub(crate) mod cracks;
mod dice;
pub(crate) mod fields;
pub(crate) mod roof;
mod scatter;
pub(crate) mod spots;
pub(crate) mod stamps;
pub(crate) mod streaks;

pub(crate) use budget::Budget;

use hf_grid::Seed;

use crate::Problem;

use crate::paint::marks::{Marks, Piece, bin};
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
