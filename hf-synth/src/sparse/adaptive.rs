//! Greedy insertion (Garland and Heckbert, 1995), inside a border that is simplified on its own.

use std::collections::BinaryHeap;

use fearless_simd::{Level, Simd, dispatch};
use hf_grid::{
    Cell, CellRect, HeightSource, InvalidValue, MaterialWeights, Transform, WORLD_LIMIT,
};

use super::delaunay::{Delaunay, twice_area};
use super::fit::{Heights, LANES};
use super::settings::{Adaptive, Tolerance};
use super::{Holes, SparseScratch};
use crate::ground::{corners_of, quads_inside, read_valid};
use crate::{Mesh, Mesher};

/// The share of the error that a border may have. With all of it, slivers would crowd along it.
const BORDER_SHARE: f64 = 0.5;

/// How many times over the samples may be measured in greedy order. Real ground needs under half this.
const PATIENCE: i64 = 160;

#[derive(Debug, Default)]
pub(super) struct Refiner {
    /// The heights, and then the shares of each material that varies.
    planes: Vec<f32>,
    /// The error that each plane may have.
    allowed: Vec<f32>,
    /// For each sample, whether it has to be a vertex.
    is_exact: Vec<bool>,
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
        self.adaptive_terrain_with(source, quads, Adaptive::new(max_error), out)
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
        self.adaptive_terrain_with(source, quads, Adaptive::new(max_error).with_paint(paint), out)
    }

    /// Like [`Self::adaptive_terrain`], with more say in what is kept.
    pub fn adaptive_terrain_with(
        &mut self,
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
        Adaptive { tolerance, inside, paint, paint_errors, exact }: Adaptive,
        out: &mut Mesh,
    ) -> Result<Transform, InvalidValue> {
        for Tolerance { metres, paint } in inside.into_iter().chain([tolerance]) {
            InvalidValue::check("max error", metres, 0.0..=WORLD_LIMIT, "m")?;
            InvalidValue::check("paint error", paint, 0.0..=1.0, "")?;
        }
        InvalidValue::check_all("paint error", paint_errors, 0.0..=1.0, "")?;
        out.clear();
        let Some(quads) = quads_inside(source, quads) else { return Ok(Transform::IDENTITY) };
        let last = self.sparse.begin(source, quads);
        let Refiner { planes, allowed, .. } = &mut self.sparse.refiner;
        allowed.clear();
        allowed.push(tolerance.metres);
        read_valid(source, corners_of(quads), planes);
        let painted = paint.map(|paint| paint.planes(corners_of(quads)));
        for (id, weights) in painted.and_then(Result::ok).into_iter().flatten() {
            if weights.iter().any(|&weight| weight != weights[0]) {
                planes.extend(weights.into_iter().map(|weight| f32::from(weight) / 255.0));
                let own = paint_errors.get(usize::from(id));
                allowed.push(own.map_or(tolerance.paint, |own| own.min(tolerance.paint)));
            }
        }
        planes.extend([0.0; LANES]);
        self.sparse.keep_exact(exact, quads, inside.is_none());
        self.sparse.simplify_border(last);
        self.sparse.net.reset(last.map(|end| [0, end].into_iter()));
        self.sparse.insert_needed();
        let SparseScratch { net, holes, refiner, .. } = &mut self.sparse;
        if let Some(Tolerance { metres, paint }) = inside {
            refiner.allowed.fill(paint);
            refiner.allowed[0] = metres;
        }
        // If only two materials vary, each has just what the other lacks. The border has looked at both, since
        // it must round as a neighbour with a third does.
        if let [_, first, second] = refiner.allowed[..] {
            refiner.allowed.splice(1.., [first.min(second)]);
        }
        dispatch!(Level::new(), simd => refiner.refine(simd, net, holes, last));
        Ok(self.sparse.finish(source, quads, out))
    }
}

/// Each plane, with the error that it may have.
fn bounded<'a>(
    planes: &'a [f32],
    allowed: &[f32],
    last: Cell,
) -> impl Iterator<Item = (Heights<'a>, f64)> {
    let area = (last[0] as usize + 1) * (last[1] as usize + 1);
    let plane = move |index: usize| Heights { values: &planes[index * area..], last };
    allowed.iter().enumerate().map(move |(index, &error)| (plane(index), error.into()))
}

impl SparseScratch {
    /// Asks for the exact samples along the mesh's sides, and perhaps for those within.
    fn keep_exact(&mut self, exact: &[CellRect], quads: CellRect, is_inside_kept: bool) {
        let (samples, is_exact) = (corners_of(quads), &mut self.refiner.is_exact);
        is_exact.clear();
        is_exact.resize(samples.area() as usize, false);
        let is_on_side = |sample: Cell| {
            (0..2).any(|axis| [samples.min()[axis], samples.max()[axis]].contains(&sample[axis]))
        };
        let own = exact.iter().filter_map(|rect| rect.intersection(samples));
        for sample in own.flat_map(|rect| rect.cells()) {
            let is_new = !std::mem::replace(&mut is_exact[samples.index(sample)], true);
            if is_new && (is_inside_kept || is_on_side(sample)) {
                self.needed.push([0, 1].map(|axis| sample[axis] - samples.min()[axis]));
            }
        }
    }

    /// Douglas and Peucker's method (1973), between the samples that are needed anyway. It always runs
    /// towards +x or +z, so that both chunks make the same choices.
    fn simplify_border(&mut self, last @ [x, z]: Cell) {
        let Refiner { planes, allowed, stretches, is_exact, .. } = &mut self.refiner;
        let is_needed = |sample: Cell| {
            is_exact[CellRect::new([0, 0], last).index(sample)] || self.holes.is_on_rim(sample)
        };
        for [mut from, end] in [[[0, 0], [x, 0]], [[0, z], last], [[0, 0], [0, z]], [[x, 0], last]]
        {
            let side = CellRect::new(from, end).cells().skip(1);
            for to in side.filter(|&sample| sample == end || is_needed(sample)) {
                stretches.push([std::mem::replace(&mut from, to), to]);
            }
        }
        while let Some([from, to]) = stretches.pop() {
            let worst = bounded(planes, allowed, last)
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
    #[inline(always)]
    fn refine<S: Simd>(&mut self, simd: S, net: &mut Delaunay, holes: &Holes, last: Cell) {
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
                let mut worst = None;
                // The smallest triangles have no samples but their corners.
                if twice_area(corners) > 1 && !holes.swallow(corners) {
                    for (plane, allowed) in bounded(&self.planes, &self.allowed, last) {
                        worst = plane.worst(simd, corners, allowed);
                        if worst.is_some() {
                            break;
                        }
                    }
                }
                self.misfits[triangle as usize] = worst.map(|(worst, error)| {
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
