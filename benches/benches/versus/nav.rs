use std::time::Duration;

use hf_benches::{Outcome, race, time};
use hf_io::Folder;
use hf_io::level::LevelFile;
use hf_level::document::{Fit, NavigationDef, ObjectDef};
use hf_level::{Action, Change, Document, Level, LiveScene, Scene};
use rerecast::{AreaType, ConfigBuilder, HeightfieldBuilder, PolygonNavmesh, TriMesh};

/// Places in the street, the inn, the plaza and a wood. The time is their mean.
const CRATES: [[f32; 2]; 6] =
    [[-12.0, 47.0], [14.0, 46.0], [-3.0, -4.0], [6.0, 5.0], [22.0, 14.0], [-20.0, -18.0]];

struct Village {
    document: Document,
    live: LiveScene,
    files: Folder,
}

impl Village {
    fn new(change: impl FnOnce(&mut Level)) -> Self {
        let file = LevelFile::read("../examples/village.level.yaml").unwrap();
        let mut level = file.level().clone();
        change(&mut level);
        let mut village = Self {
            document: Document::new(level).unwrap(),
            live: LiveScene::new(),
            files: file.folder(),
        };
        village.apply(Change::Navigation(None));
        village
    }

    fn apply(&mut self, change: Change) -> hf_level::Update {
        self.document.apply(change).unwrap();
        self.live.update(&self.document, &mut self.files).unwrap()
    }

    /// From the scene's colliders through to all tiles.
    fn navigate(&mut self) -> Duration {
        self.apply(Change::Navigation(None));
        time(|| self.apply(Change::Navigation(Some(NavigationDef::new()))))
    }

    fn put_crate(&mut self, [x, z]: [f32; 2], shift: f32) -> hf_level::Update {
        let object = ObjectDef::new([x + shift, z]).id("crate").model("rock").collider(Fit::Box);
        self.apply(Change::Objects(Action::replace(object)))
    }
}

/// rerecast knows no water, so the sea is drained: both then cover its bed.
pub fn whole() -> Outcome {
    let mut village =
        Village::new(|level| level.terrain.iter_mut().for_each(|def| def.sea_level = None));
    village.navigate();
    let soup = triangles(village.live.scene(), village.live.nodes());
    let (ours, theirs) =
        (village.live.scene().navigation[0].mesh.square_metres(), area(&recast(soup.clone())));
    eprintln!("The walkable area is {ours:.0} m², and rerecast's {theirs:.0} m².");
    assert!((ours / theirs - 1.0).abs() < 0.02);
    race(
        "nav",
        || village.navigate(),
        "rerecast 0.5",
        || {
            let soup = soup.clone();
            time(|| recast(soup))
        },
    )
}

pub fn edit() -> Outcome {
    let with_crate = |level: &mut Level| level.objects.push(ObjectDef::new([0.0, 0.0]).id("crate"));
    let (mut edited, mut fresh) = (Village::new(with_crate), Village::new(with_crate));
    edited.navigate();
    for village in [&mut edited, &mut fresh] {
        village.put_crate(CRATES[0], 0.0);
    }
    fresh.navigate();
    assert!(edited.live.scene().navigation == fresh.live.scene().navigation);
    let move_each = || {
        let moves = CRATES.map(|at| {
            edited.put_crate(at, 0.0);
            time(|| assert!(!edited.put_crate(at, 1.0).navigation.is_empty()))
        });
        moves.iter().sum::<Duration>() / CRATES.len() as u32
    };
    race("nav-edit", move_each, "our own `nav`, with the sea", || fresh.navigate())
}

fn triangles<'a>(scene: &Scene, nodes: impl Iterator<Item = &'a hf_level::Node>) -> TriMesh {
    let mut soup = TriMesh::default();
    let mut add = |colliders: &[hf_synth::Collider], matrix: [f32; 16]| {
        for (points, triangles) in colliders.iter().map(hf_synth::Collider::to_triangles) {
            let first = soup.vertices.len() as u32;
            let placed = |[x, y, z]: [f32; 3]| {
                [0, 1, 2].map(|row| {
                    matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]
                })
            };
            points.into_iter().for_each(|point| soup.vertices.push(placed(point).into()));
            triangles
                .into_iter()
                .for_each(|face| soup.indices.push(face.map(|at| first + at).into()));
        }
    };
    nodes.for_each(|node| add(&node.part.colliders, node.part.transform.matrix()));
    for scatter in &scene.scatter {
        scatter.instances.iter().for_each(|one| add(&scatter.model.colliders, one.matrix()));
    }
    soup.area_types = vec![AreaType::NOT_WALKABLE; soup.indices.len()];
    soup
}

/// Its documented steps, up to the polygons. It is spared the mesh of heights, which ours does not need.
fn recast(mut soup: TriMesh) -> PolygonNavmesh {
    let aabb = soup.compute_aabb().unwrap();
    let agent = ConfigBuilder {
        agent_height: 1.8,
        walkable_climb: 0.4,
        cell_height_fraction: 6.0,
        aabb,
        ..Default::default()
    };
    let config = agent.build();
    let (height, climb) = (config.walkable_height, config.walkable_climb);
    soup.mark_walkable_triangles(config.walkable_slope_angle);
    let field =
        HeightfieldBuilder { aabb, cell_size: config.cell_size, cell_height: config.cell_height };
    let mut field = field.build().unwrap();
    field.rasterize_triangles(&soup, climb).unwrap();
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(height, climb);
    field.filter_walkable_low_height_spans(height);
    let mut compact = field.into_compact(height, climb).unwrap();
    compact.erode_walkable_area(config.walkable_radius);
    compact.build_distance_field();
    compact.build_regions(0, config.min_region_area, config.merge_region_area).unwrap();
    let contours = compact.build_contours(
        config.max_simplification_error,
        config.max_edge_len,
        config.contour_flags,
    );
    contours.into_polygon_mesh(config.max_vertices_per_polygon).unwrap()
}

fn area(mesh: &PolygonNavmesh) -> f64 {
    let polygons = mesh.polygons.chunks(mesh.max_vertices_per_polygon.into()).map(|corners| {
        let corners = corners.iter().filter_map(|&at| mesh.vertices.get(usize::from(at)));
        let corners = corners.map(|corner| [corner.x, corner.z].map(f64::from));
        let edges = corners.clone().zip(corners.cycle().skip(1));
        edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
    });
    polygons.sum::<f64>() * f64::from(mesh.cell_size * mesh.cell_size)
}
