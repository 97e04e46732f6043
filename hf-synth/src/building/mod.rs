//! Whole buildings: a design is laid out, assembled from a kit's pieces, and merged.

mod assemble;
mod design;
mod doors;
mod fittings;
mod layout;
mod placement;
mod plan;
mod roof;
mod rooms;
mod side;
mod site;
mod stairs;
mod storey;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use hf_grid::Transform;

pub use design::{Design, Roof, WallKind};
pub use placement::Placement;
pub use plan::StoreyPlan;
pub use side::Side;

use crate::kit::draft::Tag;
use crate::kit::finish::Group;
use crate::kit::id::Shape;
use crate::kit::{Lofted, colliders};
use crate::solid::{Bounds, Frame, Pieces, TICKS_PER_METRE};
use crate::{Collider, Kit, Lod, Mesh, Problem};
use assemble::Assembler;
use layout::Layout;
use site::Site;

/// How far round a building the ground shades it, in ticks.
const GROUND_MARGIN: f64 = 16_000.0;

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
    /// Each wall that has a door, with what fills its opening round that.
    cases: Vec<(Placement, Arc<Lofted>)>,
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
            let [x, z] = square.map(|c| f64::from(c) * size.square);
            Bounds::new(
                [x, size.level(storey), z],
                [x + size.square, size.level(storey + 1), z + size.square],
            )
        };
        let storeys = design.plans.iter().enumerate();
        let rooms =
            storeys.flat_map(|(k, plan)| plan.squares().map(move |at| room(k, at))).collect();
        let case = |placed: &Placement| Some((*placed, self.door_case(placed.piece)?));
        let cases = placements.iter().filter_map(case).collect();
        Ok(Building {
            kit: self.clone(),
            placements,
            lofted,
            cases,
            attics,
            rooms,
            floor: site.floor,
        })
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

    /// Like [`Mesh::write_hash`], with all that its meshes and colliders are made from.
    pub fn write_hash(&self, mut hasher: &mut dyn Hasher) {
        let bits = |ticks: DVec3| ticks.to_array().map(f64::to_bits);
        let counts = [self.placements.len(), self.attics.len(), self.rooms.len()];
        (self.kit.style_text(), counts).hash(&mut hasher);
        for placed in &self.placements {
            (placed.piece, placed.facing() as u8, bits(placed.frame().offset)).hash(&mut hasher);
        }
        for hollow in self.attics.iter().chain(&self.rooms) {
            [hollow.min, hollow.max].map(bits).hash(&mut hasher);
        }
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

    /// Like [`Self::mesh`], with a range for each row of the palette, for [`Kit::materials`]. Its UVs
    /// are metres. It has no lightmap layout until [`Self::bake_occlusion`] gives it one.
    pub fn textured_mesh(&self, lod: Lod) -> Mesh {
        self.kit.mesh_by_row(&self.solids(lod, None))
    }

    /// Does what [`Mesh::bake_occlusion`] does to one of its meshes. Level ground shades it too.
    pub fn bake_occlusion(&self, mesh: &mut Mesh) {
        let is_deep_plinth = |placed: &Placement| {
            placed.piece.shape == Shape::PlinthStep && placed.position()[1] < 0.0
        };
        let mut ground = Mesh::default();
        if !self.placements.iter().any(is_deep_plinth) {
            let rooms = self.rooms.iter().fold(Bounds::EMPTY, |all, room| all.union(*room));
            let Bounds { min, max } = rooms.grown(GROUND_MARGIN);
            let y = -self.kit.measures().riser;
            let corners = [[min.x, min.z], [min.x, max.z], [max.x, max.z], [max.x, min.z]];
            let metres = |[x, z]: [f64; 2]| [x, y, z].map(|ticks| (ticks / TICKS_PER_METRE) as f32);
            (ground.positions, ground.indices) =
                (corners.map(metres).into(), vec![0, 1, 2, 0, 2, 3]);
        }
        mesh.bake_occlusion(&Transform::IDENTITY, [(Transform::IDENTITY, &ground)]);
    }

    /// The wall round its doors, for [`Kit::material`]. Its merged meshes have this, and its
    /// [`placements`](Self::placements) do not.
    pub fn door_cases(&self, lod: Lod) -> Mesh {
        let mut solids = Pieces::default();
        for (placed, case) in &self.cases {
            let merged = |label| Tag { group: 0, ..Tag::from(label) }.into();
            solids.append(&case.draft.lods[lod as usize], &placed.frame(), merged);
        }
        self.kit.mesh(&solids, None)
    }

    /// The colliders of all its pieces, and of the wall round its doors. Leaves have none.
    pub fn colliders(&self) -> Vec<Collider> {
        let mut solids = Pieces::default();
        for (placed, lofted) in self.pieces_and_cases() {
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

    /// Each square of each storey, from the bottom up: the storey's number, and the least and greatest
    /// corner of the box from its floor to the next.
    pub fn rooms(&self) -> impl Iterator<Item = (usize, [[f32; 3]; 2])> {
        let storeys = self.rooms.chunk_by(|a, b| a.min.y == b.min.y).enumerate();
        let metres = |ticks: DVec3| (ticks / TICKS_PER_METRE).as_vec3().into();
        storeys.flat_map(move |(storey, rooms)| {
            rooms.iter().map(move |room| (storey, [room.min, room.max].map(metres)))
        })
    }

    fn pieces_and_cases(&self) -> impl Iterator<Item = (&Placement, &Arc<Lofted>)> {
        let cases = self.cases.iter().map(|(placed, case)| (placed, case));
        self.placements.iter().zip(&self.lofted).chain(cases)
    }

    /// Without `groups` to append to, all solids are in group 0, and so their faces merge.
    fn solids(&self, lod: Lod, mut groups: Option<&mut Vec<Group>>) -> Pieces {
        let mut solids = Pieces::with_room_for(
            self.pieces_and_cases().map(|(_, lofted)| &lofted.draft.lods[lod as usize]),
        );
        for (placed, lofted) in self.pieces_and_cases() {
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
