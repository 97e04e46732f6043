//! What a building has beside its pieces: the leaves of its doors, and the glass in its windows.

use glam::{DVec3, Vec2};
use hf_grid::Transform;

use super::{Building, Placement};
use crate::kit::id::{Holes, Shape};
use crate::solid::TICKS_PER_METRE;
use crate::{Mesh, Surface};

/// The widths of a window's frame and of its glazing bars, in metres.
const FRAME: f32 = 0.06;
const BAR: f32 = 0.035;
/// How far out of the wall's line the frames and the glass stand.
const FRAME_OUT: f32 = 0.04;
const GLASS_OUT: f32 = 0.03;

/// The least and the greatest corner of a rectangle on a wall.
type Rectangle = [Vec2; 2];

impl Building {
    /// The place of each door's [`leaf`](crate::Kit::leaf), for a building that stands at `building`.
    ///
    /// A leaf stands open, into the room. A quarter turn clockwise about its own y shuts it.
    pub fn leaves(&self, building: &Transform) -> Vec<Transform> {
        let size = self.kit.measures();
        let hinge = DVec3::new(-size.leaf[0] / 2.0, 0.0, -size.half_lined) / TICKS_PER_METRE;
        let open =
            |door: &Placement| door.transform(building).shifted(hinge.into()).quarter_turned(1);
        self.cases.iter().map(|(door, _)| open(door)).collect()
    }

    /// The frames and the glass of all its windows, for [`Kit::materials`](crate::Kit::materials).
    /// Both are single sheets, which show from both sides.
    pub fn windows(&self) -> Mesh {
        let (mut frames, mut glass) = (Mesh::default(), Mesh::default());
        for placed in &self.placements {
            for window in self.windows_of(placed) {
                add_sheet(&mut glass, placed, window, GLASS_OUT);
                for bar in frame_of(window) {
                    add_sheet(&mut frames, placed, bar, FRAME_OUT);
                }
            }
        }
        let first = self.kit.row_count();
        frames.close_range(Surface::Model(first));
        frames.append(&glass);
        frames.close_range(Surface::Model(first + 1));
        frames
    }

    fn windows_of(&self, placed: &Placement) -> Vec<Rectangle> {
        let openings = &self.kit.style().openings;
        let window = match placed.piece.shape {
            Shape::Wall { upper, holes: holes @ (Holes::Window | Holes::Windows) }
                if openings.glass =>
            {
                openings.window_in(upper, holes)
            }
            _ => return Vec::new(),
        };
        let rectangle = |&middle: &f32| {
            let least = Vec2::new(middle - window.width / 2.0, window.sill);
            [least, least + Vec2::new(window.width, window.height)]
        };
        window.at.iter().map(rectangle).collect()
    }
}

/// Four sides and a cross, none of which overlap.
fn frame_of([least, most]: Rectangle) -> [Rectangle; 7] {
    let side = FRAME.min((most - least).min_element() / 4.0);
    let (low, high) = (least + side, most - side);
    let cross = low + (high - low) * Vec2::new(0.5, 0.62);
    let (before, after) = (cross - BAR / 2.0, cross + BAR / 2.0);
    let spans = [
        ([least.x, low.x], [least.y, most.y]),
        ([high.x, most.x], [least.y, most.y]),
        ([low.x, high.x], [least.y, low.y]),
        ([low.x, high.x], [high.y, most.y]),
        ([low.x, high.x], [before.y, after.y]),
        ([before.x, after.x], [low.y, before.y]),
        ([before.x, after.x], [after.y, high.y]),
    ];
    spans.map(|(x, y)| [Vec2::new(x[0], y[0]), Vec2::new(x[1], y[1])])
}

fn add_sheet(mesh: &mut Mesh, wall: &Placement, [least, most]: Rectangle, out: f32) {
    let (place, first) = (wall.transform(&Transform::IDENTITY), mesh.positions.len() as u32);
    let corners = [[least.x, least.y], [most.x, least.y], [most.x, most.y], [least.x, most.y]];
    mesh.positions.extend(corners.map(|[x, y]| place.to_world([x, y, out]).map(|v| v as f32)));
    mesh.normals.extend([place.axes()[2].map(|v| v as f32); 4]);
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}
