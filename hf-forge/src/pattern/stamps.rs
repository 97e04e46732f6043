//! Copies of a decal.

use std::sync::Arc;

use fearless_simd::{dispatch, f32x8, prelude::*, u32x8};
use glam::Vec2;
use hf_grid::Seed;

use super::common::heading;
use super::dice::Dice;
use super::scatter::scatter;
use crate::color::luma;
use crate::paint::marks::{Footprint, Piece, load, store};
use crate::paint::ramp::{Ramp, channel};
use crate::paint::{Block, Print, RUNS, Tiling};
use crate::recipe::settings::{names, settings};
use crate::{Image, Problem};

/// The most pixels a side that are kept of a decal, which bounds the memory of a stack of them.
const MAX_SIDE: f32 = 2048.0;

settings! {
    /// Copies of a decal, scattered round the tile's edges.
    PixelBrush {
        /// A PNG. If the layer has a palette, the decal's brightness picks from it.
        decal: String = String::new();
        /// The area of all the copies' boxes, in tiles.
        density: f32 = 0.25, 0..=8;
        /// The length of the decal's longer side. The default is its own pixels, up to half the tile.
        size: Option<f32> = None, 0.005..=1;
        /// Multiplies that.
        scale: f32 = 1.0, 0.05..=8;
        /// How much larger and smaller the copies may be.
        scale_jitter: f32 = 0.0, 0..=0.9;
        /// How many degrees they may turn either way. In pixel art, 90 or more means quarter turns.
        rotation_jitter: f32 = 0.0, 0..=180;
        /// Mirrors half of them from left to right.
        flip: bool = false;
        /// How much darker they may be.
        tone_jitter: f32 = 0.0, 0..=1;
        /// From wholly random places to evenly spread ones.
        evenness: f32 = 0.8, 0..=1;
    }
}

names! {
    /// How a motif's decals move. Each starts at its own point of the loop.
    Animation {
        /// They lean from side to side, as plants do.
        Sway,
        /// They go round in small circles, as if afloat.
        Bob,
        /// They grow and shrink.
        Twinkle,
        /// The decal holds the frames, side by side.
        Strip,
    }
}

/// What moves, over how many frames, and by how much.
pub(crate) type Motion = (Animation, u32, f32);

/// A brush with its pictures, which are no larger than they will be drawn.
pub(crate) struct Decal {
    brush: PixelBrush,
    /// Each has a transparent border of one pixel, so that reads need no test.
    frames: Arc<[Image]>,
    /// The size of a copy in pixels.
    drawn: Vec2,
    motion: Motion,
}

impl Decal {
    pub fn new(
        tiling: Tiling,
        brush: &PixelBrush,
        image: &Image,
        tint: Option<&Ramp>,
        motion: Motion,
    ) -> Result<Self, Problem> {
        let ([width, height], count) =
            (image.size(), if motion.0 == Animation::Strip { motion.1 as usize } else { 1 });
        if !width.is_multiple_of(count) {
            return Err(Problem::new(format!(
                "a strip of {width} pixels does not divide into {count} frames"
            )));
        }
        let own = Vec2::new((width / count) as f32, height as f32);
        let longer = brush
            .size
            .map_or(own.max_element().min(tiling.side() / 2.0), |size| size * tiling.side());
        let drawn = (own * (longer * brush.scale / own.max_element())).max(Vec2::ONE);
        let frame = |index: usize| {
            let mut frame = Image::from_fn([width / count, height], |[x, y]| {
                let pixel = image.get([index * width / count + x, y]);
                let [r, g, b, _] = tint.map_or(pixel, |ramp| ramp.at(luma(pixel)));
                [r, g, b, pixel[3]]
            });
            let kept = own * (drawn.max_element().min(MAX_SIDE) / own.max_element());
            if kept.x < own.x {
                let kept = kept.to_array().map(|side| (side.ceil() as usize).max(1));
                frame =
                    if tiling.is_pixel { frame.picked(kept) } else { frame.filtered(kept, false) };
            }
            let inside = |at: [usize; 2]| (0..2).all(|i| (1..=frame.size()[i]).contains(&at[i]));
            let bordered =
                |at: [usize; 2]| if inside(at) { frame.get(at.map(|c| c - 1)) } else { [0; 4] };
            Image::from_fn(frame.size().map(|side| side + 2), bordered)
        };
        Ok(Self { brush: brush.clone(), frames: (0..count).map(frame).collect(), drawn, motion })
    }

