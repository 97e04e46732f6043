//! `--for`, `--only`, `--select` and the other flags that shape the output.

use std::collections::BTreeMap;

use glam::{DMat3, DQuat, DVec3};
use serde_json::{Value, json};

use crate::support::*;

/// It rises to the east and twice as fast to the south, so that no flip leaves it alike.
const SLOPE: &str = "
materials: {'Sand y': {color: c0b080}}
terrain:
  bounds: [-20, 10, 80, 60]
  materials: [rock, 'Sand y']
  edits:
    - heightmap: {file: slope.asc, size: [100, 50]}
    - paint: {material: 'Sand y', area: {bounds: [-20, 10, 0, 20]}}
    - hole: {area: {bounds: [70, 50, 75, 55]}}
floors: [{id: yard, y: 40, at: [30, 30], edits: [{rect: {from: [0, 0], to: [5, 3]}}]}]
objects: [{id: spawn, at: [1, 12]}]
scatter: [{id: ../../pines, model: pine, density: 0.004, align: 1}]
";

fn slope() -> tempfile::TempDir {
    let folder = folder_with(SLOPE);
    std::fs::write(
        folder.path().join("slope.asc"),
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n-5 5\n5 15",
    )
    .unwrap();
    folder
}

fn true_height([x, z]: [f64; 2]) -> f64 {
    -5.0 + (x + 20.0) / 10.0 + (z - 10.0) / 5.0
}

