//! What one region of a world depends on.

use std::collections::BTreeSet;

use hf_grid::{Cell, CellRect, HeightSource, WORLD_LIMIT};

use super::World;
use super::extent::{grown, meet, overlap, union};
use super::ground::Ground;
use super::plan::{Peak, Plan, Planner};
use crate::build::sowing::{Extent, Soil};
use crate::editing::Item;
use crate::editing::hash::content_hash;
use crate::ground::Channel;
use crate::{Problem, Terrain};

/// How far past the ground that a building looks at its steps and eaves may lie, in metres.
const BUILDING_SLACK: f64 = 32.0;
/// Samples by which traced water may pass the ground that its shape writes.
const WATER_SLACK: u32 = 32;

/// One region of a [`World`], ready to build.
pub struct RegionPlan<'a> {
    pub(super) world: &'a World,
    region: Cell,
    /// For each scatter, where its instances are needed. The rest of those chunks is sown on ground that
    /// has not been evaluated, and is dropped.
    pub(super) sown: Vec<Option<Extent>>,
    /// The samples that the terrain's meshes and those instances read.
    pub(super) surveyed: Option<CellRect>,
    /// The buildings that stand in the region or keep instances out of it.
    pub(super) buildings: Vec<usize>,
    pub(super) shapes: BTreeSet<usize>,
    hash: u128,
    bytes: u64,
}

impl std::fmt::Debug for RegionPlan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RegionPlan").field("region", &self.region).finish_non_exhaustive()
    }
}

impl<'a> RegionPlan<'a> {
    pub(super) fn new(world: &'a World, region: Cell) -> Result<Self, Problem> {
        let (sown, surveyed, buildings, shapes) = Default::default();
        let mut this = Self { world, region, sown, surveyed, buildings, shapes, hash: 0, bytes: 0 };
        this.sown = this.extents_to_sow();
        let mut hashes = vec![world.settings_hash, content_hash(&(region, world.side))];
        let mut near = this.extent();
        this.surveyed = this.samples().map(|samples| samples.grown(1));
        for (sowing, &extent) in world.sowings.iter().zip(&this.sown) {
            let Some(extent) = extent else { continue };
            hashes.push(content_hash(&sowing.def));
            hashes.extend(sowing.clearings.iter().map(|clearing| content_hash(&clearing.def)));
            near = union(near, grown(extent, 1.5 * f64::from(sowing.clearance) + 2.0));
            if let (Soil::Terrain(..), Some(terrain)) = (&sowing.soil, world.blank_terrain()) {
                this.surveyed = this.surveyed.map(|known| known.union(samples_in(terrain, extent)));
                let bytes = this.surveyed.map_or(0, |samples| samples.area() * 8);
                world.check_peak(Peak { bytes, line: None }, &sowing.place)?;
            }
        }
        let is_near =
            |&at: &usize| meet(grown(world.blueprints[at].0.survey(), BUILDING_SLACK), near);
        this.buildings = (0..world.blueprints.len()).filter(is_near).collect();
        hashes.extend(this.buildings.iter().map(|&at| content_hash(&world.blueprints[at].0.def)));
        hashes.extend(
            world.floors.0.iter().filter(|floor| meet(floor.extent, near)).map(|floor| floor.hash),
        );
        let objects = world.common.objects.iter().zip(&world.object_hashes);
        for (object, hash) in objects.filter(|(object, _)| this.holds_point(object.position)) {
            // Its height may be a layer's, which need have no floor there.
            hashes.extend([*hash, object.position[1].to_bits().into()]);
        }
        if let Some((ground, surveyed)) = world.ground.as_ref().zip(this.surveyed) {
            this.shapes = ground.shapes_in(surveyed.grown(WATER_SLACK));
            let plan = this.plan(ground, surveyed, false);
            world.check_peak(plan.peak, &world.place)?;
            hashes.push(plan.hash(&ground.entries));
            this.bytes = plan.peak.bytes;
        }
        this.hash = content_hash(&hashes.into_iter().map(u128::to_le_bytes).collect::<Vec<_>>());
        Ok(this)
    }

