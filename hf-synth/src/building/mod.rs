//! Whole buildings: a design is laid out, assembled from a kit's pieces, and merged.

mod assemble;
mod design;
mod doors;
mod layout;
mod placement;
mod plan;
mod roof;
mod side;
mod site;
mod stairs;
mod storey;

use std::sync::Arc;

use glam::{DVec3, Vec3};

pub use design::{Design, Roof, WallKind};
pub use placement::Placement;
pub use plan::StoreyPlan;
pub use side::Side;

use crate::kit::draft::Tag;
use crate::kit::finish::Group;
use crate::kit::id::Shape;
use crate::kit::measures::SQUARE;
use crate::kit::{Lofted, colliders};
use crate::solid::{Bounds, Frame, Pieces, TICKS_PER_METRE};
use crate::{Collider, Kit, Lod, Mesh, Problem};
use assemble::Assembler;
use layout::Layout;
use site::Site;

/// A house as placed pieces, which can be drawn as instances or merged into one mesh.
///
/// Its origin is the first corner of its plan, at the height of the ground floor.
///
/// ```
/// use hf_synth::{Design, Kit, Lod, StoreyPlan, Roof, Style, check_meshes};
///
/// let kit = Kit::new(&Style::built_in("timber").unwrap())?;
/// let design = Design::new(StoreyPlan::parse("###\n#..")?).with_storeys(2)?.with_roof(Roof::Hipped);
/// let house = kit.build(&design)?;
/// let mesh = house.mesh(Lod::Near);
/// assert!(check_meshes([(Default::default(), &mesh)]).is_empty());
/// # Ok::<(), hf_synth::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Building {
    kit: Kit,
    placements: Vec<Placement>,
    lofted: Vec<Arc<Lofted>>,
    attics: Vec<Bounds>,
    rooms: Vec<Bounds>,
    floor: f64,
}

impl Kit {
    /// The metres beyond a design's squares within which [`Self::build_on`] reads the ground, and
    /// within which the [`footprint`](Building::footprint) stays.
    pub fn reach(&self) -> f32 {
        ((site::reach(self.measures()) / TICKS_PER_METRE) as f32).next_up()
    }

    /// Builds on level ground at a height of 0. Fails as [`Self::build_on`] does.
    pub fn build(&self, design: &Design) -> Result<Building, Problem> {
        self.build_on(design, |_| 0.0)
    }

    /// Builds on ground whose height at each `[x, z]` of the building's space is given. The floor
    /// goes one step over the highest of it, and the plinth steps down to the rest.
    ///
    /// Fails if a room cannot be reached, or if an opening or stairs that were set by hand don't fit.
    pub fn build_on(
        &self,
        design: &Design,
        ground: impl Fn([f32; 2]) -> f32,
    ) -> Result<Building, Problem> {
        let squares: usize = design.plans.iter().map(|plan| plan.squares.len()).sum();
        if squares > Design::MAX_SQUARES {
            let message =
                format!("{squares} squares in all are past the limit of {}", Design::MAX_SQUARES);
            return Err(Problem::at("plan", message));
        }
        let size = self.measures();
        let site = Site::new(size, &design.plans[0], &ground);
        let assembled = Layout::new(size, design, &site).and_then(|layout| {
            Assembler::run(self, &layout)
                .map(|Assembler { placements, attics, .. }| (placements, attics))
        });
        site.check()?;
        let (placements, attics) = assembled?;

        let lofted =
            placements.iter().map(|placed| self.lofted(placed.piece)).collect::<Result<_, _>>();
        let lofted = lofted.map_err(|error| Problem::at("style", &error.message))?;
        let room = |storey: usize, square: hf_grid::Cell| {
            let [x, z] = square.map(|c| f64::from(c) * SQUARE);
            Bounds::new(
                [x, size.level(storey), z],
                [x + SQUARE, size.level(storey + 1), z + SQUARE],
            )
        };
        let storeys = design.plans.iter().enumerate();
        let rooms =
            storeys.flat_map(|(k, plan)| plan.squares().map(move |at| room(k, at))).collect();
        Ok(Building { kit: self.clone(), placements, lofted, attics, rooms, floor: site.floor })
    }
}

