//! A live scene that follows a viewer.

use hf_grid::{HeightSource, Seed};
use hf_level::{LiveScene, ProblemKind};
use proptest::prelude::*;
use serde_json::json;

use crate::mirror::Mirror;
use crate::random::Dice;
use crate::{OneImage, document};

/// The corners of the triangles of some water that are over a terrain's samples, with their depths.
fn water_in_view(water: &hf_level::Node, terrain: &hf_level::Terrain) -> Vec<([f32; 3], [f32; 2])> {
    let (mesh, samples) = (&water.part.mesh, terrain.samples());
    let [min, max] = [samples.min(), samples.max()].map(|at| terrain.heights.grid().position(at));
    let is_inside = |corners: &&[u32]| {
        let points =
            corners.iter().map(|&at| water.part.transform.to_world(mesh.positions[at as usize]));
        let [x, z] = points.fold([0.0; 2], |[x, z], at| [x + at[0] / 3.0, z + at[2] / 3.0]);
        min[0] < x && x < max[0] && min[1] < z && z < max[1]
    };
    let corners = mesh.indices.chunks(3).filter(is_inside).flatten();
    corners.map(|&at| (mesh.positions[at as usize], mesh.uvs2[at as usize])).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(crate::cases(6)))]

    #[test]
    fn what_is_in_a_moving_view_equals_a_build_of_everything(seed: u64, has_cache: bool) {
        let mut dice = Dice(Seed::new(seed), 0);
        let (mut document, mut live, mut mirror) = (document(dice.level()), LiveScene::new(), Mirror::default());
        live.set_cache_budget(if has_cache { usize::MAX } else { 0 });
        for _ in 0..6 {
            let middle = [dice.range(-130.0, 150.0), dice.range(-90.0, 90.0)];
            live.set_view(middle, dice.range(0.0, 40.0)).unwrap();
            let update = live.update(&document, &mut OneImage).unwrap();
            mirror.patch(&live, &update);

            let (whole, scene) = (document.level().build(&mut OneImage).unwrap(), live.scene());
            let (nodes, terrain) = (whole.nodes(), scene.terrain.as_ref().unwrap());
            // Water is there whole, and has no depth beyond the view.
            for node in live.nodes().filter(|node| node.group != "water") {
                prop_assert!(nodes.contains(node), "{}", node.name);
            }
            for water in live.nodes().filter(|node| node.group == "water") {
                let all = nodes.iter().find(|node| node.name == water.name).unwrap();
                prop_assert!(water_in_view(water, terrain) == water_in_view(all, terrain), "{}", water.name);
            }
            let is_near = |[x, _, z]: [f32; 3]| [x, z].map(|v| (v / 64.0).floor()) == middle.map(|v| (v / 64.0).floor());
            for (ours, all) in scene.scatter.iter().zip(&whole.scatter) {
                prop_assert!(ours.instances.chunks().all(|(at, some)| all.instances.chunk(at) == some));
                let count = |one: &hf_level::Scattered| one.instances.iter().filter(|one| is_near(one.position())).count();
                prop_assert_eq!(count(ours), count(all));
            }
            prop_assert!(scene.objects.iter().all(|object| whole.objects.contains(object)));
            prop_assert!(whole.objects.iter().all(|one| !is_near(one.position) || scene.objects.contains(one)));
            let all = &whole.terrain.as_ref().unwrap().heights;
            prop_assert!(terrain.samples().cells().all(|at| terrain.heights.height(at) == all.height(at)));
            _ = document.apply(dice.change(&document));
        }
        live.clear_view();
        let update = live.update(&document, &mut OneImage).unwrap();
        mirror.patch(&live, &update);
        prop_assert_eq!(mirror.difference(&Mirror::of(document.level().build(&mut OneImage).unwrap())), "");
    }
}

#[test]
fn a_viewer_crosses_the_largest_world_in_bounded_memory() {
    let document = document(json!({
        "terrain": {"bounds": [0, 0, 65536, 65536], "edits": [{"noise": {"octaves": 1}}, {"smooth": {}}]},
        "floors": [{"at": [3000, 3000], "edits": [{"rect": {"from": [0, 0], "to": [9, 9]}}]}],
        "scatter": [{"model": "pine", "density": 0.002}],
    }));
    let mut live = LiveScene::new();
    assert_eq!(
        live.update(&document, &mut OneImage).unwrap_err().kind,
        ProblemKind::PastLimit(hf_grid::Limit::Samples)
    );
    live.set_cache_budget(1 << 20);
    for step in 1..=21 {
        live.set_view([step as f32 * 3000.0; 2], 40.0).unwrap();
        live.update(&document, &mut OneImage).unwrap();
        let scene = live.scene();
        assert!((1..=25).contains(&scene.terrain.as_ref().unwrap().heights.stored_areas().len()));
        assert!(
            (1..200).contains(&scene.scatter[0].instances.len()) && live.cache_bytes() <= 1 << 20
        );
        assert_eq!(live.nodes().any(|node| node.group == "floor:floor"), step == 1);
        assert!(live.nodes().count() <= 10);
    }
}

#[test]
fn a_scatter_that_is_needed_up_to_the_origin_has_no_chunk_beyond_it() {
    let document = document(json!({
        "terrain": {"edits": [{"noise": {"octaves": 1}}]},
        "scatter": [{"model": "pine"}, {"model": "rock", "avoid": [{"scatter": "pine", "distance": 5}]}],
    }));
    let mut live = LiveScene::new();
    live.set_view([-100.0, -100.0], 9.0).unwrap();
    live.update(&document, &mut OneImage).unwrap();
    let chunks: Vec<_> = live.scene().scatter[0].instances.chunks().map(|(at, _)| at).collect();
    assert_eq!(chunks, [[-2, -2], [-1, -2], [-2, -1], [-1, -1]]);
}

#[test]
fn a_view_that_misses_the_terrain_has_none_of_its_ground() {
    let document = document(json!({"terrain": {"sea_level": 1, "edits": [{"noise": {}}]}}));
    let mut live = LiveScene::new();
    let mut names_near = |point: [f32; 2]| -> Vec<String> {
        live.set_view(point, 9.0).unwrap();
        live.update(&document, &mut OneImage).unwrap();
        live.nodes().map(|node| node.name.clone()).collect()
    };
    assert_eq!(names_near([100.0, 30.0]), ["sea", "terrain_3_2"]);
    for beyond in [[150.0, 30.0], [-150.0, 30.0], [9e3, -9e3]] {
        assert_eq!(names_near(beyond), ["sea"]);
    }
    assert_eq!(names_near([-100.0, 30.0]), ["sea", "terrain_0_2"]);
}

#[test]
fn the_sea_beyond_a_view_is_deep_right_up_to_it() {
    let document = document(json!({"terrain": {"sea_level": 0.1}}));
    let mut live = LiveScene::new();
    live.set_view([30.0, 30.0], 9.0).unwrap();
    live.update(&document, &mut OneImage).unwrap();
    let mesh = &live.nodes().find(|node| node.name == "sea").unwrap().part.mesh;
    let shallow_corners =
        |corners: &[u32]| corners.iter().filter(|&&at| mesh.uvs2[at as usize][0] < 1.0).count();
    let counts = std::collections::BTreeSet::from_iter(mesh.indices.chunks(3).map(shallow_corners));
    assert_eq!(counts, [0, 3].into());
}
