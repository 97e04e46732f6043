use std::collections::BTreeSet;
use std::sync::Arc;

use hf_brush::{Instance, Instances, Scatter};
use hf_grid::{CellRect, Heightfield, InvalidValue, Layer, LayerId, Seed};
use hf_synth::{Model, Surface};

use super::area::filter;
use super::{Builder, Ids};
use crate::document::{FilterDef, FloorDef, Reach, ScatterDef};
use crate::problem::{Place, unknown};
use crate::{Level, Problem, Scattered, Terrain};

/// Each instance is a node of the exported scene.
const MAX_INSTANCES: usize = 1 << 21;
/// What an instance costs, in the unit of [`Builder::spend`].
const INSTANCE: u64 = 256;

impl ScatterDef {
    fn name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.model)
    }

    fn filter(&self) -> FilterDef {
        let Self { height, height_fade, slope, slope_fade, .. } = *self;
        let (material, not_material) = (self.material.clone(), self.not_material.clone());
        FilterDef { height, height_fade, slope, slope_fade, material, not_material }
    }

    fn tool(&self, place: &Place) -> Result<Scatter, Problem> {
        let tool = Scatter::new(
            Seed::new(self.seed.into()).named(self.name()),
            self.density.unwrap_or(0.01),
        );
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
        place.set("align", tool, Some(self.align), Scatter::with_alignment)
    }
}