    /// How many copies give the brush its density.
    pub(super) fn copies(&self, tiling: Tiling) -> u32 {
        let covered = self.brush.density * tiling.side() * tiling.side();
        (covered / self.drawn.element_product()).ceil() as u32
    }

    pub(super) fn lay(&self, tiling: Tiling, seed: Seed) -> Stamps {
        let spread = (self.copies(tiling), self.brush.evenness);
        let make =
            |place, dice, stamps: &mut Vec<Stamp>| stamps.push(self.stamp(tiling, place, dice));
        let list = scatter(tiling, Dice(seed), spread, make, |stamp| stamp.footprint.clone());
        Stamps { frames: Arc::clone(&self.frames), list }
    }

    fn stamp(&self, tiling: Tiling, place: Vec2, dice: Dice) -> Stamp {
        let (brush, (animation, frames, amount)) = (&self.brush, self.motion);
        let mut size = self.drawn * (1.0 + brush.scale_jitter * dice.signed(0));
        let mut axis = heading(brush.rotation_jitter * dice.signed(1));
        let mut centre = place;
        if tiling.is_pixel && brush.rotation_jitter >= 90.0 {
            axis = if axis.x.abs() > axis.y.abs() {
                Vec2::X * axis.x.signum()
            } else {
                Vec2::Y * axis.y.signum()
            };
        }
        let half = |size: Vec2| (axis.abs() * size.x + axis.perp().abs() * size.y) / 2.0;
        if tiling.is_pixel {
            centre = (place - half(size)).floor() + half(size);
        }
        let pixels = Vec2::from(self.frames[0].size().map(|side| (side - 2) as f32));
        // It holds every frame, so that a variant shares the same stamps all through the loop.
        let travel = if frames > 1 { amount * 0.5 * size.max_element() } else { 0.0 };
        let blur = (size / pixels).max_element() * 0.75;
        let footprint = Footprint::new(centre, half(size) + travel + blur + 1.0);

        let frame = (tiling.frame + (dice.unit(2) * frames as f32) as u32) % frames;
        let (beat, mut lean) = (heading(360.0 * frame as f32 / frames as f32), 0.0);
        match animation {
            _ if frames == 1 => {}
            Animation::Sway => lean = beat.x * amount * 0.5,
            Animation::Bob if tiling.is_pixel => centre += (beat * travel * 0.5 + 0.5).floor(),
            Animation::Bob => centre += beat * travel * 0.5,
            Animation::Twinkle => size *= (1.0 - amount * (0.5 + 0.5 * beat.x)).max(0.01),
            Animation::Strip => {}
        }
        let mirror = if brush.flip && dice.unit(3) < 0.5 { -1.0 } else { 1.0 };
        let (along, down) = (axis + axis.perp() * lean, axis.perp());
        let across = pixels.x / size.x * mirror;
        Stamp {
            centre,
            to_decal: [along * across, down * (pixels.y / size.y)],
            // A lean leaves the foot where it is.
            middle: pixels / 2.0 + 1.0 - Vec2::X * (lean * size.y / 2.0 * across),
            frame: frame as usize % self.frames.len(),
            brightness: 1.0 - brush.tone_jitter * dice.unit(4),
            height: 0.6 + 0.4 * dice.unit(5),
            footprint,
        }
    }
}

struct Stamp {
    centre: Vec2,
    to_decal: [Vec2; 2],
    middle: Vec2,
    frame: usize,
    brightness: f32,
    height: f32,
    footprint: Footprint,
}

pub(crate) struct Stamps {
    frames: Arc<[Image]>,
    list: Vec<Stamp>,
}

impl Stamps {
    pub fn footprints(&self) -> impl Iterator<Item = Footprint> {
        self.list.iter().map(|stamp| stamp.footprint.clone())
    }

