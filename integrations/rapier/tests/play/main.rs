//! Rapier, which knows nothing of our navigation, judges it: a capsule has to get along every path.

mod random;
mod shapes;
mod walker;

use hf_io::level::LevelFile;
use hf_level::Scene;
use hf_rapier_example::Physics;
use rapier3d::prelude::Vector;

fn build(file: &LevelFile) -> Scene {
    file.build(&mut file.folder()).unwrap()
}

fn parse(text: &str) -> Scene {
    build(&LevelFile::parse(text.into(), "test.level.yaml").unwrap())
}

/// `HF_WALKS` multiplies the number of walks and of random levels, for a long run.
fn times(count: u64) -> u64 {
    count * std::env::var("HF_WALKS").map_or(1, |factor| factor.parse().unwrap())
}

fn example(name: &str) -> Scene {
    let path = format!("{}/../../examples/{name}.level.yaml", env!("CARGO_MANIFEST_DIR"));
    let scene = build(&LevelFile::read(path).unwrap());
    assert_eq!(scene.warnings, []);
    scene
}

fn walk_example(name: &str, walks: u64) {
    walker::tour(&example(name), 1, times(walks)).unwrap();
}

#[test]
fn a_capsule_walks_to_every_part_of_the_valley() {
    let scene = example("valley");
    let (physics, navigation) = (Physics::new(&scene).unwrap(), &scene.navigation[0]);
    let (mesh, start) = (&navigation.mesh, navigation.start.unwrap());
    let reach = mesh.reach(start);
    // In the inn, in its cellar, in the mine, up the fort's tower, and past the bridge and the tunnel.
    for id in ["innkeeper", "barrel", "ore", "lookout", "far_side"] {
        let object = scene.objects.iter().find(|object| object.id == id).unwrap();
        // The ore is too steep to climb, so the walk ends beside it.
        let is_reached = |polygon: &hf_level::nav::Polygon| reach.contains(polygon.id());
        let goal = mesh.nearest_where(object.position, 2.0, is_reached).expect(id);
        let path = mesh.path(start, goal).expect(id);
        walker::follow(&physics, mesh.agent(), &path).expect(id);
        let straight = Vector::from(start.position).distance(goal.position.into());
        assert!(id != "far_side" || path.length() < 1.05 * straight, "it keeps to the highway");
    }
    walker::tour(&scene, 1, times(3)).unwrap();
}

#[test]
fn a_capsule_walks_the_house() {
    walk_example("house", 8);
}

#[test]
fn a_capsule_walks_the_village() {
    walk_example("village", 6);
}

#[test]
fn a_capsule_walks_the_mountain() {
    walk_example("mountain", 2);
}

#[test]
fn a_capsule_walks_random_levels() {
    let walk = |seed| {
        let text = random::level(seed);
        walker::tour(&parse(&text), seed, 3).err().map(|error| format!("seed {seed}: {error}"))
    };
    assert_eq!(Vec::from_iter((0..times(8)).filter_map(walk)), [""; 0]);
}
