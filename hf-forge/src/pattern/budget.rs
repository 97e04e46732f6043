use crate::Problem;
use crate::paint::Tiling;
use crate::paint::marks::Footprint;

/// What a tile's layers may still draw, so that no recipe runs for hours or fills the memory.
pub(crate) struct Budget {
    marks: u64,
    pixels: u64,
}

impl Budget {
    pub(super) const MARKS: u64 = 500_000;
    const COATS: u64 = 200;

    pub fn new(tiling: Tiling) -> Self {
        // On a small tile every mark has a pixel or more, which costs next to nothing.
        let side = tiling.size.max(512) as u64;
        Self { marks: Self::MARKS, pixels: Self::COATS * side * side }
    }

    pub(super) fn spend(
        &mut self,
        footprints: impl Iterator<Item = Footprint>,
    ) -> Result<(), Problem> {
        for footprint in footprints {
            let left = self.marks.checked_sub(1).zip(self.pixels.checked_sub(footprint.area()));
            (self.marks, self.pixels) = left.ok_or_else(Self::overdrawn)?;
        }
        Ok(())
    }

    /// Refuses a brush before any of its copies takes memory.
    pub(super) fn check_copies(&self, copies: u32) -> Result<(), Problem> {
        if u64::from(copies) > self.marks {
            return Err(Problem::new(format!(
                "this brush needs {copies} copies, and a tile may have {} marks in all; lower the density or raise the size",
                Self::MARKS
            )));
        }
        Ok(())
    }

    pub(super) fn overdrawn() -> Problem {
        Problem::new(format!(
            "a tile may have {} marks, which cover it {} times over; lower the count or the size",
            Self::MARKS,
            Self::COATS
        ))
    }
}
