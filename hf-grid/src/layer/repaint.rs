use crate::cell_set::{clip_strip, set_bits};
use crate::tiles::{TILE, TILE_AREA, tile_rect, within_tile};
use crate::{Cell, CellPaint, CellRect, Layer};

impl Layer {
    /// Passes the paint of each filled cell set in a strip (see [`crate::CellSet`]) through
    /// `repaint`, and returns whether any changed.
    pub fn repaint_strip(
        &mut self,
        origin: Cell,
        rows: &[u64],
        repaint: impl Fn(CellPaint) -> CellPaint,
    ) -> bool {
        let Some((origin, rows, _)) = clip_strip(origin, rows) else { return false };
        let strip = CellRect::new(origin, [origin[0] + 63, origin[1] + rows.len() as i32 - 1]);
        let blank = CellPaint::default();
        let mut any = false;
        for key in strip.chunks(TILE as u32).cells() {
            let part = strip.intersection(tile_rect(key));
            let (Some(part), Some(filled)) = (part, self.cells.tiles.get(key)) else { continue };
            if self.paint.get(key).is_none() && repaint(blank) == blank {
                continue;
            }
            let tile = self.paint.get_or_insert(key, || Box::new([blank; TILE_AREA]));
            let [column, first] = within_tile(part.min());
            let [left, above] = [0, 1].map(|axis| (part.min()[axis] - origin[axis]) as usize);
            let mut changed = [0; TILE];
            for (z, row) in (first..TILE).zip(&rows[above..]) {
                for x in set_bits(row >> left << column & filled[z]) {
                    let paint = &mut tile[z * TILE + x as usize];
                    let old = std::mem::replace(paint, repaint(*paint));
                    changed[z] |= u64::from(old != *paint) << x;
                }
            }
            if tile.iter().all(|&paint| paint == blank) {
                self.paint.remove(key);
            }
            if changed != [0; TILE] {
                self.dirty.mark_strip(tile_rect(key).min(), &changed);
                any = true;
            }
        }
        any
    }
}
