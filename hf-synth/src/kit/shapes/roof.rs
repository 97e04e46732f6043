//! Pitched roofs. Eaves and gables stand on the top of a wall, and a tile on its lowest level.

use super::trim::{Panel, REACH};
use super::{CORE, Lofter, TRIM};
use crate::kit::draft::{CLOSE, EVERY_LOD, Solid};
use crate::kit::id::Tile;
use crate::kit::style::Host;
use crate::solid::Plane;

const RIDGE_WIDTH: f64 = 1_200.0;
const RIDGE_HEIGHT: f64 = 500.0;

impl Lofter<'_> {
    pub(super) fn eave(&mut self) {
        self.mitre(self.size.half);
        self.edge_of_roof(self.size.half, 0.0, [0.0, self.size.half, self.size.rise]);
    }

    pub(super) fn gable(&mut self, levels: [u8; 2]) {
        let quarter = self.size.half / 2.0;
        self.mitre(quarter);
        let [left, right] = levels.map(|level| f64::from(level) * self.size.rise);
        let underside =
            self.edge_of_roof(quarter, (left + right) / 2.0, [left - right, self.size.half, 0.0]);
        self.draft.joins.push(underside);
        let v = [0.0, left.max(right) + self.size.roof[0]];
        let panel =
            Panel { host: Host::Gable, half: quarter, v, limits: v, bays: 1, holes: Vec::new() };
        self.trim(&panel, self.outside());
    }

    /// Adds the wall up to the roof, and the roof outside the wall's line. Returns its underside.
    fn edge_of_roof(&mut self, half: f64, middle: f64, normal: [f64; 3]) -> Plane {
        let size = self.size;
        let [under, over] = size.roof.map(|height| [0.0, middle + height, 0.0]);
        let (u, top) = ([-half - REACH, half + REACH], middle + size.roof[1] + 2.0 * size.rise);
        let wall = Solid::new(u, [0.0, top], [0.0, size.half_core]).cut(under, normal);
        let sheet = Solid::new(u, [-2.0 * size.rise, top], [0.0, size.overhang]);
        let sheet = sheet.cut(over, normal).cut(under, normal.map(|part| 0.0 - part));
        for (mut solid, paint) in
            [(wall, size.rows.core), (sheet, size.rows.eaves.under(size.rows.roof))]
        {
            self.add_everywhere(&solid, paint);
            solid.cuts.extend(&self.draft.joins);
            self.draft.collide(&solid);
        }
        Plane::through(under, normal)
    }

    pub(super) fn roof_tile(&mut self, tile: Tile) {
        let size = self.size;
        let span = [-size.half / 2.0, size.half / 2.0];
        let tag = self.draft.group(size.rows.eaves.under(size.rows.roof), CORE);
        // Each solid, as the directions in which its top falls.
        let solids: &[&[[f64; 2]]] = match tile {
            Tile::Top => &[&[]],
            Tile::Slope => &[&[[0.0, 1.0]]],
            Tile::Hip => &[&[[0.0, 1.0], [1.0, 0.0]]],
            Tile::Valley => &[&[[0.0, 1.0]], &[[1.0, 0.0]]],
            Tile::Saddle => &[&[[0.0, 1.0], [1.0, 0.0]], &[[0.0, -1.0], [-1.0, 0.0]]],
        };
        for falls in solids {
            let top = size.roof[1] + if falls.is_empty() { 0.0 } else { size.rise };
            let solid = falls.iter().fold(Solid::new(span, [0.0, top], span), |solid, [x, z]| {
                solid.cut(
                    [0.0, top - size.rise / 2.0, 0.0],
                    [x * size.rise, size.half, z * size.rise],
                )
            });
            self.draft.add_plain(&solid, tag);
        }
    }

    /// It runs from its origin towards +z.
    pub(super) fn ridge(&mut self, verge: bool) {
        let size = self.size;
        let top = size.roof[1] + RIDGE_HEIGHT;
        let length = if verge { size.overhang } else { size.half };
        let bottom = size.roof[1] - (RIDGE_WIDTH * size.rise / size.half).ceil() - 100.0;
        let cap = Solid::new([-RIDGE_WIDTH, RIDGE_WIDTH], [bottom, top], [0.0, length]);
        let cap = [-1.0, 1.0]
            .into_iter()
            .fold(cap, |cap, way| cap.cut([0.0, top, 0.0], [way * size.rise, size.half, 0.0]));
        let tag = self.draft.group(size.rows.eaves, TRIM);
        self.draft.add(EVERY_LOD, &cap, tag);
    }

    pub(super) fn chimney(&mut self) {
        let (size, top) = (self.size, self.size.roof[1] + 10_000.0);
        let block = |half: f64, v| Solid::new([-half, half], v, [-half, half]);
        let stack = self.draft.group(size.rows.chimney, CORE);
        self.draft.add_plain(&block(3_500.0, [-size.rise / 2.0, top]), stack);
        let cap = self.draft.group(size.rows.footing, TRIM);
        self.draft.add(CLOSE, &block(4_200.0, [top - 2_200.0, top - 900.0]), cap);
        let pot = self.draft.group(size.rows.eaves.under(size.rows.shadow), TRIM);
        self.draft.add(CLOSE, &block(1_500.0, [top, top + 3_000.0]), pot);
    }
}