fn bake(flags: &str) -> BTreeMap<String, Vec<u8>> {
    let folder = slope();
    succeed(folder.path(), &words(&format!("bake a.yaml -o out {flags}")));
    contents(folder.path().join("out"))
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn unreals_own_formulas_put_the_ground_and_the_instances_where_they_are() {
    let files = bake("--for unreal");
    let expected = "collision.glb height.png holes.png instances_______pines.csv level.glb model_______pines.glb report.json weight_Sand_y.png weight_rock.png";
    assert_eq!(files.keys().collect::<Vec<_>>(), words(expected));
    let import = &json(&files["report.json"])["terrain"]["import"];
    let (scale, location) = (numbers(&import["scale"]), numbers(&import["actor_location"]));
    let [heights, sand, holes] = ["height.png", "weight_Sand_y.png", "holes.png"]
        .map(|name| hf_io::png::decode_heightmap(&files[name]).unwrap());
    assert_eq!(
        (heights.size(), sand.size(), &import["components"]),
        ([127; 2], [127; 2], &json!([1, 1]))
    );
    for at in heights.pixels().cells() {
        let [x, y] =
            [0, 1].map(|axis| (location[axis] + f64::from(at[axis]) * scale[axis]) / 100.0);
        let z = location[2] + (f64::from(heights.repeated(at)) - 32768.0) / 128.0 * scale[2];
        assert!((z / 100.0 - true_height([x, y])).abs() < 0.001, "{at:?}");
    }
    assert_eq!([[5, 5], [120, 5], [5, 120]].map(|at| sand.repeated(at)), [255.0, 0.0, 0.0]);
    assert_eq!([[116, 107], [5, 5]].map(|at| holes.repeated(at)), [255.0, 0.0]);

    let nodes = glb_json(&bake("--only level")["level.glb"])["nodes"].take();
    let table = String::from_utf8(files["instances_______pines.csv"].clone()).unwrap();
    assert!(
        table.lines().count() > 10
            && !node_names(&files["level.glb"])
                .iter()
                .any(|name| name.starts_with("terrain") || name.contains("pines"))
    );
    for (name, row) in table.lines().skip(1).map(|line| line.split_once(',').unwrap()) {
        let row: Vec<f64> = row.split(',').map(|text| text.parse().unwrap()).collect();
        let node = nodes
            .as_array()
            .unwrap()
            .iter()
            .find(|node| node["name"] == format!("../../pines:{}", &name[1..]))
            .unwrap();
        let swapped = |v: DVec3| DVec3::new(v.x, v.z, v.y);
        assert!(
            swapped(DVec3::from_slice(&numbers(&node["translation"])))
                .distance(DVec3::from_slice(&row) / 100.0)
                < 0.001
        );
        // Pitch lifts the nose towards Z, and roll lowers the right wing.
        let [pitch, yaw, roll] = [3, 4, 5].map(|column| row[column].to_radians());
        let theirs = DMat3::from_rotation_z(yaw)
            * DMat3::from_rotation_y(-pitch)
            * DMat3::from_rotation_x(-roll);
        let ours = DQuat::from_slice(&numbers(&node["rotation"]));
        assert!(
            DVec3::AXES
                .iter()
                .all(|&axis| swapped(ours * axis).distance(theirs * swapped(axis)) < 0.001)
        );
    }
}

#[test]
fn unity_gets_a_square_raw_with_its_paint_holes_and_colliders() {
    let files = bake("--for unity");
    let import = json!({"depth": "Bit 16", "resolution": 129, "byte_order": "Windows", "flip_vertically": "on", "terrain_size": [100, 20, 50], "position": [-20, -5, -60]});
    assert_eq!(json(&files["report.json"])["terrain"]["import"], import);
    assert_eq!(
        (files["height.raw"].len(), &files["height.raw"][256..258]),
        (129 * 129 * 2, &[0, 128][..])
    );
    let rgba = |name: &str| hf_io::png::decode_rgba(&files[name], u64::MAX).unwrap();
    let ((side, paint), (_, holes)) = (rgba("materials_0.png"), rgba("holes.png"));
    assert_eq!((side, paint.len(), holes.len()), (128, 128 * 128, 128 * 128));
    assert!(paint.iter().all(|pixel| pixel.map(u32::from).iter().sum::<u32>() == 255));
    assert_eq!([paint[5 * 128 + 5], paint[120 * 128 + 5]], [[0, 255, 0, 0], [255, 0, 0, 0]]);
    let ground = hole_truth();
    for (quad, pixel) in holes.iter().enumerate() {
        let [x, z] = [(quad % 128, 100.0), (quad / 128, 50.0)]
            .map(|(at, metres)| ((at as f64 + 0.5) * metres / 128.0) as i32);
        assert_eq!(pixel[0] == 0, ground.holes().contains([x, z]), "{x} {z}");
    }
    let colliders = node_names(&files["collision.glb"]);
    assert!(colliders.iter().filter(|name| name.contains("yard")).count() > 5);
    assert!(!colliders.iter().any(|name| name.starts_with("terrain")), "{colliders:?}");
}

/// The level's own ground, whose first sample is `[0, 0]`.
fn hole_truth() -> hf_grid::Heightfield {
    let folder = slope();
    let file = hf_io::level::LevelFile::read(folder.path().join("a.yaml")).unwrap();
    let ground = file.build(&mut file.folder()).unwrap().terrain.unwrap().heights;
    assert!(ground.holes().len() >= 25);
    ground
}

/// The height and the control bits at each vertex, placed as a release up to 1.0.2 places them.
fn terrain3d_import(
    files: &BTreeMap<String, Vec<u8>>,
    folder: &str,
) -> BTreeMap<[i32; 2], (f32, u32)> {
    let import = &json(&files[&format!("{folder}report.json")])["terrain"]["import"];
    let [spacing, side] =
        ["vertex_spacing", "region_size"].map(|key| import[key].as_f64().unwrap() as f32);
    let corner = numbers(&import["import_position"]).into_iter().map(|metres| {
        assert_eq!(metres.fract(), 0.0);
        f64::from((metres as f32 / spacing / side).floor() * side)
    });
    let corner: Vec<_> = corner.collect();
    assert_eq!(corner, numbers(&import["import_position_in_samples"]));
    let heights = hf_io::exr::decode(&files[&format!("{folder}height.exr")]).unwrap();
    assert_eq!(heights.size().map(|count| count % side as usize), [0, 0]);
    let control = hf_io::exr::decode(&files[&format!("{folder}control.exr")]).unwrap();
    let control = control.values().iter().map(|float| float.to_bits());
    let vertices =
        heights.pixels().cells().map(|at| [0, 1].map(|axis| at[axis] + corner[axis] as i32));
    vertices.zip(heights.values().iter().copied().zip(control)).collect()
}

#[test]
fn terrain3d_puts_heights_paint_and_holes_where_the_level_has_them() {
    let files = bake("--for terrain3d");
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        words("control.exr height.exr level.glb report.json")
    );
    assert!(node_names(&files["level.glb"]).iter().any(|name| name.ends_with("-convcolonly")));
    let (vertices, ground) = (terrain3d_import(&files, ""), hole_truth());
    for (&[x, z], &(height, control)) in &vertices {
        if !((-20..=80).contains(&x) && (10..=60).contains(&z)) {
            assert_eq!(control & 4, 4, "{x} {z}");
            continue;
        }
        assert!((f64::from(height) - true_height([x, z].map(f64::from))).abs() < 1e-4);
        let is_sand = x <= 0 && z <= 20;
        assert_eq!(control & !4, if is_sand { 1 << 27 | 1 << 22 } else { 0 }, "{x} {z}");
        // A quad is gone if any of its corners is a hole.
        let mut corners = hf_grid::CellRect::new([x, z], [x + 1, z + 1]).cells();
        let is_gone = corners.any(|corner| vertices[&corner].1 & 4 != 0);
        assert_eq!(
            is_gone,
            x == 80 || z == 60 || ground.holes().contains([x + 20, z - 10]),
            "{x} {z}"
        );
    }
}

