//! Builds the bridges and tunnels of roads.

use glam::{DVec2, DVec3, Vec3Swizzles};
use hf_grid::Transform;
use hf_sdf::{Span, SpanKind};
use hf_solid::{Course, Outline, Solid, Solids};
use hf_synth::Material;

use super::{Gathering, Surroundings};
use crate::Terrain;
use crate::extent::{around, grown, meet};
use crate::ground::LevelShape;

/// Paving lies this far above the road's line, so that the two never flicker where they overlap.
const PAVING_LIFT: f32 = 0.02;
const PAVING_DEPTH: f32 = 0.25;
const PARAPET_HEIGHT: f32 = 0.95;
const PARAPET_WIDTH: f32 = 0.4;
/// The thickness of a bridge at the crown of an arch.
const CROWN: f32 = 0.6;
/// The longest stretch from one pier to the next.
const LONGEST_BAY: f64 = 11.0;
const PIER_THICKNESS: f32 = 1.4;
/// How far a pier stands out from the bridge's side, and how far it goes into the ground.
const PIER_MARGIN: f32 = 0.25;
const PIER_FOOTING: f32 = 1.5;
/// The thickness of a tunnel's vault.
const VAULT: f32 = 0.5;
/// The room between a road's edge and its tunnel's wall.
const KERB: f32 = 0.25;

/// One span, and what it is built of.
struct Works<'a, 'b> {
    road: &'a LevelShape,
    line: Course,
    half_width: f32,
    stone: &'b Material,
    paving: &'b Material,
}

pub(super) fn gather<'a>(
    around_tile: Surroundings<'a>,
    terrain: &Terrain,
    all: &mut Gathering<'a>,
) {
    let Some(stone) = &around_tile.scene.works_looks.stone else { return };
    for road in around_tile.works.iter().filter(|shape| !shape.spans().is_empty()) {
        let (centre, half_width) =
            (road.placed.centre_line(), road.placed.half_width().unwrap_or(0.0));
        let paving =
            road.paving().and_then(|id| terrain.materials.get(usize::from(id))).unwrap_or(stone);
        for span in road.spans() {
            let points = &centre[span.stations.clone()];
            let extent = around(points.iter().map(|&[x, _, z]| [x.into(), z.into()]));
            let line =
                Course::of_curve(points.iter().copied()).and_then(|line| line.divided(0.5).ok());
            let is_near = meet(grown(extent, f64::from(half_width) + 3.0), all.window);
            let Some(line) = line.filter(|_| is_near) else { continue };
            let works = Works { road, line, half_width, stone, paving };
            match span.kind {
                SpanKind::Bridge => works.bridge(span, around_tile, all),
                SpanKind::Tunnel => works.tunnel(all),
            }
        }
    }
}

