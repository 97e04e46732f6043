use hf_brush::{BrushError, Lattice};
use hf_grid::{Cell, CellRect, HeightSource, Heightfield, SampleGrid};

use crate::FileError;
use crate::ground::Outline;

/// The most samples in a coarse copy, which has room for 1,025² and a little more.
const MOST_SAMPLES: usize = 1100 * 1100;
/// The coarse samples along one side of the pieces in which an outline's weights are worked out.
const PIECE_SIDE: u32 = 64;

/// Which height stands for the samples round a coarse one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pick {
    Own,
    /// So that a stream between two coarse samples is not lost.
    Lowest,
}

/// How a coarse copy lies on some of the terrain's samples. Its last row and column may lie beyond them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sampling {
    grid: SampleGrid,
    samples: CellRect,
    /// The copy has every `1 << halvings`th sample.
    pub halvings: u32,
    pick: Pick,
}

impl Sampling {
    /// The finest that is small enough.
    pub fn new(grid: SampleGrid, samples: CellRect, pick: Pick) -> Self {
        let each = (0..).map(|halvings| Self { grid, samples, halvings, pick });
        each.into_iter().find(|one| one.count() <= MOST_SAMPLES).expect("it ends at 2 by 2")
    }

    pub fn samples(&self) -> CellRect {
        self.samples
    }

    fn size(&self) -> [usize; 2] {
        self.samples.size().map(|side| ((side - 1).div_ceil(1 << self.halvings) + 1).max(2))
    }

    pub fn count(&self) -> usize {
        self.size()[0] * self.size()[1]
    }

    pub fn lattice(&self) -> Result<Lattice, BrushError> {
        Lattice::new(self.size(), self.spacing())
    }

    pub fn spacing(&self) -> [f32; 2] {
        self.grid.spacing().map(|metres| metres * (1u32 << self.halvings) as f32)
    }

    /// A place in the world, from one on the lattice.
    pub fn to_world(self, place: [f32; 2]) -> [f32; 2] {
        let origin = self.grid.position(self.samples.min());
        [0, 1].map(|axis| (origin[axis] + f64::from(place[axis])) as f32)
    }

    pub fn to_lattice(self, place: [f32; 2]) -> [f32; 2] {
        let origin = self.grid.position(self.samples.min());
        [0, 1].map(|axis| (f64::from(place[axis]) - origin[axis]) as f32)
    }

    /// Some of the terrain's samples, counted from its first.
    pub fn within(&self, samples: CellRect) -> CellRect {
        let shift = |at: Cell| [0, 1].map(|axis| at[axis] - self.samples.min()[axis]);
        CellRect::new(shift(samples.min()), shift(samples.max()))
    }

    /// The copy before anything is gathered.
    pub fn blank(&self) -> Vec<f32> {
        vec![f32::MAX; self.count()]
    }

    /// The columns or the rows of the copy that a line of samples counts towards. The last line
    /// stands in for one beyond it.
    fn lines_of(&self, axis: usize, line: i32) -> [Option<usize>; 2] {
        let (offset, stride) = ((line - self.samples.min()[axis]) as usize, 1 << self.halvings);
        let own = match self.pick {
            Pick::Own => offset.is_multiple_of(stride).then_some(offset / stride),
            Pick::Lowest => Some((offset + stride / 2) / stride),
        };
        let last = (line == self.samples.max()[axis]).then_some(self.size()[axis] - 1);
        [own, last.filter(|_| last != own)]
    }

    pub fn gather(&self, copy: &mut [f32], ground: &impl HeightSource, part: CellRect) {
        let Some(part) = part.intersection(self.samples) else { return };
        let (width, mut heights) = (self.size()[0], Vec::new());
        let columns = (0..).zip(part.min()[0]..=part.max()[0]).flat_map(|(at, x)| {
            self.lines_of(0, x).into_iter().flatten().map(move |column| (at, column))
        });
        let columns: Vec<(usize, usize)> = columns.collect();
        for z in part.min()[1]..=part.max()[1] {
            for row in self.lines_of(1, z).into_iter().flatten() {
                ground.read(CellRect::new([part.min()[0], z], [part.max()[0], z]), &mut heights);
                for &(at, column) in &columns {
                    // Adding 0 leaves one kind of zero, so that the order of the parts cannot matter.
                    let (known, height) = (&mut copy[row * width + column], heights[at] + 0.0);
                    *known = if height < *known { height } else { *known };
                }
            }
        }
    }

    /// The four heights of a copy of one quad.
    pub fn corners(&self, copy: &[f32]) -> [f32; 4] {
        std::array::from_fn(|at| copy[at])
    }

    /// An outline's weight at each sample of the copy.
    pub fn weights(&self, outline: &Outline) -> Result<Vec<f32>, FileError> {
        let grid = SampleGrid::new(self.to_world([0.0; 2]), self.spacing())?;
        let all = CellRect::new([0, 0], self.size().map(|side| side as i32 - 1));
        let ground = Heightfield::default().with_grid(grid).with_bounds(all);
        let (mut weights, mut some) = (vec![0.0; self.count()], Vec::new());
        for (_, part) in all.split(PIECE_SIDE) {
            some.resize(part.area() as usize, 0.0);
            let extent = [part.min(), part.max()].map(|at| grid.position(at));
            outline.with_weights(extent, |area| area.weights(&ground, part, &mut some))??;
            part.cells().zip(&some).for_each(|(at, &weight)| weights[all.index(at)] = weight);
        }
        Ok(weights)
    }

    /// The ground of a terrain with these bounds, as well as a copy can tell it.
    pub fn ground<'a>(
        &'a self,
        copy: &'a [f32],
        bounds: CellRect,
    ) -> Result<impl HeightSource + 'a, BrushError> {
        let steps = Lattice::new(self.size(), [(1u32 << self.halvings) as f32; 2])?;
        let height = move |sample: Cell| {
            let [x, z] = self.within(self.samples.clamp_cell(sample).into()).min();
            match self.halvings {
                0 => copy[z as usize * self.size()[0] + x as usize],
                _ => steps.value_at(copy, [x as f32, z as f32]),
            }
        };
        Ok(crate::ground::probe::Substitute(self.grid, bounds, height))
    }
}
