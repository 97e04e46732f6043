use crate::cell_set::{set_bits, split_strip};
use crate::tiles::{TILE, TILE_AREA, tile_of, within_tile};
use crate::{Cell, CellPaint, Layer};

impl Layer {
    /// Passes the paint of each filled cell set in a strip (see [`crate::CellSet`]) through
    /// `repaint`, and returns whether any changed.
    pub fn repaint_strip(
        &mut self,
        origin: Cell,
        rows: &[u64],
        repaint: impl Fn(CellPaint) -> CellPaint,
    ) -> bool {
        let blank = CellPaint::default();
        let mut any = false;
        split_strip(origin, rows, |at, piece| {
            let (key, first) = (tile_of(at), within_tile(at)[1]);
            let Some(filled) = self.cells.tiles.get(key) else { return };
            if self.paint.get(key).is_none() && repaint(blank) == blank {
                return;
            }
            let tile = self.paint.get_or_insert(key, || Box::new([blank; TILE_AREA]));
            let mut changed = [0; TILE];
            for (z, row) in (first..).zip(piece.rows()) {
                for x in set_bits(row & filled[z]) {
                    let paint = &mut tile[z * TILE + x as usize];
                    let old = std::mem::replace(paint, repaint(*paint));
                    changed[z - first] |= u64::from(old != *paint) << x;
                }
            }
            if tile.iter().all(|&paint| paint == blank) {
                self.paint.remove(key);
            }
            if changed != [0; TILE] {
                self.dirty.mark_strip(at, &changed);
                any = true;
            }
        });
        any
    }
}
