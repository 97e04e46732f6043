//! The volume of an object, as convex pieces.

use hf_grid::InvalidValue;
use hf_synth::Collider;

use crate::Problem;
use crate::document::VolumeDef;
use crate::problem::Place;

const MOST_CORNERS: usize = 256;

pub(super) fn pieces(def: &VolumeDef, place: &Place) -> Result<Vec<Collider>, Problem> {
    let length =
        |key, metres| place.key(key).check(InvalidValue::check(key, metres, 0.01..=1e5, "m"));
    match *def {
        VolumeDef { size: Some(size), radius: None, corners: None, height: None } => {
            size.into_iter().try_for_each(|side| length("size", side).map(drop))?;
            Ok(vec![Collider::Box { centre: [0.0, size[1] / 2.0, 0.0], size }])
        }
        VolumeDef { size: None, radius: Some(radius), corners: None, height: None } => {
            Ok(vec![Collider::Sphere { centre: [0.0; 3], radius: length("radius", radius)? }])
        }
        VolumeDef {
            size: None,
            radius: None,
            corners: Some(ref corners),
            height: Some(height),
        } => {
            let (height, place) = (length("height", height)?, place.key("corners"));
            place.check(InvalidValue::check_all(
                "a corner",
                corners.as_flattened(),
                -1e5..=1e5,
                "m",
            ))?;
            let prism = |outline: Vec<[f32; 2]>| {
                let ends = outline.into_iter().flat_map(|[x, z]| [[x, 0.0, z], [x, height, z]]);
                Collider::hull(&ends.collect::<Vec<_>>())
            };
            Ok(convex_parts(corners, &place)?.into_iter().filter_map(prism).collect())
        }
        _ => Err(place
            .problem("give `size` for a box, `radius` for a sphere, or `corners` and `height`")),
    }
}

/// Cuts an outline into strips, along x through each of its corners.
fn convex_parts(corners: &[[f32; 2]], place: &Place) -> Result<Vec<Vec<[f32; 2]>>, Problem> {
    if !(3..=MOST_CORNERS).contains(&corners.len()) {
        let count = corners.len();
        return Err(
            place.problem(format!("there must be from 3 to {MOST_CORNERS} corners, got {count}"))
        );
    }
    let mut lines: Vec<_> = corners.iter().map(|corner| corner[1]).collect();
    lines.sort_by(f32::total_cmp);
    lines.dedup();
    let mut parts = Vec::new();
    for strip in lines.windows(2).map(|ends| [ends[0], ends[1]]) {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossing = edges.filter(|(a, b)| (a[1] <= strip[0]) != (b[1] <= strip[0]));
        let within = |(a, b): (&[f32; 2], &[f32; 2])| {
            strip.map(|z| [a[0] + (b[0] - a[0]) * ((z - a[1]) / (b[1] - a[1])), z])
        };
        let mut sides: Vec<_> = crossing.map(within).collect();
        sides.sort_by(|a, b| (a[0][0] + a[1][0]).total_cmp(&(b[0][0] + b[1][0])));
        if sides.windows(2).any(|pair| (0..2).any(|end| pair[0][end][0] > pair[1][end][0] + 1e-3)) {
            return Err(place.problem("the outline crosses itself"));
        }
        let has_width =
            |pair: &&[[[f32; 2]; 2]]| (0..2).any(|end| pair[1][end][0] > pair[0][end][0] + 1e-3);
        parts.extend(sides.chunks_exact(2).filter(has_width).map(<[_]>::concat));
    }
    match parts.is_empty() {
        true => Err(place.problem("the corners are all in a line")),
        false => Ok(parts),
    }
}
