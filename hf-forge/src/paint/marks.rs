//! Draws marks round a torus. A mark that crosses an edge is one mark, drawn on both sides.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Vec2;

use super::field::Field;
use super::mark::{Mark, Outline, Shape, unit};
use super::{Block, LANES, Plane, Print, RUNS, SIDE, Tiling};

/// The pixels that something may touch, before they are wrapped.
#[derive(Clone, Debug)]
pub(crate) struct Footprint([Range<i32>; 2]);

impl Footprint {
    pub fn new(centre: Vec2, reach: Vec2) -> Self {
        let (low, high) = ((centre - reach - 0.5).ceil(), (centre + reach + 0.5).floor());
        Self([0, 1].map(|axis| low[axis] as i32..high[axis] as i32))
    }

    pub fn area(&self) -> u64 {
        self.0[0].len() as u64 * self.0[1].len() as u64
    }

    /// Whether all variants have to share it.
    pub fn is_on_border(&self, tiling: Tiling) -> bool {
        let (border, size) = (tiling.shared_border() as i32, tiling.size as i32);
        let crosses = |span: &Range<i32>| {
            let start = span.start.rem_euclid(size);
            start < border || start + span.len() as i32 > size - border
        };
        self.0.iter().any(crosses)
    }
}

/// The part of one copy of an item that lies in one block.
pub(crate) struct Piece {
    pub item: u32,
    /// Where the block's first pixel lies, as the item sees it.
    pub origin: [i32; 2],
    pub columns: Range<u8>,
    pub rows: Range<u8>,
}

impl Piece {
    /// The runs of eight pixels that it touches in each row.
    #[inline(always)]
    pub fn runs(&self) -> Range<usize> {
        usize::from(self.columns.start) / LANES
            ..usize::from(self.columns.end).div_ceil(LANES).min(RUNS)
    }

    /// For each of those, its offsets from `centre`, and 1 for its pixels that are in the piece.
    #[inline(always)]
    pub fn columns<S: Simd>(&self, simd: S, centre: f32) -> [[f32x8<S>; 2]; RUNS] {
        let (zero, [first, end]) =
            (f32x8::splat(simd, 0.0), [self.columns.start, self.columns.end]);
        let mut all = [[zero; 2]; RUNS];
        for run in self.runs() {
            let at =
                f32x8::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7.]) + (run * LANES) as f32;
            let is_inside = at.simd_ge(f32::from(first)) & at.simd_lt(f32::from(end));
            all[run] =
                [at + (self.origin[0] as f32 + 0.5) - centre, is_inside.select(zero + 1.0, zero)];
        }
        all
    }

    /// A row's offset from `centre`.
    #[inline(always)]
    pub fn offset(&self, row: u8, centre: f32) -> f32 {
        (self.origin[1] + i32::from(row)) as f32 + 0.5 - centre
    }
}

/// Each block's pieces, in the order of their items.
pub(crate) fn bin(tiling: Tiling, items: impl Iterator<Item = Footprint>) -> Vec<Vec<Piece>> {
    let (size, across) = (tiling.size as i32, tiling.size.div_ceil(SIDE));
    let cut = |span: Range<i32>| {
        let mut at = span.start;
        std::iter::from_fn(move || {
            let inside = at.rem_euclid(size);
            let (block, first) = (inside as usize / SIDE, inside % SIDE as i32);
            let length = (SIDE as i32 - first).min(size - inside).min(span.end - at);
            let origin = at - first;
            at += length;
            (length > 0).then_some((block, origin, first as u8..(first + length) as u8))
        })
    };
    let mut bins: Vec<Vec<Piece>> = (0..across * across).map(|_| Vec::new()).collect();
    for (item, Footprint([xs, ys])) in (0..).zip(items) {
        for (row, y, rows) in cut(ys) {
            for (column, x, columns) in cut(xs.clone()) {
                let piece = Piece { item, origin: [x, y], columns, rows: rows.clone() };
                bins[row * across + column].push(piece);
            }
        }
    }
    bins
}

/// Noise over all of a pattern's marks.
#[derive(Default)]
pub(crate) struct Wear {
    /// Moves each pixel by up to this many pixels along each axis.
    pub warp: Option<(f32, [Field; 2])>,
    pub grain: Option<Field>,
    /// How far the grain moves outlines, in pixels.
    pub fray: f32,
    /// How much it changes tone and height.
    pub mottle: f32,
    pub bump: f32,
    /// How many times it is folded, to make the rings of wood.
    pub rings: f32,
}

impl Wear {
    pub fn footprint(&self, mark: &Mark) -> Footprint {
        let warp = self.warp.as_ref().map_or(0.0, |warp| warp.0);
        // A blob's distances are those across it, so they count for more along it.
        let stretch = match &mark.outline {
            Outline::Blob(blob) => mark.reach.max_element() / blob.radius,
            _ => 1.0,
        };
        Footprint::new(mark.centre, mark.reach + warp + (self.fray + 0.5) * stretch)
    }
}

pub(crate) struct Marks {
    pub list: Vec<Mark>,
    pub wear: Wear,
    /// Whether the gaps between the marks are what is drawn.
    pub is_inverse: bool,
}

impl Marks {
    pub fn new(list: Vec<Mark>, wear: Wear) -> Self {
        Self { list, wear, is_inverse: false }
    }

