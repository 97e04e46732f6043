//! Drainage, stream power and valleys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::*;

pub fn lattice(side: usize, spacing: f32) -> Lattice {
    Lattice::new([side; 2], [spacing; 2]).unwrap()
}

pub fn sampled(lattice: Lattice, height: impl Fn([f32; 2]) -> f32) -> Vec<f32> {
    (0..lattice.size()[0] * lattice.size()[1]).map(|at| height(lattice.position(at))).collect()
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    libm::hypotf(a[0] - b[0], a[1] - b[1])
}

pub fn hills(lattice: Lattice, seed: u64) -> Vec<f32> {
    let noise = Noise::new(seed, 300.0).unwrap();
    sampled(lattice, |at| 120.0 * noise.at(at))
}

/// 2 km across.
fn volcano(lattice: Lattice) -> Vec<f32> {
    sampled(lattice, |at| (300.0 - distance(at, [1024.0; 2]) / 3.0).max(0.0))
}

fn is_edge(lattice: Lattice, at: usize) -> bool {
    let [width, depth] = lattice.size();
    [0, width - 1].contains(&(at % width)) || [0, depth - 1].contains(&(at / width))
}

fn neighbours(lattice: Lattice, at: usize) -> impl Iterator<Item = usize> {
    let [width, depth] = lattice.size();
    let all = CellRect::new([0, 0], [width as i32 - 1, depth as i32 - 1]);
    let around = CellRect::from([(at % width) as i32, (at / width) as i32]).grown(1).cells();
    around.filter(move |&cell| all.contains(cell)).map(move |cell| all.index(cell))
}

/// Lets the water in from the outlets, always at the lowest sample. The heights are whole numbers.
fn flooded(lattice: Lattice, heights: &[f32], sea: f32) -> Vec<f32> {
    let outlets = (0..heights.len()).filter(|&at| is_edge(lattice, at) || heights[at] < sea);
    let mut open: BinaryHeap<_> = outlets.map(|at| Reverse((heights[at] as i32, at))).collect();
    let mut levels = vec![f32::NAN; heights.len()];
    while let Some(Reverse((level, at))) = open.pop() {
        if levels[at].is_nan() {
            levels[at] = (level as f32).max(sea);
            let rise = |other: usize| Reverse((level.max(heights[other] as i32), other));
            open.extend(neighbours(lattice, at).map(rise));
        }
    }
    levels
}

proptest! {
    /// Few different heights make many flats and ties.
    #[test]
    fn every_sample_drains_by_the_lowest_way_out(
        (width, depth) in (2..40usize, 2..40usize), steps in 1..60u64, seed: u64, sea in -1..3, wanders: bool,
    ) {
        let (lattice, sea) = (Lattice::new([width, depth], [2.0, 3.0]).unwrap(), sea as f32);
        let height = |at| (Seed::new(seed).mix(at as u64).bits() % steps) as f32;
        let heights: Vec<_> = (0..width * depth).map(height).collect();
        let drainage = Drainage::new(lattice).with_sea(sea).unwrap();
        let mut drainage = if wanders { drainage.with_wander(seed) } else { drainage };
        // What an earlier routing leaves must not matter.
        drainage.route(&hills(lattice, seed)).unwrap();
        drainage.route(&heights).unwrap();

        let (basins, mut flows) = (drainage.basins(), vec![0.0; heights.len()]);
        for (start, &basin) in basins.iter().enumerate() {
            let way = std::iter::successors(Some(start), |&at| drainage.receiver(at));
            let way: Vec<_> = way.take(heights.len()).collect();
            let end = way[way.len() - 1];
            prop_assert!((is_edge(lattice, end) || heights[end] < sea) && basin as usize == end);
            prop_assert!(way.windows(2).all(|pair| neighbours(lattice, pair[0]).any(|at| at == pair[1])));
            way.iter().for_each(|&at| flows[at] += 6.0);
        }
        prop_assert_eq!(drainage.flows(), flows);
        prop_assert_eq!(drainage.water_levels(&heights).unwrap(), flooded(lattice, &heights, sea));
    }

    #[test]
    fn distances_are_those_to_the_nearest_target(seed: u64, (width, depth) in (2..24usize, 2..24usize)) {
        let lattice = Lattice::new([width, depth], [2.0, 3.0]).unwrap();
        let is_target = |at: usize| Seed::new(seed).mix(at as u64).unit() < 0.03;
        for (at, found) in lattice.distances_to(is_target).into_iter().enumerate() {
            let targets = (0..width * depth).filter(|&other| is_target(other));
            let each = targets.map(|other| distance(lattice.position(at), lattice.position(other)));
            let nearest = each.fold(f32::INFINITY, f32::min);
            prop_assert!(found == nearest || (found - nearest).abs() < 1e-4);
        }
    }
}

