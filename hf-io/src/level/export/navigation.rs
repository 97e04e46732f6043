//! Navigation meshes as glTF, and as a scene for Godot.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use glam::DVec3;
use hf_grid::Transform;
use hf_level::Navigation;
use hf_level::nav::{Face, Link, LinkKind, Welded};
use hf_synth::Collider;
use serde_json::json;

use crate::Error;
use crate::gltf::Glb;

/// A mesh counts from a corner of its first tile, so that it stays precise far from the world's origin.
fn welded(navigation: &Navigation) -> (Welded, DVec3) {
    let Navigation { mesh, tiles, .. } = navigation;
    let first = mesh.polygons_in(*tiles).next().map_or([0, 0], |polygon| polygon.id().tile());
    let [x, z] = first.map(|at| (f64::from(at) * mesh.agent().tile_size() / 512.0).round() * 512.0);
    (mesh.welded(*tiles, [x, 0.0, z]), DVec3::new(x, 0.0, z))
}

/// The vertices that some faces use, and a way from their old indices to their new ones.
fn own_vertices(welded: &Welded, faces: &[&Face]) -> (Vec<[f32; 3]>, impl Fn(u32) -> u32 + use<>) {
    let used = Vec::from_iter(BTreeSet::from_iter(
        faces.iter().flat_map(|face| face.corners.iter().copied()),
    ));
    let points = used.iter().map(|&at| welded.vertices[at as usize]).collect();
    (points, move |old| used.partition_point(|&known| known < old) as u32)
}

fn faces_by<K: Ord>(welded: &Welded, key: impl Fn(&Face) -> K) -> BTreeMap<K, Vec<&Face>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    welded.faces.iter().for_each(|face| groups.entry(key(face)).or_default().push(face));
    groups
}

fn kind_of(link: &Link) -> &'static str {
    if link.kind == LinkKind::Ladder { "ladder" } else { "drop" }
}

pub(super) fn add(navigation: &Navigation, glb: &mut Glb) -> Result<(), Error> {
    let ((welded, origin), units) = (welded(navigation), glb.units());
    let agent = navigation.mesh.agent();
    let lengths =
        [agent.radius(), agent.height(), agent.climb()].map(|metres| metres * units as f32);
    let agent = json!({"radius": lengths[0], "height": lengths[1], "climb": lengths[2], "slope": agent.slope().to_degrees()});
    for (area, faces) in faces_by(&welded, |face| face.area) {
        let (area, (points, index_of)) = (&welded.areas[area], own_vertices(&welded, &faces));
        let triangles =
            faces.iter().flat_map(|face| &face.triangles).map(|corners| corners.map(&index_of));
        let mut extras = json!({"material": area.material(), "cost": area.cost(), "agent": agent});
        let mut name = format!("area:{}", area.material());
        if let Some(door) = area.door() {
            (extras["door"], name) = (door.into(), format!("door:{door}:{}", area.material()));
        }
        let mesh = glb
            .collider(&name, &Collider::TriangleMesh { points, triangles: triangles.collect() })?;
        let pose = Transform::IDENTITY.shifted(origin.into()).into();
        glb.node_with("navmesh", &name, pose, Some(mesh), json!({"extras": extras}));
    }
    for (index, link) in navigation.mesh.links_in(navigation.tiles).iter().enumerate() {
        let [from, to] = [link.from, link.to].map(|end| end.position.map(f64::from));
        let extras = json!({"link": kind_of(link), "to": to.map(|metres| metres * units), "two_way": link.kind == LinkKind::Ladder});
        let (name, pose) =
            (format!("{}_{index}", kind_of(link)), Transform::IDENTITY.shifted(from).into());
        glb.node_with("links", &name, pose, None, json!({"extras": extras}));
    }
    Ok(())
}

/// Godot has a cost for each region, and joins regions where they share an edge. So there is one for each
/// cost, and one for each door, which a game can then switch off.
pub(super) fn godot_scene(navigation: &Navigation, units: f64) -> String {
    let ((welded, origin), agent) = (welded(navigation), navigation.mesh.agent());
    let numbers =
        |point: [f64; 3]| point.map(|metres| ((metres * units) as f32).to_string()).join(", ");
    let (mut resources, mut nodes) = (String::new(), String::new());
    let groups = faces_by(&welded, |face| {
        (welded.areas[face.area].door(), welded.areas[face.area].cost().to_bits())
    });
    for (index, ((door, cost), faces)) in groups.into_iter().enumerate() {
        let (points, index_of) = own_vertices(&welded, &faces);
        let points: Vec<_> =
            points.into_iter().map(|point| numbers(point.map(f64::from))).collect();
        let polygon = |face: &&Face| {
            // Godot's front faces are clockwise. The first three corners stay the first.
            let (first, rest) = face.corners.split_at(3);
            let corners =
                first.iter().rev().chain(rest.iter().rev()).map(|&at| index_of(at).to_string());
            format!("PackedInt32Array({})", corners.collect::<Vec<_>>().join(", "))
        };
        _ = writeln!(
            resources,
            "[sub_resource type=\"NavigationMesh\" id=\"mesh_{index}\"]\nvertices = PackedVector3Array({})\npolygons = [{}]\nagent_height = {}\nagent_radius = {}\n",
            points.join(", "),
            faces.iter().map(polygon).collect::<Vec<_>>().join(", "),
            agent.height() * units as f32,
            agent.radius() * units as f32,
        );
        _ = writeln!(
            nodes,
            "[node name=\"{}_{index}\" type=\"NavigationRegion3D\" parent=\".\"]\nposition = Vector3({})\nnavigation_mesh = SubResource(\"mesh_{index}\")\nuse_edge_connections = false\ntravel_cost = {}\n{}",
            if door.is_some() { "door" } else { "ground" },
            numbers(origin.into()),
            f32::from_bits(cost),
            door.map_or(String::new(), |name| format!("metadata/door = {}\n", json!(name))),
        );
    }
    for (index, link) in navigation.mesh.links_in(navigation.tiles).iter().enumerate() {
        let [from, to] = [link.from, link.to].map(|end| numbers(end.position.map(f64::from)));
        _ = writeln!(
            nodes,
            "[node name=\"{}_{index}\" type=\"NavigationLink3D\" parent=\".\"]\nbidirectional = {}\nstart_position = Vector3({from})\nend_position = Vector3({to})\ntravel_cost = 4\n",
            kind_of(link),
            link.kind == LinkKind::Ladder,
        );
    }
    format!("[gd_scene format=3]\n\n{resources}[node name=\"navmesh\" type=\"Node3D\"]\n\n{nodes}")
}
