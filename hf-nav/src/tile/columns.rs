//! What is solid over each cell.

use super::cover::{Facing, Slice};
use super::{Areas, NONE, Window};

/// A solid stretch of one column.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub bottom: f32,
    pub top: f32,
    /// Of its top.
    pub area: u16,
    pub is_level: bool,
    /// The next piece of its column, in no order.
    pub next: u32,
}

/// The first piece of each cell has the cell's index, so that open ground needs no list.
#[derive(Default)]
pub(super) struct Columns {
    pub window: Window,
    pub pieces: Vec<Piece>,
}

const EMPTY: Piece = Piece {
    bottom: f32::NEG_INFINITY,
    top: f32::NEG_INFINITY,
    area: Areas::CLOSED,
    is_level: false,
    next: NONE,
};

impl Columns {
    pub fn reset(&mut self, window: Window) {
        self.window = window;
        self.pieces.clear();
        self.pieces.resize(window.cells(), EMPTY);
    }

    #[inline]
    pub fn add(&mut self, cell: usize, [bottom, top]: [f32; 2], area: u16, is_level: bool) {
        let (count, first) = (self.pieces.len() as u32, &mut self.pieces[cell]);
        if first.top == f32::NEG_INFINITY {
            *first = Piece { bottom, top, area, is_level, next: NONE };
        } else {
            let next = std::mem::replace(&mut first.next, count);
            self.pieces.push(Piece { bottom, top, area, is_level, next });
        }
    }

    #[inline]
    pub fn add_slice(&mut self, slice: Slice, area: u16) {
        self.add(slice.cell, [slice.bottom, slice.top], area, slice.facing == Facing::Level);
    }
}
