use std::sync::Arc;

use hf_grid::{GroundQueries, Raster, Transform};
use hf_level::{FileError, Level, Problem, Resolver, Scene};
use serde_json::{Value, json};

use crate::{OneImage, build, farm};

/// Levels by name. It notes the images that are asked for.
struct Files(Value, Vec<String>);

impl Resolver for Files {
    fn level(&mut self, file: &str) -> Result<Arc<Level>, FileError> {
        Ok(Arc::new(serde_json::from_value(self.0.get(file).ok_or("no such file")?.clone())?))
    }

    fn mask(&mut self, file: &str) -> Result<Arc<Raster>, FileError> {
        self.1.push(file.to_owned());
        OneImage.mask(file)
    }
}

fn with_files(level: Value, files: &mut Files) -> Result<Scene, Problem> {
    serde_json::from_value::<Level>(level).unwrap().build(files)
}

#[test]
fn an_included_level_is_the_same_one_moved_and_turned() {
    let alone = build(farm()).unwrap();
    for (angle, tolerance) in [(90.0_f32, 1e-3), (-35.0, 0.35)] {
        let scene = build(json!({
            "terrain": {"bounds": [0, 0, 120, 120], "spacing": 0.5, "base": 5},
            "include": [{"file": "farm.level.yaml", "at": [60, 50], "y": 5, "angle": angle}],
        }))
        .unwrap();
        let frame = Transform::turned([60.0, 5.0, 50.0], angle.to_radians()).unwrap();
        let moved = |point: [f32; 3]| frame.to_world(point).map(|v| v as f32);
        let [ours, theirs] = [&scene, &alone].map(|scene| &scene.terrain.as_ref().unwrap().heights);
        for [x, z] in
            hf_grid::CellRect::new([-6, -6], [6, 6]).cells().map(|at| at.map(|c| c as f32 * 4.0))
        {
            let [x, y, z] = moved(theirs.surface_at([x, z]).unwrap().position);
            let found = ours.surface_at([x, z]).unwrap().height();
            assert!((found - y).abs() < tolerance, "{angle}°, at {x}, {z}: {found} for {y}");
        }
        let (door, was) = (&scene.objects[0], &alone.objects[0]);
        assert_eq!((door.id.as_str(), &door.props), ("farm/door", &was.props));
        assert!(door.position.iter().zip(moved(was.position)).all(|(a, b)| (a - b).abs() < 1e-4));
        assert!((door.rotation[1] - libm::sinf(angle.to_radians() / 2.0)).abs() < 1e-6);
        assert_eq!(scene.layers.name(scene.connectors[0].ends()[1].layer), "farm/hayloft");
        assert_eq!(scene.scatter[0].id, "farm/bush");
        let local = |one: &hf_brush::Instance| frame.to_local(one.position().map(f64::from));
        let places: Vec<_> = scene.scatter[0].instances.iter().map(local).collect();
        assert!(places.len() > 20 && places.iter().all(|[x, _, z]| x.abs().max(z.abs()) < 30.001));
    }
}

#[test]
fn a_level_of_nothing_but_an_include_is_that_level() {
    let [whole, alone] =
        [json!({"include": [{"file": "farm"}]}), farm()].map(|level| build(level).unwrap());
    assert_eq!(whole.terrain.unwrap().heights, alone.terrain.unwrap().heights);
    assert_eq!(whole.scatter[0].instances, alone.scatter[0].instances);
}

#[test]
fn files_and_ids_count_from_the_level_that_names_them() {
    let stamp =
        json!({"raise": {"by": 1, "path": [[0, 0]], "brush": {"mask": "..\\masks\\tip.png"}}});
    let mut files = Files(
        json!({
            "town/street.yaml": {"include": [{"file": "./huts/hut.yaml", "id": "a", "at": [1, 0]}]},
            "town/huts/hut.yaml": {"terrain": {"edits": [stamp]}, "objects": [{"id": "bed", "at": [0, 2]}]},
        }),
        Vec::new(),
    );
    let scene =
        with_files(json!({"include": [{"file": "town/street.yaml", "angle": 90}]}), &mut files)
            .unwrap();
    assert_eq!(files.1, ["town/masks/tip.png"]);
    let (bed, [x, _, z]) = (&scene.objects[0], scene.objects[0].position);
    assert_eq!((bed.id.as_str(), x, z), ("street/a/bed", 2.0, -1.0));
}

#[test]
fn a_fault_in_an_include_names_the_file_and_the_place() {
    let include = |file| json!({"include": [{"file": file}]});
    let many = |file| json!({"include": (0..200).map(|id| json!({"id": id.to_string(), "file": file})).collect::<Value>()});
    let mut files = Files(
        json!({
            "a": include("b"), "b": include("x/../a"), "bad": {"floors": [{"cell": -1}]},
            "wide": many("wider"), "wider": many("empty"), "empty": {},
        }),
        Vec::new(),
    );
    for (file, start) in [
        ("a", r#"b: include[0].file: the includes make a cycle: "a" includes "b" includes "a""#),
        ("bad", "bad: floors[0].cell: "),
        ("gone", "include[0].file: no such file"),
        ("wide", "wider: include[101].file: the includes are past the limit"),
    ] {
        let error = with_files(include(file), &mut files).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn objects_stand_on_the_ground_on_a_layer_or_at_their_own_height() {
    let scene = build(json!({
        "terrain": {"base": 4},
        "floors": [{"y": 9, "edits": [{"rect": {"from": [0, 0], "to": [3, 3]}}]}],
        "objects": [{"at": [1, 1]}, {"at": [1, 1], "layer": "floor"}, {"at": [1, 1], "y": -2}, {"at": [900, 0]}],
    }))
    .unwrap();
    assert_eq!(
        scene.objects.iter().map(|one| one.position[1]).collect::<Vec<_>>(),
        [4.0, 9.2, -2.0, 0.0]
    );
    assert_eq!(scene.warnings.iter().map(|one| &one.place).collect::<Vec<_>>(), ["objects[3]"]);
}
