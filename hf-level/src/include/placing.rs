//! Rewrites an included level into the space, the IDs and the folder of the one that includes it.

use hf_grid::{InvalidValue, Transform};

use super::is_file_name;
use crate::document::{
    AreaDef, BrushDef, FloorEdit, Heightmap, IncludeDef, Mode, PathPoint, RotationDef, ScatterDef,
    TerrainDef, TerrainEdit,
};
use crate::editing::{Item, each_list, visit};
use crate::problem::Place;
use crate::{Level, Problem};

pub(super) struct Placing {
    pub prefix: String,
    frame: Transform,
    y: f32,
    angle: f32,
}

impl Placing {
    pub fn new(def: &IncludeDef, place: &Place) -> Result<Self, Problem> {
        let angle = def.angle % 360.0;
        let frame = Transform::turned([def.at[0], 0.0, def.at[1]], angle.to_radians());
        let y = place.key("y").check(InvalidValue::check_place("y", def.y))?;
        Ok(Self { prefix: format!("{}/", def.name()), frame: place.check(frame)?, y, angle })
    }

    /// `file` is where the level's keys are.
    pub fn apply(&self, level: &mut Level, file: &Place) -> Result<(), Problem> {
        each_list!(level, |list, _place| visit(list, &mut |item| self.rename(item)), mut);
        let bounds = level.terrain.as_ref().and_then(|terrain| terrain.bounds);
        if let Some(terrain) = &mut level.terrain {
            self.edits(&mut terrain.edits, bounds, &file.key("terrain.edits"))?;
            self.settings(terrain);
        }
        for floor in &mut level.floors {
            self.pose(&mut floor.at, &mut floor.angle);
            floor.y += self.y;
        }
        for end in level.connectors.iter_mut().flat_map(|def| [&mut def.from, &mut def.to]) {
            end.layer.insert_str(0, &self.prefix);
        }
        for building in &mut level.buildings {
            self.pose(&mut building.at, &mut building.angle);
            self.lift(&mut building.y);
        }
        for object in &mut level.objects {
            self.pose(&mut object.at, &mut object.angle);
            self.lift(&mut object.y);
            object.layer.iter_mut().for_each(|name| name.insert_str(0, &self.prefix));
        }
        level.scatter.iter_mut().for_each(|scatter| self.scatter(scatter, bounds));
        Ok(())
    }

    fn rename(&self, item: &mut impl Item) {
        *item.header_mut().0 = Some([&self.prefix, item.name()].concat());
    }

    fn point(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [x, _, z] = self.frame.to_world([x, 0.0, z]);
        [x as f32, z as f32]
    }

    fn pose(&self, at: &mut [f32; 2], angle: &mut f32) {
        (*at, *angle) = (self.point(*at), *angle + self.angle);
    }

