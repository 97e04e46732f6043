//! Divides a solid's faces along the borders of chunks.

use glam::DVec3;
use hf_grid::{Cell, CellRect, SampleGrid};
use rustc_hash::FxHashMap;

use super::kernel::{Body, Origin, Origins, Shell};
use crate::solid::on_fine_grid;
use crate::{Solid, Window};

/// A point that is this many metres from a border counts as on it.
const NEAR: f64 = 2e-5;
/// Far more metres than rounding moves a point, and far fewer than anyone sees.
const HAIR: f64 = 3e-4;
/// No two corners of a face are equally far along this.
const ASKEW: DVec3 = DVec3::new(0.7548, 0.5698, 0.3247);

#[derive(Default)]
pub(super) struct Borders {
    /// Each is an axis of the world, and a place along it.
    planes: Vec<(usize, f64)>,
    /// Faces outside this are hidden. It has those on its least borders, but not on its greatest.
    own: Option<Window>,
    /// Whether what is cut is a surface in pieces, which have to agree.
    pub is_for_pieces: bool,
}

impl Borders {
    /// Those round some quads, which own the faces between them.
    pub fn round(grid: SampleGrid, quads: CellRect) -> Self {
        let own = [quads.min(), quads.max().map(|c| c + 1)].map(|corner| grid.position(corner));
        let planes = [0, 1].into_iter().flat_map(|axis| own.map(|end| (2 * axis, end[axis])));
        Self { planes: planes.collect(), own: Some(own), is_for_pieces: false }
    }

    /// All those of the chunks of `side` quads that a window meets.
    pub fn within(grid: SampleGrid, side: u32, window: Window) -> Self {
        let quad = |point: [f64; 2]| grid.locate(point.map(|v| v as f32)).0;
        let chunks = CellRect::new(quad(window[0]), quad(window[1])).grown(1).chunks(side);
        let first = |chunk: Cell| grid.position(CellRect::of_chunk(chunk, side).min());
        let along = |axis: usize| {
            (chunks.min()[axis]..=chunks.max()[axis] + 1)
                .map(move |at| (2 * axis, first([at; 2])[axis]))
        };
        Self { planes: along(0).chain(along(1)).collect(), own: None, is_for_pieces: false }
    }

    /// For a surface that is carved in pieces. Where a solid lay flush with it, two pieces could differ
    /// on whose face that is, so solids go a hair into all that they touch.
    pub fn for_pieces(self) -> Self {
        Self { is_for_pieces: true, ..self }
    }

    /// The body of the solid with this index.
    pub fn divide(&self, solid: &Solid, step: usize, origins: &mut Origins) -> Body {
        let mut shell = Shell::default();
        shell.points.clone_from(&solid.points);
        shell.keeps_short_edges = self.is_for_pieces;
        if self.is_for_pieces {
            for (point, outwards) in shell.points.iter_mut().zip(outward_ways(solid)) {
                *point = (*point + outwards * HAIR).map(on_fine_grid);
                // A corner that ends up just beside a border would leave a sliver between the two.
                for &(axis, at) in &self.planes {
                    if (point[axis] - at).abs() < HAIR / 2.0 {
                        point[axis] = at;
                    }
                }
            }
        }
        let (mut crossings, mut pieces) = (FxHashMap::default(), Vec::new());
        for (index, face) in solid.faces.iter().enumerate() {
            pieces.push((face.corners.to_vec(), 0));
            while let Some((mut corners, first_plane)) = pieces.pop() {
                let crosses = |&plane: &usize| {
                    let sides = || corners.iter().map(|&corner| self.side(&shell, corner, plane));
                    sides().any(|side| side < 0) && sides().any(|side| side > 0)
                };
                if let Some(plane) = (first_plane..self.planes.len()).find(crosses) {
                    let halves = self.halves(&corners, plane, &mut shell, &mut crossings);
                    pieces.extend(halves.map(|half| (half, plane + 1)));
                } else {
                    let own = Origin::Solid { step, face: index };
                    let origin = if self.owns(&shell, &corners) { own } else { Origin::Hidden };
                    // Whichever borders have divided it first, its diagonals start from the same corner.
                    let least = (0..corners.len()).min_by(|&a, &b| {
                        let [a, b] = [a, b].map(|at| shell.points[corners[at] as usize].dot(ASKEW));
                        a.total_cmp(&b)
                    });
                    corners.rotate_left(least.unwrap_or(0));
                    // The library may or may not drop a vertex on a diagonal within one face, so two
                    // chunks could disagree. Each triangle is therefore a face of its own.
                    for pair in corners[1..].windows(2) {
                        shell.face(&[corners[0], pair[0], pair[1]], origins.number(origin));
                    }
                }
            }
        }
        if solid.may_cross_itself { shell.body().untangled() } else { shell.body() }
    }

    fn side(&self, shell: &Shell, corner: u32, plane: usize) -> i8 {
        let (axis, place) = self.planes[plane];
        let beyond = shell.points[corner as usize][axis] - place;
        i8::from(beyond > NEAR) - i8::from(beyond < -NEAR)
    }

    /// Two faces share the point at which their edge crosses a plane.
    fn halves(
        &self,
        corners: &[u32],
        plane: usize,
        shell: &mut Shell,
        crossings: &mut FxHashMap<(u32, u32, usize), u32>,
    ) -> [Vec<u32>; 2] {
        let ((axis, place), mut halves) = (self.planes[plane], [Vec::new(), Vec::new()]);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|corner| self.side(shell, corner, plane));
            halves[0].extend((here <= 0).then_some(from));
            halves[1].extend((here >= 0).then_some(from));
            if here * there < 0 {
                let (low, high) = if here < 0 { (from, to) } else { (to, from) };
                let crossing = *crossings.entry((low, high, plane)).or_insert_with(|| {
                    let [a, b] = [low, high].map(|end| shell.points[end as usize]);
                    let exact = a + (b - a) * ((place - a[axis]) / (b[axis] - a[axis]));
                    // An edge that is level or along an axis must stay exactly so.
                    let mut point = DVec3::select(a.cmpeq(b), a, exact.map(on_fine_grid));
                    point[axis] = place;
                    shell.point(point)
                });
                halves.iter_mut().for_each(|half| half.push(crossing));
            }
        }
        halves
    }

    fn owns(&self, shell: &Shell, corners: &[u32]) -> bool {
        let is_before = |axis: usize, place: f64| {
            corners.iter().any(|&corner| shell.points[corner as usize][2 * axis] < place - NEAR)
        };
        let is_between =
            |[min, max]: Window| (0..2).all(|i| !is_before(i, min[i]) && is_before(i, max[i]));
        self.own.is_none_or(is_between)
    }
}

/// For each of a solid's points, the step that takes it a unit out of each of its faces. A box so stays a box.
fn outward_ways(solid: &Solid) -> impl Iterator<Item = DVec3> {
    let mut steps = vec![DVec3::ZERO; solid.points.len()];
    for face in &solid.faces {
        let [a, b, c] = [0, 1, 2].map(|at| solid.points[face.corners[at] as usize]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for step in face.corners.iter().map(|&corner| corner as usize) {
            let lacking = 1.0 - steps[step].dot(normal);
            steps[step] += normal * if lacking > 0.0 { lacking } else { 0.0 };
        }
    }
    steps.into_iter().map(|step| step.clamp_length_max(3.0))
}