#[test]
fn terrain3d_takes_any_spacing_and_corner_and_blends_the_two_strongest_materials() {
    for (spacing, step) in [("0.3", 0.3), ("[2, 3]", 2.0), ("0.7", 0.7)] {
        let folder = slope();
        let level = format!(
            "terrain: {{bounds: [-84.5, 0, 125.5, 42], spacing: {spacing}, materials: [grass, rock, dirt], edits: [heightmap: {{file: slope.asc, size: [210, 42]}}, group: {{opacity: 0.8, edits: [paint: {{material: dirt}}]}}]}}"
        );
        std::fs::write(folder.path().join("a.yaml"), level).unwrap();
        succeed(folder.path(), &words("bake a.yaml -o out --for terrain3d"));
        let (height, control) =
            terrain3d_import(&contents(folder.path().join("out")), "")[&[-30, 10]];
        let truth = -5.0 + (84.5 - 30.0 * step) / 21.0 + 10.0 * step / 4.2;
        assert!((height - truth).abs() < 1e-3, "{spacing}: {height} {truth}");
        assert_eq!(control, 2 << 27 | 51 << 14, "{spacing}");
    }
}

#[test]
fn regions_for_terrain3d_never_overwrite_each_other() {
    let level = "terrain: {bounds: [-128, 0, 150, 100], materials: [rock], edits: [noise: {}]}";
    let folder = folder_with(level);
    succeed(folder.path(), &words("bake a.yaml -o whole --for terrain3d"));
    succeed(folder.path(), &words("bake a.yaml -o parts --for terrain3d --region-size 128"));
    let (files, mut joined) = (contents(folder.path().into()), BTreeMap::new());
    for x in 0..3 {
        for (vertex, value) in terrain3d_import(&files, &format!("parts/regions/{x}_0/")) {
            assert!(joined.insert(vertex, value).is_none());
        }
    }
    let ground = |all: BTreeMap<_, (f32, u32)>| {
        Vec::from_iter(all.into_iter().filter(|(_, own)| own.1 & 4 == 0))
    };
    assert!(ground(joined) == ground(terrain3d_import(&files, "whole/")));

    let folder = folder_with(&level.replace("-128", "-100"));
    let (status, text) = status_and_text(
        folder.path(),
        &words("bake a.yaml -o out --for terrain3d --region-size 128"),
    );
    assert!(status == 1 && text.contains("bounds that start at multiples of 256 m"), "{text}");
}