    pub fn draw(&self, block: Block, pieces: &[Piece], print: &mut Print) {
        for plane in print.rgb.iter_mut().chain([&mut print.cover, &mut print.shape]) {
            plane[block.used()].fill(0.0);
        }
        dispatch!(block.tiling.level, simd => {
            for piece in pieces {
                self.draw_piece(simd, block.tiling.is_pixel, piece, print);
            }
        });
    }

    #[inline(always)]
    fn draw_piece<S: Simd>(&self, simd: S, is_pixel: bool, piece: &Piece, print: &mut Print) {
        let stamp = &self.list[piece.item as usize];
        let (image, [across, down]) = (&self.frames[stamp.frame], stamp.to_decal);
        let (columns, [width, height]) = (piece.columns(simd, stamp.centre.x), image.size());
        let last = [width as f32 - 0.5, height as f32 - 0.5];
        for row in piece.rows.clone() {
            let y = piece.offset(row, stamp.centre.y);
            for run in piece.runs() {
                let ([x, is_inside], run) = (columns[run], usize::from(row) * RUNS + run);
                let u = x * across.x + (y * across.y + stamp.middle.x);
                let v = x * down.x + (y * down.y + stamp.middle.y);
                if !(u.min(v).simd_gt(0.5) & u.simd_lt(last[0]) & v.simd_lt(last[1])).any_true() {
                    continue;
                }
                let [r, g, b, alpha] = sample(image, [width, height], [u, v], is_pixel);
                let cover = alpha * is_inside;
                if !cover.simd_gt(0.0).any_true() {
                    continue;
                }
                let old = load(simd, &print.cover, run);
                let both = old + cover * (-old + 1.0);
                let (share, gain) =
                    (cover / both.max(1e-6), alpha.max(1e-6).recip() * stamp.brightness);
                let height = ((r + g + b) * gain * 0.1 + 0.7) * stamp.height;
                let planes = print.rgb.iter_mut().chain([&mut print.shape]);
                for (plane, new) in planes.zip([r * gain, g * gain, b * gain, height]) {
                    let old = load(simd, plane, run);
                    store(plane, run, old + (new - old) * share);
                }
                store(&mut print.cover, run, both);
            }
        }
    }
}

/// Premultiplied colour and alpha at places in an image's pixels.
#[inline(always)]
fn sample<S: Simd>(
    image: &Image,
    [width, height]: [usize; 2],
    [u, v]: [f32x8<S>; 2],
    is_pixel: bool,
) -> [f32x8<S>; 4] {
    let u = (u - 0.5).max(0.0).min((width - 1) as f32);
    let v = (v - 0.5).max(0.0).min((height - 1) as f32);
    if is_pixel {
        return gather(
            image,
            (v + 0.5).floor().to_int::<u32x8<S>>() * width as u32
                + (u + 0.5).floor().to_int::<u32x8<S>>(),
        );
    }
    let (left, top) = (u.floor().min((width - 2) as f32), v.floor().min((height - 2) as f32));
    let first = top.to_int::<u32x8<S>>() * width as u32 + left.to_int::<u32x8<S>>();
    let (right, lower, mut sum) = (u - left, v - top, [f32x8::splat(u.simd, 0.0); 4]);
    for (row, row_weight) in [(0, -lower + 1.0), (width as u32, lower)] {
        for (column, weight) in [(0, -right + 1.0), (1, right)] {
            for (sum, channel) in sum.iter_mut().zip(gather(image, first + (row + column))) {
                *sum += channel * (weight * row_weight);
            }
        }
    }
    sum
}

#[inline(always)]
fn gather<S: Simd>(image: &Image, indices: u32x8<S>) -> [f32x8<S>; 4] {
    let mut words = indices.to_array();
    for word in &mut words {
        *word = u32::from_le_bytes(image.pixels[*word as usize]);
    }
    let words = u32x8::load_array(indices.simd, words);
    let alpha = channel(words >> 24);
    [channel(words) * alpha, channel(words >> 8) * alpha, channel(words >> 16) * alpha, alpha]
}
