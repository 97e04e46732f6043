//! Greedy insertion (Garland and Heckbert, 1995), inside a border that is simplified on its own.

use std::collections::BinaryHeap;

use hf_grid::{
    Cell, CellRect, HeightSource, InvalidValue, MaterialWeights, Transform, WORLD_LIMIT,
};

use super::delaunay::{Delaunay, twice_area};
use super::fit::Heights;
use super::{Holes, SparseScratch};
use crate::ground::{corners_of, quads_inside, read_valid};
use crate::{Mesh, Mesher};

/// The share of the error that a border may have. With all of it, slivers would crowd along it.
const BORDER_SHARE: f64 = 0.5;

/// How far a material's share may be from what the vertices round it give.
const PAINT_ERROR: f64 = 0.125;

/// How many times over the samples may be measured in greedy order. Real ground needs under half this.
const PATIENCE: i64 = 160;

#[derive(Debug, Default)]
pub(super) struct Refiner {
    /// The heights, and then the shares of each material that varies.
    planes: Vec<f32>,
    stretches: Vec<[Cell; 2]>,
    /// The bits of an error above those of its triangle's index. Some are out of date.
    queue: BinaryHeap<u64>,
    /// For each triangle that is past the bound, its entry in the queue and the sample to add.
    misfits: Vec<Option<(u64, Cell)>>,
}

impl Mesher {
    /// Like [`Self::terrain`], but with few triangles: no sample is more than `max_error` metres above
    /// or below the mesh. Fails, with `out` as it was, unless that is from 0 to [`WORLD_LIMIT`].
    ///
    /// A side's vertices depend only on its own samples and the holes that touch it, so chunks that
    /// share a whole side and `max_error` have no cracks or T-junctions. Beyond `quads`, only one
    /// sample and one quad's holes are read. A hole keeps every sample of its rim.
    ///
    /// ```
    /// use hf_grid::CellRect;
    ///
    /// let ridge = |[x, _z]: [i32; 2]| 40.0 - (x - 24).abs() as f32;
    /// let (chunk, mut mesh) = (CellRect::of_chunk([0, 0], 64), hf_synth::Mesh::default());
    /// hf_synth::Mesher::new().adaptive_terrain(&ridge, chunk, 0.1, &mut mesh)?;
    /// assert_eq!(mesh.triangle_count(), 4);
    /// # Ok::<(), hf_grid::InvalidValue>(())
    /// ```
    pub fn adaptive_terrain(
        &mut self,
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
        max_error: f32,
        out: &mut Mesh,
    ) -> Result<Transform, InvalidValue> {
        self.adaptive(source, None, quads, max_error, out)
    }

    /// Like [`Self::adaptive_terrain`], for ground whose paint is shown by its vertices. It also keeps
    /// each material's share within an eighth at every sample, so that a flat road keeps its edges.
    ///
    /// ```
    /// use hf_grid::{CellRect, MaterialWeights};
    ///
    /// let (flat, mut paint) = (|_| 0.0, MaterialWeights::new(0));
    /// paint.paint(CellRect::new([30, 0], [33, 64]), 1, &[1.0; 4 * 65])?;
    /// let (chunk, mut mesh) = (CellRect::of_chunk([0, 0], 64), hf_synth::Mesh::default());
    /// hf_synth::Mesher::new().adaptive_painted_terrain(&flat, &paint, chunk, 0.1, &mut mesh)?;
    /// assert!([29.0, 30.0, 33.0, 34.0].iter().all(|&x| mesh.positions.contains(&[x, 0.0, 0.0])));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn adaptive_painted_terrain(
        &mut self,
        source: &(impl HeightSource + ?Sized),
        paint: &MaterialWeights,
        quads: CellRect,
        max_error: f32,
        out: &mut Mesh,
    ) -> Result<Transform, InvalidValue> {
        self.adaptive(source, Some(paint), quads, max_error, out)
    }

    fn adaptive(
        &mut self,
        source: &(impl HeightSource + ?Sized),
        paint: Option<&MaterialWeights>,
        quads: CellRect,
        max_error: f32,
        out: &mut Mesh,
    ) -> Result<Transform, InvalidValue> {
        InvalidValue::check("max error", max_error, 0.0..=WORLD_LIMIT, "m")?;
        out.clear();
        let Some(quads) = quads_inside(source, quads) else { return Ok(Transform::IDENTITY) };
        let last = self.sparse.begin(source, quads);
        let planes = &mut self.sparse.refiner.planes;
        read_valid(source, corners_of(quads), planes);
        let painted = paint.map(|paint| paint.planes(corners_of(quads)));
        for (_, weights) in painted.and_then(Result::ok).into_iter().flatten() {
            if weights.iter().any(|&weight| weight != weights[0]) {
                planes.extend(weights.into_iter().map(|weight| f32::from(weight) / 255.0));
            }
        }
        self.sparse.simplify_border(last, max_error.into());
        self.sparse.net.reset(last.map(|end| [0, end].into_iter()));
        self.sparse.insert_needed();
        let SparseScratch { net, holes, refiner, .. } = &mut self.sparse;
        refiner.refine(net, holes, last, max_error.into());
        Ok(self.sparse.finish(source, quads, out))
    }
}

