use hf_grid::{Heightfield, Layer, LayerId, Limit, Limits, PaintGrid, ProblemKind};
use hf_grid::{RasterDoubt, Slot, Structure, Transform};
use hf_synth::Surface;
use rustc_hash::FxHashMap;

use super::Checker;
use super::floor_edits::{Painter, flat_floor_edits, materials_of};
use crate::Problem;
use crate::document::{FloorDef, FloorHeightmap};
use crate::document::{Item, Named, Names};
use crate::parts::Parts;
use crate::problem::{Place, unknown};

/// The layers that are switched on.
pub(crate) fn layers_of(
    parts: Parts<'_>,
    limits: Limits,
) -> Result<Vec<(&FloorDef, Place)>, Problem> {
    let (mut names, mut layers) = (Names::default(), Vec::new());
    for (index, (def, place, _)) in parts.items("floors", |level| &level.floors).enumerate() {
        names.claim(def, || place.clone())?;
        place.check_limit((limits, Limit::Layers), index + 1, "the layers are")?;
        layers.extend(def.is_enabled().then_some((def, place)));
    }
    Ok(layers)
}

/// The layers so far, by where their first cells lie.
#[derive(Default)]
pub(crate) struct Twins(FxHashMap<[u64; 3], Vec<LayerId>>);

impl Twins {
    /// A forgotten `y` makes a storey vanish into another.
    pub fn warn_if_hiding(&mut self, checker: &mut Checker, id: LayerId, place: &Place) {
        let (layers, layer) = (&checker.scene.layers, &checker.scene.layers[id]);
        let corner = layer.grid().corner([0, 0]).origin().map(|v| (v + 0.0).to_bits());
        let is_twin = |other: &&Layer| {
            other.grid() == layer.grid()
                && other.heightmap() == layer.heightmap()
                && !layer.cells().is_empty()
                && other.cells() == layer.cells()
        };
        let earlier = self.0.entry(corner).or_default();
        let twin = earlier.iter().map(|&other| &layers[other]).find(is_twin);
        if let Some(name) = twin.map(|twin| twin.name().to_owned()) {
            let message = format!(
                "it has the same cells and the same `y` as layer {name:?}, so one hides the other"
            );
            checker.warn(ProblemKind::Misplaced, place, message);
        }
        earlier.push(id);
    }
}

