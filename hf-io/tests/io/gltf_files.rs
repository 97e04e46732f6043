use hf_io::level::{Export, LevelFile};

fn nodes() -> Vec<hf_level::Node> {
    let text = "terrain: {bounds: [0, 0, 70, 3]}\nfloors: [{id: a, angle: 90, at: [5, 0], edits: [{rect: {from: [0, 0], to: [2, 1]}}]}]";
    let file = LevelFile::parse(text.into(), "a.yaml").unwrap();
    file.build(&mut file.folder()).unwrap().nodes()
}

#[test]
fn another_reader_finds_the_same_names_places_and_triangles() {
    let nodes = nodes();
    let file =
        gltf::Gltf::from_slice(&Export::new(&Default::default(), &nodes).level_glb().unwrap())
            .unwrap();
    let names: Vec<_> = file.nodes().map(|node| node.name().unwrap()).collect();
    assert_eq!(names, ["terrain_0_0", "terrain_1_0", "hf:shell:v1:a:0,0", "floor:a", "terrain"]);
    for (ours, theirs) in nodes.iter().zip(file.nodes()) {
        let matrix = theirs.transform().matrix();
        assert!(
            matrix
                .as_flattened()
                .iter()
                .zip(ours.part.transform.matrix())
                .all(|(a, b)| (a - b).abs() < 1e-6)
        );
        let mut corners = Vec::new();
        for (primitive, material) in theirs.mesh().unwrap().primitives().zip(&ours.materials) {
            assert_eq!(primitive.material().name(), Some(material.name.as_str()));
            let reader = primitive.reader(|_| file.blob.as_deref());
            let positions: Vec<_> = reader.read_positions().unwrap().collect();
            corners.extend(
                reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]),
            );
        }
        let sorted = |mut triangles: Vec<[[f32; 3]; 3]>| {
            triangles.sort_by(|a, b| a.partial_cmp(b).unwrap());
            triangles
        };
        assert_eq!(
            sorted(corners.as_chunks().0.to_vec()),
            sorted(ours.part.mesh.triangles().collect())
        );
    }
}

#[test]
fn box_colliders_are_one_cube_scaled() {
    let file = gltf::Gltf::from_slice(
        &Export::new(&Default::default(), &nodes()).collision_glb().unwrap(),
    )
    .unwrap();
    assert_eq!(file.meshes().len(), 3);
    let boxes = file.nodes().filter(|node| node.name().unwrap().contains(":box_"));
    let volume: f32 =
        boxes.map(|node| node.transform().decomposed().2.iter().product::<f32>()).sum();
    assert!((volume - (6.0 * 0.2 + (3.4 * 2.4 - 6.0) * 3.0)).abs() < 1e-4);
}

#[test]
fn a_mesh_that_does_not_fit_together_is_refused() {
    let (mut glb, mut mesh) = (hf_io::gltf::Glb::new(), nodes().remove(0).part.mesh);
    let material = [hf_synth::Material::new("a", [9; 3])];
    assert!(glb.mesh("a", &mesh, &[]).is_err());
    mesh.indices[0] = u32::MAX;
    assert!(glb.mesh("a", &mesh, &material).is_err());
}

#[test]
fn objects_are_named_nodes_with_their_properties_as_extras() {
    let text = "objects:
      - {id: spawn, at: [2, 3], angle: 180, props: {team: red, waves: [1, 2.5], y: {n: true}}}
      - {id: oak, at: [0, 0], y: 4, model: tree, scale: 2}
      - {id: elm, at: [9, 0], model: tree}";
    let file = LevelFile::parse(text.into(), "a").unwrap();
    let bytes = Export::new(&file.build(&mut file.folder()).unwrap(), &[]).level_glb().unwrap();
    let root: serde_json::Value =
        serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let [spawn, oak, elm, group] = &root["nodes"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(
        spawn["extras"],
        serde_json::json!({"team": "red", "waves": [1, 2.5], "y": {"n": true}})
    );
    assert!(spawn["name"] == "spawn" && spawn["rotation"][1] == 1.0 && spawn["mesh"].is_null());
    assert!(oak["translation"][1] == 4.0 && oak["scale"][0] == 2.0 && group["name"] == "objects");
    assert!(oak["mesh"] == 0 && elm["mesh"] == 0);
}
