//! Tells whether a tile can see a change to a mesh, so that a change to a large one rebuilds few tiles.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use crate::Extent;
use crate::body::{Role, extent_of_box};
use crate::shape::{Form, Kind};

/// Whether two meshes that stand in one place, in one role, come to the same in an extent.
pub(crate) fn meshes_are_alike(
    forms: [&Form; 2],
    place: &DAffine3,
    role: &Role,
    extent: Extent,
) -> bool {
    let [Some((mut old, was_closed)), Some((mut new, is_closed))] =
        forms.map(|form| triangles_in(form, place, extent))
    else {
        return false;
    };
    // The order of triangles settles ties between those over one cell. Level water has none to settle.
    let mut heights = old.as_flattened().iter().map(|corner| corner[1]);
    let first = heights.next();
    if matches!(role, Role::Water { .. }) && !is_closed && heights.all(|y| Some(y) == first) {
        old.sort_unstable();
        new.sort_unstable();
    }
    old == new && (was_closed == is_closed || new.is_empty())
}

/// The bits of a triangle's corners in the world.
type Corners = [[u64; 3]; 3];

/// Those that reach an extent, in the order in which a tile takes them, and whether their mesh is
/// closed. `None` if it is no mesh.
fn triangles_in(form: &Form, place: &DAffine3, extent: Extent) -> Option<(Vec<Corners>, bool)> {
    let Kind::Triangles { triangles, tree, is_closed } = &form.kind else { return None };
    let meets = |[min, max]: Extent| min.cmple(extent[1]).all() && max.cmpge(extent[0]).all();
    let mut near = Vec::new();
    tree.visit(0, triangles, &|bounds| meets(extent_of_box(bounds, place)), &mut |triangle| {
        let [a, b, c] = triangle.map(|at| place.transform_point3(form.points[at as usize]));
        if meets([a.min(b).min(c).xz(), a.max(b).max(c).xz()]) {
            near.push([a, b, c].map(|corner: DVec3| corner.to_array().map(f64::to_bits)));
        }
    });
    Some((near, *is_closed))
}
