use std::f64::consts::PI;

use hf_grid::Transform;
use hf_solid::{Cave, Course, Outline, Solid, SolidError, Solids, SpiralStairs};
use hf_synth::{Mesh, Surface};

use crate::support::{at, faults, volume};

fn alone(solid: Solid) -> [(Transform, Mesh); 1] {
    [(Transform::IDENTITY, Solids::new().add(solid).mesh())]
}

fn square() -> Outline {
    Outline::new(&[[-0.5, 0.0], [0.5, 0.0], [0.5, 1.0], [-0.5, 1.0]]).unwrap()
}

#[test]
fn each_form_is_clean_and_has_the_volume_of_its_formula() {
    let ell = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [3.0, 1.0], [3.0, 0.0]];
    let ring = [[0.0; 3], [4.0, 0.0, 0.0], [4.0, 0.0, 4.0], [0.0, 0.0, 4.0], [0.0; 3]];
    let stairs = SpiralStairs::new(2.0, 2.0).unwrap().with_inner_radius(1.0).unwrap();
    let cave = Cave::new(&[[0.0; 3], [10.0, 0.0, 0.0]], 2.0).unwrap().with_detail(0.25).unwrap();
    let forms = [
        (Solid::cuboid([2.0, 3.0, 4.0]), 24.0),
        (Solid::wedge([2.0, 3.0, 4.0]), 12.0),
        (Solid::cylinder(2.0, 3.0, 64), 12.0 * PI),
        (Solid::cone(2.0, 0.0, 3.0, 64), 4.0 * PI),
        (Solid::sphere(3.0, 64), 36.0 * PI),
        (Solid::arch([2.0, 3.0, 4.0], 64), 16.0 + 2.0 * PI),
        (Solid::arch([4.0, 1.0, 1.0], 64), PI),
        (Solid::extrusion(&Outline::new(&ell).unwrap(), 2.0), 8.0),
        (stairs.with_turns(-1.0).unwrap().solid(), 0.3 * PI * 0.2 * 19.0),
        (Course::new(&ring).map(|ring| ring.sweep(&square())), 16.0),
        (cave.solid(), 40.0 * PI + 32.0 / 3.0 * PI),
    ];
    for (index, (solid, expected)) in forms.into_iter().enumerate() {
        let meshes = alone(solid.unwrap().placed(&at([3.0, 1.0, -2.0], 25.0)));
        assert_eq!(faults(&meshes), [], "form {index}");
        let found = volume(&meshes, 0.0);
        assert!((found / expected - 1.0).abs() < 0.01, "form {index}: {found}, not {expected}");
    }
}

#[test]
fn curves_are_shaded_as_round_and_uvs_are_metres() {
    let mut tower = Solids::new();
    tower.add(Solid::cylinder(5.0, 12.0, 32).unwrap());
    tower.carve(Solid::cylinder(4.0, 12.0, 32).unwrap().placed(&at([0.0, 0.2, 0.0], 0.0)));
    tower.carve_lined(Solid::cuboid([1.0, 2.0, 3.0]).unwrap().placed(&at([0.0, 0.2, 4.5], 0.0)));
    let mesh = tower.mesh();
    let surfaces: Vec<_> = mesh.ranges.iter().map(|range| range.surface).collect();
    assert_eq!(surfaces, [Surface::Solid(0), Surface::Solid(2)]);

    let length = |v: [f32; 3]| v.iter().map(|c| c * c).sum::<f32>().sqrt();
    for &index in &mesh.indices[..mesh.ranges[0].indices.end as usize] {
        let ([x, _, z], normal) = (mesh.positions[index as usize], mesh.normals[index as usize]);
        let radius = length([x, 0.0, z]);
        let outwards = (x * normal[0] + z * normal[2]) / radius * (radius - 4.5).signum();
        assert!(normal[1].abs() == 1.0 || outwards > 0.9999, "{normal:?} at {x}, {z}");
    }
    for pair in mesh.indices.chunks(3).map(|corners| [corners[0] as usize, corners[1] as usize]) {
        let ([a, b], [s, t]) = (pair.map(|at| mesh.positions[at]), pair.map(|at| mesh.uvs[at]));
        let [metres, uvs] =
            [[a[0] - b[0], a[1] - b[1], a[2] - b[2]], [s[0] - t[0], s[1] - t[1], 0.0]];
        assert!((length(metres) - length(uvs)).abs() < 1e-3);
    }
}