#[test]
fn godot_takes_no_name_of_the_users_for_a_hint() {
    let folder = folder_with(
        "materials: {old_alpha: {color: 808080}}
floors: [{id: wheel, material: old_alpha, edits: [rect: {from: [0, 0], to: [1, 1]}]}]
objects:
  - {id: water_wheel_2, at: [0, 0]}
  - {id: Spawn-Vehicle, at: [0, 0]}
  - {id: a$noimp b, at: [0, 0]}
  - {id: col, at: [0, 0], model: rock}
  - {id: wheelbarrow, at: [0, 0]}",
    );
    succeed(folder.path(), &words("bake a.yaml -o . --for godot"));
    let glb = std::fs::read(folder.path().join("level.glb")).unwrap();
    let (root, names) = (glb_json(&glb), node_names(&glb));
    assert_eq!(
        names[1..6],
        ["water_wheel_2-", "Spawn-Vehicle-", "a_noimp b", "col", "wheelbarrow"]
    );
    assert!(names.contains(&"floor:wheel-".into()));
    assert_eq!(root["nodes"][1]["extras"], json!({"hf_id": "water_wheel_2"}));
    assert_eq!([&root["meshes"][1]["name"], &root["materials"][0]["name"]], ["col-", "old_alpha-"]);
}

#[test]
fn names_keep_their_letters_in_the_names_of_files() {
    let folder = folder_with(
        "materials: {песок: {color: c0b080}, 草/地: {color: 408040}, Песок: {color: c0b080}, मिट्टी: {color: 806040}}
terrain: {bounds: [0, 0, 9, 9], materials: [песок, 草/地, Песок, मिट्टी]}",
    );
    succeed(folder.path(), &words("bake a.yaml -o out --for unreal --only materials"));
    let names = Vec::from_iter(contents(folder.path().join("out")).into_keys());
    assert_eq!(
        names,
        words("weight_Песок_2.png weight_песок.png weight_मिट्टी.png weight_草_地.png")
    );
}

#[test]
fn an_obj_has_the_colours_of_the_gltf_where_blender_looks_for_them() {
    let folder = folder_with(
        "materials: {clay: {color: ff8000}, dusk: {texture: grey.png, color: '808080'}}
terrain: {bounds: [0, 0, 2, 2], materials: [clay]}
floors: [{material: clay, wall_material: dusk, edits: [rect: {from: [0, 0], to: [1, 1]}]}]",
    );
    std::fs::write(folder.path().join("grey.png"), hf_io::png::encode_gray8(1, &[128]).unwrap())
        .unwrap();
    succeed(folder.path(), &words("bake a.yaml -o out --only obj"));
    let files = contents(folder.path().join("out"));
    let library = str::from_utf8(&files["level.mtl"]).unwrap();
    for material in [
        "clay\nKd 1.0000 0.2159 0.0000",
        "blended_ff3700\nKd 1.0000 0.2157 0.0000",
        "dusk\nKd 1.0000 1.0000 1.0000",
    ] {
        assert!(library.contains(&format!("newmtl {material}")), "{library}");
    }
    // 0.2159 squared, as sRGB.
    assert_eq!(
        hf_io::png::decode_rgba(&files["level_dusk.png"], 1).unwrap().1,
        [[61, 61, 61, 255]]
    );
}