impl Builder<'_> {
    pub(super) fn scatter(&mut self, level: &Level) -> Result<(), Problem> {
        let (terrain, mut ids, mut count) = (self.scene.terrain.take(), Ids::default(), 0);
        for (index, def) in level.scatter.iter().enumerate() {
            let place = Place::root("scatter").index(index);
            ids.claim_or_default(def.id.as_deref(), def.name(), &place)?;
            if def.enabled != Some(false) {
                let placed = match (&def.layer, &terrain) {
                    (Some(name), _) => self.on_layer(def, name, &level.floors, &place)?,
                    (None, Some(terrain)) => self.on_terrain(def, terrain, &place)?,
                    (None, None) => {
                        return Err(
                            place.problem("a scatter needs terrain, or a `layer` to stand on")
                        );
                    }
                };
                count += placed.len();
                if count > MAX_INSTANCES {
                    return Err(place.problem(format!(
                        "{count} instances are past the limit of {MAX_INSTANCES}"
                    )));
                }
                let mut instances = Instances::default();
                instances.extend(placed);
                self.thin(&mut instances, def, &level.scatter[..index], &place)?;
                if instances.is_empty() {
                    self.warn(&place, "this scatter places nothing");
                }
                let model = self.model(&def.model, &place.key("model"))?;
                self.scene.scatter.push(Scattered { id: def.name().to_owned(), model, instances });
            }
            self.finish_step(&place)?;
        }
        self.scene.terrain = terrain;
        Ok(())
    }

    fn model(&mut self, name: &str, place: &Place) -> Result<Arc<Model>, Problem> {
        if name.contains(['.', '/', '\\']) {
            return place.check(self.files.model(name));
        }
        Ok(Arc::new(Model::stand_in(name).unwrap_or_else(|| {
            self.warn(place, format!("{name:?} gets a marker: name a .glb or .gltf file, or a pine, tree, bush, rock or grass"));
            Model::marker()
        })))
    }

    fn on_terrain(
        &mut self,
        def: &ScatterDef,
        terrain: &Terrain,
        place: &Place,
    ) -> Result<Vec<Instance>, Problem> {
        let rules = def.filter();
        let reach = Reach {
            path: def.path.as_deref(),
            brush: def.brush.as_ref(),
            area: def.area.as_ref(),
            filter: &rules,
        };
        let outline = self.outline(reach, place)?;
        let filter = filter(&rules, place, |name, place| terrain.material_id(name, place))?;
        let (tool, area) = (
            def.tool(place)?,
            outline.area(place)?.with_filter(filter).with_materials(&terrain.weights),
        );
        let [dx, dz] = hf_grid::HeightSource::grid(&terrain.heights).spacing();
        let places =
            outline.work(&terrain.heights, place)? as f32 * dx * dz * def.density.unwrap_or(0.01);
        self.spend(place, (places as u64).saturating_mul(INSTANCE))?;
        let mut placed = place.check(tool.place(&terrain.heights, area, self.watcher()))?;

        self.spend(place, (placed.len() * terrain.shapes.len()) as u64 * 4)?;
        placed.retain(|instance| !terrain.is_road_or_wet(instance.position()));

        let clearance = InvalidValue::check(
            "floor clearance",
            def.floor_clearance.unwrap_or(1.0),
            0.0..=100.0,
            "m",
        );
        let clearance = place.key("floor_clearance").check(clearance)?;
        if clearance == 0.0 {
            return Ok(placed);
        }
        for (_, layer) in self.scene.layers.iter() {
            let Some(painted) = layer.cells().bounds() else { continue };
            placed
                .retain(|instance| !is_near_floor(layer, painted, instance.position(), clearance));
        }
        self.clear_connectors(&mut placed, [clearance, f32::INFINITY, clearance]);
        Ok(placed)
    }

    fn on_layer(
        &mut self,
        def: &ScatterDef,
        name: &str,
        floors: &[FloorDef],
        place: &Place,
    ) -> Result<Vec<Instance>, Problem> {
        if def.path.is_some() || def.area.is_some() || def.brush.is_some() {
            return Err(place.key("layer").problem(
                "a scatter on a layer takes no path or area; use `exclude` or `material`",
            ));
        }
        let Some(id) = self.layer_named(name, floors, &place.key("layer"))? else {
            return Ok(Vec::new());
        };
        let filter =
            filter(&def.filter(), place, |name, place| self.floor_material(id, name, place))?;
        let places =
            self.scene.layers[id].cells().len() as f32 * def.density.unwrap_or(0.01).max(0.1);
        self.spend(place, (places as u64).saturating_mul(INSTANCE))?;
        let layer = &self.scene.layers[id];
        let Some(cells) = layer.cells().bounds() else { return Ok(Vec::new()) };
        let mut placed = place.check(def.tool(place)?.place_on_cells(layer, cells, filter, ()))?;
        self.clear_connectors(&mut placed, [0.0; 3]);
        Ok(placed)
    }

    /// Removes the instances that are within `margin` of a connector, along its own axes.
    fn clear_connectors(&self, placed: &mut Vec<Instance>, margin: [f32; 3]) {
        for way in self
            .scene
            .connectors
            .iter()
            .filter_map(|connector| connector.cuboid(&self.scene.layers).ok())
        {
            placed.retain(|instance| {
                let local = way.transform.to_local(instance.position().map(f64::from));
                (0..3)
                    .any(|axis| local[axis].abs() > f64::from(way.size[axis] / 2.0 + margin[axis]))
            });
        }
    }

    fn floor_material(&self, layer: LayerId, name: &str, place: &Place) -> Result<u8, Problem> {
        let used = || {
            self.scene.looks.range((layer, Surface::Floor(0))..=(layer, Surface::Floor(u8::MAX)))
        };
        match used().find(|(_, material)| material.name == name) {
            Some(((_, Surface::Floor(id)), _)) => Ok(*id),
            _ if self.scene.material(Some(layer), Surface::Floor(0)).name == name => Ok(0),
            _ => Err(place.problem(unknown(
                "material on this layer named",
                name,
                used().map(|(_, m)| m.name.as_str()),
            ))),
        }
    }

    /// Removes what is excluded, avoided or erased. That moves none of the rest.
    fn thin(
        &mut self,
        instances: &mut Instances,
        def: &ScatterDef,
        earlier: &[ScatterDef],
        place: &Place,
    ) -> Result<(), Problem> {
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
        instances.retain(|instance| !erased.remove(&instance.id()));
        for id in erased {
            self.warn(&place.key("erase"), format!("there is no instance {id:016x} to erase"));
        }
        for (index, area) in def.exclude.iter().enumerate() {
            let place = place.key("exclude").index(index);
            // Only a filter would read the ground.
            place.check(
                instances.erase(
                    &Heightfield::default(),
                    self.plain_outline(area, &place)?.area(&place)?,
                ),
            )?;
        }
        for (index, avoid) in def.avoid.iter().enumerate() {
            let (place, names) =
                (place.key("avoid").index(index), || earlier.iter().map(ScatterDef::name));
            if !names().any(|name| name == avoid.scatter) {
                return Err(place.key("scatter").problem(unknown(
                    "earlier scatter",
                    &avoid.scatter,
                    names(),
                )));
            }
            if let Some(other) = self.scene.scatter.iter().find(|other| other.id == avoid.scatter) {
                place.key("distance").check(instances.avoid(&other.instances, avoid.distance))?;
            }
        }
        Ok(())
    }
}

/// Whether a filled cell is within `metres` of a point along both of the layer's axes, seen from above.
fn is_near_floor(layer: &Layer, painted: CellRect, point: [f32; 3], metres: f32) -> bool {
    let [x, _, z] = layer.grid().transform().to_local(point.map(f64::from));
    let corner =
        |by: f32| [x, z].map(|v| ((v + f64::from(by)) / layer.grid().pitch()).floor() as i32);
    let near = CellRect::new(corner(-metres), corner(metres)).intersection(painted);
    near.is_some_and(|near| near.cells().any(|cell| layer.cells().contains(cell)))
}
