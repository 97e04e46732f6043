//! Compares flow and lakes with landlab's, on real ground.

use hf_benches::python;
use hf_brush::{Drainage, Lattice};

#[test]
#[ignore = "needs HF_TEST_DATA and landlab"]
fn flow_and_lakes_agree_with_landlab() {
    let folder = std::env::var("HF_TEST_DATA").expect("HF_TEST_DATA is set");
    let file = format!("{folder}/heightmaps/dem_squared_f32.tif");
    let dem = hf_io::heightmap::read(file, &Default::default()).unwrap();
    let (heights, size) = (dem.values(), dem.size());
    let mut drainage = Drainage::new(Lattice::new(size, [1.0; 2]).unwrap());
    drainage.route(heights).unwrap();
    let theirs = python("accumulation.py", &size.map(|side| side.to_string()), heights);
    let (flows, depths) = theirs.split_at(heights.len());

    let levels = drainage.water_levels(heights).unwrap();
    assert!((0..heights.len()).all(|at| (levels[at] - heights[at] - depths[at]).abs() < 1e-3));
    // Each crosses a lake by a way of its own, and landlab gives the edge no area.
    let dry = (0..heights.len()).filter(|&at| depths[at] == 0.0 && drainage.receiver(at).is_some());
    let (ours, theirs): (Vec<_>, Vec<_>) = dry.map(|at| (drainage.flow(at), flows[at])).unzip();
    assert!(ours.len() > 16_000 && ours == theirs);
}
