use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, HeightSource, Seed};
use hf_level::{Level, Node, Observations, Scene, World};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random::Dice;
use crate::{OneImage, document};

/// All that scenes hold, each thing under its name, as text that is the same only for the same bits.
#[derive(Debug, Default, PartialEq)]
struct Contents {
    nodes: BTreeMap<String, Node>,
    water: Vec<String>,
    placed: Vec<String>,
    /// The flow and the deposit at each sample, as bits.
    runoff: BTreeMap<Cell, [u32; 2]>,
    /// The cells of each layer that has any.
    cells: BTreeMap<String, u64>,
    /// Summed in the order of the scenes, by the ID that an edit was given.
    volumes: BTreeMap<String, [f64; 2]>,
    sea_area: f64,
    seen: Observations,
}

impl Contents {
    fn of(scenes: impl IntoIterator<Item = Scene>) -> Self {
        let mut all = Self::default();
        for scene in scenes {
            all.add_reports(&scene);
            for node in scene.nodes() {
                if node.name == "sea" {
                    let area = |[a, b, c]: [[f32; 3]; 3]| {
                        (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])
                    };
                    all.sea_area += node
                        .part
                        .mesh
                        .triangles()
                        .map(|one| f64::from(area(one)) / 2.0)
                        .sum::<f64>();
                } else if node.group == "water" {
                    all.water.extend(
                        node.part
                            .mesh
                            .indices
                            .chunks(3)
                            .map(|corners| water_triangle(&node, corners)),
                    );
                } else {
                    assert!(
                        all.nodes.insert(node.name.clone(), node).is_none(),
                        "a node is doubled"
                    );
                }
            }
            all.placed
                .extend(scene.objects.iter().map(|one| format!("{} {:?}", one.id, one.position)));
            for scatter in &scene.scatter {
                all.placed
                    .extend(scatter.instances.iter().map(|one| format!("{} {one:?}", scatter.id)));
            }
            let shapes = scene.terrain.iter().flat_map(|terrain| terrain.shapes());
            all.placed.extend(
                shapes.filter_map(|(id, shape)| Some(format!("{} {:?}", id?, shape.centre_line()))),
            );
        }
        all.water.sort();
        all.placed.sort();
        all
    }

    fn add_reports(&mut self, scene: &Scene) {
        self.seen.merge(&scene.observations);
        self.placed.extend(scene.buildings.keys().cloned());
        let named = |one: &hf_synth::Connector| {
            one.ends().map(|end| (scene.layers.name(end.layer), end.cell))
        };
        self.placed.extend(scene.connectors.iter().map(|one| format!("{:?}", named(one))));
        for (_, layer) in scene.layers.iter().filter(|(_, layer)| !layer.cells().is_empty()) {
            *self.cells.entry(layer.name().to_owned()).or_default() += layer.cells().len();
        }
        let Some(terrain) = &scene.terrain else { return };
        for earthwork in terrain.earthworks.iter().filter(|one| !one.volume.is_zero()) {
            let sum = self.volumes.entry(earthwork.id.clone().unwrap_or_default()).or_default();
            *sum = [sum[0] + earthwork.volume.cut, sum[1] + earthwork.volume.fill];
        }
        let Some(runoff) = &terrain.runoff else { return };
        for (at, (flow, deposit)) in
            runoff.samples.cells().zip(runoff.flow.iter().zip(&runoff.deposit))
        {
            let bits = [flow.to_bits(), deposit.to_bits()];
            assert_eq!(*self.runoff.entry(at).or_insert(bits), bits, "neighbours differ at {at:?}");
        }
    }

    fn difference(&self, other: &Self) -> Vec<String> {
        let names = self.nodes.keys().chain(other.nodes.keys());
        let nodes = names.filter(|&name| self.nodes.get(name) != other.nodes.get(name));
        let lists = [(&self.water, &other.water), (&self.placed, &other.placed)];
        let items = lists.into_iter().filter(|(a, b)| a != b).map(|(a, b)| {
            format!(
                "{} and {} items: {:?}",
                a.len(),
                b.len(),
                a.iter().zip(b).find(|(a, b)| a != b)
            )
        });
        let others = [
            (self.runoff != other.runoff).then(|| "flow maps".to_owned()),
            (self.cells != other.cells).then(|| format!("{:?} and {:?}", self.cells, other.cells)),
            (self.volumes != other.volumes)
                .then(|| format!("{:?} and {:?}", self.volumes, other.volumes)),
            (self.seen != other.seen).then(|| format!("{:?} and {:?}", self.seen, other.seen)),
            ((self.sea_area - other.sea_area).abs() > 0.1).then(|| "the sea".to_owned()),
        ];
        nodes.cloned().chain(items).chain(others.into_iter().flatten()).collect()
    }
}

