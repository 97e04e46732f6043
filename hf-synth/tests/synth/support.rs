use hf_grid::*;
use hf_synth::*;
use proptest::collection::vec;
use proptest::prelude::*;

pub fn room(name: &str, y: f32, from: Cell, to: Cell) -> Layer {
    let mut layer = Layer::new(name);
    layer.set_grid(PaintGrid::default().with_y(y).unwrap()).unwrap();
    layer.fill_rect(CellRect::new(from, to), true).unwrap();
    layer
}

pub fn stack_of<const N: usize>(layers: [Layer; N]) -> (LayerStack, [LayerId; N]) {
    let mut stack = LayerStack::new();
    let ids = layers.map(|layer| stack.add(layer).unwrap());
    (stack, ids)
}

pub fn open(layer: &mut Layer, from: Cell, to: Cell, opening: Opening) {
    Edge::line(from, to).unwrap().for_each(|edge| _ = layer.set_opening(edge, Some(opening)));
}

pub fn partition(layer: &mut Layer, from: Cell, to: Cell) {
    Edge::line(from, to).unwrap().for_each(|edge| _ = layer.set_partition(edge, true));
}

pub fn build(stack: &LayerStack, connectors: &[Connector]) -> Reconciler {
    let mut scene = Reconciler::new().with_boxes(true);
    scene.update(&mut stack.clone(), connectors);
    scene
}

pub fn build_one(layer: &Layer) -> Reconciler {
    build(&stack_of([layer.clone()]).0, &[])
}

/// Everything but heightmap floors, which are open surfaces.
pub fn solids(scene: &Reconciler) -> impl Iterator<Item = &Part> {
    scene.parts().filter(|(id, _)| !matches!(id, ItemId::Ground(..))).map(|(_, part)| part)
}

pub fn faults(scene: &Reconciler) -> Vec<String> {
    let found = check_meshes(solids(scene).map(|part| (part.transform, &part.mesh)));
    found.iter().take(8).map(Fault::to_string).collect()
}

#[track_caller]
pub fn assert_clean(scene: &Reconciler) {
    assert_eq!(faults(scene), [""; 0]);
}

pub type Triangle = [[f64; 3]; 3];

pub fn triangles(scene: &Reconciler) -> Vec<Triangle> {
    let of_part = |part: &Part| -> Vec<Triangle> {
        part.mesh.triangles().map(|t| t.map(|p| part.transform.to_world(p))).collect()
    };
    solids(scene).flat_map(of_part).collect()
}

pub fn collision(scene: &Reconciler) -> Vec<Triangle> {
    let mut all = Vec::new();
    for part in solids(scene) {
        for (points, faces) in part.colliders.iter().map(Collider::to_triangles) {
            all.extend(
                faces.iter().map(|f| f.map(|i| part.transform.to_world(points[i as usize]))),
            );
        }
    }
    all
}

pub fn volume(triangles: &[Triangle]) -> f64 {
    let prism = |[a, b, c]: &Triangle| {
        let area = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
        area * (a[1] + b[1] + c[1]) / 6.0
    };
    triangles.iter().map(prism).sum()
}

/// The heights, in millimetres, between which an upright line is inside the triangles' solids.
pub fn column(triangles: &[Triangle], x: f64, z: f64) -> Vec<[i64; 2]> {
    // The nudge keeps the line off the diagonals of faces.
    let (x, z) = (x + 1.3e-5, z + 2.9e-5);
    let mut crossings = Vec::new();
    for t in triangles {
        let side = |a: [f64; 3], b: [f64; 3]| (a[2] - z) * (b[0] - x) - (a[0] - x) * (b[2] - z);
        let weights = [side(t[1], t[2]), side(t[2], t[0]), side(t[0], t[1])];
        let sum: f64 = weights.iter().sum();
        if weights.iter().all(|w| w * sum > 0.0) {
            let y: f64 = (0..3).map(|i| weights[i] * t[i][1] / sum).sum();
            crossings.push(((y * 1000.0).round() as i64, sum > 0.0));
        }
    }
    crossings.sort_unstable();
    let (mut spans, mut depth) = (Vec::<[i64; 2]>::new(), 0);
    for (y, faces_up) in crossings {
        if depth == 0 {
            spans.push([y, y]);
        }
        depth += if faces_up { -1 } else { 1 };
        spans.last_mut().unwrap()[1] = y;
    }
    spans
}

#[derive(Clone, Debug)]
pub enum Edit {
    Rect(Cell, Cell, bool),
    Material(Cell, u8),
    WallHeight(Cell, Option<f32>),
    Partition(Cell, bool, i32),
    Opening(Cell, bool, f32, Option<f32>),
    Ground(Cell, f32),
}

pub fn cell() -> impl Strategy<Value = Cell> + Clone {
    [-5..5, -5..5]
}

