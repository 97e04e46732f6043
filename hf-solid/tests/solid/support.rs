use hf_grid::{Cell, CellRect, HeightSource, Heightfield, Transform};
use hf_solid::{Cave, Course, Outline, Solid, Solids, SpiralStairs};
use hf_synth::{Fault, FaultKind, Mesh, Mesher, check_meshes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` runs more of them.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let rng_seed = RngSeed::Fixed(19);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 30, ..Config::default() }
}

pub fn at(place: [f32; 3], degrees: f32) -> Transform {
    Transform::turned(place, degrees.to_radians()).unwrap()
}

/// What lies between some meshes and the plane at a height of `floor`.
pub fn volume<'a>(meshes: impl IntoIterator<Item = &'a (Transform, Mesh)>, floor: f64) -> f64 {
    let mut sum = 0.0;
    for (place, mesh) in meshes {
        for [a, b, c] in
            mesh.triangles().map(|corners| corners.map(|corner| place.to_world(corner)))
        {
            let area = ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0;
            sum += area * ((a[1] + b[1] + c[1]) / 3.0 - floor);
        }
    }
    sum
}

pub fn faults(meshes: &[(Transform, Mesh)]) -> Vec<Fault> {
    check_meshes(meshes.iter().map(|(place, mesh)| (*place, mesh)))
}

/// Cracks and T-junctions, but for the rim of ground that reaches `half` metres from the origin.
pub fn cracks(meshes: &[(Transform, Mesh)], half: f64) -> Vec<Fault> {
    let mut faults = faults(meshes);
    faults.retain(|fault| matches!(fault.kind, FaultKind::OpenEdge | FaultKind::TJunction));
    faults.retain(|fault| fault.at[0].abs().max(fault.at[2].abs()) < half - 1e-3);
    faults
}

/// Every mesh of the ground with the solids, each chunk of `side` quads cut by itself.
pub fn cut_in_chunks(solids: &Solids, ground: &Heightfield, side: u32) -> Vec<(Transform, Mesh)> {
    let (bounds, mut meshes) = (ground.bounds(), Vec::new());
    for chunk in CellRect::new(bounds.min(), bounds.max().map(|c| c - 1)).chunks(side).cells() {
        let quads = CellRect::of_chunk(chunk, side);
        let (cut, mut rest, mut mesh) =
            (solids.cut(ground, quads), ground.clone(), Mesh::default());
        cut.replaced.iter().for_each(|&quad| _ = rest.set_hole(quad, true));
        meshes.push((Mesher::new().terrain(&rest, quads, &mut mesh), mesh));
        meshes
            .extend(cut.faces.into_values().chain([cut.ground]).map(|mesh| (cut.transform, mesh)));
    }
    meshes
}

/// Samples from -`half` to `half`.
pub fn ground(half: i32, height: impl Fn(Cell) -> f32) -> Heightfield {
    let samples = CellRect::new([-half; 2], [half; 2]);
    let mut ground = Heightfield::default().with_bounds(samples);
    ground.write(samples, &samples.cells().map(height).collect::<Vec<_>>()).unwrap();
    ground
}

/// All of some ground, closed by walls and a copy of itself at the height `floor`.
pub fn slab(ground: &Heightfield, floor: f32) -> Solid {
    let mut mesh = Mesh::default();
    let place = Mesher::new().terrain(ground, ground.bounds(), &mut mesh);
    let (count, top) = (mesh.positions.len() as u32, mesh.indices.clone());
    let sides = |one: &[u32]| [(one[0], one[1]), (one[1], one[2]), (one[2], one[0])];
    let edges: std::collections::BTreeSet<_> = top.chunks(3).flat_map(sides).collect();
    mesh.positions.extend(mesh.positions.clone().into_iter().map(|[x, _, z]| [x, floor, z]));
    mesh.indices.extend(top.iter().rev().map(|index| index + count));
    for &(a, b) in edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))) {
        mesh.indices.extend([b, a, a + count, b, a + count, b + count]);
    }
    Solid::from_mesh(&place, &mesh)
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub form: u8,
    pub size: [f32; 3],
    pub place: [f32; 3],
    pub degrees: f32,
    pub carves: bool,
}

impl Sample {
    pub fn solid(&self) -> Solid {
        let [x, y, z] = self.size;
        let solid = match self.form {
            0 | 1 => Solid::cuboid(self.size),
            2 => Solid::wedge(self.size),
            3 => Solid::cylinder(x / 2.0, y, 12),
            4 => Solid::cone(x / 2.0, 0.0, y, 8),
            5 => Solid::sphere(x / 2.0, 12),
            6 => Solid::arch(self.size, 12),
            7 => {
                let corners = [[0.0, 0.0], [x, 0.0], [x, z], [x / 2.0, z / 2.0], [0.0, z]];
                Solid::extrusion(&Outline::new(&corners).unwrap(), y)
            }
            8 => {
                SpiralStairs::new(1.0 + x / 4.0, y).unwrap().with_step_height(0.5).unwrap().solid()
            }
            9 => {
                let section =
                    Outline::new(&[[-0.5, 0.0], [0.5, 0.0], [0.25, y], [-0.25, y]]).unwrap();
                Course::new(&[[-x, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, z]])
                    .map(|path| path.sweep(&section))
            }
            _ => {
                let cave =
                    Cave::new(&[[-x, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, z]], 1.5).unwrap();
                cave.with_roughness(0.3, 1).unwrap().with_detail(0.8).unwrap().solid()
            }
        };
        solid.unwrap().placed(&at(self.place, self.degrees))
    }
}

/// Half of them have round numbers, so that faces lie along each other and along the chunks' borders.
pub fn samples() -> impl Strategy<Value = Vec<Sample>> {
    let one = (0..11u8, [1.0..6.0f32, 1.0..6.0, 1.0..6.0], [-6.0..6.0f32, -4.0..2.0, -6.0..6.0]);
    let one = (one, 0.0..360.0f32, any::<[bool; 2]>());
    let one = one.prop_map(|((form, size, place), degrees, [is_round, carves])| match is_round {
        true => {
            let (size, place) = (size.map(|side| (side / 2.0).ceil() * 2.0), place.map(f32::round));
            Sample { form, size, place, degrees: (degrees / 90.0).round() * 90.0, carves }
        }
        false => Sample { form, size, place, degrees, carves },
    });
    prop::collection::vec(one, 1..6)
}

pub fn chained(samples: &[Sample]) -> Solids {
    let mut solids = Solids::new();
    for sample in samples {
        if sample.carves {
            solids.carve(sample.solid())
        } else {
            solids.add(sample.solid())
        };
    }
    solids
}