#[test]
fn with_even_uplift_the_steady_slope_falls_with_area_by_the_exponent() {
    for exponent in [0.35, 0.5] {
        let lattice = lattice(49, 100.0);
        let mut heights: Vec<_> = (0..49 * 49).map(|at| Seed::new(1).mix(at).unit()).collect();
        let (mut drainage, mut law) =
            (Drainage::new(lattice), StreamPower::new(2.0, exponent).unwrap());
        for _ in 0..300 {
            (0..heights.len())
                .filter(|&at| !is_edge(lattice, at))
                .for_each(|at| heights[at] += 10.0);
            drainage.route(&heights).unwrap();
            law.erode(&drainage, &mut heights, None).unwrap();
        }
        for (at, below) in (0..heights.len()).filter_map(|at| Some((at, drainage.receiver(at)?))) {
            let run = distance(lattice.position(at), lattice.position(below));
            let expected = 10.0 / 2.0 * libm::powf(drainage.flow(at), -exponent);
            assert!(((heights[at] - heights[below]) / run / expected - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn hard_rock_erodes_less_and_lakes_keep_their_beds() {
    let lattice = Lattice::new([6, 3], [1.0, 1.0]).unwrap();
    let before = [[99.0; 6], [99.0, 9.0, 1.0, 6.0, 4.0, 0.0], [99.0; 6]].concat();
    let mut drainage = Drainage::new(lattice);
    drainage.route(&before).unwrap();
    let eroded = |softness: f32| {
        let (mut heights, mut law) = (before.clone(), StreamPower::new(1.0, 0.0).unwrap());
        law.erode(&drainage, &mut heights, Some(&[softness; 18])).unwrap();
        heights[7..11].to_vec()
    };
    assert_eq!(eroded(0.0), before[7..11]);
    assert_eq!(eroded(1.0), [6.5, 1.0, 4.0, 2.0]);
}

#[test]
fn valleys_keep_to_the_design_and_all_of_them_drain() {
    let lattice = lattice(129, 16.0);
    let (design, mut heights) = (volcano(lattice), volcano(lattice));
    Valleys::default().apply(lattice, &mut heights, ()).unwrap();
    let top = heights.iter().copied().fold(0.0, f32::max);
    let volume = |heights: &[f32]| heights.iter().sum::<f32>();
    assert!((260.0..320.0).contains(&top), "{top}");
    assert!((0.8..1.05).contains(&(volume(&heights) / volume(&design))));
    assert!(design.iter().zip(&heights).any(|(old, new)| old - new > 50.0));

    let mut drainage = Drainage::new(lattice);
    drainage.route(&heights).unwrap();
    let levels = drainage.water_levels(&heights).unwrap();
    assert!(levels.iter().zip(&heights).all(|(level, height)| level - height < 0.05));
}

#[test]
fn valleys_leave_plains_the_sea_bed_and_a_crater_lake() {
    let lattice = lattice(65, 32.0);
    let eroded = |valleys: Valleys, mut heights: Vec<f32>| {
        valleys.apply(lattice, &mut heights, ()).map(|()| heights).unwrap()
    };
    assert_eq!(eroded(Valleys::default(), vec![7.0; 65 * 65]), [7.0; 65 * 65]);
    let design = hills(lattice, 3);
    assert_eq!(eroded(Valleys::default().with_strength(0.0).unwrap(), design.clone()), design);
    let coast = eroded(Valleys::default().with_sea(-5.0).unwrap(), design.clone());
    assert!(design.iter().zip(&coast).all(|(old, new)| *old >= -5.0 || old == new));

    let crater = sampled(lattice, |at| 200.0 - (distance(at, [1024.0; 2]) - 400.0).abs() / 3.0);
    let (crater, mut drainage) = (eroded(Valleys::default(), crater), Drainage::new(lattice));
    drainage.route(&crater).unwrap();
    assert!(drainage.water_levels(&crater).unwrap()[32 * 66] > crater[32 * 66] + 20.0);
}

/// How much the level lines of some relief keep to 4, and to 8, directions. Lines that all did would give 1.
fn grid_bias(side: usize, relief: &[f32]) -> [f32; 2] {
    let (mut sums, mut total) = ([0.0; 2], 0.0);
    for at in (1..side - 1).flat_map(|z| (1..side - 1).map(move |x| z * side + x)) {
        // Scharr's weights, whose own bias is far less.
        let rise = |along: usize, aside: usize| {
            let line = |at: usize| relief[at + along] - relief[at - along];
            3.0 * (line(at - aside) + line(at + aside)) + 10.0 * line(at)
        };
        let (across, down) = (rise(1, side), rise(side, 1));
        let (angle, weight) = (libm::atan2f(down, across), libm::hypotf(across, down));
        sums = [0, 1].map(|i| sums[i] + weight * libm::cosf([4.0, 8.0][i] * angle));
        total += weight;
    }
    sums.map(|sum| sum / total)
}

#[test]
fn no_direction_of_the_grid_is_favoured() {
    let fine = lattice(257, 8.0);
    let design = volcano(fine);
    let bias = |relief: &dyn Fn(u64) -> Vec<f32>| {
        let each = [1, 2, 3].map(|seed| grid_bias(257, &relief(seed)));
        [0, 1].map(|i| each.iter().map(|bias| bias[i]).sum::<f32>().abs() / 3.0)
    };
    let all = CellRect::new([0, 0], [256, 256]);
    for halvings in [0, 1] {
        let coarse = lattice((256 >> halvings) + 1, (8 << halvings) as f32);
        let found = bias(&|seed| {
            let carving = Valleys::default().with_seed(seed).begin(coarse, volcano(coarse));
            carving.unwrap().finish().changes(halvings, all).unwrap()
        });
        assert!(found[0] < 0.05 && found[1] < 0.05, "{found:?}");
    }
    // The measure does see the bias of plain steepest descent.
    let (mut heights, mut drainage) = (design.clone(), Drainage::new(fine));
    for _ in 0..10 {
        drainage.route(&heights).unwrap();
        StreamPower::new(0.05, 0.5).unwrap().erode(&drainage, &mut heights, None).unwrap();
    }
    let plain = bias(&|_| heights.iter().zip(&design).map(|(new, old)| new - old).collect());
    assert!(plain[0].max(plain[1]) > 0.15, "{plain:?}");
}

#[test]
fn any_part_of_a_refinement_has_the_same_bits() {
    let coarse = Lattice::new([33, 25], [20.0, 16.0]).unwrap();
    let mut relief = Valleys::default().begin(coarse, hills(coarse, 5)).unwrap().finish();
    relief.fade_towards(|at| at % 33 == 0);
    let all = CellRect::new([0, 0], [32 * 8, 24 * 8]);
    let whole = relief.changes(3, all).unwrap();
    for (_, part) in all.split(61) {
        let expected: Vec<_> = part.cells().map(|sample| whole[all.index(sample)]).collect();
        assert_eq!(relief.changes(3, part).unwrap(), expected);
    }
    assert!(whole[all.index([0, 90])] == 0.0 && whole.iter().any(|change| change.abs() > 5.0));
    assert!(relief.changes(3, all.grown(1)).is_err());
}

#[test]
fn valleys_are_the_same_on_any_number_of_threads() {
    let lattice = lattice(300, 7.0);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Valleys::default().begin(lattice, hills(lattice, 2)).unwrap().finish())
    });
    assert_eq!(one, three);
}

#[test]
fn a_draft_is_like_the_result() {
    let lattice = lattice(129, 16.0);
    let begin = || Valleys::default().begin(lattice, volcano(lattice)).unwrap();
    let (draft, exact) = (begin().draft(65 * 65), begin().finish());
    let gap = |a: &[f32]| a.iter().zip(exact.heights()).map(|(a, b)| (a - b).abs()).sum::<f32>();
    assert!(gap(draft.heights()) > 0.0 && gap(draft.heights()) < 0.6 * gap(&volcano(lattice)));
}

#[test]
fn extreme_landscapes_stay_finite_and_bad_ones_are_refused() {
    for (size, spacing, scale) in [([2, 2], 1.0, 1.0), ([3, 70], 1e-4, 1e6), ([40, 30], 1e5, 1e6)] {
        let lattice = Lattice::new(size, [spacing; 2]).unwrap();
        let design = (0..size[0] * size[1]).map(|at| Seed::new(at as u64).unit() * scale);
        let valleys = Valleys::default().with_strength(4.0).unwrap().with_hardness(1.0).unwrap();
        let relief = valleys.begin(lattice, design.collect()).unwrap().finish();
        let changes = relief.changes(2, CellRect::new([0, 0], [4, 4])).unwrap();
        assert!(relief.heights().iter().chain(&changes).all(|height| height.is_finite()));
    }
    let (lattice, valleys) = (lattice(3, 1.0), Valleys::default());
    assert!(valleys.apply(lattice, &mut [f32::NAN; 9], ()).is_err());
    assert!(valleys.apply(lattice, &mut [0.0; 8], ()).is_err());
    assert!(
        Lattice::new([1, 9], [1.0; 2]).is_err() && Lattice::new([1 << 14; 2], [1.0; 2]).is_err()
    );
}

#[test]
fn valley_floors_are_wet_and_gather_sediment() {
    let lattice = lattice(81, 5.0);
    let heights = sampled(lattice, |[x, z]| ((x - 200.0).abs() - 15.0).max(0.0) * 0.6 + z * 0.02);
    let mut drainage = Drainage::new(lattice);
    drainage.route(&heights).unwrap();
    for map in [drainage.wetness(&heights).unwrap(), drainage.deposits(&heights).unwrap()] {
        let [side, floor] = [30.0, 190.0].map(|x| lattice.value_at(&map, [x, 100.0]));
        assert!(side < 0.3 && floor > 0.7, "{side} {floor}");
    }
}