impl<'a> Works<'a, '_> {
    /// A row of arches. Its first and last piers are its abutments.
    fn bridge(&self, span: &Span, around_tile: Surroundings, all: &mut Gathering<'a>) {
        let (half, outer) = (self.half_width, self.half_width + PARAPET_WIDTH);
        let stations: Vec<_> = self.line.stations().collect();
        let bays = (self.line.length() / LONGEST_BAY).ceil();
        let bay = self.line.length() / bays;
        let lowest = stations.iter().map(|(point, _)| point[1] as f32).fold(f32::MAX, f32::min);
        let headroom = span.water.map_or(f32::MAX, |water| lowest - water - CROWN);
        let rise = (bay as f32 * 0.3).min(headroom).max(0.0);
        let section = |station: usize, [_, y, _]: [f64; 3]| {
            let from_crown = (stations[station].1.rem_euclid(bay) - bay / 2.0).abs();
            let out =
                (from_crown / (bay / 2.0 - f64::from(PIER_THICKNESS) / 2.0).max(0.1)).min(1.0);
            let soffit = -CROWN - rise * (1.0 - (1.0 - out * out).sqrt() as f32);
            let side = [
                [outer, soffit],
                [outer, PARAPET_HEIGHT],
                [half, PARAPET_HEIGHT],
                [half, -PAVING_DEPTH / 2.0],
            ];
            let other_side = side.into_iter().rev().map(|[across, up]| [-across, up]);
            side.into_iter().chain(other_side).map(|[across, up]| [across, y as f32 + up]).collect()
        };
        all.add(&self.road.id, self.stone, self.line.sweep_within(all.window, outer, section));

        let width = 2.0 * (outer + PIER_MARGIN);
        for pier in 0..=bays as u32 {
            let (top, heading) = self.place_at(f64::from(pier) * bay);
            if !meet(grown([top.xz().into(); 2], width.into()), all.window) {
                continue;
            }
            let feet = [-0.5, 0.0, 0.5]
                .map(|side| (top.xz() + heading.perp() * side * f64::from(width)).as_vec2());
            let other_roads = around_tile.works.iter().filter(|other| other.id != self.road.id);
            let mut other_roads = other_roads.flat_map(|other| other.road_on_ground());
            let is_abutment = pier == 0 || pier == bays as u32;
            if !is_abutment
                && other_roads
                    .any(|road| feet.iter().any(|&foot| road.contains(foot, PIER_THICKNESS / 2.0)))
            {
                continue;
            }
            let ground =
                feet.into_iter().filter_map(|foot| around_tile.scene.terrain_height(foot.into()));
            let bottom = ground.fold(top.y as f32 - CROWN - rise, f32::min) - PIER_FOOTING;
            let size = [PIER_THICKNESS, top.y as f32 - PAVING_DEPTH - 0.1 - bottom, width];
            all.add(&self.road.id, self.stone, block(size, top.with_y(bottom.into()), heading));
        }
        self.pave(half + PARAPET_WIDTH / 2.0, all);
    }

    /// A vault with a wall round each mouth. The cutting before it has a round end, in which it starts.
    fn tunnel(&self, all: &mut Gathering<'a>) {
        let (half, length) = (self.half_width + KERB, self.line.length());
        let height = (half + 2.0).clamp(3.2, 6.0);
        let inset = f64::from(self.half_width).min(length / 3.0);
        let stations: Vec<_> = self.line.stations().map(|(_, metres)| metres).collect();
        let vault = |half: f32, [bottom, top]: [f32; 2], inset: f64| {
            let corners = Outline::arch(2.0 * half, top - bottom, 20)
                .map(|arch| arch.corners())
                .unwrap_or_default();
            self.line.sweep_within(all.window, half, |station, [_, y, _]| {
                let is_inside = (inset..=length - inset).contains(&stations[station]);
                corners
                    .iter()
                    .filter(|_| is_inside)
                    .map(|&[across, up]| [across, y as f32 + bottom + up])
                    .collect()
            })
        };
        let lining = vault(half + VAULT, [-2.0 * PAVING_DEPTH, height + VAULT], inset);
        let bore = vault(half, [-PAVING_DEPTH / 2.0, height], 0.0);
        all.add(&self.road.id, self.stone, lining);
        for (foot, heading) in
            [inset + 0.25, length - inset - 0.25].map(|metres| self.place_at(metres))
        {
            let size = [1.0, height + VAULT + 1.6, 2.0 * (half + VAULT + 0.9)];
            all.add(&self.road.id, self.stone, block(size, foot - DVec3::Y, heading));
        }
        all.extend((Some(&self.road.id), self.stone), Solids::carve_lined, bore);
        self.pave(half + VAULT / 2.0, all);
    }

    fn pave(&self, half: f32, all: &mut Gathering<'a>) {
        let corners = [
            [-half, -PAVING_DEPTH],
            [half, -PAVING_DEPTH],
            [half, PAVING_LIFT],
            [-half, PAVING_LIFT],
        ];
        let section =
            |_, [_, y, _]: [f64; 3]| corners.map(|[across, up]| [across, y as f32 + up]).to_vec();
        all.add(&self.road.id, self.paving, self.line.sweep_within(all.window, half, section));
    }

    /// The point of the road that is this far along the span, and the way that it runs there.
    fn place_at(&self, metres: f64) -> (DVec3, DVec2) {
        let [back, here, ahead] =
            [-0.25, 0.0, 0.25].map(|step| DVec3::from(self.line.point_at(metres + step)));
        (here, (ahead - back).xz().normalize_or(DVec2::X))
    }
}

/// A box whose own x points along a heading.
fn block(size: [f32; 3], foot: DVec3, heading: DVec2) -> Option<Solid> {
    let place =
        Transform::turned(foot.as_vec3(), libm::atan2(-heading.y, heading.x) as f32).ok()?;
    Some(Solid::cuboid(size).ok()?.placed(&place))
}