#[test]
fn a_carve_that_is_flush_with_a_turned_wall_goes_through_it() {
    for degrees in [0.0, 15.0, 33.3, 90.0, 211.0] {
        let (place, mut gate) = (at([20.0, 0.3, 7.0], degrees), Solids::new());
        gate.add(Solid::cuboid([8.0, 6.0, 2.0]).unwrap().placed(&place));
        gate.carve(Solid::cuboid([3.0, 4.0, 2.0]).unwrap().placed(&place));
        let meshes = [(Transform::IDENTITY, gate.mesh())];
        assert_eq!(faults(&meshes), [], "{degrees}");
        let in_doorway = |corners: [[f32; 3]; 3]| {
            let middle =
                [0, 1, 2].map(|axis| corners.iter().map(|at| f64::from(at[axis]) / 3.0).sum());
            let [x, y, _] = place.to_local(middle);
            x.abs() < 1.49 && y < 3.99
        };
        assert!(!meshes[0].1.triangles().any(in_doorway), "{degrees}");
    }
}

#[test]
fn a_sweep_that_crosses_itself_has_no_buried_faces() {
    let path = [[0.0; 3], [6.0, 0.0, 0.0], [6.0, 0.1, 3.0], [3.0, 0.2, 3.0], [3.0, 0.3, -3.0]];
    assert_eq!(faults(&alone(Course::new(&path).unwrap().sweep(&square()))), []);
}

#[test]
fn a_window_of_a_cave_or_a_sweep_has_the_faces_of_the_whole() {
    let window = [[8.0, -50.0], [16.0, 50.0]];
    let inside = |solids: Vec<Solid>| {
        let mut all = Solids::new();
        solids.into_iter().for_each(|solid| _ = all.add(solid));
        let cut = all.cut(&|_| -99.0, hf_grid::CellRect::new([8, -40], [15, 40]));
        let meshes = cut.faces.values();
        let mut points: Vec<_> = meshes
            .flat_map(|mesh| mesh.positions.iter().zip(&mesh.normals))
            .map(|one| format!("{one:?}"))
            .collect();
        points.sort();
        points.dedup();
        assert!(points.len() > 20);
        points
    };
    let path = [
        [10.0, 0.0, 0.0],
        [40.0, 3.0, 9.0],
        [20.0, 0.0, 30.0],
        [-20.0, 0.0, 9.0],
        [10.0, 0.0, 0.0],
    ];
    let cave = Cave::new(&path, 2.0)
        .unwrap()
        .with_roughness(0.4, 3)
        .unwrap()
        .with_chamber([18.0, 0.0, 2.0], 4.0)
        .unwrap();
    assert_eq!(
        inside(vec![cave.solid_within(window).unwrap()]),
        inside(vec![cave.solid().unwrap()])
    );

    let course = Course::new(&path).unwrap().curved(1.0).unwrap();
    let section = |_, [_, y, _]: [f64; 3]| {
        square().corners().iter().map(|[u, v]| [*u, v + y as f32]).collect()
    };
    let everywhere = [[-99.0; 2], [99.0; 2]];
    let [part, whole] =
        [window, everywhere].map(|window| course.sweep_within(window, 1.0, section));
    assert_eq!([part.len(), whole.len()], [2, 1]);
    assert_eq!(inside(part), inside(whole));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let message = |result: Result<Solid, SolidError>| result.unwrap_err().to_string();
    assert_eq!(
        message(Solid::cylinder(1.0, 1.0, 1_000_000)),
        "sides must be from 3 to 256, got 1000000"
    );
    assert_eq!(
        message(Solid::cuboid([1.0, f32::NAN, 1.0])),
        "size must be from 0.001 to 2000 m, got NaN"
    );
    assert_eq!(Cave::new(&[[1.0; 3]; 3], 2.0), Err(SolidError::NoLength));
    assert_eq!(Course::new(&[[0.0; 3], [0.0, 2.0, 0.0]]), Err(SolidError::Upright(1)));
    assert_eq!(
        Course::new(&[[0.0; 3], [2.0, 0.0, 0.0], [1.0, 0.0, 0.0]]),
        Err(SolidError::DoublesBack(1))
    );
    assert_eq!(Outline::new(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0]]), Err(SolidError::NoArea));
    assert_eq!(
        Outline::new(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]),
        Err(SolidError::CrossesItself(0, 2))
    );
    let long = Cave::new(&[[0.0; 3], [9e6, 0.0, 0.0]], 1.0).unwrap();
    let wide = Cave::new(&[[0.0; 3], [1.0, 0.0, 0.0]], 1.0)
        .unwrap()
        .with_chamber([0.0; 3], 900.0)
        .unwrap();
    assert_eq!([long.solid(), wide.solid()], [0; 2].map(|_| Err(SolidError::TooFine(0.25))));
}
