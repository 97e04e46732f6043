//! Checks the scatters.

use std::collections::BTreeSet;

use hf_brush::Scatter;
use hf_grid::{HeightSource, InvalidValue, LayerId, Seed};
use hf_synth::Surface;

use super::Checker;
use super::area::filter;
use super::instances::{CheckedScatter, Footing};
use super::mix::MixPart;
use crate::Problem;
use crate::document::{Avoid, Reach, ScatterDef};
use crate::document::{Item, Named, Names};
use crate::extent::{grown, meet};
use crate::parts::{Part, Parts};
use crate::problem::{Place, unknown};

/// What an instance costs, in the unit of [`Checker::spend`].
const INSTANCE: u64 = 256;
/// The least distance that can be avoided, in metres.
const LEAST_TO_AVOID: f32 = 0.05;

impl ScatterDef {
    /// `name` is the one that it has in its own file, so that it is the same when that is included.
    fn tool(&self, name: &str, place: &Place) -> Result<Scatter, Problem> {
        let tool =
            Scatter::new(Seed::new(self.seed.into()).named(name), self.density.unwrap_or(0.01));
        let tool = place.key("density").check(tool)?;
        let tool =
            place.set("min_distance", tool, Some(self.min_distance), Scatter::with_min_distance)?;
        let tool = place.set("jitter", tool, self.jitter, Scatter::with_jitter)?;
        let tool = place
            .set("scale", tool, self.scale, |tool, [least, most]| tool.with_scale(least..=most))?;
        let tool = place.set("yaw", tool, self.yaw, |tool, [least, most]| {
            InvalidValue::check("least yaw", least, -360.0..=360.0, "degrees")?;
            InvalidValue::check("greatest yaw", most, least..=360.0, "degrees")?;
            tool.with_yaw(least.to_radians()..=most.to_radians())
        })?;
        let tool = place.set("clump", tool, self.clump.as_ref(), |tool, clump| {
            tool.with_clumps(clump.size, clump.cover.unwrap_or(0.5))
        })?;
        place.set("align", tool, Some(self.align), Scatter::with_alignment)
    }
}

/// To avoid a mix is to avoid each of its models.
fn each_part(avoid: &Avoid, earlier: &[CheckedScatter]) -> Vec<Avoid> {
    let parts = earlier.iter().filter(|other| other.item == avoid.scatter);
    parts.map(|other| Avoid::new(other.def.name(), avoid.distance)).collect()
}