fn water_triangle(node: &Node, corners: &[u32]) -> String {
    let mesh = &node.part.mesh;
    let vertex = |at: usize| (mesh.positions[at], mesh.colors[at], mesh.uvs2[at], mesh.flow[at]);
    format!("{} {:?}", node.name, [0, 1, 2].map(|corner| vertex(corners[corner] as usize)))
}

fn world(level: &Level, side: u32) -> World {
    World::new(level, &mut OneImage).unwrap().with_region_size(side).unwrap()
}

fn level(value: Value) -> Level {
    serde_json::from_value(value).unwrap()
}

pub fn assert_regions_make_the_whole(level: &Level, side: u32) {
    // A world of its own for each region, as on a build farm.
    let alone = |at| world(level, side).plan(at).unwrap().build(()).unwrap();
    let regions = Contents::of(world(level, side).regions().cells().map(alone));
    assert_eq!(regions.difference(&Contents::of([level.build(&mut OneImage).unwrap()])), [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(5)))]

    #[test]
    fn regions_make_the_whole_and_one_whose_hash_stays_is_the_same(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let (mut document, mut known) = (document(dice.level()), BTreeMap::new());
        let max_error = (dice.below(4) == 0).then_some(0.3);
        for _ in 0..3 {
            let world = world(document.level(), 64);
            let plans: Vec<_> = world.regions().cells().map(|at| world.plan(at).unwrap()).collect();
            let simplified = |mut scene: Scene| scene.set_max_error(max_error).map(|()| scene).unwrap();
            let scenes: Vec<_> = plans.iter().rev().map(|plan| simplified(plan.build(()).unwrap())).collect();
            for (plan, scene) in plans.iter().rev().zip(&scenes) {
                let now = Contents::of([scene.clone()]);
                if let Some(before) = known.get(&plan.hash()) {
                    prop_assert_eq!(now.difference(before), [""; 0]);
                }
                known.insert(plan.hash(), now);
            }
            let (regions, whole) = (Contents::of(scenes), simplified(document.level().build(&mut OneImage).unwrap()));
            let stored = serde_json::to_string(&regions.seen).unwrap();
            let report = world.report(&serde_json::from_str(&stored).unwrap());
            prop_assert_eq!(&report.warnings, &whole.warnings);
            prop_assert_eq!(&report.earthworks, &whole.terrain.as_ref().unwrap().earthworks);
            prop_assert_eq!(regions.difference(&Contents::of([whole])), [""; 0]);
            while document.apply(dice.change(&document)).is_err() {}
        }
    }
}

#[test]
fn long_roads_wide_halos_buildings_and_avoidance_cross_borders() {
    assert_regions_make_the_whole(
        &level(json!({
            "terrain": {"bounds": [-7, 3, 1593, 153], "materials": ["grass", "road"], "edits": [
                {"noise": {"amplitude": 12, "wavelength": 90, "octaves": 2}},
                {"thermal": {"iterations": 34, "talus": 6}},
                {"road": {"id": "long", "path": [[0, 60], [800, 75], [1590, 62]], "width": 6, "material": "road"}},
                {"group": {"opacity": 0.5, "edits": [{"flatten": {"path": [[100, 20], [900, 30]]}}]}},
                {"road": {"id": "joining", "path": [[10, 130], [700, 120], [1580, 10]], "width": 12}},
                {"road": {"id": "short", "path": [[500, 10], [510, 140]], "width": 4}},
                {"circle": {"id": "pond", "at": [505, 30], "radius": 20, "mode": "carve", "height": -14, "water": -11, "skirt": 15}},
            ]},
            "buildings": [{"id": "mill", "at": [1012, 90], "plan": "###\n###", "style": "greybox"}],
            "objects": [{"id": "beyond", "at": [5000, -40]}],
            "scatter": [
                {"id": "pines", "model": "pine", "density": 0.002},
                {"id": "rocks", "model": "rock", "density": 0.02, "avoid": [{"scatter": "pines", "distance": 12}]},
            ],
        })),
        512,
    );
}