#[test]
fn the_preview_shows_the_ground_through_cut_out_leaves() {
    let picture = |alpha: u8| {
        let folder = folder_with(
            "terrain: {bounds: [-4, -4, 4, 4]}\nobjects: [{at: [0, 0], y: 1, model: leaf.glb, scale: 2}]",
        );
        let (mut glb, mut leaf) = (hf_io::gltf::Glb::new(), hf_synth::Model::default());
        leaf.mesh.positions = vec![[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
        (leaf.mesh.uvs, leaf.mesh.indices) =
            (vec![[0.0, 0.0], [0.0, 1.0], [1.0, 0.5]], vec![0, 1, 2]);
        let mut material = hf_synth::Material::new("leaf", [255; 3]);
        material.texture = Some(
            hf_io::png::encode_rgba(2, &[[255, 0, 0, alpha], [255, 0, 0, 255]]).unwrap().into(),
        );
        material.alpha = hf_synth::Alpha::Cutout(0.5);
        leaf.close_range(material);
        let mesh = glb.mesh("leaf", &leaf.mesh, &leaf.materials).unwrap();
        glb.node("leaf", "leaf", Default::default(), mesh);
        std::fs::write(folder.path().join("leaf.glb"), glb.finish().unwrap()).unwrap();
        succeed(folder.path(), &words("bake a.yaml -o . --only preview --preview-width 256"));
        let png = std::fs::read(folder.path().join("preview.png")).unwrap();
        let pixels = hf_io::png::decode_rgba(&png, u64::MAX).unwrap().1;
        pixels.iter().filter(|[red, green, ..]| *red > 128 && *green < 90).count() as f64
    };
    // The half of the texture that stays covers a quarter of the triangle.
    assert!((picture(0) / picture(255) - 0.25).abs() < 0.03);
}

#[test]
fn godot_gets_one_file_whose_colliders_are_named_and_not_stretched() {
    let folder = slope();
    succeed(folder.path(), &words("bake a.yaml -o out --for godot"));
    succeed(folder.path(), &words("check out/level.glb"));
    let files = contents(folder.path().join("out"));
    let meshes_and_scene = files.keys().filter(|name| !name.starts_with("terrain"));
    assert_eq!(Vec::from_iter(meshes_and_scene), ["level.glb", "level.tscn"]);
    let nodes = glb_json(&files["level.glb"])["nodes"].take();
    let ending = |end: &'static str| {
        nodes
            .as_array()
            .unwrap()
            .iter()
            .filter(move |node| node["name"].as_str().unwrap().ends_with(end))
    };
    assert!(ending("-colonly").count() == 2 && ending("-convcolonly").count() >= 5);
    assert!(ending("colonly").all(|node| node.get("scale").is_none()));
}

#[test]
fn a_selection_is_written_alone_at_its_scale() {
    let files = bake("--only level,collision --select yard,sp* --scale 100");
    assert_eq!(files.keys().collect::<Vec<_>>(), ["collision.glb", "level.glb"]);
    assert_eq!(
        node_names(&files["level.glb"]),
        ["hf:shell:v1:yard:0,0", "spawn", "floor:yard", "objects"]
    );
    let root = glb_json(&files["level.glb"]);
    assert_eq!(
        (numbers(&root["nodes"][0]["translation"]), numbers(&root["accessors"][0]["max"])[0]),
        (vec![3000.0, 4000.0, 3000.0], 600.0)
    );

    let (status, text) =
        status_and_text(slope().path(), &words("bake a.yaml -o out --select yrad"));
    assert_eq!(
        (status, &*text),
        (
            1,
            "error: a.yaml: --select \"yrad\" matches no group, layer, building, solid, object or scatter; the nearest is \"yard\"\n"
        )
    );
}

#[test]
fn instancing_holds_every_instance_in_a_node_for_each_chunk() {
    let files = bake("--only level,report --instancing --no-lods");
    let root = glb_json(&files["level.glb"]);
    let lists =
        root["nodes"].as_array().unwrap().iter().filter_map(|node| {
            node.pointer("/extensions/EXT_mesh_gpu_instancing/attributes/SCALE")
        });
    let count: u64 = lists
        .map(|accessor| {
            root["accessors"][accessor.as_u64().unwrap() as usize]["count"].as_u64().unwrap()
        })
        .sum();
    assert!(count > 10 && json(&files["report.json"])["instances"] == count);
    assert_eq!(root["extensionsRequired"], json!(["EXT_mesh_gpu_instancing"]));
}

#[test]
fn an_obj_is_not_mirrored_and_its_v_runs_the_other_way() {
    let files = bake("--only obj --select terrain");
    let [obj, library] =
        ["level.obj", "level.mtl"].map(|name| str::from_utf8(&files[name]).unwrap());
    assert!(
        library.contains("newmtl rock\n")
            && library.contains("map_Kd level_rock.png\n")
            && files.contains_key("level_rock.png")
    );
    let rows = |start| obj.lines().filter_map(move |line| line.strip_prefix(start));
    let parsed = |start| {
        rows(start)
            .map(|row| row.split(' ').map(|text| text.parse().unwrap()).collect())
            .collect::<Vec<Vec<f64>>>()
    };
    let (points, uvs) = (parsed("v "), parsed("vt "));
    assert!(points.iter().all(|point| (point[1] - true_height([point[0], point[2]])).abs() < 1e-4));
    for face in rows("f ") {
        let corners: Vec<usize> =
            face.split([' ', '/']).map(|index| index.parse::<usize>().unwrap() - 1).collect();
        let [a, b, c] = [0, 3, 6].map(|at| DVec3::from_slice(&points[corners[at]]));
        assert!((b - a).cross(c - a).y > 0.0);
        assert!((b.z - a.z) * (uvs[corners[4]][1] - uvs[corners[1]][1]) < 0.0 || a.z == b.z);
    }
}

#[test]
fn heights_past_a_given_range_are_refused_with_the_range_that_holds_them() {
    let folder = slope();
    for command in [
        "bake a.yaml -o out --only height",
        "bake a.yaml -o out --region-size 64",
        "convert a.yaml a.r16",
    ] {
        let (status, text) =
            status_and_text(folder.path(), &words(&format!("{command} --height-range 0,10")));
        assert!(status == 1 && text.ends_with("a range of -5,15 holds them\n"), "{text}");
        assert_eq!(contents(folder.path().into()).len(), 2);
    }
    succeed(folder.path(), &words("bake a.yaml -o out --only height --height-range -5,15"));
    succeed(folder.path(), &words("convert a.yaml a.exr --height-range 0,10"));
    assert_eq!(
        info(folder.path(), &words("out/height.png --at 0,0 --at 100,0 --at 100,50"))["samples"],
        json!([0.0, 32768.0, 65535.0])
    );
}

#[test]
fn info_gives_the_height_of_a_levels_ground() {
    let folder = slope();
    let samples = &info(folder.path(), &words("a.yaml --at -15,12.5 --at 72,52"))["samples"];
    assert_eq!(samples, &json!([-4.0, null]));
    let (status, text) = status_and_text(folder.path(), &words("info a.yaml --at 70,-75"));
    assert!(
        status == 1 && text.ends_with("outside the terrain, which goes from -20,10 to 80,60\n"),
        "{text}"
    );
}

#[test]
fn a_limit_says_how_to_raise_it_and_then_lets_the_level_through() {
    let layers: String = (0..1025).map(|index| format!("  - id: a{index}\n")).collect();
    let folder = folder_with(&format!("floors:\n{layers}"));
    let (status, text) = status_and_text(folder.path(), &words("info a.yaml"));
    assert!(
        status == 1 && text.contains("1024 (`layers`)\nhint: --limit layers=N raises it"),
        "{text}"
    );
    assert_eq!(
        info(folder.path(), &words("a.yaml --limit layers=2e3"))["layers"]
            .as_array()
            .unwrap()
            .len(),
        1025
    );
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_during_a_bake_leaves_every_file_as_it_was() {
    let folder = slope();
    succeed(folder.path(), &words("bake a.yaml -o out --preview-width 64"));
    let before = contents(folder.path().join("out"));
    // Files may have 25 kB or more, by the shell's size of a block. The first is smaller, and the next far larger.
    let script = "trap '' XFSZ; ulimit -f 50; exec \"$0\" bake a.yaml -o out --select spawn --only level,preview";
    let output = std::process::Command::new("sh")
        .args(["-c", script, HFORGE])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.stderr.starts_with(b"error: out/preview.png: cannot write here"), "{output:?}");
    assert!(contents(folder.path().join("out")) == before);
}