impl Checker<'_> {
    /// A layer's chunks, or fewer if even those are past the limit.
    pub fn count_chunks(&self, layer: &Layer) -> u64 {
        // The first count is quick, and spares listing the chunks of a huge layer.
        let fewest = layer.cells().len() / u64::from(layer.chunk_size().pow(2));
        let is_past = self.scene.limits.is_passed(Limit::Chunks, fewest / self.shares);
        if is_past { fewest } else { layer.chunks().len() as u64 }
    }

    pub fn check_chunks(&self, chunks: u64, place: &Place) -> Result<(), Problem> {
        let chunks = chunks / self.shares;
        let subject = format_args!("the floors have {chunks} chunks,");
        place.check_limit((self.scene.limits, Limit::Chunks), chunks, subject)
    }

    pub fn painted_layer(&mut self, def: &FloorDef, place: &Place) -> Result<Layer, Problem> {
        let (mut layer, materials) = (self.blank_layer(def, place)?, materials_of(def));
        if def.y.datum(def.at).is_some() && self.grounds.get(def.name()) == Some(&None) {
            self.warn(
                ProblemKind::Misplaced,
                &place.key("y"),
                "there is no ground there, so it counts from 0",
            );
        }
        let mut painter = Painter::new(&mut layer, &materials, None);
        for (edit, place) in flat_floor_edits(&def.edits, place) {
            if !painter.apply(self, edit, &place)? {
                self.warn(ProblemKind::NoEffect, &place, "this edit changes nothing");
            }
            if self.progress.as_mut().is_some_and(|progress| progress(0.0).is_break()) {
                return Err(place.cancelled());
            }
        }
        painter.warn_of_idle_walls(self);
        self.warn_of_other_grids(def, place);
        Ok(layer)
    }

    /// The layer of this name, unless it or its level is switched off.
    pub(super) fn layer_named(
        &self,
        name: &str,
        parts: Parts,
        place: &Place,
    ) -> Result<Option<LayerId>, Problem> {
        let found = self.scene.layers.find(name);
        let names = || parts.iter().flat_map(|part| &part.level.floors).map(FloorDef::name);
        if found.is_none() && !names().any(|known| known == name) && !parts.hides(name) {
            return Err(place.unknown(unknown("layer", name, names())));
        }
        Ok(found)
    }

    /// What a layer's `y` counts from.
    pub fn ground_under(&self, def: &FloorDef) -> f32 {
        let ground = def.y.datum(def.at).and_then(|_| *self.grounds.get(def.name())?);
        ground.unwrap_or(0.0)
    }

    pub fn blank_layer(&mut self, def: &FloorDef, place: &Place) -> Result<Layer, Problem> {
        let turned =
            Transform::turned([def.at[0], 0.0, def.at[1]], (def.angle % 360.0).to_radians());
        let grid = PaintGrid::default().with_transform(place.key("at").check(turned)?);
        let y = super::check_elevation(def.y, place)?.metres() + self.ground_under(def);
        let grid = place.set("y", grid, Some(y), PaintGrid::with_y)?;
        let plan = self.plan_grid(def, place).unwrap_or_default();
        let cell = def.cell.unwrap_or(plan.cell);
        let mut grid = place.set("cell", grid, Some(cell), PaintGrid::with_cell_size)?;
        if plan.shift != [0.0; 2] {
            place.check(hf_grid::InvalidValue::check_all(
                "a grid's shift",
                &plan.shift,
                -2.0..=2.0,
                "cells",
            ))?;
            let [x, z] = plan.shift.map(|cells| f64::from(cells) * grid.pitch());
            grid = grid.with_transform(grid.transform().shifted([x, 0.0, z]));
        }

        let follows = def.heightmap.as_ref().is_some_and(|map| map.walls_follow != Some(false));
        let built =
            Structure::default().with_ceiling(def.ceiling).with_walls_following_ground(follows);
        let built = place.set(
            "floor_thickness",
            built,
            def.floor_thickness,
            Structure::with_floor_thickness,
        )?;
        let built =
            place.set("wall_height", built, def.wall_height, Structure::with_wall_height)?;
        let built = place.set(
            "wall_thickness",
            built,
            def.wall_thickness,
            Structure::with_wall_thickness,
        )?;

        let mut layer = Layer::new(def.name());
        let shaped = layer.set_grid(grid).and_then(|()| layer.set_structure(built));
        place.key("wall_thickness").check(shaped)?;
        if let Some(cells) = def.chunk_size {
            place.key("chunk_size").check(layer.set_chunk_size(cells))?;
        }
        if let Some(heightmap) = &def.heightmap {
            self.drape(&mut layer, heightmap, &place.key("heightmap"))?;
        }
        Ok(layer)
    }

    fn drape(
        &mut self,
        layer: &mut Layer,
        def: &FloorHeightmap,
        place: &Place,
    ) -> Result<(), Problem> {
        let image = self.files.reading(&def.file).heightmap(&def.file, &Default::default());
        let image = place.key("file").check_file(image)?;
        let is_open = |doubt| matches!(doubt, RasterDoubt::NoData(_));
        let metres = self.metres_of(&*image, def.range, is_open, place)?;
        let pattern = move |corner| metres.of(image.repeated(corner).into()) as f32;
        layer.set_heightmap(Some(Heightfield::from_pattern(pattern)));
        if def.slots.len() > 4 {
            return Err(place
                .key("slots")
                .problem(format!("there are 4 slots, got {}", def.slots.len())));
        }
        for (index, (slot, name)) in layer.slots_mut().iter_mut().zip(&def.slots).enumerate() {
            let [r, g, b] = crate::material::srgb(&self.scene.palette.get(
                name,
                &place.key("slots").index(index),
                &mut self.files,
            )?);
            *slot = place.check(Slot::new(None, 1.0, [r, g, b, 255]))?;
        }
        Ok(())
    }

    pub fn dress(&mut self, id: LayerId, def: &FloorDef, place: &Place) -> Result<(), Problem> {
        self.scene.open_to_sky.extend(def.open_to_sky.then_some(id));
        for (key, name, surface) in [
            ("material", &def.material, Surface::Floor(0)),
            ("wall_material", &def.wall_material, Surface::Wall),
            ("ceiling_material", &def.ceiling_material, Surface::Ceiling),
        ] {
            if let Some(name) = name {
                let look = self.scene.palette.get(name, &place.key(key), &mut self.files)?;
                self.scene.looks.insert((id, surface), look);
            }
        }
        for (material, name) in (0..=u8::MAX).zip(materials_of(def)) {
            // The edit that names an unknown material has said so.
            let look = self.scene.palette.get(name, place, &mut self.files)?;
            self.scene.looks.insert((id, Surface::Floor(material)), look);
        }
        Ok(())
    }
}
