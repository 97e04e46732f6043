//! A lightmap layout: each flat face is one chart, at one scale, packed on shelves.

use std::ops::Range;

use glam::Vec2;

/// The gap between charts, as a share of the side of a chart of mean area.
const GAP: f32 = 0.15;

/// Takes each face's vertices in metres on its own plane, and leaves them in the unit square.
pub(super) fn pack(uvs: &mut [[f32; 2]], faces: &[Range<usize>]) {
    let mut charts = Vec::with_capacity(faces.len());
    for face in faces.iter().filter(|face| !face.is_empty()) {
        let uvs = &mut uvs[face.clone()];
        let points = uvs.iter().map(|&uv| Vec2::from(uv));
        let low = points.clone().fold(Vec2::MAX, Vec2::min);
        let size = points.fold(Vec2::MIN, Vec2::max) - low;
        // Charts that lie on their long sides waste less of a shelf.
        let turn = |at: Vec2| if size.y > size.x { Vec2::new(size.y - at.y, at.x) } else { at };
        uvs.iter_mut().for_each(|uv| *uv = turn(Vec2::from(*uv) - low).into());
        charts.push((Vec2::new(size.max_element(), size.min_element()), face));
    }
    charts.sort_by(|a, b| b.0.y.total_cmp(&a.0.y));
    let area =
        |gap: f32| charts.iter().map(|(size, _)| (*size + gap).element_product()).sum::<f32>();
    let gap = GAP * (area(0.0) / charts.len().max(1) as f32).sqrt();
    let width =
        charts.iter().map(|(size, _)| size.x + 2.0 * gap).fold(area(gap).sqrt() * 1.05, f32::max);

    let (mut at, mut next_shelf) = (Vec2::splat(gap), 0.0f32);
    for (size, face) in charts {
        if at.x > gap && at.x + size.x + gap > width {
            at = Vec2::new(gap, next_shelf);
        }
        uvs[face.clone()].iter_mut().for_each(|uv| *uv = (Vec2::from(*uv) + at).into());
        next_shelf = next_shelf.max(at.y + size.y + gap);
        at.x += size.x + gap;
    }
    let side = width.max(next_shelf);
    uvs.as_flattened_mut().iter_mut().for_each(|part| *part /= side);
}