    fn lift<'a>(&self, heights: impl IntoIterator<Item = &'a mut f32>) {
        heights.into_iter().for_each(|height| *height += self.y);
    }

    fn corners(&self, [x0, z0, x1, z1]: [f32; 4]) -> [[f32; 2]; 4] {
        [[x0, z0], [x1, z0], [x1, z1], [x0, z1]].map(|corner| self.point(corner))
    }

    /// They count only if no level before this one has terrain.
    fn settings(&self, terrain: &mut TerrainDef) {
        self.lift(
            [&mut terrain.base]
                .into_iter()
                .chain(&mut terrain.sea_level)
                .chain(terrain.range.iter_mut().flatten()),
        );
        let spacing = terrain.steps();
        let Some(bounds) = &mut terrain.bounds else { return };
        let corners = self.corners(*bounds);
        for axis in 0..2 {
            let [least, most] = [f32::min, f32::max]
                .map(|pick| corners.iter().fold(corners[0][axis], |a, b| pick(a, b[axis])));
            let steps = ((most - least) / spacing[axis] - 0.02).ceil();
            (bounds[axis], bounds[axis + 2]) = (least, least + steps * spacing[axis]);
        }
    }

    fn edits(
        &self,
        edits: &mut [TerrainEdit],
        bounds: Option<[f32; 4]>,
        list: &Place,
    ) -> Result<(), Problem> {
        for (index, edit) in edits.iter_mut().enumerate() {
            let place = crate::editing::Named::place(edit, list, index);
            if_tool!(&mut *edit, tool => {
                self.reach(&mut tool.path, &mut tool.brush, &mut tool.area, bounds);
                self.lift(tool.filter.height.iter_mut().flatten());
            }, ());
            self.shape(edit);
            match edit {
                TerrainEdit::Group(group) => {
                    self.edits(&mut group.edits, bounds, &place.key("edits"))?
                }
                TerrainEdit::Heightmap(image) => self.heightmap(image, bounds),
                TerrainEdit::MaterialMap(maps) => {
                    let mut frame = Heightmap {
                        at: maps.at,
                        angle: maps.angle,
                        size: maps.size,
                        ..Heightmap::default()
                    };
                    self.heightmap(&mut frame, bounds);
                    (maps.at, maps.angle, maps.size) =
                        (frame.at, frame.angle, frame.size.or(frame.stretch));
                }
                TerrainEdit::Flatten(flatten) => self.lift(&mut flatten.height),
                TerrainEdit::Stamp(stamp) if stamp.path.is_none() && self.angle != 0.0 => {
                    return Err(place.problem("an include can turn a stamp only on a `path`"));
                }
                TerrainEdit::Stamp(stamp) => self.lift(&mut stamp.base),
                TerrainEdit::Ramp(ramp) => {
                    for [x, y, z] in [&mut ramp.from, &mut ramp.to] {
                        ([*x, *z], *y) = (self.point([*x, *z]), *y + self.y);
                    }
                }
                TerrainEdit::Snapshot(_) if self.frame != Transform::IDENTITY || self.y != 0.0 => {
                    return Err(place.problem("an include cannot move or turn a terrain snapshot"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn shape(&self, edit: &mut TerrainEdit) {
        let route = match edit {
            TerrainEdit::Road(road) => Some((&mut road.heights, road.grade, road.height)),
            TerrainEdit::River(river) => Some((&mut river.heights, river.grade, river.height)),
            _ => None,
        };
        // A route's `height` and `water` count from its own heights, or from the ground that it follows.
        let has_datum = route.as_ref().is_some_and(|(heights, grade, height)| {
            heights.is_some() || grade.is_some() || height.is_none()
        });
        let mut heights = route.and_then(|(heights, ..)| heights.take());
        if_shape!(&mut *edit, shape => {
            self.pose(&mut shape.at, &mut shape.angle);
            let adds = shape.mode == Some(Mode::Add);
            if self.y != 0.0 && (adds || !shape.relative) {
                self.lift(&mut shape.foot);
                self.lift(shape.water.as_mut().filter(|_| adds || !has_datum));
                self.lift(heights.iter_mut().flatten().filter(|_| !adds));
                if !adds && !has_datum {
                    self.lift([shape.height.get_or_insert(0.0)]);
                }
            }
        }, ());
        match edit {
            TerrainEdit::Road(road) => road.heights = heights,
            TerrainEdit::River(river) => river.heights = heights,
            _ => {}
        }
    }

    fn heightmap(&self, image: &mut Heightmap, bounds: Option<[f32; 4]>) {
        if let Some([x0, z0, x1, z1]) = bounds {
            image.at.get_or_insert([x0.midpoint(x1), z0.midpoint(z1)]);
            image.stretch.get_or_insert([x1 - x0, z1 - z0]);
        }
        image.at = image.at.map(|at| self.point(at));
        // The include's turn must not pass for an `angle` of the edit's own.
        if self.angle != 0.0 && image.is_north_up() {
            image.north_up = Some(true);
        }
        (image.angle, image.offset) = (image.angle + self.angle, image.offset + self.y);
    }

    fn scatter(&self, def: &mut ScatterDef, bounds: Option<[f32; 4]>) {
        let bounds = bounds.filter(|_| def.layer.is_none());
        self.reach(&mut def.path, &mut def.brush, &mut def.area, bounds);
        self.lift(def.height.iter_mut().flatten());
        def.exclude.iter_mut().for_each(|area| self.area(area));
        let names = def.avoid.iter_mut().map(|avoid| &mut avoid.scatter).chain(&mut def.layer);
        names.for_each(|name| name.insert_str(0, &self.prefix));
        // On a layer, yaw counts from the layer, which turns.
        if let Some([least, most]) = def.yaw.as_mut().filter(|_| def.layer.is_none()) {
            let turned = *least + self.angle;
            let start = if (-360.0..=360.0 - (*most - *least)).contains(&turned) {
                turned
            } else {
                turned.rem_euclid(360.0) - 360.0
            };
            (*least, *most) = (start, (*most - *least + start).min(360.0));
        }
    }

    /// What acts everywhere keeps to its own level's bounds, if that gives any.
    fn reach(
        &self,
        path: &mut Option<Vec<PathPoint>>,
        brush: &mut Option<BrushDef>,
        area: &mut Option<AreaDef>,
        bounds: Option<[f32; 4]>,
    ) {
        path.iter_mut().flatten().for_each(|point| point.at = self.point(point.at));
        if let Some(brush) = brush.as_mut().filter(|brush| brush.rotation != RotationDef::Follow) {
            brush.angle += self.angle;
        }
        if path.is_none() && area.is_none() {
            *area = bounds.map(AreaDef::Bounds);
        }
        area.iter_mut().for_each(|area| self.area(area));
    }

    fn area(&self, area: &mut AreaDef) {
        match area {
            AreaDef::Bounds(bounds) if self.angle % 90.0 == 0.0 => {
                let [[x0, z0], _, [x1, z1], _] = self.corners(*bounds);
                *bounds = [x0.min(x1), z0.min(z1), x0.max(x1), z0.max(z1)];
            }
            AreaDef::Bounds(bounds) => *area = AreaDef::Polygon(self.corners(*bounds).into()),
            AreaDef::Circle { at, .. } => *at = self.point(*at),
            AreaDef::Polygon(corners) => corners.iter_mut().for_each(|at| *at = self.point(*at)),
            AreaDef::Mask { bounds, angle, .. } => {
                let middle = [0, 1].map(|axis| bounds[axis].midpoint(bounds[axis + 2]));
                let moved = self.point(middle);
                *bounds = [0, 1, 2, 3].map(|i| bounds[i] + (moved[i % 2] - middle[i % 2]));
                *angle += self.angle;
            }
        }
    }
}

/// Passes each file name through `rename`.
pub(super) fn name_files(level: &mut Level, rename: impl Fn(&str) -> String) {
    let change = |name: &mut String| *name = rename(name);
    let masks = |brush: &mut Option<BrushDef>, areas: &mut dyn Iterator<Item = &mut AreaDef>| {
        for BrushDef { mask, pattern, .. } in brush.iter_mut() {
            mask.iter_mut().chain(pattern.as_mut().map(|p| &mut p.file)).for_each(change);
        }
        for area in areas {
            if let AreaDef::Mask { file, .. } = area {
                change(file);
            }
        }
    };
    let materials = |names: &mut dyn Iterator<Item = &mut String>| {
        names.filter(|name| crate::material::file_stem(name).is_some()).for_each(change);
    };
    materials(&mut level.materials.values_mut().flat_map(|def| &mut def.texture));
    for terrain in level.terrain.iter_mut() {
        materials(&mut terrain.materials.iter_mut());
        visit(&mut terrain.edits, &mut |edit| {
            if_tool!(&mut *edit, tool => masks(&mut tool.brush, &mut tool.area.iter_mut()), ());
            match edit {
                TerrainEdit::Heightmap(image) => change(&mut image.file),
                TerrainEdit::MaterialMap(def) => {
                    def.maps.iter_mut().for_each(|map| change(&mut map.file))
                }
                TerrainEdit::Stamp(stamp) => change(&mut stamp.file),
                _ => {}
            }
        });
    }
    for floor in &mut level.floors {
        floor.heightmap.iter_mut().for_each(|image| change(&mut image.file));
        let own = [&mut floor.material, &mut floor.wall_material, &mut floor.ceiling_material];
        let slots = floor.heightmap.iter_mut().flat_map(|image| &mut image.slots);
        materials(&mut own.into_iter().flatten().chain(slots));
    }
    let storeys = level.buildings.iter_mut().flat_map(|building| &mut building.painted);
    let floors = level.floors.iter_mut().map(|floor| &mut floor.edits);
    for edits in floors.chain(storeys.map(|storey| &mut storey.edits)) {
        visit(edits, &mut |edit| {
            let used = match &mut *edit {
                FloorEdit::Rect(def) | FloorEdit::Line(def) => def.material.as_mut_slice(),
                FloorEdit::Brush(def) => def.material.as_mut_slice(),
                FloorEdit::Bucket(def) => def.material.as_mut_slice(),
                FloorEdit::Plan(def) => def.material.as_mut_slice(),
                FloorEdit::Snapshot(def) => &mut def.materials[..],
                _ => &mut [],
            };
            materials(&mut used.iter_mut());
            if let FloorEdit::Plan(plan) = edit {
                plan.file.iter_mut().for_each(change);
            }
        });
    }
    for def in &mut level.scatter {
        masks(&mut def.brush, &mut def.area.iter_mut().chain(&mut def.exclude));
        def.id.get_or_insert_with(|| def.model.clone());
    }
    let models = level.objects.iter_mut().filter_map(|object| object.model.as_mut());
    let models = models.chain(level.scatter.iter_mut().map(|def| &mut def.model));
    let styles = level.buildings.iter_mut().filter_map(|building| building.style.as_mut());
    models.chain(styles).filter(|name| is_file_name(name)).for_each(change);
}
