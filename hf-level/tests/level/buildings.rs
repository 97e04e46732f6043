use hf_grid::GroundQueries;
use hf_level::document::*;
use hf_level::{Action, Change, Document, LiveScene, NoFiles, Scene};

fn house(id: &str, at: [f32; 2]) -> BuildingDef {
    BuildingDef::new().id(id).at(at).style("greybox").plan("###\n##.")
}

/// A hillside that climbs 15 degrees along x, with grass on it.
fn hillside(buildings: Vec<BuildingDef>) -> Level {
    let slope = Rect::new([128.0, 128.0]).id("slope").rise(34.0).height(20.0).mode(Mode::Set);
    Level::new()
        .terrain(
            TerrainDef::new().bounds([-64.0, -64.0, 64.0, 64.0]).edits([TerrainEdit::Rect(slope)]),
        )
        .buildings(buildings)
        .scatter([ScatterDef::new("grass").density(0.3)])
}

fn height(scene: &Scene, at: [f32; 2]) -> f32 {
    scene.terrain.as_ref().unwrap().heights.surface_at(at).unwrap().height()
}

fn plinth_steps(scene: &Scene, id: &str) -> usize {
    let pieces = scene.buildings[id].building.placements().iter();
    pieces.filter(|placed| placed.piece().to_string().starts_with("plinth_step")).count()
}

#[test]
fn a_pad_levels_the_ground_and_steps_leave_it_alone() {
    let bare = hillside(vec![]).build(&mut NoFiles).unwrap();
    let houses = vec![
        house("pad", [0.0, 0.0]).angle(30.0),
        house("cut", [0.0, 30.0]).y(7.0),
        house("steps", [0.0, -30.0]).ground(Grounding::Steps),
    ];
    let scene = hillside(houses).build(&mut NoFiles).unwrap();
    assert_eq!(scene.warnings, []);
    let pad = &scene.buildings["pad"];
    for corner in [[0.0, 0.0], [9.0, 0.0], [0.0, 6.0], [9.0, 6.0]] {
        let [x, floor, z] = pad.transform.to_world([corner[0], 0.0, corner[1]]).map(|v| v as f32);
        assert!((floor - 0.2 - height(&scene, [x, z])).abs() < 1e-3);
        assert_eq!(height(&scene, [corner[0], corner[1] + 30.0]), 7.0);
        let under_steps = [corner[0], corner[1] - 30.0];
        assert_eq!(height(&scene, under_steps), height(&bare, under_steps));
    }
    let floor = scene.buildings["steps"].transform.origin()[1] as f32;
    assert!((floor - 0.2 - height(&bare, [9.0, -30.0])).abs() < 1e-3);
    assert!(plinth_steps(&scene, "pad") == 10 && plinth_steps(&scene, "steps") > 30);
}

#[test]
fn scatter_keeps_out_of_rooms_and_grows_in_courtyards() {
    let ring = house("ring", [0.0, 0.0]).plan("#####\n#...#\n#...#\n#...#\n#####");
    let scene = hillside(vec![ring]).build(&mut NoFiles).unwrap();
    let from_middle = |one: &hf_brush::Instance| {
        (one.position()[0] - 7.5).abs().max((one.position()[2] - 7.5).abs())
    };
    let distances: Vec<f32> = scene.scatter[0].instances.iter().map(from_middle).collect();
    assert!(!distances.iter().any(|distance| (3.8..8.2).contains(distance)));
    assert!(
        distances.iter().any(|&d| d < 3.8) && distances.iter().any(|d| (8.2..10.0).contains(d))
    );
}

#[test]
fn one_changed_building_is_built_alone_to_the_bytes_of_a_fresh_build() {
    let stepped = house("c", [30.0, 30.0]).ground(Grounding::Steps);
    let houses = vec![house("a", [-40.0, 0.0]), house("b", [0.0, 0.0]), stepped];
    let (mut document, mut live) = (Document::new(hillside(houses)).unwrap(), LiveScene::new());
    live.update(&document, &mut NoFiles).unwrap();
    assert_eq!(live.buildings_meshed(), 3);

    let replace = |item| Change::Buildings(Action::Replace { item });
    let hollow = |at| TerrainEdit::Lower(Lift::new(1.0).path([at]));
    // Each change, the buildings that differ, and how many of those are meshed again.
    let changes: [(_, &[&str], u64); 7] = [
        (replace(house("b", [0.0, 0.0]).storeys(2u32)), &["building:b"], 1),
        (replace(house("a", [-30.0, -40.0]).angle(20.0)), &["building:a"], 0),
        (replace(house("a", [-30.0, -40.0]).colors([("wall", "ff0000")])), &["building:a"], 0),
        (Change::Terrain(Action::add(hollow([28.0, 30.0]))), &["building:c"], 1),
        (Change::Terrain(Action::add(hollow([-50.0, 50.0]))), &[], 0),
        (Change::Buildings(Action::hide("b", true)), &["building:b"], 0),
        (Change::Buildings(Action::add(house("d", [30.0, -30.0]))), &["building:d"], 1),
    ];
    let assert_fresh = |document: &Document, live: &LiveScene| {
        let scene = document.level().build(&mut NoFiles).unwrap();
        let mut nodes = scene.nodes();
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        assert!(live.nodes().eq(&nodes));
        assert!(live.scene().scatter[0].instances.iter().eq(scene.scatter[0].instances.iter()));
    };
    for (change, names, meshed) in changes {
        let before = live.buildings_meshed();
        document.apply(change).unwrap();
        let delta = live.update(&document, &mut NoFiles).unwrap().meshes;
        let differ: Vec<_> = delta
            .fresh()
            .chain(&delta.removed)
            .filter(|name| name.starts_with("building"))
            .collect();
        assert_eq!(differ, names);
        assert_eq!(live.buildings_meshed() - before, meshed, "{names:?}");
        assert_fresh(&document, &live);
    }
    for _ in 0..7 {
        document.undo();
        live.update(&document, &mut NoFiles).unwrap();
        assert_fresh(&document, &live);
    }
}