impl Building {
    /// The height of its origin, as the ground's heights count.
    pub fn floor_height(&self) -> f32 {
        (self.floor / TICKS_PER_METRE) as f32
    }

    /// The kit that its pieces come from.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// Whether both have the same pieces of one kit in the same places, and so the same meshes.
    pub fn has_same_pieces(&self, other: &Self) -> bool {
        self.kit == other.kit && self.placements == other.placements
    }

    /// Its pieces, for drawing as instances of [`Kit::piece`]. Faces where they meet are kept.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// One closed mesh for [`Kit::material`], with no face buried or doubled, and a lightmap layout.
    /// The far level has no inside.
    pub fn mesh(&self, lod: Lod) -> Mesh {
        self.kit.mesh(&self.solids(lod, None), None)
    }

    /// Like [`Self::mesh`], with the pieces' data channels. Faces stay apart between break groups,
    /// so it has more triangles. Group numbers repeat from piece to piece, and pivots don't.
    pub fn mesh_with_channels(&self, lod: Lod) -> Mesh {
        let mut groups = vec![Group { rank: u8::MAX, ..Group::default() }];
        let solids = self.solids(lod, Some(&mut groups));
        self.kit.mesh(&solids, Some(&groups))
    }

    /// The colliders of all its pieces.
    pub fn colliders(&self) -> Vec<Collider> {
        let mut solids = Pieces::default();
        for (placed, lofted) in self.placements.iter().zip(&self.lofted) {
            solids.append(&lofted.draft.collision, &placed.frame(), |label| label);
        }
        colliders(&solids)
    }

    /// The least and greatest `[x, z]` of each square of each storey, and of each door's steps.
    pub fn footprint(&self) -> impl Iterator<Item = [[f32; 2]; 2]> {
        let pieces = self.placements.iter().zip(&self.lofted);
        let steps = pieces.filter(|(placed, _)| matches!(placed.piece.shape, Shape::DoorSteps(_)));
        let steps = steps.filter_map(|(placed, lofted)| {
            Some(placed.frame().bounds(lofted.draft.collision.own_bounds()?))
        });
        let flat = |ticks: DVec3| [ticks.x, ticks.z].map(|part| (part / TICKS_PER_METRE) as f32);
        self.rooms
            .iter()
            .copied()
            .chain(steps)
            .map(move |bounds| [bounds.min, bounds.max].map(flat))
    }

    /// Without `groups` to append to, all solids are in group 0, and so their faces merge.
    fn solids(&self, lod: Lod, mut groups: Option<&mut Vec<Group>>) -> Pieces {
        let mut solids = Pieces::default();
        for (placed, lofted) in self.placements.iter().zip(&self.lofted) {
            if lod == Lod::Far && placed.piece.shape.is_indoors() {
                continue;
            }
            let (frame, first) =
                (placed.frame(), groups.as_ref().map(|groups| groups.len() as u32));
            solids.append(&lofted.draft.lods[lod as usize], &frame, |label| {
                let tag = Tag::from(label);
                Tag { group: first.map_or(0, |first| first + tag.group), ..tag }.into()
            });
            let moved = |group: &Group| {
                let pivot = frame.matrix.as_mat3() * Vec3::from(group.pivot)
                    + Vec3::from(placed.position());
                Group { pivot: pivot.into(), ..*group }
            };
            groups.iter_mut().for_each(|groups| groups.extend(lofted.groups.iter().map(moved)));
        }
        // Filled, these have no faces that nobody can see.
        let rooms = if lod == Lod::Far { &self.rooms[..] } else { &[] };
        let filler = Tag { paint: self.kit.measures().rows.shadow, layer: 0, group: 0 };
        for &hollow in self.attics.iter().chain(rooms) {
            solids.add(hollow, &[], &Frame::IDENTITY, filler.into());
        }
        solids
    }
}