impl Checker<'_> {
    /// The scatters that are switched on.
    pub fn scatters(&mut self, parts: Parts) -> Result<Vec<CheckedScatter>, Problem> {
        let (mut names, mut earlier, mut scatters) = (Names::default(), Vec::new(), Vec::new());
        for (def, place, part) in parts.items("scatter", |level| &level.scatter) {
            names.claim(def, || place.clone())?;
            for (index, avoid) in def.avoid.iter().enumerate().filter(|_| def.is_enabled()) {
                let place = place.key("avoid").index(index);
                if !earlier.contains(&avoid.scatter.as_str()) {
                    let message = unknown("earlier scatter", &avoid.scatter, earlier);
                    return Err(place.key("scatter").unknown(message));
                }
                let distance = InvalidValue::check(
                    "distance to avoid",
                    avoid.distance,
                    LEAST_TO_AVOID..=1e5,
                    "m",
                );
                place.key("distance").check(distance)?;
            }
            earlier.push(def.name());
            if !def.is_enabled() {
                continue;
            } else if def.clear {
                self.clear(def, (parts, part), &place, &mut scatters)?;
                continue;
            }
            let first = scatters.len();
            for mixed in def.mix_parts(&place)? {
                let (checked, files) = self.noting_files(|this| {
                    this.checked_scatter((def, mixed), parts, part, place.clone())
                })?;
                let mut checked = CheckedScatter { files, ..checked };
                checked.def.avoid =
                    def.avoid.iter().flat_map(|avoid| each_part(avoid, &scatters)).collect();
                if def.merge {
                    let neighbours = self.neighbours(&checked, &scatters[..first], part);
                    checked.def.avoid.extend(neighbours);
                }
                scatters.push(checked);
            }
        }
        Ok(scatters)
    }

    /// The earlier scatters of its own level that a merging one could come too near to. Even with no
    /// least distance it avoids them, since those of its model have the very same places.
    fn neighbours(
        &self,
        own: &CheckedScatter,
        earlier: &[CheckedScatter],
        part: Part,
    ) -> Vec<Avoid> {
        let distance = own.def.min_distance.max(LEAST_TO_AVOID);
        let reach = own.extent(self.scene).map(|extent| grown(extent, distance.into()));
        let is_near = |other: &&CheckedScatter| {
            other.def.layer == own.def.layer
                && other.def.name().starts_with(part.prefix)
                && reach.zip(other.extent(self.scene)).is_some_and(|(a, b)| meet(a, b))
        };
        earlier.iter().filter(is_near).map(|other| Avoid::new(other.def.name(), distance)).collect()
    }

    fn checked_scatter(
        &mut self,
        (def, mixed): (&ScatterDef, MixPart),
        parts: Parts,
        part: Part,
        place: Place,
    ) -> Result<CheckedScatter, Problem> {
        let (rules, density) = (def.filter(), def.density.unwrap_or(0.01));
        let seed_name = match def.merge && def.models.is_empty() {
            // An include puts its folder before a model's file.
            true => def.model.rsplit(['/', '\\']).next().unwrap_or_default(),
            false => &def.name()[part.prefix.len()..],
        };
        let tool = def.tool(seed_name, &place)?;
        let tool = place.check(tool.with_part(mixed.range[0]..=mixed.range[1]))?;
        let (footing, filter, places) = if let Some(name) = &def.layer {
            if def.path.is_some() || def.area.is_some() || def.brush.is_some() {
                return Err(place.key("layer").problem(
                    "a scatter on a layer takes no path or area; use `exclude` or `material`",
                ));
            }
            if rules.far_reaching().is_some() || def.curvature.is_some() {
                return Err(place.key("layer").problem(
                    "a scatter on a layer takes no `flow`, `wetness`, `deposit`, `curvature` or `distance`",
                ));
            }
            match self.layer_named(name, parts, &place.key("layer"))? {
                None => (Footing::Hidden, Default::default(), 0.0),
                Some(id) => {
                    let filter =
                        filter(&rules, &place, |name, place| self.floor_material(id, name, place))?;
                    (
                        Footing::Layer(id),
                        filter,
                        self.scene.layers[id].cells().len() as f32 * density.max(0.1),
                    )
                }
            }
        } else {
            let reach = Reach {
                path: def.path.as_deref(),
                brush: def.brush.as_ref(),
                area: def.area.as_ref(),
                filter: &rules,
            };
            let (outline, _) = self.outline(reach, &place)?;
            let bare = || place.problem("a scatter needs terrain, or a `layer` to stand on");
            let terrain = self.scene.terrain.as_ref().ok_or_else(bare)?;
            let filter = filter(&rules, &place, |name, place| terrain.material_id(name, place))?;
            let quads =
                tool.footprint(&terrain.heights, place.check(outline.area())?).map(|f| f.writes);
            let ([dx, dz], count) =
                (terrain.heights.grid().spacing(), quads.map_or(0, |quads| quads.area()));
            let places = outline.weights(count, &terrain.heights) as f32 * dx * dz * density;
            (Footing::Terrain(outline, quads), filter, places)
        };
        self.spend(&place, (places as u64).saturating_mul(INSTANCE))?;

        let clearance = def.floor_clearance.unwrap_or(1.0);
        place.key("floor_clearance").check(InvalidValue::check(
            "floor clearance",
            clearance,
            0.0..=100.0,
            "m",
        ))?;
        let mut erased = BTreeSet::new();
        for (index, text) in def.erase.iter().enumerate() {
            let malformed = |_| {
                place
                    .key("erase")
                    .index(index)
                    .problem(format!("an instance's ID is 16 hex digits, got {text:?}"))
            };
            erased.insert(u64::from_str_radix(text, 16).map_err(malformed)?);
        }
        let exclude = def.exclude.iter().enumerate();
        let exclude = exclude
            .map(|(index, area)| self.plain_outline(area, &place.key("exclude").index(index)));
        let exclude = exclude.collect::<Result<_, _>>()?;
        let model = self.model(&mixed.def.model, def.collider, &mixed.place)?;
        Ok(CheckedScatter {
            def: mixed.def,
            item: def.name().to_owned(),
            part: mixed.range,
            place,
            tool,
            footing,
            filter,
            clearance,
            erased,
            exclude,
            clearings: Vec::new(),
            model,
            files: Vec::new(),
        })
    }

    fn floor_material(&self, layer: LayerId, name: &str, place: &Place) -> Result<u8, Problem> {
        let used = || {
            self.scene.looks.range((layer, Surface::Floor(0))..=(layer, Surface::Floor(u8::MAX)))
        };
        match used().find(|(_, material)| material.name == name) {
            Some(((_, Surface::Floor(id)), _)) => Ok(*id),
            _ if self.scene.material(Some(layer), Surface::Floor(0)).name == name => Ok(0),
            _ => Err(place.unknown(unknown(
                "material on this layer named",
                name,
                used().map(|(_, m)| m.name.as_str()),
            ))),
        }
    }
}
