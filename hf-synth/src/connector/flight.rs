//! A connector's geometry, worked out against its two layers.

use glam::{DMat3, DVec3};
use hf_grid::{Layer, LayerId, LayerStack, Transform, quad_height};

use super::{Connector, ConnectorError, Landing};
use crate::Cuboid;
use crate::hollow::{HOLLOW, PLAY};
use crate::shell::Section;
use crate::solid::{Bounds, Frame, Label, Pieces, Plane, Space, ticks};

pub(super) const MAX_PARTS: f64 = 1024.0;

/// One end, in a space whose origin is its cell.
pub(super) struct End<'a> {
    id: LayerId,
    layer: &'a Layer,
    space: Space,
    section: Section,
}

impl<'a> End<'a> {
    pub fn new(stack: &'a LayerStack, landing: Landing) -> Result<Self, ConnectorError> {
        let name = || stack.name(landing.layer).to_owned();
        let layer = stack.get(landing.layer).ok_or_else(|| ConnectorError::NoLayer(name()))?;
        if !layer.cells().contains(landing.cell) {
            return Err(ConnectorError::NoFloor { layer: name(), cell: landing.cell });
        }
        let (space, section) = (Space::new(layer, landing.cell), Section::of(layer));
        Ok(Self { id: landing.layer, layer, space, section })
    }

    /// The point on the walking surface that is over or under `point`.
    fn on_surface(&self, point: DVec3) -> DVec3 {
        let [x, z] = self.space.cell_at(point);
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[dx, dz]| self.layer.ground([x.saturating_add(dx), z.saturating_add(dz)]));
        let within = [point.x, point.z].map(|v| (v / self.space.cell()).rem_euclid(1.0) as f32);
        point.with_y(self.section.surface + ticks(quad_height(corners, within)))
    }

    fn centre(&self) -> DVec3 {
        self.on_surface(DVec3::splat(self.space.cell() / 2.0))
    }

    /// The way from this end's centre to another's.
    pub fn towards(&self, other: &Self) -> DVec3 {
        other.space.frame_in(&self.space).point(other.centre()) - self.centre()
    }

    /// How far it is from the cell's centre to its border, in a direction.
    fn inset(&self, direction: DVec3) -> f64 {
        self.space.cell() / 2.0 / direction.x.abs().max(direction.z.abs()).max(1e-3)
    }
}

/// The fewest steps, or a few more if a tread would be level with the upper slab's underside. The
/// two would touch along a bare edge, which many tools don't accept in a solid.
fn step_count(rise: f64, greatest: f64, slab: f64) -> f64 {
    let (fewest, underside) = ((rise / greatest).ceil(), rise - slab);
    let has_tread_there =
        |steps: f64| (rise * ((underside / rise * steps).round() / steps)).round() == underside;
    let counts = [0.0, 1.0, 2.0].map(|more| fewest + more).into_iter();
    counts
        .filter(|_| 0.0 < underside && underside < rise)
        .find(|&steps| !has_tread_there(steps))
        .unwrap_or(fewest)
}

/// In its own axes, x runs from the lower cell's centre towards the upper's, and z across.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flight {
    pub ends: [Landing; 2],
    lower_layer: LayerId,
    /// The lower end's.
    space: Space,
    axes: Frame,
    sides: [f64; 2],
    /// The x of the slope's foot and head, and the heights there.
    run: [f64; 2],
    heights: [f64; 2],
    /// How far past the foot and the head the way is cleared.
    landings: [f64; 2],
    /// Whether the landings are built too, since the ends don't lie along the floors' edges.
    paved: bool,
    slabs: [f64; 2],
    /// None for a ramp.
    steps: u32,
    headroom: f64,
    step_colliders: bool,
}

