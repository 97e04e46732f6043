//! Booleans between solids, the ground and other meshes.
//!
//! Every triangle that goes in has a number, and every triangle that comes out says which it is part
//! of. That gives it its normals, its UVs and its chunk. A solid is divided along a chunk's borders
//! beforehand, and the chunk is cut together with a rim of its neighbours' ground. So chunks that are
//! cut apart agree on the vertices of their border, even where a face lies right along it.

mod ground;
mod kernel;
mod split;
mod structures;
mod writer;

pub use ground::ChunkCut;
pub use structures::Lining;

use std::collections::BTreeMap;

use glam::DVec3;
use hf_grid::Transform;
use hf_synth::{Mesh, Surface};

use crate::Solid;
use crate::bounds::Bounds;
use kernel::{Body, Fragment, Origin, Origins};
use split::Borders;
use writer::Writer;

/// How much a turned solid grows as it carves, so that it goes through a face that it is flush with.
const OVERSHOOT: f64 = 1e-7;
/// How far behind a carved face its matter is looked for, in metres.
const BEHIND: f64 = 5e-4;

#[derive(Clone, Debug, PartialEq)]
struct Step {
    solid: Solid,
    bounds: Bounds,
    carves: bool,
    /// Whether the faces that it leaves are its own, and not those of what it cuts.
    is_lined: bool,
}

/// Solids that are added and carved, in order.
///
/// Each has the index that it was added at. In the meshes that come out, a range's surface is
/// [`Surface::Solid`] with the index of the solid whose material it wears.
///
/// ```
/// use hf_solid::{Solid, Solids};
/// use hf_synth::{Surface, check_meshes};
///
/// let mut gate = Solids::new();
/// gate.add(Solid::cuboid([8.0, 6.0, 2.0])?).carve(Solid::arch([3.0, 4.0, 2.0], 32)?);
/// let mesh = gate.mesh();
/// assert!(check_meshes([(Default::default(), &mesh)]).is_empty());
/// assert_eq!(mesh.ranges.iter().map(|range| range.surface).collect::<Vec<_>>(), [Surface::Solid(0)]);
/// # Ok::<(), hf_solid::SolidError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solids {
    steps: Vec<Step>,
}

impl Solids {
    /// None so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Joins a solid to the ground and to the earlier ones.
    pub fn add(&mut self, solid: Solid) -> &mut Self {
        self.push(solid, false, true)
    }

    /// Takes a solid out of the ground and the earlier ones. The faces that it leaves in a solid are that
    /// solid's, and those that it leaves in the ground are its own.
    pub fn carve(&mut self, solid: Solid) -> &mut Self {
        self.push(solid, true, false)
    }

    /// Like [`Self::carve`], but all the faces that it leaves wear its own material.
    pub fn carve_lined(&mut self, solid: Solid) -> &mut Self {
        self.push(solid, true, true)
    }

    fn push(&mut self, mut solid: Solid, carves: bool, is_lined: bool) -> &mut Self {
        let bounds = solid.own_bounds();
        if carves && solid.is_turned {
            let middle = bounds.min.midpoint(bounds.max);
            solid.points.iter_mut().for_each(|at| *at += (*at - middle).with_y(0.0) * OVERSHOOT);
        }
        self.steps.push(Step { solid, bounds, carves, is_lined });
        self
    }

    /// What they come to with no ground, as one closed mesh in the world's space.
    pub fn mesh(&self) -> Mesh {
        let mut origins = Origins::default();
        let bodies = self.bodies(None, &Borders::default(), &mut origins);
        let mut writer = Writer::new(Transform::IDENTITY);
        for fragment in origins.fragments(&self.combine(Body::default(), &bodies)) {
            if let Origin::Solid { step, face } = fragment.origin {
                let (_, surface) = self.owner_and_surface(step, &fragment, &bodies);
                writer.solid_face(surface, &self.steps[step], face, fragment.corners);
            }
        }
        writer.finish()
    }

    /// The steps that reach some bounds, each under its index.
    fn bodies(
        &self,
        within: Option<Bounds>,
        borders: &Borders,
        origins: &mut Origins,
    ) -> BTreeMap<usize, Body> {
        let is_near = |step: &Step| within.is_none_or(|bounds| bounds.meets(step.bounds));
        let near = self.steps.iter().enumerate().filter(|(_, step)| is_near(step));
        near.map(|(index, step)| (index, borders.divide(&step.solid, index, origins))).collect()
    }

    /// Those in a row that do the same are joined first, since they are far smaller than the whole.
    fn combine(&self, start: Body, bodies: &BTreeMap<usize, Body>) -> Body {
        let all: Vec<_> = bodies.iter().map(|(&at, body)| (self.steps[at].carves, body)).collect();
        all.chunk_by(|a, b| a.0 == b.0).fold(start, |whole, run| {
            let joined = Body::union_of(&run.iter().map(|step| step.1).collect::<Vec<_>>());
            if run[0].0 { whole.less(&joined) } else { whole.plus(&joined) }
        })
    }

    /// The step whose matter a fragment bounds, if that is an added one, and what it wears.
    fn owner_and_surface(
        &self,
        step: usize,
        fragment: &Fragment,
        bodies: &BTreeMap<usize, Body>,
    ) -> (usize, Surface) {
        let [a, b, c] = fragment.corners;
        let behind = (a + b + c) / 3.0 - (b - a).cross(c - a).normalize_or(DVec3::Y) * BEHIND;
        let holds_it = |&(&at, body): &(&usize, &Body)| {
            let Step { carves, bounds, .. } = self.steps[at];
            !carves && bounds.meets(Bounds::around([behind])) && body.contains(behind, bounds.max.y)
        };
        let Step { carves, is_lined, .. } = self.steps[step];
        let host = carves.then(|| bodies.range(..step).rev().find(holds_it)).flatten();
        let owner = host.map_or(step, |(&at, _)| at);
        (owner, Surface::Solid(if is_lined { step } else { owner } as u32))
    }
}