/// Each plane, with the error that it may have.
fn bounded(planes: &[f32], last: Cell, metres: f64) -> impl Iterator<Item = (Heights<'_>, f64)> {
    let planes = planes.chunks(CellRect::new([0, 0], last).area() as usize);
    let allowed = std::iter::once(metres).chain(std::iter::repeat(PAINT_ERROR));
    planes.map(move |values| Heights { values, last }).zip(allowed)
}

impl SparseScratch {
    /// Douglas and Peucker's method (1973), between the corners and the rims of holes. It always runs
    /// towards +x or +z, so that both chunks make the same choices.
    fn simplify_border(&mut self, last @ [x, z]: Cell, metres: f64) {
        let Refiner { planes, stretches, .. } = &mut self.refiner;
        for [mut from, end] in [[[0, 0], [x, 0]], [[0, z], last], [[0, 0], [0, z]], [[x, 0], last]]
        {
            let side = CellRect::new(from, end).cells().skip(1);
            for to in side.filter(|&sample| sample == end || self.holes.is_on_rim(sample)) {
                stretches.push([std::mem::replace(&mut from, to), to]);
            }
        }
        while let Some([from, to]) = stretches.pop() {
            let worst = bounded(planes, last, metres)
                .find_map(|(plane, allowed)| plane.worst_between(from, to, allowed * BORDER_SHARE));
            if let Some(sample) = worst {
                self.needed.push(sample);
                stretches.extend([[from, sample], [sample, to]]);
            }
        }
    }
}

impl Refiner {
    /// Adds the worst sample of all until none is past the bound.
    fn refine(&mut self, net: &mut Delaunay, holes: &Holes, last: Cell, metres: f64) {
        let heights = Heights { values: &self.planes, last };
        let mut patience = 2 * PATIENCE * i64::from(last[0] * last[1]);
        self.misfits.clear();
        net.fan.clear();
        net.fan.extend(0..net.triangles.len() as u32);
        loop {
            self.misfits.resize(net.triangles.len(), None);
            for &triangle in &net.fan {
                let corners = net.corners(triangle);
                patience -= i64::from(twice_area(corners));
                let worst = (!holes.swallow(corners)).then(|| {
                    bounded(&self.planes, last, metres)
                        .find_map(|(plane, allowed)| plane.worst(corners, allowed))
                });
                self.misfits[triangle as usize] = worst.flatten().map(|(worst, error)| {
                    let entry = u64::from((error as f32).to_bits()) << 32 | u64::from(triangle);
                    self.queue.push(entry);
                    (entry, if patience > 0 { worst } else { middle(heights, corners, worst) })
                });
            }
            let current = |entry: u64| self.misfits[entry as u32 as usize].filter(|m| m.0 == entry);
            let Some((entry, sample)) = std::iter::from_fn(|| self.queue.pop()).find_map(current)
            else {
                return;
            };
            net.insert(sample, entry as u32);
        }
    }
}

/// Ground whose worst sample is always beside the last one, such as a chequerboard, would take a time
/// that grows with the square of its area. Halving its triangles does not.
fn middle(heights: Heights, corners: [Cell; 3], otherwise: Cell) -> Cell {
    let row = heights.rows(corners, 1).nth(heights.rows(corners, 1).count() / 2);
    let sample = row.map(|([x, z], length)| [x + length as i32 / 2, z]);
    sample.filter(|sample| !corners.contains(sample)).unwrap_or(otherwise)
}
