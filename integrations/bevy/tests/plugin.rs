//! The plugin in an app that has no window and no GPU.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::asset::LoadState;
use bevy::prelude::*;
use heightforge_bevy::*;

const LEVEL: &str = "
include: [file: parts/props.level.yaml]
terrain: {bounds: [0, 0, 128, 64]}
scatter: [{id: rocks, model: rock, density: 0.002}]";

fn start(folder: &Path, level: &str) -> App {
    fs::create_dir(folder.join("parts")).unwrap();
    fs::write(folder.join("a.level.yaml"), level).unwrap();
    write_props(folder, 1);
    let file_path = folder.display().to_string();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() })
        .init_asset::<Shader>()
        .init_asset::<Image>()
        .init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
        .add_plugins(HeightforgePlugin);
    let level = Level(app.world().load_asset("a.level.yaml"));
    app.world_mut().spawn(level);
    app
}

fn write_props(folder: &Path, wave: u32) {
    let props = format!(
        "objects: [{{id: trap, at: [9, 9], volume: {{radius: 2}}, props: {{wave: {wave}}}}}]"
    );
    fs::write(folder.join("parts/props.level.yaml"), props).unwrap();
}

fn run_until(app: &mut App, is_reached: impl Fn(&mut World) -> bool) {
    let start = Instant::now();
    while !is_reached(app.world_mut()) {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came");
        app.update();
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn catch_up(app: &mut App) {
    run_until(app, |world| world.resource_mut::<Messages<LevelUpdated>>().drain().count() > 0);
}

fn entity(app: &mut App, name: &str) -> Option<Entity> {
    let mut named = app.world_mut().query::<(Entity, &Name)>();
    named.iter(app.world()).find(|(_, own)| own.as_str() == name).map(|(entity, _)| entity)
}

#[test]
fn a_change_and_a_saved_file_replace_only_what_they_reach() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = start(folder.path(), LEVEL);
    catch_up(&mut app);
    let chunks =
        |app: &mut App| ["terrain_0_0", "terrain_1_0"].map(|name| entity(app, name).unwrap());
    let (first, world) = (chunks(&mut app), app.world_mut());
    assert!(world.query::<(&ModelCopy, &Colliders, &Children)>().iter(world).count() > 5);
    assert_eq!(world.query::<&MeshMaterial3d<TerrainMaterial>>().iter(world).count(), 2);

    write_props(folder.path(), 2);
    run_until(&mut app, |world| {
        world.query::<(&LevelItem, &Volume)>().single(world).unwrap().0.props == r#"{"wave":2}"#
    });
    assert_eq!(chunks(&mut app), first);

    let world = app.world_mut();
    world.resource_mut::<Messages<LevelUpdated>>().clear();
    let hill = br#"{"terrain": {"insert": {"item": {"circle": {"at": [100, 30], "radius": 4, "height": 3}}}}}"#;
    world
        .query::<&mut LiveLevel>()
        .single_mut(world)
        .unwrap()
        .session_mut()
        .apply_json(hill, Step::New)
        .unwrap();
    catch_up(&mut app);
    let second = chunks(&mut app);
    assert!(second[0] == first[0] && second[1] != first[1]);
    let Colliders(shapes) = app.world().get(second[1]).unwrap();
    assert!(shapes[0].points.iter().any(|point| point[1] == 3.0));
}

#[test]
fn a_large_world_follows_the_viewer() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = start(folder.path(), &LEVEL.replace("128, 64", "16384, 16384"));
    let viewer = app.world_mut().spawn((Viewer(20.0), Transform::from_xyz(32.0, 0.0, 32.0))).id();
    catch_up(&mut app);
    assert!(entity(&mut app, "terrain_0_0").is_some());
    app.world_mut().entity_mut(viewer).insert(Transform::from_xyz(6432.0, 0.0, 32.0));
    catch_up(&mut app);
    assert!(
        entity(&mut app, "terrain_0_0").is_none() && entity(&mut app, "terrain_100_0").is_some()
    );
}

#[test]
fn a_bad_level_fails_to_load_and_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = start(folder.path(), &LEVEL.replace("0.002", "-1"));
    let state = |world: &mut World| {
        let level = world.query::<&Level>().single(world).unwrap().0.id();
        world.resource::<AssetServer>().load_state(level)
    };
    run_until(&mut app, |world| state(world).is_failed());
    let LoadState::Failed(error) = state(app.world_mut()) else { unreachable!() };
    assert!(error.to_string().contains("a.level.yaml:4:"), "{error}");
}