pub fn fill() -> impl Strategy<Value = Edit> {
    let rect =
        |([x, z], [w, d], filled): (Cell, Cell, bool)| Edit::Rect([x, z], [x + w, z + d], filled);
    (cell(), prop_oneof![Just([0, 0]), [0..5, 0..5]], prop::bool::weighted(0.7)).prop_map(rect)
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let pick = |values: &'static [f32]| prop::sample::select(values);
    prop_oneof![
        5 => fill(),
        1 => (cell(), 0..3u8).prop_map(|(at, id)| Edit::Material(at, id)),
        1 => (cell(), prop::option::of(pick(&[0.0, 1.0, 3.1, 7.0]))).prop_map(|(at, h)| Edit::WallHeight(at, h)),
        2 => (cell(), any::<bool>(), 1..5).prop_map(|(at, x, n)| Edit::Partition(at, x, n)),
        3 => (cell(), any::<bool>(), pick(&[0.0, 1.0, 1.2, 2.4]), prop::option::of(pick(&[0.2, 1.2, 2.8])))
            .prop_map(|(at, x, sill, h)| Edit::Opening(at, x, sill, h)),
        1 => (cell(), -1.0..1f32).prop_map(|(at, h)| Edit::Ground(at, h)),
    ]
}

pub fn apply(layer: &mut Layer, edit: &Edit) {
    let ahead = |[x, z]: Cell, along_x: bool, n: i32| if along_x { [x + n, z] } else { [x, z + n] };
    match *edit {
        Edit::Rect(a, b, filled) => _ = layer.fill_rect(CellRect::new(a, b), filled).unwrap(),
        Edit::Material(at, material) => {
            _ = layer.set_paint(at, CellPaint { material, blend: [material; 3] })
        }
        Edit::WallHeight(at, height) => _ = layer.set_wall_height(at, height).unwrap(),
        Edit::Partition(at, along_x, n) => partition(layer, at, ahead(at, along_x, n)),
        Edit::Opening(at, along_x, sill, height) => {
            for edge in Edge::line(at, ahead(at, along_x, 2)).unwrap() {
                layer.add_opening(edge, Opening::new(sill, height).unwrap()).unwrap();
            }
        }
        Edit::Ground(at, height) => _ = layer.edit_heightmap(|map| map.set(at, height).unwrap()),
    }
}

/// How to paint a layer. A failing test prints it, where a layer would print little of use.
#[derive(Clone, Debug)]
pub struct Sketch {
    cell_size: f32,
    chunk_size: u32,
    y: f32,
    degrees: f32,
    ceiling: bool,
    hilly: bool,
    edits: Vec<Edit>,
}

impl Sketch {
    pub fn layer(&self, name: &str) -> Layer {
        let mut layer = Layer::new(name);
        let turn = Transform::turned([0.0; 3], self.degrees.to_radians()).unwrap();
        let grid = PaintGrid::default().with_cell_size(self.cell_size).unwrap();
        layer.set_grid(grid.with_y(self.y).unwrap().with_transform(turn)).unwrap();
        let structure = Structure::default().with_walls_following_ground(true);
        layer.set_structure(structure.with_ceiling(self.ceiling)).unwrap();
        layer.set_chunk_size(self.chunk_size).unwrap();
        layer.set_heightmap(self.hilly.then(Heightfield::default));
        self.edits.iter().for_each(|edit| apply(&mut layer, edit));
        layer
    }
}

/// Any chunk size, cells that may be narrower than the walls, and sometimes a turn or a heightmap.
pub fn sketch(heights: &'static [f32]) -> impl Strategy<Value = Sketch> {
    use prop::sample::select;
    let sizes = (select(&[1.0, 1.0, 1.0, 0.5, 0.3, 0.1][..]), select(&[32, 4, 3][..]));
    let degrees = prop_oneof![6 => Just(0.0), 1 => Just(90.0), 1 => Just(30f32)];
    let flags = (any::<bool>(), prop::bool::weighted(0.15));
    (sizes, select(heights), degrees, flags, vec(edit(), 1..24)).prop_map(
        |((cell_size, chunk_size), y, degrees, (ceiling, hilly), edits)| Sketch {
            cell_size,
            chunk_size,
            y,
            degrees,
            ceiling,
            hilly,
            edits,
        },
    )
}

/// Connectors between filled cells of two layers, picked by index.
pub fn connect(
    stack: &LayerStack,
    [a, b]: [LayerId; 2],
    picks: &[(usize, usize, bool, u32)],
) -> Vec<Connector> {
    let landing = |layer: LayerId, pick: usize| {
        let cells: Vec<Cell> = stack[layer].cells().iter().collect();
        Some(Landing { layer, cell: *cells.get(pick % cells.len().max(1))? })
    };
    let connector = |&(from, to, stairs, width): &(usize, usize, bool, u32)| {
        let kind = if stairs { ConnectorKind::Stairs } else { ConnectorKind::Ramp };
        let style = ConnectorStyle::default().with_kind(kind).with_width(width).unwrap();
        Some(Connector::new(landing(a, from)?, landing(b, to)?, style))
    };
    picks.iter().filter_map(connector).collect()
}

pub fn picks() -> impl Strategy<Value = Vec<(usize, usize, bool, u32)>> {
    vec((0..1000usize, 0..1000usize, any::<bool>(), 1..3u32), 0..3)
}
