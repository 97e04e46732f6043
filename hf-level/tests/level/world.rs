use std::collections::BTreeMap;

use hf_grid::{Cell, CellRect, HeightSource, Seed};
use hf_level::{Level, Node, Scene, World};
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
}

impl Contents {
    fn of(scenes: impl IntoIterator<Item = Scene>) -> Self {
        let mut all = Self::default();
        for scene in scenes {
            for node in scene.nodes().into_iter().filter(|node| node.name != "sea") {
                if node.group == "water" {
                    all.water.extend(
                        node.part.mesh.triangles().map(|one| format!("{} {one:?}", node.name)),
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
        nodes.cloned().chain(items).collect()
    }
}

fn world(level: &Level, side: u32) -> World {
    World::new(level, &mut OneImage).unwrap().with_region_size(side).unwrap()
}

fn level(value: Value) -> Level {
    serde_json::from_value(value).unwrap()
}

fn assert_regions_make_the_whole(level: &Level, side: u32) {
    // A world of its own for each region, as on a build farm.
    let alone = |at| world(level, side).plan(at).unwrap().build(()).unwrap();
    let regions = Contents::of(world(level, side).regions().cells().map(alone));
    assert_eq!(regions.difference(&Contents::of([level.build(&mut OneImage).unwrap()])), [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(8)))]

    #[test]
    fn regions_make_the_whole_and_one_whose_hash_stays_is_the_same(seed: u64) {
        let mut dice = Dice(Seed::new(seed), 0);
        let (mut document, mut known) = (document(dice.level()), BTreeMap::new());
        for _ in 0..3 {
            let world = world(document.level(), 64);
            let plans: Vec<_> = world.regions().cells().map(|at| world.plan(at).unwrap()).collect();
            let scenes: Vec<_> = plans.iter().rev().map(|plan| plan.build(()).unwrap()).collect();
            for (plan, scene) in plans.iter().rev().zip(&scenes) {
                let now = Contents::of([scene.clone()]);
                if let Some(before) = known.get(&plan.hash()) {
                    prop_assert_eq!(now.difference(before), [""; 0]);
                }
                known.insert(plan.hash(), now);
            }
            let whole = Contents::of([document.level().build(&mut OneImage).unwrap()]);
            prop_assert_eq!(Contents::of(scenes).difference(&whole), [""; 0]);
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