#[test]
fn an_edit_changes_the_hashes_of_the_regions_that_it_reaches_and_no_others() {
    let hashes = |by: f32| -> Vec<(Cell, u128)> {
        let edits = json!([
            {"noise": {"amplitude": 9}},
            {"raise": {"id": "bump", "by": by, "path": [[1005, 975]], "brush": {"radius": 8}}},
            {"thermal": {"iterations": 20}},
        ]);
        let world = world(
            &level(
                json!({"terrain": {"bounds": [0, 0, 8192, 8192], "edits": edits}, "scatter": [{"model": "pine", "density": 0.001}]}),
            ),
            1024,
        );
        world.regions().cells().map(|at| (at, world.plan(at).unwrap().hash())).collect()
    };
    let changed = hashes(1.0).into_iter().zip(hashes(2.0)).filter(|(a, b)| a != b);
    assert_eq!(changed.map(|(a, _)| a.0).collect::<Vec<_>>(), [[0, 0], [1, 0]]);
}

#[test]
fn a_halo_past_the_budget_names_its_edit() {
    let edits = json!([{"smooth": {}}, {"thermal": {"iterations": 3000}}, {"smooth": {}}]);
    let world =
        world(&level(json!({"terrain": {"bounds": [0, 0, 16384, 16384], "edits": edits}})), 1024);
    let error = world.plan([8, 8]).unwrap_err();
    assert_eq!(error.place, "terrain.edits[1].thermal");
    assert!(error.message.ends_with("past the memory budget of 1024 MiB"), "{error}");
    assert!(world.with_memory_budget(8 << 30).plan([8, 8]).is_ok());
}

#[test]
fn any_heights_can_be_read_and_those_beyond_the_bounds_are_the_edges() {
    let level = level(Dice(Seed::new(3), 0).level());
    let (samples, mut read, mut whole) =
        (CellRect::new([190, -9], [240, 70]), Vec::new(), Vec::new());
    world(&level, 64).read_heights(samples, &mut read).unwrap();
    level.build(&mut OneImage).unwrap().terrain.unwrap().heights.read(samples, &mut whole);
    assert_eq!(read, whole);
}

#[test]
fn a_region_has_only_its_own_cells_so_a_far_floor_leaves_it_alone() {
    let regions = |depth: i32| {
        let floors = json!([{"edits": [{"rect": {"from": [0, 0], "to": [3, depth]}}]}]);
        let world =
            world(&level(json!({"terrain": {"bounds": [0, 0, 192, 64]}, "floors": floors})), 64);
        // The chunk next to the floor's depends on it, since what is cut there may shade its ground.
        [[0, 0], [2, 0]].map(|at| {
            let plan = world.plan(at).unwrap();
            (plan.hash(), Contents::of([plan.build(()).unwrap()]).cells.into_values().sum::<u64>())
        })
    };
    let ([near, far], [near_now, far_now]) = (regions(3), regions(7));
    assert!(near.0 != near_now.0 && far == far_now);
    assert_eq!([near.1, near_now.1, far.1], [16, 32, 0]);
}

#[test]
fn the_roads_and_water_of_a_snapshot_are_in_its_regions() {
    let mut document = document(json!({
        "terrain": {"bounds": [0, 0, 192, 64], "edits": [
            {"road": {"id": "lane", "path": [[5, 20], [180, 40]], "width": 6}},
            {"road": {"id": "cross", "path": [[90, 0], [100, 60]], "width": 4}},
            {"circle": {"id": "pond", "at": [130, 10], "radius": 9, "mode": "carve", "height": -3, "water": -1, "skirt": 6}},
        ]},
        "scatter": [{"model": "pine", "density": 0.05}],
    }));
    document.apply(document.collapse_terrain(0, &mut OneImage).unwrap()).unwrap();
    assert_regions_make_the_whole(document.level(), 64);
}

#[test]
fn regions_of_the_usual_size_have_the_very_triangles_of_the_sea() {
    let level = level(json!({"terrain": {"bounds": [-7.5, 3, 2092.5, 5], "sea_level": 1}}));
    let sea = |scene: Scene| {
        let part = scene.nodes().into_iter().find(|node| node.name == "sea").unwrap().part;
        part.mesh.triangles().map(|corners| (part.transform, corners)).collect::<Vec<_>>()
    };
    let world = World::new(&level, &mut OneImage).unwrap();
    let regions =
        world.regions().cells().flat_map(|at| sea(world.plan(at).unwrap().build(()).unwrap()));
    let whole = sea(level.build(&mut OneImage).unwrap());
    // Two triangles for each chunk.
    assert!(whole.len() == 2 * 33 && regions.eq(whole));
}