    pub fn draw(&self, block: Block, pieces: &[Piece], print: &mut Print) {
        let [dx, dy, grain, spare] = &mut print.spare;
        if let Some((_, [across, down])) = &self.wear.warp {
            across.fill(block, dx, spare);
            down.fill(block, dy, spare);
        }
        if let Some(field) = &self.wear.grain {
            field.fill(block, grain, spare);
        }
        for plane in [&mut print.cover, &mut print.tone, &mut print.shape] {
            plane[block.used()].fill(0.0);
        }
        dispatch!(block.tiling.level, simd => {
            for piece in pieces {
                let job = (&self.list[piece.item as usize], piece, block.tiling.is_pixel);
                match &job.0.outline {
                    Outline::Blob(shape) => self.draw_piece(simd, shape, job, print),
                    Outline::Stroke(shape) => self.draw_piece(simd, shape, job, print),
                    Outline::Slab(shape) => self.draw_piece(simd, shape, job, print),
                }
            }
            self.finish(block, print);
        });
    }

    #[inline(always)]
    fn draw_piece<S: Simd>(
        &self,
        simd: S,
        shape: &impl Shape,
        (mark, piece, is_pixel): (&Mark, &Piece, bool),
        print: &mut Print,
    ) {
        let (edge, sharpness, opacity, layering) = match is_pixel {
            true => (0.0, 1e6, 1.0, 1e6),
            false => (0.5, 1.0 / mark.blur, mark.opacity, 24.0 / mark.blur),
        };
        let (warp, fray) = (self.wear.warp.as_ref().map_or(0.0, |warp| warp.0), self.wear.fray);
        let Print { cover, tone, shape: height, spare: [dx, dy, grain, _], .. } = print;
        let (cover, tone, height) = (&mut **cover, &mut **tone, &mut **height);
        let (dx, dy, grain) = (&**dx, &**dy, &**grain);
        let (columns, zero) = (piece.columns(simd, mark.centre.x), f32x8::splat(simd, 0.0));
        let mut measured = [[zero; 4]; RUNS];
        for row in piece.rows.clone() {
            let (first, y) =
                (usize::from(row) * RUNS, f32x8::splat(simd, piece.offset(row, mark.centre.y)));
            // One long loop would wait on its roots and divisions. Two short ones overlap them.
            for run in piece.runs() {
                let ([mut x, is_inside], mut y) = (columns[run], y);
                if warp > 0.0 {
                    x += load(simd, dx, first + run) * warp;
                    y += load(simd, dy, first + run) * warp;
                }
                let [mut distance, swell] = shape.measure([x, y]);
                if fray > 0.0 {
                    distance += load(simd, grain, first + run) * fray;
                }
                measured[run] = [x, y, swell, unit((-distance + edge) * sharpness) * is_inside];
            }
            for run in piece.runs() {
                let ([x, y, swell, t], run) = (measured[run], first + run);
                let is_covered = t.simd_gt(0.0);
                if !is_covered.any_true() {
                    continue;
                }
                let (old, new) = (load(simd, cover, run), t * t * (t * -2.0 + 3.0) * opacity);
                let (old_tone, old_height) = (load(simd, tone, run), load(simd, height, run));
                let (new_tone, new_height) =
                    (mark.tone.at([x, y], swell), mark.height.at([x, y], swell));
                let (both, overlap) = (old.max(new), old.min(new));
                let mut share = is_covered.select(zero + 1.0, zero);
                if overlap.simd_gt(0.0).any_true() {
                    let on_top = unit((new_height - old_height) * layering + 0.5);
                    share =
                        overlap.simd_gt(0.0).select((both - old + on_top * overlap) / both, share);
                }
                store(cover, run, both);
                store(tone, run, old_tone + (new_tone - old_tone) * share);
                store(height, run, old_height + (new_height - old_height) * share);
            }
        }
    }

    #[inline(always)]
    fn finish(&self, block: Block, print: &mut Print) {
        let Wear { mottle, bump, rings, .. } = self.wear;
        let (tones, shapes) = (&mut print.tone[block.used()], &mut print.shape[block.used()]);
        if self.is_inverse {
            for ((tone, shape), cover) in
                tones.iter_mut().zip(&mut *shapes).zip(&mut print.cover[..])
            {
                *cover = 1.0 - *cover;
                (*tone, *shape) = (*cover * 0.7, *cover);
            }
        }
        let pixels = tones.iter_mut().zip(shapes).zip(&print.spare[2][..]);
        if self.wear.grain.is_some() && rings == 0.0 {
            for ((tone, shape), &noise) in pixels {
                (*tone, *shape) = (*tone + noise * mottle, *shape + noise * bump);
            }
        } else if self.wear.grain.is_some() {
            for ((tone, shape), &noise) in pixels {
                // Each plank's own tone shifts its rings, so that they stop at its edges.
                let phase = noise * rings + *tone * 23.0;
                let ring = phase - phase.floor();
                let grain = ring * (1.0 - ring * ring * ring) * 3.0 - 0.9 + noise * 0.6;
                (*tone, *shape) = (*tone + grain * mottle, *shape + grain * bump);
            }
        }
    }
}

/// The `run`th eight values of a plane.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, plane: &Plane, run: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, &plane.as_chunks().0[run % (SIDE * SIDE / LANES)])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(plane: &mut Plane, run: usize, values: f32x8<S>) {
    values.store_array(&mut plane.as_chunks_mut().0[run % (SIDE * SIDE / LANES)]);
}
