use hf_grid::{Heightfield, Layer, LayerId, Limit, Limits, PaintGrid, Slot, Structure, Transform};
use hf_synth::Surface;

use super::Builder;
use super::floor_edits::{Painter, floor_lines, materials_of};
use crate::Problem;
use crate::document::{FloorDef, FloorHeightmap};
use crate::editing::{Item, Named, Names};
use crate::include::Parts;
use crate::problem::{Place, unknown};

/// The layers that are switched on.
pub(crate) fn layers_of(
    parts: Parts<'_>,
    limits: Limits,
) -> Result<Vec<(&FloorDef, Place)>, Problem> {
    let (mut names, mut layers) = (Names::default(), Vec::new());
    for (index, (def, place, _)) in parts.items("floors", |level| &level.floors).enumerate() {
        names.claim(def, || place.clone())?;
        if limits.is_passed(Limit::Layers, index + 1) {
            return Err(place.problem(format!(
                "the layers are past the limit of {}",
                limits.describe(Limit::Layers)
            )));
        }
        layers.extend(def.is_enabled().then_some((def, place)));
    }
    Ok(layers)
}

/// Adds a layer's chunks to those so far.
pub(crate) fn count_chunks(
    layer: &Layer,
    chunks: &mut usize,
    limits: Limits,
    place: &Place,
) -> Result<(), Problem> {
    // The first count is quick, and spares listing the chunks of a huge layer.
    let fewest = layer.cells().len() / u64::from(layer.chunk_size().pow(2));
    *chunks += if limits.is_passed(Limit::Chunks, fewest) {
        fewest as usize
    } else {
        layer.chunks().len()
    };
    if limits.is_passed(Limit::Chunks, *chunks) {
        return Err(place.problem(format!(
            "the floors have {chunks} chunks, past the limit of {}",
            limits.describe(Limit::Chunks)
        )));
    }
    Ok(())
}

impl Builder<'_> {
    pub fn floors(&mut self, parts: Parts) -> Result<(), Problem> {
        let mut chunks = 0;
        for (def, place) in layers_of(parts, self.scene.limits)? {
            let layer = self.painted_layer(def, &place)?;
            count_chunks(&layer, &mut chunks, self.scene.limits, &place)?;
            let id = place.check(self.scene.layers.add(layer))?;
            self.dress(id, def, &place)?;
            self.warn_if_hiding(id, &place);
        }
        Ok(())
    }

    pub fn painted_layer(&mut self, def: &FloorDef, place: &Place) -> Result<Layer, Problem> {
        let (mut layer, materials) = (self.blank_layer(def, place)?, materials_of(def));
        let mut painter = Painter::new(&mut layer, &materials, None);
        for (edit, place) in floor_lines(&def.edits, place) {
            let changed = painter.apply(self, edit, &place)?;
            self.finish_edit(&place, changed)?;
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
            return Err(place.problem(unknown("layer", name, names())));
        }
        Ok(found)
    }

    /// A forgotten `y` makes a storey vanish into another.
    fn warn_if_hiding(&mut self, id: LayerId, place: &Place) {
        let layer = &self.scene.layers[id];
        let is_twin = |other: &Layer| {
            other.grid() == layer.grid()
                && other.heightmap() == layer.heightmap()
                && !layer.cells().is_empty()
                && other.cells() == layer.cells()
        };
        let twin =
            self.scene.layers.iter().find(|&(other_id, other)| other_id != id && is_twin(other));
        if let Some(name) = twin.map(|(_, twin)| twin.name().to_owned()) {
            self.warn(place, format!("it has the same cells and the same `y` as layer {name:?}, so one hides the other"));
        }
    }

    pub fn blank_layer(&mut self, def: &FloorDef, place: &Place) -> Result<Layer, Problem> {
        let turned =
            Transform::turned([def.at[0], 0.0, def.at[1]], (def.angle % 360.0).to_radians());
        let grid = PaintGrid::default().with_transform(place.key("at").check(turned)?);
        let grid = place.set("y", grid, Some(def.y), PaintGrid::with_y)?;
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
        let (image, metres) =
            self.read_heights((&def.file, &Default::default()), def.range, place)?;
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
                self.files,
            )?);
            *slot = place.check(Slot::new(None, 1.0, [r, g, b, 255]))?;
        }
        Ok(())
    }

    pub fn dress(&mut self, id: LayerId, def: &FloorDef, place: &Place) -> Result<(), Problem> {
        for (key, name, surface) in [
            ("material", &def.material, Surface::Floor(0)),
            ("wall_material", &def.wall_material, Surface::Wall),
            ("ceiling_material", &def.ceiling_material, Surface::Ceiling),
        ] {
            if let Some(name) = name {
                let look = self.scene.palette.get(name, &place.key(key), self.files)?;
                self.scene.looks.insert((id, surface), look);
            }
        }
        for (material, name) in (0..=u8::MAX).zip(materials_of(def)) {
            // The edit that names an unknown material has said so.
            let look = self.scene.palette.get(name, place, self.files)?;
            self.scene.looks.insert((id, Surface::Floor(material)), look);
        }
        Ok(())
    }
}
