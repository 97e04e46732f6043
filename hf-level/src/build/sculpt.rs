//! The terrain's edits: sculpting, erosion and painting.

use hf_brush::{Area, BrushError, Hydraulic, Paint, Ramp, Sculpt, Thermal, Volume};
use hf_grid::{CellRect, Heightfield, InvalidValue, MaterialWeights, Noise, Seed, Undoable};
use hf_sdf::Landform;

use super::Builder;
use super::area::{filter, slope};
use super::shapes::{self, Role};
use crate::document::{self, Reach, Spacing, TerrainEdit};
use crate::problem::Place;
use crate::{Earthwork, Problem, Terrain};

/// What a sample costs a plain tool, in the unit of [`Builder::spend`].
const SAMPLE: u64 = 4;

impl Builder<'_> {
    /// Returns whether the terrain changed.
    pub(super) fn terrain_edit(
        &mut self,
        terrain: &mut Terrain,
        edit: &TerrainEdit,
        place: &Place,
    ) -> Result<bool, Problem> {
        let id = edit.header().id;
        let sculpt = |builder: &mut Self,
                      terrain: &mut Terrain,
                      tool: Result<Sculpt, InvalidValue>,
                      reach,
                      cost| {
            let mut tool = place.check(tool)?;
            builder
                .on_ground(terrain, reach, cost, place, |_, ground, area| tool.apply(ground, area))
        };
        let mut has_other_effect = false;
        let mut shape = |builder: &mut Self, terrain: &mut Terrain, shape| {
            let volume;
            (volume, has_other_effect) = builder.shape(terrain, shape, id, place)?;
            Ok::<_, Problem>(volume)
        };
        let volume = match edit {
            TerrainEdit::Circle(def) => {
                let outline = place.key("radius").check(match def.radius {
                    Spacing::Both(radius) => Landform::circle(radius),
                    Spacing::Each(radii) => Landform::ellipse(radii),
                })?;
                shape(self, terrain, (outline, def.keys(), Role::Plain))?
            }
            TerrainEdit::Rect(def) => {
                shape(self, terrain, (shapes::rect(def, place)?, def.keys(), Role::Plain))?
            }
            TerrainEdit::Polygon(def) => {
                let outline = place.key("corners").check(Landform::polygon(&def.corners))?;
                shape(self, terrain, (outline, def.keys(), Role::Plain))?
            }
            TerrainEdit::Road(def) => {
                shape(self, terrain, (shapes::road(def, place)?, def.keys(), Role::Road))?
            }
            TerrainEdit::River(def) => {
                let role = Role::River(def.depth.unwrap_or(1.0));
                shape(self, terrain, (shapes::river(def, place)?, def.keys(), role))?
            }
            TerrainEdit::Raise(def) => {
                sculpt(self, terrain, Sculpt::raise(def.by), def.reach(), SAMPLE)?
            }
            TerrainEdit::Lower(def) => {
                sculpt(self, terrain, Sculpt::lower(def.by), def.reach(), SAMPLE)?
            }
            TerrainEdit::Smooth(def) => {
                sculpt(self, terrain, Ok(Sculpt::smooth()), def.reach(), SAMPLE)?
            }
            TerrainEdit::Flatten(def) => sculpt(
                self,
                terrain,
                Sculpt::flatten(def.height, def.direction.into()),
                def.reach(),
                SAMPLE,
            )?,
            TerrainEdit::Terrace(def) => sculpt(
                self,
                terrain,
                Sculpt::terrace(def.step, def.tread.unwrap_or(0.7)),
                def.reach(),
                SAMPLE,
            )?,
            TerrainEdit::Noise(def) => {
                let tool = Sculpt::noise(noise(def, place)?, def.amplitude.unwrap_or(1.0));
                sculpt(
                    self,
                    terrain,
                    tool,
                    def.reach(),
                    SAMPLE * 4 * u64::from(def.octaves.unwrap_or(4)),
                )?
            }
            TerrainEdit::Stamp(def) => {
                let relief = self.mask(&def.file, &place.key("file"))?;
                let tool = Sculpt::height_stamp(relief, def.height, def.base, def.direction.into());
                sculpt(self, terrain, tool, def.reach(), SAMPLE * 4)?
            }
            TerrainEdit::Ramp(def) => self.ramp(&mut terrain.heights, def, place)?,
            TerrainEdit::Thermal(def) => self.thermal(terrain, def, place)?,
            TerrainEdit::Hydraulic(def) => self.hydraulic(terrain, def, place)?,
            TerrainEdit::Heightmap(def) => return self.heightmap(&mut terrain.heights, def, place),
            TerrainEdit::Hole(def) => {
                let cut = |_: &mut Self, ground: &mut Heightfield, area: Area| {
                    ground.begin();
                    Sculpt::holes(!def.erase).apply(ground, area).map(|_| ground.finish().is_some())
                };
                return self.on_ground(terrain, def.reach(), SAMPLE * 8, place, cut);
            }
            TerrainEdit::Paint(def) => {
                let id = terrain.material_id(&def.material, &place.key("material"))?;
                let tool = if def.erase { Paint::erase(id) } else { Paint::material(id) };
                return self.paint(terrain, tool, def.reach(), place);
            }
            TerrainEdit::SmoothPaint(def) => {
                return self.paint(terrain, Paint::smooth(), def.reach(), place);
            }
        };
        let id = id.map(str::to_owned);
        terrain.earthworks.push(Earthwork { place: place.0.clone(), id, volume });
        Ok(has_other_effect || !volume.is_zero())
    }

    /// Runs a tool in its area. `cost` is that of one sample.
    fn in_area<R>(
        &mut self,
        terrain: &mut Terrain,
        reach: Reach,
        cost: u64,
        place: &Place,
        tool: impl FnOnce(
            &mut Self,
            &mut Heightfield,
            &mut MaterialWeights,
            Area,
        ) -> Result<R, BrushError>,
    ) -> Result<R, Problem> {
        let outline = self.outline(reach, place)?;
        let filter = filter(reach.filter, &place.key("filter"), |name, place| {
            terrain.material_id(name, place)
        })?;
        self.spend(place, outline.work(&terrain.heights, place)?.saturating_mul(cost))?;
        place.check(tool(
            self,
            &mut terrain.heights,
            &mut terrain.weights,
            outline.area(place)?.with_filter(filter),
        ))
    }

    fn on_ground<R>(
        &mut self,
        terrain: &mut Terrain,
        reach: Reach,
        cost: u64,
        place: &Place,
        tool: impl FnOnce(&mut Self, &mut Heightfield, Area) -> Result<R, BrushError>,
    ) -> Result<R, Problem> {
        self.in_area(terrain, reach, cost, place, |builder, ground, weights, area| {
            tool(builder, ground, area.with_materials(weights))
        })
    }

    fn paint(
        &mut self,
        terrain: &mut Terrain,
        mut tool: Paint,
        reach: Reach,
        place: &Place,
    ) -> Result<bool, Problem> {
        self.in_area(terrain, reach, SAMPLE * 4, place, |_, ground, weights, area| {
            tool.apply(weights, ground, area)
        })
    }

    fn ramp(
        &mut self,
        ground: &mut Heightfield,
        def: &document::Ramp,
        place: &Place,
    ) -> Result<Volume, Problem> {
        let ramp =
            place.check(Ramp::new(def.from, def.to, def.width))?.with_curve(def.curve.into());
        let ramp = place.set("skirt", ramp, Some(def.skirt), Ramp::with_skirt)?;
        self.spend_on(ramp.footprint(ground).map(|footprint| footprint.writes), SAMPLE, place)?;
        place.check(ramp.apply(ground))
    }

    fn spend_on(
        &mut self,
        samples: Option<CellRect>,
        cost: u64,
        place: &Place,
    ) -> Result<(), Problem> {
        self.spend(place, samples.map_or(0, |samples| samples.area() * cost))
    }

    /// Erosion steps over the whole rectangle round its area, however few samples the stamps cover.
    fn spend_on_erosion(
        &mut self,
        terrain: &Terrain,
        reach: Reach,
        cost: u64,
        place: &Place,
    ) -> Result<(), Problem> {
        let outline = self.outline(reach, place)?;
        let footprint = Thermal::default().footprint(&terrain.heights, outline.area(place)?);
        self.spend_on(footprint.map(|footprint| footprint.writes), cost, place)
    }

    fn thermal(
        &mut self,
        terrain: &mut Terrain,
        def: &document::Thermal,
        place: &Place,
    ) -> Result<Volume, Problem> {
        let tool = place.set(
            "iterations",
            Thermal::default(),
            def.iterations,
            Thermal::with_iterations,
        )?;
        let tool = place.set("talus", tool, def.talus, |tool, angle| {
            tool.with_talus(slope("talus", angle, 89.0)?)
        })?;
        self.spend_on_erosion(terrain, def.reach(), def.iterations.unwrap_or(40).into(), place)?;
        self.on_ground(terrain, def.reach(), SAMPLE, place, |builder, ground, area| {
            tool.apply(ground, area, builder.watcher())
        })
    }

    fn hydraulic(
        &mut self,
        terrain: &mut Terrain,
        def: &document::Hydraulic,
        place: &Place,
    ) -> Result<Volume, Problem> {
        let tool = Hydraulic::default().with_seed(Seed::new(def.seed.into()));
        let tool = place.set("iterations", tool, def.iterations, Hydraulic::with_iterations)?;
        let tool = place.set("erosion", tool, def.erosion, Hydraulic::with_erosion)?;
        let tool = place.set("deposition", tool, def.deposition, Hydraulic::with_deposition)?;
        let tool = place.set("talus", tool, def.talus, |tool, angle| {
            tool.with_talus(slope("talus", angle, 89.0)?)
        })?;
        self.spend_on_erosion(
            terrain,
            def.reach(),
            SAMPLE * u64::from(def.iterations.unwrap_or(200)),
            place,
        )?;
        let runoff =
            self.on_ground(terrain, def.reach(), SAMPLE, place, |builder, ground, area| {
                tool.apply(ground, area, builder.watcher())
            })?;
        Ok(runoff.map(|runoff| terrain.runoff.insert(runoff).volume).unwrap_or_default())
    }
}

fn noise(def: &document::Noise, place: &Place) -> Result<Noise, Problem> {
    let noise = Noise::new(Seed::new(def.seed.into()), def.wavelength.unwrap_or(64.0));
    let noise =
        place.key("wavelength").check(noise)?.with_kind(def.kind.into()).with_ridges(def.ridged);
    let noise = place.set("octaves", noise, def.octaves, Noise::with_octaves)?;
    let noise = place.set("gain", noise, def.gain, Noise::with_gain)?;
    let noise = place.set("warp", noise, Some(def.warp), Noise::with_warp)?;
    place.set("period", noise, def.period, Noise::with_period)
}
