//! Carves meshes that were made elsewhere: floors, stairs and buildings.

use std::collections::BTreeMap;

use glam::DVec3;
use hf_grid::{CellRect, SampleGrid, Transform, as_typed};
use hf_synth::{Collider, Mesh, Part, Surface};
use rustc_hash::FxHashMap;

use super::kernel::{Fragment, Origin, Origins, Shell};
use super::writer::{Vertex, Writer, shares};
use super::{Borders, Solids};
use crate::bounds::Bounds;
use crate::solid::snapped;

/// Vertices that are this many metres apart along each axis count as one.
const WELD: f64 = 2e-5;
/// A solid that ends this many metres from a surface may still touch it, once it has swollen.
const REACH: f64 = 1e-3;
/// How far round the solids a surface is taken in. Its skirts slant by less than this.
const MARGIN: f64 = 0.25;

/// The faces that one carving solid leaves in some meshes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lining {
    /// The solid's index.
    pub solid: usize,
    /// The index of the mesh, and the surface in it, that the solids took the most of.
    pub like: (usize, Surface),
    /// The faces, in the space of the chunk.
    pub mesh: Mesh,
}

/// The meshes that close one that is open, and the borders along which its linings are divided.
type Open<'a> = (&'a [(Transform, &'a Mesh)], &'a Borders);

/// One triangle of one of the meshes.
struct Source {
    mesh: usize,
    triangle: usize,
    surface: Surface,
    corners: [DVec3; 3],
}

/// What is left of some meshes.
struct Carved {
    /// The triangles that went into the boolean.
    sources: Vec<Source>,
    fragments: Vec<Fragment>,
}

impl Solids {
    /// Carves a closed mesh and its colliders, and returns whether that changed them. The new faces look
    /// like the triangle that lost the most. Solids that add are passed over.
    ///
    /// ```
    /// use hf_grid::Transform;
    /// use hf_solid::{Solid, Solids};
    /// use hf_synth::{Part, check_meshes};
    ///
    /// let mut wall = Part::default();
    /// wall.mesh = Solids::new().add(Solid::cuboid([6.0, 3.0, 0.4])?).mesh();
    /// let window = Solid::arch([1.0, 1.5, 1.0], 16)?.placed(&Transform::turned([0.0, 1.0, 0.0], 0.0)?);
    /// assert!(Solids::new().carve(window).carve_part(&mut wall));
    /// assert!(check_meshes([(wall.transform, &wall.mesh)]).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn carve_part(&self, part: &mut Part) -> bool {
        self.carve_with(part, None)
    }

    /// Like [`Self::carve_part`], for a part that is closed only together with `others`, as a chunk of a
    /// floor is. Of those, pass at least all that come within a metre of where a solid meets it. It gets no
    /// new faces: [`Self::linings`] has those, in chunks of `side` quads of a grid.
    pub fn carve_open_part(
        &self,
        part: &mut Part,
        others: &[(Transform, &Mesh)],
        (grid, side): (SampleGrid, u32),
    ) -> bool {
        let window = bounds_of(&part.transform, &part.mesh).window();
        !part.mesh.is_empty()
            && self
                .carve_with(part, Some((others, &Borders::within(grid, side, window).for_pieces())))
    }

    /// The faces that the solids leave over some quads, in meshes that are closed together. Of those, pass
    /// at least all that come within [`Self::reach`] of the quads.
    pub fn linings(
        &self,
        meshes: &[(Transform, &Mesh)],
        grid: SampleGrid,
        quads: CellRect,
    ) -> Vec<Lining> {
        let within = Bounds::column(Self::reach(grid, quads));
        let Some(carved) = self.carved(meshes, &Borders::round(grid, quads).for_pieces(), within)
        else {
            return Vec::new();
        };
        let [x, z] = grid.position(quads.min());
        let mut writers = BTreeMap::new();
        for fragment in &carved.fragments {
            if let Origin::Solid { step, face } = fragment.origin {
                let writer = || Writer::new(Transform::IDENTITY.shifted([x, 0.0, z]));
                let (writer, surface) =
                    (writers.entry(step).or_insert_with(writer), Surface::Solid(step as u32));
                writer.solid_face(surface, &self.steps[step], face, fragment.corners);
            }
        }
        let like = carved.most_carved().map_or((0, Surface::Wall), |one| (one.mesh, one.surface));
        let lining =
            |(solid, writer): (usize, Writer)| Lining { solid, like, mesh: writer.finish() };
        writers.into_iter().map(lining).filter(|lining| !lining.mesh.is_empty()).collect()
    }

    fn carve_with(&self, part: &mut Part, open: Option<Open>) -> bool {
        let mesh = self.carved_mesh(&part.transform, &part.mesh, open);
        let (mut points, mut triangles, count) = (Vec::new(), Vec::new(), part.colliders.len());
        part.colliders.retain(|collider| {
            let (mut mesh, (positions, faces)) = (Mesh::default(), collider.to_triangles());
            (mesh.positions, mesh.indices) = (positions, faces.into_flattened());
            let is_closed = matches!(collider, Collider::Box { .. } | Collider::Convex { .. });
            let left = self.carved_mesh(&part.transform, &mesh, open.filter(|_| !is_closed));
            let Some(left) = left else { return true };
            let first = points.len() as u32;
            triangles.extend(
                left.indices.as_chunks().0.iter().map(|one: &[u32; 3]| one.map(|at| first + at)),
            );
            points.extend(left.positions);
            false
        });
        let is_changed = mesh.is_some() || part.colliders.len() < count;
        part.colliders.extend(
            (!triangles.is_empty()).then_some(Collider::TriangleMesh { points, triangles }),
        );
        part.mesh = mesh.unwrap_or(std::mem::take(&mut part.mesh));
        is_changed
    }

    /// `None` if the solids leave it whole.
    fn carved_mesh(&self, place: &Transform, mesh: &Mesh, open: Option<Open>) -> Option<Mesh> {
        let (is_closed, undivided) = (open.is_none(), Borders::default());
        let (others, borders) = open.unwrap_or((&[], &undivided));
        let meshes: Vec<_> = [(*place, mesh)].into_iter().chain(others.iter().copied()).collect();
        let mut carved = self.carved(&meshes, borders, bounds_of(place, mesh).grown(REACH))?;
        let own = carved.sources.partition_point(|source| source.mesh == 0);
        carved.sources.truncate(own);
        carved.fragments.retain(|one| !matches!(one.origin, Origin::Base(source) if source >= own));
        let is_new = |fragment: &Fragment| matches!(fragment.origin, Origin::Solid { .. });
        let like = carved.most_carved();
        // A solid that ends right at its border takes nothing, but its lining has vertices there.
        let is_divided = |fragment: &Fragment| {
            matches!(fragment.origin, Origin::Base(source)
                if fragment.corners.iter().any(|corner| !carved.sources[source].corners.contains(corner)))
        };
        let is_touched = |one: &Fragment| if is_closed { is_new(one) } else { is_divided(one) };
        if like.is_none() && !carved.fragments.iter().any(is_touched) {
            return None;
        }
        let (mut writer, triangles) = (Writer::new(*place), mesh.indices.as_chunks::<3>().0);
        let mut sources = carved.sources.iter().map(|source| source.triangle).peekable();
        for (triangle, &corners) in triangles.iter().enumerate() {
            if sources.next_if_eq(&triangle).is_none() {
                let own = |at: usize| {
                    Vertex::mixed(
                        mesh,
                        corners,
                        DVec3::AXES[at],
                        mesh.positions[corners[at] as usize],
                    )
                };
                writer.triangle(surface_of(mesh, triangle), [0, 1, 2].map(own));
            }
        }
        for fragment in &carved.fragments {
            match (fragment.origin, like.or(carved.sources.first())) {
                (Origin::Base(source), _) => {
                    let Source { triangle, surface, corners, .. } = carved.sources[source];
                    let vertex = |corner: DVec3| {
                        // A corner that stays keeps its very bits, and so meets the triangles round it.
                        let kept = corners.iter().position(|own| *own == corner);
                        let kept = kept.map(|at| mesh.positions[triangles[triangle][at] as usize]);
                        let position = kept.unwrap_or_else(|| writer.local(corner));
                        Vertex::mixed(mesh, triangles[triangle], shares(corners, corner), position)
                    };
                    writer.triangle(surface, fragment.corners.map(vertex));
                }
                (Origin::Solid { step, face }, Some(like)) if is_closed => {
                    let look = Vertex::mixed(
                        mesh,
                        triangles[like.triangle],
                        DVec3::splat(1.0 / 3.0),
                        [0.0; 3],
                    );
                    let own = writer.vertices_of(&self.steps[step], face, fragment.corners);
                    let dressed = own.map(|Vertex { position, normal, .. }| Vertex {
                        position,
                        normal,
                        ..look
                    });
                    writer.triangle(like.surface, dressed);
                }
                (Origin::Solid { .. } | Origin::Hidden, _) => {}
            }
        }
        Some(writer.finish())
    }

    /// Only the triangles over or under a carving solid go in. Skirts from their open edges close them,
    /// and leave what is inside there as it was.
    fn carved(
        &self,
        meshes: &[(Transform, &Mesh)],
        borders: &Borders,
        within: Bounds,
    ) -> Option<Carved> {
        let placed = |(place, mesh): &(Transform, &Mesh)| {
            mesh.positions.iter().map(|&at| in_world(place, at)).collect::<Vec<_>>()
        };
        let points: Vec<_> = meshes.iter().map(placed).collect();
        let all = Bounds::around(points.iter().flatten().copied()).grown(REACH);
        let all = within.overlap(all)?;
        let carvers = || self.steps.iter().filter(|step| step.carves && step.bounds.meets(all));
        let reached = carvers().filter_map(|step| step.bounds.overlap(all));
        let columns: Vec<_> =
            reached.map(|part| Bounds::column(part.grown(MARGIN).window())).collect();

        let mut sources = Vec::new();
        for (index, (_, mesh)) in meshes.iter().enumerate().filter(|_| !columns.is_empty()) {
            for (triangle, corners) in mesh.indices.as_chunks::<3>().0.iter().enumerate() {
                let corners = corners.map(|corner| points[index][corner as usize]);
                if columns.iter().any(|column| column.meets(Bounds::around(corners))) {
                    sources.push(Source {
                        mesh: index,
                        triangle,
                        surface: surface_of(mesh, triangle),
                        corners,
                    });
                }
            }
        }
        let lowest = sources.iter().flat_map(|source| source.corners).map(|corner| corner.y);
        let lowest = lowest.reduce(f64::min)?;
        let bottom = carvers().map(|step| step.bounds.min.y).fold(lowest, f64::min) - 1.0;
        let mut origins = Origins::default();
        let mut start = welded(&mut sources, bottom, &mut origins);
        start.keeps_short_edges = borders.is_for_pieces;
        let start = start.body();
        let mut bodies = self.bodies(Some(all), borders, &mut origins);
        bodies.retain(|&step, _| self.steps[step].carves);
        let mut fragments = origins.fragments(&self.combine(start, &bodies));
        // Skirts that cross each other enclose slivers, in which a solid would leave a face.
        fragments.retain(|one| one.corners.iter().all(|corner| corner.y > lowest - REACH));
        Some(Carved { sources, fragments })
    }
}

