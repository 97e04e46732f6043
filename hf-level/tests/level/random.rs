//! Seeded random edits, and changes to a document.

use hf_grid::Seed;
use hf_level::document::{FloorEdit, FloorHeightmap, TerrainEdit};
use hf_level::{Action, Change, Document, Position};
use serde_json::{Value, json};

pub struct Dice(pub Seed, pub u64);

impl Dice {
    pub fn range(&mut self, least: f32, most: f32) -> f32 {
        self.1 += 1;
        least + (most - least) * self.0.mix(self.1).unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.range(0.0, count as f32) as usize).min(count.saturating_sub(1))
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.range(0.0, 1.0) < share
    }

    /// Some are beyond the terrain's bounds.
    fn point(&mut self) -> [f32; 2] {
        [self.range(-110.0, 130.0), self.range(-80.0, 80.0)]
    }

    fn path(&mut self, points: usize, step: f32) -> Vec<[f32; 2]> {
        let mut at = self.point();
        let mut next = || {
            at = [at[0] + self.range(0.2, 1.0) * step, at[1] + self.range(-step, step)];
            at
        };
        (0..points).map(|_| next()).collect()
    }

    fn area(&mut self) -> Value {
        let [x, z] = self.point();
        match self.below(4) {
            0 => json!({"bounds": [x, z, x + 70.0, z + 30.0]}),
            1 => json!({"polygon": [[x, z], [x + 60.0, z + 5.0], [x + 20.0, z + 50.0]]}),
            2 => json!({"mask": {"file": "a", "bounds": [x, z, x + 40.0, z + 30.0], "angle": 20}}),
            _ => json!({"circle": {"at": [x, z], "radius": self.range(5.0, 60.0)}}),
        }
    }

    fn reach(&mut self, mut keys: Value) -> Value {
        match self.below(7) {
            0 => {}
            1 | 2 => keys["area"] = self.area(),
            _ => {
                let points = 1 + self.below(3);
                keys["path"] = json!(self.path(points, 25.0));
                keys["brush"] = json!({"radius": self.range(3.0, 20.0), "shape": self.pick(&["circle", "square"]), "angle": 30});
            }
        }
        match self.below(11) {
            3 | 4 => keys["filter"] = self.land_filter(),
            0 => keys["filter"] = json!({"slope": [3, 50], "slope_fade": 4}),
            1 => keys["filter"] = json!({"height": [1, 30], "height_fade": 2}),
            2 => keys["filter"] = json!({"not_material": "rock"}),
            _ => {}
        }
        keys
    }

    fn land_filter(&mut self) -> Value {
        let from = self.pick(&["water", "roads", "buildings", "mill", "lane", "named"]);
        let (near, far) = (json!([0, self.range(3.0, 30.0)]), json!([12, 1e9]));
        let distance = json!([{"from": from, "range": self.pick(&[near, far]), "fade": 4}]);
        match self.below(8) {
            0 => json!({"flow": [60, 1e9], "flow_fade": 40}),
            1 => json!({"wetness": [0.4, 1], "wetness_fade": 0.1, "distance": distance}),
            2 => json!({"deposit": [0.2, 1], "deposit_fade": 0.2}),
            3 => json!({"curvature": [0.002, 9], "curvature_fade": 0.004}),
            4 => json!({"facing": [300, 80], "facing_fade": 30, "noise": {"size": 20}}),
            _ => json!({"distance": distance}),
        }
    }

    fn land_edit(&mut self) -> Value {
        let (material, [x, z]) = (self.pick(&[None, Some("rock")]), self.point());
        match self.below(4) {
            0 => json!({"valleys": self.reach(json!({"size": 20, "seed": 2}))}),
            1 => {
                let bounds = self.chance(0.5).then_some([x, z, x + 90.0, z + 60.0]);
                json!({"rivers": {"flow": 2500, "depth": 0.3, "material": material, "bounds": bounds}})
            }
            2 => {
                json!({"road": {"path": self.path(2, 70.0), "width": 4, "material": material, "find": {"margin": 30}}})
            }
            _ => json!({"paint": {"material": "rock", "filter": self.land_filter()}}),
        }
    }

    fn shape(&mut self, mut keys: Value) -> Value {
        (keys["at"], keys["height"]) = (json!(self.point()), self.range(-8.0, 20.0).into());
        (keys["skirt"], keys["relative"]) = (self.range(0.0, 25.0).into(), self.chance(0.4).into());
        keys["mode"] = self.pick(&["max", "set", "carve", "add"]).into();
        keys["water"] = json!(self.chance(0.3).then_some(2));
        keys["spread"] = json!(self.chance(0.3).then(|| self.range(0.0, 150.0)));
        keys["keep_level"] = self.chance(0.15).into();
        keys["material"] = json!(self.chance(0.3).then_some("rock"));
        keys
    }

    pub fn terrain_edit(&mut self, depth: usize) -> Value {
        let material = self.pick(&["grass", "rock", "road"]);
        if self.chance(0.15) {
            return self.land_edit();
        }
        match self.below(if depth < 2 { 22 } else { 20 }) {
            17 => json!({"polygon": self.shape(json!({"corners": [[0, 0], [40, 5], [10, 30]]}))}),
            18 => json!({"lower": self.reach(json!({"by": 0.7}))}),
            19 => json!({"terrace": self.reach(json!({"step": 2}))}),
            0 => json!({"circle": self.shape(json!({"radius": 20}))}),
            1 => json!({"rect": self.shape(json!({"size": [50, 14], "angle": 25}))}),
            2 => json!({"road": {"path": self.path(4, 45.0), "width": 4, "material": "road"}}),
            3 => {
                let crossing = self.pick(&["auto", "ford", "bridge"]);
                let heights = self.pick(&[None, Some([4, 0, -3])]);
                json!({"road": {"path": self.path(3, 30.0), "width": 3, "material": "road", "heights": heights, "crossing": crossing, "bridge": 3, "tunnel": 4}})
            }
            4 => json!({"river": {"path": self.path(3, 40.0), "width": 3}}),
            5 | 6 => json!({"raise": self.reach(json!({"by": 1.5}))}),
            7 => json!({"smooth": self.reach(json!({}))}),
            8 => json!({"flatten": self.reach(json!({}))}),
            9 => {
                json!({"noise": self.reach(json!({"amplitude": 3, "wavelength": 20, "octaves": 2}))})
            }
            10 => json!({"thermal": self.reach(json!({"iterations": 4, "talus": 5}))}),
            11 => json!({"hydraulic": self.reach(json!({"iterations": 3}))}),
            12 => json!({"paint": self.reach(json!({"material": material}))}),
            13 => json!({"smooth_paint": self.reach(json!({}))}),
            14 => {
                json!({"hole": {"path": self.path(2, 9.0), "brush": {"radius": 4}, "erase": self.chance(0.2)}})
            }
            15 => json!({"stamp": self.reach(json!({"file": "a", "height": 6}))}),
            16 if self.chance(0.2) => {
                json!({"material_map": {"maps": [{"file": "a", "materials": [material]}], "at": self.point(), "size": [70, 30]}})
            }
            16 if self.chance(0.2) => {
                json!({"heightmap": {"file": "dem", "voids": "hole", "at": self.point(), "size": [70, 30]}})
            }
            16 if self.chance(0.5) => {
                json!({"heightmap": {"file": "a", "range": [0, 9], "at": self.point(), "size": [50, 30], "angle": 15, "resample": self.pick(&["linear", "smooth"])}})
            }
            16 => {
                let [x, z] = self.point();
                json!({"ramp": {"from": [x, 0, z], "to": [x + 40.0, 9, z + 20.0], "width": 5, "skirt": 4}})
            }
            _ => {
                let edits: Vec<_> =
                    (0..self.below(4)).map(|_| self.terrain_edit(depth + 1)).collect();
                json!({"group": {"opacity": self.pick(&[0.3, 0.8, 1.0]), "locked": self.chance(0.1), "edits": edits}})
            }
        }
    }

    fn cell(&mut self) -> [i32; 2] {
        [self.range(-40.0, 40.0) as i32, self.range(-15.0, 15.0) as i32]
    }

    pub fn floor_edit(&mut self) -> Value {
        let (from @ [x, z], material) =
            (self.cell(), self.pick(&[None, None, Some("dirt"), Some("rock")]));
        let to = [x + self.below(30) as i32, z + self.below(14) as i32];
        match self.below(12) {
            11 => json!({"blend": {"path": [from, to], "radius": 3, "weight": 0.6}}),
            0..=2 => json!({"rect": {"from": from, "to": to, "material": material}}),
            3 => json!({"rect": {"from": from, "to": [x + 4, z + 4], "erase": true}}),
            4 => {
                json!({"brush": {"path": [from, to, self.cell()], "radius": 2, "material": material, "clean_up": self.chance(0.4)}})
            }
            5 => {
                json!({"bucket": {"at": from, "within": [[x - 9, z - 9], to], "material": material}})
            }
            6 => json!({"wall": {"from": from, "to": [to[0] + 1, z]}}),
            7 => {
                let gap = |sill, height| json!({"opening": {"from": from, "to": [x, z + 9], "sill": sill, "height": height}});
                let wall = json!({"wall": {"from": from, "to": [x, z + 5]}});
                json!({"group": {"edits": [gap(0.0, 2.0), wall, gap(2.2, 0.3)]}})
            }
            8 => json!({"wall_height": {"from": from, "to": to, "height": 1.5}}),
            9 => json!({"plan": {"at": from, "rows": "##.#\n####\n"}}),
            _ => {
                json!({"group": {"edits": [self.floor_edit(), {"line": {"from": from, "to": to}}]}})
            }
        }
    }

    fn scatter(&mut self, id: &str) -> Value {
        let mut keys = json!({"id": id, "model": self.pick(&["pine", "rock"]), "density": self.pick(&[0.001, 0.02])});
        if id == "second" && self.chance(0.3) {
            let (model, brush) = (self.pick(&["any", "pine"]), json!({"radius": 30}));
            let path = self.path(2, 40.0);
            return json!({"id": id, "model": model, "clear": true, "path": path, "brush": brush});
        } else if self.chance(0.4) {
            (keys["merge"], keys["min_distance"]) = (true.into(), self.pick(&[0, 4]).into());
        }
        if self.chance(0.3) {
            let models =
                json!([{"model": "bush"}, {"model": "rock", "weight": self.pick(&[1, 3])}]);
            (keys["model"], keys["models"], keys["clump"]) =
                ("".into(), models, json!({"size": 25}));
        }
        match self.below(7) {
            5 | 6 => {
                let rules = self.land_filter().as_object().unwrap().clone();
                keys.as_object_mut().unwrap().extend(rules);
            }
            0 => keys["layer"] = "yard".into(),
            1 => keys["path"] = json!(self.path(2, 40.0)),
            2 => (keys["area"], keys["material"]) = (self.area(), "grass".into()),
            _ => keys["slope"] = json!([0, 20]),
        }
        keys["avoid"] =
            json!((id == "second").then(|| [json!({"scatter": "first", "distance": 5})]));
        keys
    }

    /// Pads are all at one height, so that where two overlap every door still has level ground.
    fn building(&mut self, id: &str) -> Value {
        let (plan, angle) = (self.pick(&["#", "##\n#."]), self.pick(&[0, 25]));
        json!({"id": id, "at": self.point(), "angle": angle, "y": 1, "style": "greybox", "plan": plan})
    }

    fn elevation(&mut self) -> Value {
        match self.below(4) {
            0 => json!(self.range(-4.0, 4.0)),
            1 => json!({"ground": self.range(-3.0, 0.5), "at": self.point()}),
            _ => json!({"ground": self.range(-3.0, 0.5)}),
        }
    }

    fn along(&mut self) -> Value {
        match self.below(2) {
            0 => json!({"shape": "lane", "offset": 3, "from": 40, "to": 90}),
            _ => json!({"path": self.path(3, 20.0), "smooth": self.chance(0.5)}),
        }
    }

    /// Half of them are where the floors are.
    fn solid(&mut self) -> Value {
        let (kind, mut keys) = match self.below(6) {
            0 => ("box", json!({"size": [9, 5, 4]})),
            1 => ("cylinder", json!({"radius": 4, "height": 7, "sides": 8, "material": "rock"})),
            2 => ("arch", json!({"size": [3, 6, 12], "sides": 8})),
            3 => ("cave", json!({"path": [[0, 1, 0], [9, -2, 4]], "radius": 2, "detail": 1.5})),
            4 => ("sweep", json!({"size": [1, 2], "path": [[0, 0, 0], [30, 1, 5], [35, 0, -9]]})),
            _ => {
                let mode = self.pick(&["add", "carve"]);
                return json!({"sweep": {"size": [0.5, 1], "along": self.along(), "mode": mode}});
            }
        };
        keys["at"] = if self.chance(0.5) { json!(self.cell()) } else { json!(self.point()) };
        (keys["y"], keys["angle"]) = (self.elevation(), self.pick(&[0, 20]).into());
        keys["mode"] = self.pick(&["add", "carve"]).into();
        json!({kind: keys})
    }

    fn row(&mut self) -> Value {
        json!({"id": "row", "model": "fence", "along": self.along(), "scale": [2, 1, 1]})
    }

    fn connector(&mut self) -> Value {
        let (from, to) =
            (json!({"layer": "quay", "cell": [2, 1]}), json!({"layer": "deck", "cell": [36, 2]}));
        json!({"id": "steps", "from": from, "to": to, "kind": self.pick(&["stairs", "ramp"])})
    }

    /// It has smoothing, flatten, roads that cross, and two erosions one on the other.
    pub fn level(&mut self) -> Value {
        let mut edits = vec![
            json!({"noise": {"amplitude": 9, "wavelength": 70, "octaves": 2}}),
            json!({"smooth": {"path": self.path(3, 30.0), "brush": {"radius": 14}}}),
            json!({"flatten": {"path": self.path(3, 50.0), "brush": {"radius": 9}}}),
            json!({"road": {"path": [[-130, -20], [0, 10], [140, 30]], "width": 5, "id": "lane"}}),
            json!({"river": {"path": [[-60, -50], [40, -20]], "width": 3, "depth": 2}}),
            json!({"road": {"path": [[10, -90], [-20, 60]], "width": 4, "material": "road"}}),
            json!({"hydraulic": {"iterations": 5}}),
            json!({"thermal": {"iterations": 6, "talus": 8}}),
        ];
        for _ in 0..5 {
            edits.insert(self.below(edits.len() + 1), self.terrain_edit(0));
        }
        let floor = |dice: &mut Self| (0..5).map(|_| dice.floor_edit()).collect::<Vec<_>>();
        let (harbour, angle) = (self.point(), self.pick(&[0, 40]));
        let pier = |id, y, [from, to]: [i32; 2]| json!({"id": id, "at": harbour, "angle": angle, "y": y, "edits": [{"rect": {"from": [from, 0], "to": [to, 4]}}]});
        json!({
            "connectors": [self.connector()],
            "buildings": [self.building("mill"), self.building("barn")],
            "terrain": {"bounds": [-100, -70, 120, 70], "spacing": [1, self.pick(&[1.0, 0.7])], "materials": ["grass", "rock", "road"], "edits": edits},
            "floors": [{"id": "yard", "y": self.elevation(), "edits": floor(self)}, {"id": "loft", "y": 3, "edits": floor(self)}, pier("quay", 0.5, [0, 33]), pier("deck", 2.5, [35, 39])],
            "auto_connectors": {"enabled": self.chance(0.3)},
            "solids": [self.solid(), self.solid(), self.solid()],
            "objects": [{"id": "spawn", "at": self.point()}, self.row(), {"at": [1, 1], "layer": "loft"}],
            "scatter": [self.scatter("first"), self.scatter("second")],
        })
    }

    /// An action on a list that has these IDs. `item` is one for it, under the ID that it is given.
    fn action(&mut self, ids: &[String], item: Value, points: Value) -> Value {
        let some = |dice: &mut Self| if ids.is_empty() { "none".into() } else { dice.pick(ids) };
        let (id, other) = (some(self), some(self));
        let position = self.pick(&[
            json!("end"),
            json!({"before": other}),
            json!({"before": other}),
            json!({"in": other}),
        ]);
        match self.below(15) {
            14 => json!({"rename": {"id": id, "to": self.pick(&[&*other, "named", "renamed"])}}),
            0..=2 => json!({"insert": {"item": item, "at": position}}),
            3 | 4 => {
                let mut item = item;
                item.as_object_mut().unwrap().values_mut().for_each(|keys| keys["id"] = json!(id));
                json!({"replace": {"item": item}})
            }
            5 => json!({"hide": {"id": id, "hidden": self.chance(0.7)}}),
            6 | 7 => json!({"move": {"id": id, "to": position}}),
            8 => json!({"remove": {"id": id}}),
            9 => json!({"fade": {"id": id, "opacity": self.pick(&[0.0, 0.5, 1.0])}}),
            10 => json!({"lock": {"id": id, "locked": self.chance(0.3)}}),
            _ => json!({"extend": {"id": id, "points": points}}),
        }
    }

    /// It may well be refused.
    pub fn change(&mut self, document: &Document) -> Change {
        let level = document.level();
        // The layers that the connector lands on keep their cells and places.
        let free: Vec<_> = level
            .floors
            .iter()
            .filter(|def| matches!(def.id.as_deref(), Some("yard" | "loft")))
            .collect();
        let change = match self.below(31) {
            26..=28 => {
                let ids: Vec<_> =
                    level.solids.iter().flat_map(|def| def.id().map(str::to_owned)).collect();
                let item = self.solid();
                json!({"solids": self.action(&ids, item, json!([]))})
            }
            29 => json!({"objects": {"replace": {"item": self.row()}}}),
            30 => {
                // A window through whichever house is there.
                let at = level.buildings[self.below(2)].at;
                json!({"solids": {"insert": {"item": {"box": {"at": at, "y": 2, "size": [2, 1, 2], "mode": "carve"}}, "at": "end"}}})
            }
            22 | 23 => {
                let id = self.pick(&["mill", "barn"]);
                let actions = [
                    json!({"replace": {"item": self.building(id)}}),
                    json!({"hide": {"id": id, "hidden": self.chance(0.5)}}),
                ];
                json!({"buildings": self.pick(&actions)})
            }
            24 => {
                let actions = [
                    json!({"replace": {"item": self.connector()}}),
                    json!({"hide": {"id": "steps", "hidden": self.chance(0.5)}}),
                ];
                json!({"connectors": self.pick(&actions)})
            }
            25 => {
                json!({"objects": {"replace": {"item": {"id": "spawn", "at": self.point(), "model": "rock"}}}})
            }
            0..=11 => {
                let mut ids = Vec::new();
                terrain_ids(&level.terrain.as_ref().unwrap().edits, &mut ids);
                let (item, points) = (self.terrain_edit(0), json!([self.point()]));
                json!({"terrain": self.action(&ids, item, points)})
            }
            12..=15 => {
                let (layer, mut ids) = (self.pick(&free), Vec::new());
                floor_ids(&layer.edits, &mut ids);
                let (item, points) = (self.floor_edit(), json!([self.cell()]));
                json!({"floor": [layer.id, self.action(&ids, item, points)]})
            }
            16 => {
                let id = self.pick(&["first", "second"]);
                let actions = [
                    json!({"replace": {"item": self.scatter(id)}}),
                    json!({"hide": {"id": id, "hidden": self.chance(0.5)}}),
                    json!({"extend": {"id": id, "points": [self.point()]}}),
                ];
                json!({"scatter": self.pick(&actions)})
            }
            17 | 20 | 21 => {
                let mut layer = self.pick(&free).clone();
                match self.below(6) {
                    3 => return Change::Floors(Action::move_to(layer.id.unwrap(), Position::End)),
                    4 => {
                        layer = layer.heightmap(
                            FloorHeightmap::new("a").range([0.0, 0.1]).slots(["grass", "rock"]),
                        )
                    }
                    5 => layer.wall_material = Some(self.pick(&["rock", "dirt"]).into()),
                    0 => layer.enabled = Some(self.chance(0.5)),
                    1 => (layer.at, layer.angle) = (self.cell().map(|c| c as f32), 90.0),
                    _ => layer.wall_height = Some(self.pick(&[0.0, 2.0, 3.0])),
                }
                json!({"floors": {"replace": {"item": layer}}})
            }
            18 => {
                let item = json!({"id": "farm", "file": "farm", "at": self.point(), "angle": self.pick(&[0, 35]), "y": 1});
                let actions = [
                    json!({"insert": {"item": item, "at": "end"}}),
                    json!({"replace": {"item": item}}),
                    json!({"remove": {"id": "farm"}}),
                ];
                json!({"include": actions[if level.include.is_empty() { 0 } else { 1 + self.below(2) }]})
            }
            _ if self.chance(0.4) => {
                json!({"materials": {"rock": {"color": self.pick(&["102030", "ffffff"])}}})
            }
            _ => {
                let mut settings = level.terrain.clone().unwrap();
                (settings.edits, settings.sea_level) =
                    (Vec::new(), self.chance(0.7).then(|| self.range(-3.0, 3.0)));
                settings.bounds = Some([-100.0, -70.0, self.pick(&[120.0, 120.0, 28.0]), 70.0]);
                json!({"terrain_settings": settings})
            }
        };
        // The rows name the lane, so it may be changed or hidden, but has to stay a shape.
        let action = change["terrain"].as_object().into_iter().flatten().next();
        let is_collapsed = document.terrain_edit("lane").is_none();
        let takes_lane = action.is_some_and(|(kind, keys)| {
            let names = |name| keys.to_string().contains(name);
            matches!(&**kind, "remove" | "replace" | "rename" | "move") && names("\"lane\"")
                || (is_collapsed && names("snapshot"))
        });
        serde_json::from_value(if takes_lane { json!({"batch": []}) } else { change }).unwrap()
    }
}

fn terrain_ids(edits: &[TerrainEdit], ids: &mut Vec<String>) {
    for edit in edits {
        ids.extend(edit.id().map(str::to_owned));
        if let TerrainEdit::Group(group) = edit {
            terrain_ids(&group.edits, ids);
        }
    }
}

fn floor_ids(edits: &[FloorEdit], ids: &mut Vec<String>) {
    for edit in edits {
        ids.extend(edit.id().map(str::to_owned));
        if let FloorEdit::Group(group) = edit {
            floor_ids(&group.edits, ids);
        }
    }
}