impl Flight {
    pub fn new(stack: &LayerStack, connector: &Connector) -> Result<Self, ConnectorError> {
        let [a, b] = connector.ends;
        let (a, b, style) = (End::new(stack, a)?, End::new(stack, b)?, connector.style);
        let (lower, upper) = if a.towards(&b).y < 0.0 { (b, a) } else { (a, b) };
        let (cell, start) = (lower.space.cell(), lower.centre().with_y(0.0));
        // Cells of different sizes never line up exactly, and are meant to.
        let way =
            lower.towards(&upper).with_y(0.0).map(|v| if v.abs() <= cell / 2.0 { 0.0 } else { v });
        let length = way.length();
        if length == 0.0 {
            return Err(ConnectorError::NoDirection);
        }
        let (along, on_axis) = (way / length, way.x == 0.0 || way.z == 0.0);
        let across =
            if on_axis { DVec3::new(along.z, 0.0, along.x).abs() } else { along.cross(DVec3::Y) };
        let (up, down) = (lower.space.frame_in(&upper.space), upper.space.frame_in(&lower.space));
        let insets = [lower.inset(along), upper.inset(up.matrix * along)];

        let head = length - insets[1];
        let high = down.point(upper.on_surface(up.point(start + along * head))).y;
        let low_at = |x: f64| lower.on_surface(start + along * x).y;
        let foot = insets[0].min(head - (high - low_at(insets[0])).abs());
        let low = low_at(foot);
        let rise = (high - low).abs();
        let steps = if style.kind.has_steps(rise) {
            step_count(rise, ticks(style.step_height), upper.section.surface)
        } else {
            0.0
        };
        for (count, what) in [((head - foot) / cell, "cells of length"), (steps, "steps")] {
            if count > MAX_PARTS {
                return Err(ConnectorError::TooLong { count: count.ceil() as u64, what });
            }
        }
        let standing = lower.space.cell_at(start + along * (foot - 1.0));
        if !lower.layer.cells().contains(standing) {
            let (rise, layer) =
                ((rise * lower.space.scale().y) as f32, lower.layer.name().to_owned());
            return Err(ConnectorError::TooSteep { rise, layer, cell: standing });
        }

        let width = f64::from(style.width) * cell;
        let shift = if on_axis && style.width % 2 == 0 { cell / 2.0 } else { 0.0 };
        let thickest = lower.section.wall_thickness.max(upper.section.wall_thickness);
        Ok(Self {
            lower_layer: lower.id,
            ends: connector.ends,
            space: lower.space,
            axes: Frame { matrix: DMat3::from_cols(along, DVec3::Y, across), offset: start },
            sides: [shift - width / 2.0, shift + width / 2.0],
            run: [foot, head],
            heights: [low, high],
            landings: insets.map(|inset| inset.max(thickest)),
            paved: !(on_axis && up.keeps_axes()),
            slabs: [lower.section.slab, upper.section.slab],
            steps: steps as u32,
            headroom: ticks(style.headroom),
            step_colliders: style.step_colliders,
        })
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    fn frame_in(&self, space: &Space) -> Frame {
        self.axes.then(&self.space.frame_in(space))
    }

    fn block(&self, x: [f64; 2], y: [f64; 2]) -> Bounds {
        Bounds::new([x[0], y[0], self.sides[0]], [x[1], y[1], self.sides[1]])
    }

    /// The x of the outer and inner ends of the lower landing, and the reverse for the upper.
    fn landing_runs(&self) -> [[f64; 2]; 2] {
        let [foot, head] = self.run;
        [[foot - self.landings[0], foot], [head, head + self.landings[1]]]
    }

    fn base(&self) -> f64 {
        self.heights[0].min(self.heights[1]) - self.slabs[0]
    }

    fn top(&self) -> f64 {
        self.heights[0].max(self.heights[1])
    }

    /// In its own axes, a box round all that it builds or carves.
    fn extent(&self) -> Bounds {
        let [[first, _], [_, last]] = self.landing_runs();
        let base = self.base().min(self.heights[1] - self.slabs[1]);
        self.block([first, last], [base, self.top() + self.headroom])
    }

    pub fn bounds(&self, space: &Space) -> Bounds {
        self.frame_in(space).bounds(self.extent())
    }

    pub fn cuboid(&self) -> Cuboid {
        let (Bounds { min, max }, scale, grid) =
            (self.extent(), self.space.scale(), self.space.transform());
        let along = self.axes.matrix.x_axis;
        let in_world =
            |axis: DVec3| (DMat3::from_cols_array_2d(&grid.axes()) * axis).as_vec3().to_array();
        let turn = Transform::new([0.0; 3], [along, DVec3::Y, along.cross(DVec3::Y)].map(in_world))
            .unwrap_or(grid);
        let centre = grid.shifted((self.axes.point(min.midpoint(max)) * scale).into()).origin();
        Cuboid {
            transform: turn.shifted(turn.to_local(centre)),
            size: ((max - min) * scale).as_vec3().into(),
        }
    }

    /// Whether either one's slope is in the other's way. They may share a landing.
    pub fn crosses(&self, other: &Self) -> bool {
        let slope = |flight: &Self| {
            flight.block(flight.run, [flight.base(), flight.top() + flight.headroom])
        };
        let seen_from = |a: &Self, ours: Bounds, b: &Self, theirs: Bounds| {
            b.frame_in(&a.space).then(&a.axes.inverse()).bounds(theirs).touches(ours.grown(-1.0))
        };
        [(self, other), (other, self)].into_iter().any(|(a, b)| {
            seen_from(a, slope(a), b, b.extent()) && seen_from(b, b.extent(), a, slope(a))
        })
    }

    /// The x and the height of the slope's point `part / parts` of the way up, in whole ticks from
    /// its foot, so that steps of equal flights meet exactly.
    fn slope_point(&self, part: u32, parts: u32) -> [f64; 2] {
        let share = f64::from(part) / f64::from(parts);
        [self.run, self.heights]
            .map(|[a, b]| if part == parts { b } else { a + ((b - a) * share).round() })
    }

    /// Clears the way, in boxes so that stairwells and doorways have upright sides.
    pub fn carve(&self, space: &Space, pieces: &mut Pieces) {
        let frame = self.frame_in(space);
        self.each_cleared_box(|room| pieces.carve(room, &frame));
    }

    /// Adds the room that it and its way take, in its own space.
    pub fn add_hollow(&self, pieces: &mut Pieces) {
        let slab = self.slabs[0].min(self.slabs[1]);
        self.each_cleared_box(|room| {
            let Bounds { min, max } = room.grown(PLAY);
            let (bottom, top) = (room.min.y - slab + PLAY, room.max.y + 2.0 * PLAY);
            pieces.add(Bounds::new(min.with_y(bottom), max.with_y(top)), &[], &self.axes, HOLLOW);
        });
    }

    pub fn stands_on(&self, layer: LayerId) -> bool {
        self.lower_layer == layer
    }

    /// Shows `visit` each box of the way between its landings, with the map from that into `space`.
    pub fn each_well(&self, space: &Space, mut visit: impl FnMut(Bounds, &Frame)) {
        let frame = self.frame_in(space);
        self.each_box_over_the_slope(|room| visit(room, &frame));
    }

    fn each_cleared_box(&self, mut visit: impl FnMut(Bounds)) {
        for (run, height) in self.landing_runs().into_iter().zip(self.heights) {
            visit(self.block(run, [height, height + self.headroom]));
        }
        self.each_box_over_the_slope(visit);
    }

    fn each_box_over_the_slope(&self, mut visit: impl FnMut(Bounds)) {
        let mut clear = |x, floor, top: f64| visit(self.block(x, [floor, top + self.headroom]));
        let floor = self.heights[0].min(self.heights[1]);
        let parts = ((self.run[1] - self.run[0]) / self.space.cell()).ceil() as u32;
        let step = (self.top() - floor) / f64::from(self.steps.max(1));
        let mut from = self.run[0];
        for part in 1..parts {
            let [to, slope] = self.slope_point(part, parts);
            let tread = if self.steps > 0 { slope + step.ceil() } else { slope };
            // A cut that reaches the upper slab goes right through it, and leaves no notch.
            if tread + self.headroom > self.top() - self.slabs[1] || floor < self.heights[0] {
                break;
            }
            clear([from, to], floor, tread);
            from = to;
        }
        clear([from, self.run[1]], floor, self.top());
    }

    pub fn add_solid(&self, space: &Space, label: Label, pieces: &mut Pieces) {
        self.add(self.steps, &self.frame_in(space), label, pieces);
    }

    pub fn add_collision(&self, label: Label, pieces: &mut Pieces) {
        self.add(if self.step_colliders { self.steps } else { 0 }, &self.axes, label, pieces);
    }

    fn add(&self, steps: u32, frame: &Frame, label: Label, pieces: &mut Pieces) {
        let ([foot, head], [low, high]) = (self.run, self.heights);
        if steps == 0 && head > foot {
            let slope = Plane::through([foot, low, 0.0], [low - high, head - foot, 0.0]);
            pieces.add(self.block(self.run, [self.base(), self.top()]), &[slope], frame, label);
        }
        for step in 0..steps {
            let [[from, before], [to, after]] =
                [step, step + 1].map(|k| self.slope_point(k, steps));
            pieces.add(self.block([from, to], [self.base(), before.max(after)]), &[], frame, label);
        }
        if self.paved {
            for (end, run) in self.landing_runs().into_iter().enumerate() {
                let top = self.heights[end];
                pieces.add(self.block(run, [top - self.slabs[end], top]), &[], frame, label);
            }
        }
    }
}