impl Carved {
    /// The triangle that lost the most, unless all came out whole.
    fn most_carved(&self) -> Option<&Source> {
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
        let mut lost: Vec<_> = self.sources.iter().map(|source| area(source.corners)).collect();
        for fragment in &self.fragments {
            if let Origin::Base(source) = fragment.origin {
                lost[source] -= area(fragment.corners);
            }
        }
        let most = self.sources.iter().zip(lost).max_by(|a, b| a.1.total_cmp(&b.1));
        most.filter(|&(_, lost)| lost > WELD * WELD).map(|(source, _)| source)
    }
}

fn in_world(place: &Transform, point: [f32; 3]) -> DVec3 {
    snapped(place.shifted(point.map(as_typed)).origin().into())
}

fn bounds_of(place: &Transform, mesh: &Mesh) -> Bounds {
    Bounds::around(mesh.positions.iter().map(|&at| in_world(place, at)))
}

fn surface_of(mesh: &Mesh, triangle: usize) -> Surface {
    let range = mesh.ranges.iter().find(|range| range.indices.contains(&(3 * triangle as u32)));
    range.map_or(Surface::Wall, |range| range.surface)
}

/// Joins triangles at their corners, which it moves together, and closes them.
fn welded(sources: &mut [Source], bottom: f64, origins: &mut Origins) -> Shell {
    let (mut shell, mut known) = (Shell::default(), FxHashMap::default());
    // How many more times each edge is used from its lesser end than from its greater.
    let mut balance = BTreeMap::<[u32; 2], i32>::new();
    for (index, source) in sources.iter_mut().enumerate() {
        let corners @ [a, b, c] = source.corners.map(|point| {
            let cell =
                |point: DVec3| (point / (2.0 * WELD)).floor().to_array().map(|part| part as i64);
            let offsets =
                (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -WELD } else { WELD }));
            let mut near =
                offsets.filter_map(|offset| known.get(&cell(point + DVec3::from(offset))));
            near.next()
                .copied()
                .unwrap_or_else(|| *known.entry(cell(point)).or_insert(shell.point(point)))
        });
        source.corners = corners.map(|corner| shell.points[corner as usize]);
        if a != b && b != c && c != a {
            shell.face(&corners, origins.number(Origin::Base(index)));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balance.entry([from.min(to), from.max(to)]).or_default() +=
                    if from < to { 1 } else { -1 };
            }
        }
    }
    let open = balance.into_iter().flat_map(|([low, high], uses)| {
        std::iter::repeat_n(
            if uses > 0 { [low, high] } else { [high, low] },
            uses.unsigned_abs() as usize,
        )
    });
    // The skirt of an upright edge would have no area if it hung straight down.
    shell.close(&open.collect::<Vec<_>>(), bottom, DVec3::new(0.31, 0.0, 0.47) * MARGIN, origins);
    shell
}