    /// The terrain's samples in the region. Neighbours share a row.
    pub fn samples(&self) -> Option<CellRect> {
        let quads = CellRect::of_chunk(self.region, self.world.side);
        let corners = CellRect::new(quads.min(), quads.max().map(|c| c + 1));
        corners.intersection(self.world.blank_terrain()?.samples())
    }

    /// Covers all of the level that has a say in the region, but not the contents of the files that it
    /// names. While it is the same, so is the region's scene.
    pub fn hash(&self) -> u128 {
        self.hash
    }

    /// About the most bytes that evaluating its ground takes.
    pub fn ground_bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn plan(&self, ground: &Ground, surveyed: CellRect, reuse: bool) -> Plan {
        let mut planner = Planner::new(&ground.entries, ground.blank.heights.bounds());
        Channel::ALL.into_iter().for_each(|channel| planner.need(channel, surveyed));
        for &at in &self.buildings {
            let samples = samples_in(&ground.blank, self.world.blueprints[at].0.survey());
            [Channel::Heights, Channel::Holes]
                .into_iter()
                .for_each(|channel| planner.need(channel, samples));
        }
        planner.plan(&self.shapes, reuse, self.world.budget)
    }

    /// A scatter that a later one avoids is needed as far out as that one looks.
    fn extents_to_sow(&self) -> Vec<Option<Extent>> {
        let sowings = &self.world.sowings;
        let mut extents = vec![Some(self.extent()); sowings.len()];
        for (at, sowing) in sowings.iter().enumerate().rev() {
            let soil = sowing.extent(&self.world.common).map(|extent| grown(extent, 1.0));
            extents[at] = extents[at].zip(soil).and_then(|(wanted, soil)| overlap(wanted, soil));
            let Some(own) = extents[at] else { continue };
            for avoid in &sowing.def.avoid {
                let reach = grown(own, f64::from(avoid.distance) + 0.01);
                if let Some(other) =
                    sowings[..at].iter().position(|one| one.def.name() == avoid.scatter)
                {
                    extents[other] = extents[other].map(|known| union(known, reach));
                }
            }
        }
        extents
    }

    /// What it covers, which for an outer region has no end.
    fn extent(&self) -> Extent {
        let (all, limit) = (self.world.regions(), f64::from(WORLD_LIMIT));
        let own = self.world.blank_terrain().zip(self.samples());
        let [min, max] = own.map_or([[0.0; 2]; 2], |(terrain, samples)| terrain.extent_of(samples));
        let end = |corner: [f64; 2], outer: Cell, beyond: f64| {
            [0, 1].map(|axis| if self.region[axis] == outer[axis] { beyond } else { corner[axis] })
        };
        grown([end(min, all.min(), -limit), end(max, all.max(), limit)], 0.01)
    }

    pub(super) fn holds_sample(&self, sample: Cell) -> bool {
        self.world.regions().clamp_cell(sample.map(|c| c.div_euclid(self.world.side as i32)))
            == self.region
    }

    pub(super) fn holds(&self, point: [f64; 2]) -> bool {
        let locate = |terrain: &Terrain| terrain.heights.grid().locate(point.map(|v| v as f32)).0;
        self.holds_sample(self.world.blank_terrain().map_or([0, 0], locate))
    }

    pub(super) fn holds_point(&self, [x, _, z]: [f32; 3]) -> bool {
        self.holds([x.into(), z.into()])
    }
}

/// The samples that the heights and slopes in an extent are read from.
fn samples_in(terrain: &Terrain, extent: Extent) -> CellRect {
    let (grid, bounds) = (terrain.heights.grid(), terrain.heights.bounds());
    let [min, max] =
        extent.map(|corner| bounds.clamp_cell(grid.locate(corner.map(|v| v as f32)).0));
    CellRect::new(min, max).grown(3)
}
