use hf_grid::{CellRect, Noise, Transform};
use hf_solid::{Solid, Solids};
use proptest::prelude::*;

use crate::support::*;

const HALF: i32 = 16;
const FLOOR: f32 = -20.0;

proptest! {
    #![proptest_config(seeded(48))]

    /// The slow twin is one boolean on all of the ground as a closed slab.
    #[test]
    fn chunks_that_are_cut_apart_are_closed_and_hold_what_the_whole_does(
        samples in samples(),
        (seed, amplitude) in (0..99u64, prop::sample::select(vec![0.0, 1.0, 4.0f32])),
    ) {
        let noise = Noise::new(seed, 9.0).unwrap();
        let ground = ground(HALF, |[x, z]| noise.at([x as f32, z as f32]) * amplitude);
        let meshes = cut_in_chunks(&chained(&samples), &ground, 4);
        prop_assert_eq!(cracks(&meshes, HALF.into()), []);

        let mut whole = Solids::new();
        whole.add(slab(&ground, FLOOR));
        let under = volume(&[(Transform::IDENTITY, whole.mesh())], 0.0);
        for sample in &samples {
            if sample.carves { whole.carve(sample.solid()) } else { whole.add(sample.solid()) };
        }
        let expected = volume(&[(Transform::IDENTITY, whole.mesh())], 0.0) - under;
        let found = volume(&meshes, 0.0) - volume(&cut_in_chunks(&Solids::new(), &ground, 32), 0.0);
        prop_assert!((found - expected).abs() < 2e-3, "{found}, not {expected}");
    }
}

#[test]
fn a_pit_whose_walls_lie_along_the_borders_of_chunks_has_them_all() {
    let mut pit = Solids::new();
    pit.carve(Solid::cuboid([8.0, 3.0, 8.0]).unwrap().placed(&at([4.0, -2.0, 4.0], 0.0)));
    let meshes = cut_in_chunks(&pit, &ground(HALF, |_| 0.0), 8);
    assert_eq!(cracks(&meshes, HALF.into()), []);
    assert_eq!(volume(&meshes, 0.0), -128.0);
}

#[test]
fn what_is_in_the_air_or_deep_down_replaces_no_quad() {
    let (mut solids, quads) = (Solids::new(), CellRect::of_chunk([0, 0], 64));
    solids.carve(Solid::sphere(3.0, 16).unwrap().placed(&at([9.0, 0.5, 9.0], 0.0)));
    assert_eq!(solids.cut(&|_| 0.0, quads).faces.len(), 0);
    solids.carve(Solid::sphere(3.0, 16).unwrap().placed(&at([9.0, -7.0, 9.0], 0.0)));
    solids.add(Solid::sphere(3.0, 16).unwrap().placed(&at([29.0, 1.0, 9.0], 0.0)));
    let cut = solids.cut(&|_| 0.0, quads);
    assert_eq!((cut.replaced, Vec::from_iter(cut.faces.into_keys())), (vec![], vec![1, 2]));
}

#[test]
fn a_doorway_that_is_level_with_the_ground_keeps_the_ground_as_its_floor() {
    let (place, mut gate) = (at([8.3, 0.0, 8.0], 15.0), Solids::new());
    gate.add(Solid::cuboid([8.0, 6.0, 2.0]).unwrap().placed(&place));
    gate.carve(Solid::arch([3.0, 4.0, 3.0], 16).unwrap().placed(&place));
    let cut = gate.cut(&|_| 0.0, CellRect::of_chunk([0, 0], 64));
    assert_eq!(Vec::from_iter(cut.faces.keys()), [&0]);
    assert!(cut.faces[&0].triangles().all(|corners| corners.iter().any(|corner| corner[1] > 0.0)));
}

#[test]
fn a_hole_stays_open_over_a_cave() {
    let (mut ground, mut cave) = (ground(HALF, |_| 0.0), Solids::new());
    ground.set_hole([2, 2], true);
    cave.carve(Solid::cuboid([3.0, 3.0, 3.0]).unwrap().placed(&at([1.2, -2.0, 1.2], 0.0)));
    let cut = cave.cut(&ground, CellRect::of_chunk([0, 0], 8));
    assert!(cut.replaced.contains(&[2, 1]) && !cut.replaced.contains(&[2, 2]));
    assert!(
        cut.ground.triangles().all(|corners| corners.iter().any(|[x, _, z]| *x < 2.0 || *z < 2.0))
    );
}
