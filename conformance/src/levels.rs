use hf_grid::{HeightSource, Seed};
use hf_level::nav::NavMesh;
use hf_level::{Level, Node, ProblemKind, Scene};

use crate::files::MadeUp;
use crate::hash::{Hash, Hashes};

pub fn hashes() -> Hashes {
    let levels = [
        ("banks", include_str!("../v1/banks.level.json")),
        ("bays", include_str!("../v1/bays.level.json")),
        ("everything", include_str!("../v1/everything.level.json")),
        ("land", include_str!("../v1/land.level.json")),
        ("options", include_str!("../v1/options.level.json")),
        ("snapshots", include_str!("../v1/snapshots.level.json")),
        ("works", include_str!("../v1/works.level.json")),
    ];
    let mut hashes = Hashes::new();
    for (name, text) in levels {
        let level: Level = serde_json::from_str(text).expect("a valid level");
        let mut scene = level.build(&mut MadeUp).expect("a level that builds");
        // An edit that changed nothing would be pinned by nothing.
        assert!(
            !scene.warnings.iter().any(|one| one.kind == ProblemKind::NoEffect),
            "{:?}",
            scene.warnings
        );
        let (stored, full) = (stored(&scene), meshes(&scene.nodes()));
        let navigation = scene.navigation.first().map(|one| ("navigation", polygons(&one.mesh)));
        scene.set_max_error(Some(0.1)).expect("a valid error");
        scene.buildings.clear();
        let made = [("meshes", full), ("adaptive", meshes(&scene.nodes()))];
        hashes.extend(stored.map(|(what, hash)| (format!("stored {name} {what}"), hash)));
        hashes.extend(
            made.into_iter()
                .chain(navigation)
                .map(|(what, hash)| (format!("made {name} {what}"), hash)),
        );
    }
    hashes
}

/// What no later release may change.
fn stored(scene: &Scene) -> [(&'static str, Seed); 5] {
    let (terrain, start) = (scene.terrain.as_ref().expect("a terrain"), Seed::default());
    let samples = || terrain.samples().cells();
    let heights = samples()
        .flat_map(|at| [terrain.heights.height(at).to_bits(), terrain.heights.is_hole(at).into()]);
    let weights = samples()
        .flat_map(|at| terrain.weights.mix(at))
        .map(|(id, weight)| u32::from(id) << 8 | u32::from(weight));
    let cells = scene.layers.iter().flat_map(|(_, layer)| {
        layer.cells().iter().flat_map(|at| {
            let (paint, wall) = (layer.paint(at), layer.wall_height(at).unwrap_or(-1.0));
            let [b, c, d] = paint.blend;
            [
                at[0] as u32,
                at[1] as u32,
                u32::from_le_bytes([paint.material, b, c, d]),
                wall.to_bits(),
                layer.ground(at).to_bits(),
            ]
        })
    });
    let instances = scene.scatter.iter().flat_map(|scatter| scatter.instances.iter());
    let instances = instances.fold(start, |hash, one| hash.mix(one.id()).floats(&one.matrix()));
    let instances = scene
        .objects
        .iter()
        .fold(instances, |hash, one| hash.floats(&one.position).floats(&one.rotation));
    let pieces = scene
        .buildings
        .values()
        .flat_map(|house| house.building.placements().iter().map(move |piece| (house, piece)));
    let pieces = pieces.fold(start, |hash, (house, one)| {
        hash.named(&one.piece().to_string()).floats(&one.transform(&house.transform).matrix())
    });
    [
        ("heights", start.words(heights)),
        ("paint", start.words(weights)),
        ("cells", start.words(cells)),
        ("instances", instances),
        ("buildings", pieces),
    ]
}

fn meshes(nodes: &[Node]) -> Seed {
    nodes.iter().fold(Seed::default(), |hash, Node { name, part, .. }| {
        hash.named(name)
            .floats(&part.transform.matrix())
            .mesh(&part.mesh)
            .colliders(&part.colliders)
    })
}

fn polygons(mesh: &NavMesh) -> Seed {
    let corners = mesh.polygons().flat_map(|polygon| polygon.corners());
    let links = mesh.links().into_iter().flat_map(|link| [link.from.position, link.to.position]);
    corners.chain(links).fold(Seed::default(), |hash, point| hash.floats(&point))
}