#[test]
fn a_painted_storey_is_the_same_as_a_text_plan() {
    let painted = r#"{"id": "a", "style": "greybox", "painted": [{"edits": [
        {"rect": {"from": [0, 0], "to": [2, 1]}}, {"wall": {"from": [1, 0], "to": [1, 2]}}]}]}"#;
    let [painted, typed] =
        [serde_json::from_str(painted).unwrap(), house("a", [0.0; 2]).plan("abb\nabb")].map(
            |def: BuildingDef| Level::new().buildings([def]).build(&mut NoFiles).unwrap().nodes(),
        );
    assert!(painted == typed && painted[0].part.transform.origin()[1] as f32 == 0.2);
}

#[test]
fn a_bad_building_is_refused_at_its_key() {
    let base = || house("a", [0.0; 2]);
    let door = BuildingOpening::new([1, 1], Side::East, WallKind::Door);
    let cases = [
        (BuildingDef::new(), "plan: a building needs a plan"),
        (
            base().style("timbre"),
            "style: there is no style \"timbre\"; the nearest is \"timber\", or give a file's whole name",
        ),
        (base().colors([("wal", "ff0000")]), "colors.wal: the palette has no row"),
        (base().upper(["#?"]), "upper[0]: row 1, column 2 has '?'"),
        (base().grid(2.0), "grid: it must be from 2.8 to 6"),
        (
            base().style("steampunk").grid(2.8),
            "grid: the style's openings.window does not suit 2.8 m",
        ),
        (base().storeys(0u32), "storeys: it must be from 1 to 16, got 0"),
        (base().openings([door]), "openings[0]: no door fits the east wall"),
        (base().y(1.0).ground(Grounding::Steps), "y: give `y` or `ground: steps`"),
        (base().at([f32::NAN, 0.0]), "at: at must be from"),
    ];
    for (def, message) in cases {
        let error = hillside(vec![def]).build(&mut NoFiles).unwrap_err().to_string();
        assert!(error.starts_with(&format!("buildings[0].{message}")), "{error}");
    }
}

#[test]
fn buildings_that_overlap_get_a_warning_and_folded_rows_an_error() {
    let houses = [house("a", [0.0, 0.0]), house("b", [3.0, 3.0]), house("c", [30.0, 0.0])];
    let warnings = Level::new().buildings(houses).build(&mut NoFiles).unwrap().warnings;
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["buildings[1]: it overlaps building \"a\""]
    );
    let folded =
        Level::new().buildings([house("a", [0.0, 0.0]).plan("aa ab\n")]).build(&mut NoFiles);
    assert!(folded.unwrap_err().message.starts_with("this is one row with spaces"));
}

#[test]
fn a_wider_grid_makes_a_wider_house_on_a_wider_pad() {
    let scene = hillside(vec![house("a", [0.0; 2]).grid(5.0)]).build(&mut NoFiles).unwrap();
    let last_room =
        scene.buildings["a"].building.rooms().map(|(_, [_, most])| most[0]).reduce(f32::max);
    assert_eq!(last_room, Some(15.0));
    assert!((height(&scene, [15.0, 10.0]) - height(&scene, [0.0, 0.0])).abs() < 1e-3);
}

#[test]
fn doors_and_glass_are_nodes_of_their_own_that_stop_nobody() {
    let level = Level::new().buildings([house("a", [0.0; 2]).plan("ab").windows(1.0)]);
    let nodes = level.build(&mut NoFiles).unwrap().nodes();
    let fittings = nodes.iter().filter(|node| node.group == "fittings:a");
    let found: Vec<_> = fittings.map(|node| (&*node.name, node.part.colliders.len())).collect();
    assert_eq!(found, [("windows:a", 0), ("door:a:0", 0), ("door:a:1", 0)]);
}
