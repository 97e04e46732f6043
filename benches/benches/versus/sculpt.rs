use hf_benches::{Outcome, hills_ground, race, time, time_on_copy};
use hf_brush::{Area, Brush, Curve, Filter, Sculpt, Stamp, Thermal};
use hf_grid::{CellRect, HeightSource, Heightfield};
use jackdaw_terrain::{Heightmap, SculptTool, apply_brush};
use symbios_ground::{HeightMap, ThermalErosion};

const CENTRE: [f32; 2] = [2000.3, 2100.7];

fn heights(ground: &Heightfield) -> Vec<f32> {
    let mut heights = Vec::new();
    ground.read(ground.bounds(), &mut heights);
    heights
}

fn soft_brush() -> Brush {
    Brush::new(128.0).unwrap().with_falloff(1.0).unwrap()
}

fn stamp(tool: &mut Sculpt, ground: &mut Heightfield, brush: &Brush) {
    tool.apply(ground, Area::stroke(brush, &[Stamp::new(CENTRE).unwrap()])).unwrap();
}

pub fn raise() -> Outcome {
    let (mut ground, mut tool) = (hills_ground(4096, 50.0), Sculpt::raise(0.5).unwrap());
    let mut map = Heightmap::new(4096, [4095.0; 2].into(), 1.0);
    map.heights = heights(&ground);
    let theirs = |map: &mut Heightmap| {
        apply_brush(map, SculptTool::Raise, CENTRE.into(), 128.0, 0.5, 1.0, 1.0, None);
    };

    // The linear curve is the only one that both have. Ours is timed on its dearer default curve.
    stamp(&mut tool, &mut ground, &soft_brush().with_curve(Curve::Linear));
    theirs(&mut map);
    assert!(heights(&ground).iter().zip(&map.heights).all(|(a, b)| (a - b).abs() < 1e-4));
    let brush = soft_brush();
    race(
        "raise",
        || time(|| stamp(&mut tool, &mut ground, &brush)),
        "jackdaw_terrain",
        || time(|| theirs(&mut map)),
    )
}

/// Much of this ground is in the filter's fade, where a sample needs an arctangent.
pub fn raise_filtered() -> Outcome {
    let (ground, brush, stamps) =
        (hills_ground(4096, 50.0), soft_brush(), [Stamp::new(CENTRE).unwrap()]);
    let gentle =
        Filter::default().with_slope(0.0..=20f32.to_radians(), 10f32.to_radians()).unwrap();
    let (plain, mut tool) = (Area::stroke(&brush, &stamps), Sculpt::raise(0.5).unwrap());
    let (area, samples) =
        (plain.with_filter(gentle), CellRect::from(CENTRE.map(|c| c as i32)).grown(130));

    let (mut filtered, mut weights) = (ground.clone(), vec![0.0; samples.area() as usize]);
    area.weights(&ground, samples, &mut weights).unwrap();
    let moved = tool.apply(&mut filtered, area).unwrap().fill;
    assert!(
        samples
            .cells()
            .zip(weights)
            .all(|(at, weight)| filtered.height(at) == ground.height(at) + weight * 0.5)
    );
    let (mut raised, mut plain_tool) = (ground.clone(), tool.clone());
    assert!((0.1..0.95).contains(&(moved / plain_tool.apply(&mut raised, plain).unwrap().fill)));

    // Each stamp would leave steeper ground for the next, so that is put back.
    let mut before = Vec::new();
    ground.read(samples, &mut before);
    let timed = |tool: &mut Sculpt, ground: &mut Heightfield, area: Area| {
        ground.write(samples, &before).unwrap();
        time(|| tool.apply(ground, area))
    };
    race(
        "raise-filtered",
        || timed(&mut tool, &mut filtered, area),
        "our raise",
        || timed(&mut plain_tool, &mut raised, plain),
    )
}

pub fn smooth() -> Outcome {
    let (mut ground, brush) = (hills_ground(4096, 50.0), soft_brush());
    let (before, mut raised) = (ground.clone(), ground.clone());
    let (mut smooth, mut raise) = (Sculpt::smooth(), Sculpt::raise(0.5).unwrap());

    stamp(&mut smooth, &mut ground, &brush);
    for at in CellRect::from(CENTRE.map(|c| c as i32)).grown(130).cells() {
        let mean =
            CellRect::from(at).grown(1).cells().map(|at| before.height(at)).sum::<f32>() / 9.0;
        let weight = brush.weight(&Stamp::new(CENTRE).unwrap(), at.map(|c| c as f32));
        let expected = before.height(at) + (mean - before.height(at)) * weight;
        assert!((ground.height(at) - expected).abs() < 1e-4);
    }
    race(
        "smooth",
        || time(|| stamp(&mut smooth, &mut ground, &brush)),
        "our raise",
        || time(|| stamp(&mut raise, &mut raised, &brush)),
    )
}

pub fn thermal() -> Outcome {
    const SIDE: usize = 1025;
    const TALUS: f32 = 0.7;
    let (ground, talus) = (hills_ground(SIDE as i32, 60.0), libm::atanf(TALUS));
    let mut map = HeightMap::new(SIDE, SIDE, 1.0);
    map.data_mut().copy_from_slice(&heights(&ground));
    let tool = Thermal::default().with_talus(talus).unwrap().with_iterations(50).unwrap();
    let peer = ThermalErosion::new().with_talus_angle(TALUS).with_iterations(50);
    let ours = |ground: &mut Heightfield| tool.apply(ground, Area::everywhere(), ()).unwrap();

    // The peer slides to four neighbours and we to eight, so the results are alike but not equal.
    let (before, mut eroded, mut theirs) = (heights(&ground), ground.clone(), map.clone());
    let volume = ours(&mut eroded);
    peer.erode(&mut theirs);
    let too_steep = |heights: &[f32]| -> f64 {
        let pairs = heights.chunks(SIDE).flat_map(|row| row.windows(2));
        pairs.map(|pair| f64::from((pair[0] - pair[1]).abs() - TALUS).max(0.0)).sum()
    };
    let left =
        [&heights(&eroded)[..], theirs.data()].map(|after| too_steep(after) / too_steep(&before));
    let their_cut: f64 =
        before.iter().zip(theirs.data()).map(|(a, b)| f64::from(a - b).max(0.0)).sum();
    assert!(left[0] < 0.8 && left[0] < 1.1 * left[1], "{left:?} of the excess slope is left");
    assert!((0.8..1.25).contains(&(volume.cut / their_cut)), "{volume:?} and {their_cut}");
    assert!((volume.cut / volume.fill - 1.0).abs() < 1e-4);
    race(
        "thermal",
        || time_on_copy(&ground, ours),
        "symbios-ground",
        || time_on_copy(&map, |map| peer.erode(map)),
    )
}
