//! Paints the fill, and each layer over it.

use std::ops::ControlFlow;

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::field::{Field, Octaves};
use super::mark::unit;
use super::marks::{load, store};
use super::surface::Surface;
use super::{Block, LANES, Plane, Print, SIDE, Tiling, clamp, each, pack, quantize, unpack};
use crate::Problem;
use crate::color::luma;
use crate::pattern::{Budget, Sheet};
use crate::plan::{Coat, Terrain};
use crate::recipe::BlendMode;

/// The height of the fill. It leaves more room above than below.
pub(crate) const GROUND_LEVEL: f32 = 0.4;
/// Bands between two reports of progress.
const BATCH: usize = 32;

/// A block of the tile so far.
#[derive(Default)]
struct Painted {
    rgba: [Box<Plane>; 4],
    height: Box<Plane>,
    roughness: Box<Plane>,
    /// The fill's noise, which layers in the fill's palette follow.
    patches: Box<Plane>,
}

#[derive(Default)]
struct Scratch {
    painted: Painted,
    print: Print,
    mask: Box<Plane>,
}

/// A terrain, laid out for one tile.
pub(crate) struct Stack<'a> {
    tiling: Tiling,
    terrain: &'a Terrain,
    fill: [Field; 2],
    layers: Vec<(&'a Coat, Sheet, Option<Sheet>)>,
}

impl<'a> Stack<'a> {
    pub fn new(tiling: Tiling, terrain: &'a Terrain) -> Result<Self, Problem> {
        let (mut budget, mut layers) = (Budget::new(tiling), Vec::new());
        for coat in &terrain.coats {
            let mut lay =
                |source| Sheet::lay(tiling, source, &mut budget).map_err(|p| p.within(&coat.place));
            layers.push((
                coat,
                lay(&coat.source)?,
                coat.mask.as_ref().map(|mask| lay(&mask.0)).transpose()?,
            ));
        }
        let fill = [
            Field::new(
                tiling,
                terrain.seed.mix(0),
                Octaves::new(terrain.fill.scale as f32, 3, 0.6).of_values(),
            ),
            Field::new(tiling, terrain.seed.mix(1), Octaves::new(53.0, 4, 0.8).of_values()),
        ];
        Ok(Self { tiling, terrain, fill, layers })
    }

    /// `report` gets the share that is done, and can stop the work.
    pub fn paint(&self, report: &mut dyn FnMut(f32) -> ControlFlow<()>) -> Option<Surface> {
        let (tiling, mut surface) = (self.tiling, Surface::new(self.tiling));
        let (size, apron, stride) = (surface.size, surface.apron, surface.stride());
        let heights = surface.heights[apron * stride..].chunks_mut(stride * SIDE);
        let maps =
            surface.colors.chunks_mut(size * SIDE).zip(surface.roughness.chunks_mut(size * SIDE));
        let mut bands = maps.zip(heights).enumerate();
        while bands.len() > 0 {
            let batch = bands.by_ref().take(BATCH).collect();
            each(batch, |scratch: &mut Scratch, (band, ((colors, roughness), heights))| {
                for left in (0..size).step_by(SIDE) {
                    let block = Block { tiling, origin: [left, band * SIDE] };
                    self.paint_block(block, scratch);
                    let maps =
                        (&mut colors[left..], &mut roughness[left..], &mut heights[apron + left..]);
                    dispatch!(tiling.level, _simd => scratch.painted.keep(block, maps, stride));
                }
            });
            report(1.0 - bands.len() as f32 / size.div_ceil(SIDE) as f32).continue_value()?;
        }
        surface.wrap_apron();
        Some(surface)
    }

    fn paint_block(&self, block: Block, Scratch { painted, print, mask }: &mut Scratch) {
        let [grit, spare, ..] = &mut print.spare;
        self.fill[0].fill(block, &mut painted.patches, spare);
        self.fill[1].fill(block, grit, spare);
        dispatch!(block.tiling.level, simd => painted.fill(simd, block, self.terrain, grit));
        for (coat, sheet, mask_sheet) in self.layers.iter().filter(|layer| layer.1.reaches(block)) {
            if let Some(mask_sheet) = mask_sheet {
                mask_sheet.draw(block, print);
                std::mem::swap(mask, &mut print.cover);
            }
            sheet.draw(block, print);
            dispatch!(block.tiling.level, simd => painted.cover(simd, block, coat, print, mask));
        }
    }
}

impl Painted {
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, block: Block, terrain: &Terrain, grit: &Plane) {
        let fill = &terrain.fill;
        // In few shades, each crossing from one to the next is loud.
        let calm = if block.tiling.is_pixel { 0.6 } else { 1.0 };
        let (contrast, grain) = (fill.contrast * calm, fill.grain * 0.5 * calm * calm);
        for run in 0..block.used().end / LANES {
            let (noise, grit) = (load(simd, &self.patches, run), load(simd, grit, run) * grain);
            let patches = noise * contrast;
            let [r, g, b] = terrain.ramp.colors(patches + grit + 0.5);
            let alpha = f32x8::splat(simd, if terrain.is_clear { 0.0 } else { 1.0 });
            for (plane, values) in self.rgba.iter_mut().zip([r, g, b, alpha]) {
                store(plane, run, values);
            }
            store(&mut self.patches, run, patches);
            store(&mut self.height, run, (noise + grit) * (fill.height * 0.5) + GROUND_LEVEL);
            store(&mut self.roughness, run, grit * 0.2 + terrain.roughness);
        }
        let Some((image, height)) = &terrain.image else { return };
        for y in 0..block.extent(1) {
            let first = (block.origin[1] + y) * image.width + block.origin[0];
            for (i, &pixel) in (y * SIDE..).zip(&image.pixels[first..][..block.extent(0)]) {
                for (plane, channel) in self.rgba.iter_mut().zip(unpack(pixel)) {
                    plane[i] = channel;
                }
                self.patches[i] = f32::from(luma(pixel)) / 255.0 - 0.5;
                self.height[i] = GROUND_LEVEL + self.patches[i] * height;
            }
        }
    }

    /// Blends as in W3C's Compositing and Blending, which allows for a transparent backdrop.
    #[inline(always)]
    fn cover<S: Simd>(&mut self, simd: S, block: Block, coat: &Coat, print: &Print, mask: &Plane) {
        let follow = f32::from(coat.follows_fill);
        let sharpness = if block.tiling.is_pixel { 1e6 } else { 14.0 };
        // A stone hides the small relief under it, but still rides on a ridge.
        let hidden = match coat.blend_mode {
            BlendMode::Normal => clamp(coat.height * 0.4, 0.0, 1.0),
            _ => 0.0,
        };
        for run in 0..block.used().end / LANES {
            let mut cover = load(simd, &print.cover, run);
            if !cover.simd_gt(0.0).any_true() {
                continue;
            }
            let height = load(simd, &self.height, run);
            if let Some((_, is_inverse)) = coat.mask {
                cover *=
                    if is_inverse { -load(simd, mask, run) + 1.0 } else { load(simd, mask, run) };
            }
            if let Some(level) = coat.below {
                cover *= unit((-height + level) * sharpness + 0.5);
            }
            if let Some(level) = coat.above {
                cover *= unit((height - level) * sharpness + 0.5);
            }
            cover *= coat.opacity;
            let colors = match &coat.ramp {
                Some(ramp) => ramp
                    .colors(load(simd, &print.tone, run) + load(simd, &self.patches, run) * follow),
                None => {
                    let [r, g, b] = &print.rgb;
                    [load(simd, r, run), load(simd, g, run), load(simd, b, run)]
                }
            };
            let backdrop = load(simd, &self.rgba[3], run);
            let alpha = backdrop + cover * (-backdrop + 1.0);
            let share = cover / alpha.max(1e-6);
            for (plane, new) in self.rgba.iter_mut().zip(colors) {
                let old = load(simd, plane, run);
                let new = match coat.blend_mode {
                    BlendMode::Normal => new,
                    mode => new + (blend(mode, old, new) - new) * backdrop,
                };
                store(plane, run, old + (new - old) * share);
            }
            store(&mut self.rgba[3], run, alpha);
            let below = ((height - GROUND_LEVEL) * 0.7).max(-hidden).min(hidden);
            let rise = load(simd, &print.shape, run) * coat.height - below;
            store(&mut self.height, run, height + rise * cover);
            if let Some(roughness) = coat.roughness {
                let old = load(simd, &self.roughness, run);
                store(&mut self.roughness, run, old + (-old + roughness) * cover);
            }
        }
    }

    /// Copies the block into maps that start at its first pixel.
    #[inline(always)]
    fn keep(&self, block: Block, maps: (&mut [[u8; 4]], &mut [u8], &mut [u16]), stride: usize) {
        let (size, width) = (block.tiling.size, block.extent(0));
        for y in 0..block.extent(1) {
            let row = y * SIDE..y * SIDE + width;
            let [r, g, b, a] = &self.rgba;
            let (r, g, b, a) = (&r[row.clone()], &g[row.clone()], &b[row.clone()], &a[row.clone()]);
            for ((((color, r), g), b), a) in
                maps.0[y * size..].iter_mut().zip(r).zip(g).zip(b).zip(a)
            {
                *color = pack([*r, *g, *b, *a]);
            }
            for (out, &value) in maps.1[y * size..].iter_mut().zip(&self.roughness[row.clone()]) {
                *out = quantize(value, 255.0) as u8;
            }
            for (out, &value) in maps.2[y * stride..].iter_mut().zip(&self.height[row]) {
                *out = quantize(value, 65535.0) as u16;
            }
        }
    }
}

#[inline(always)]
fn blend<S: Simd>(mode: BlendMode, old: f32x8<S>, new: f32x8<S>) -> f32x8<S> {
    let (product, screen) = (old * new, old + new - old * new);
    match mode {
        BlendMode::Normal => new,
        BlendMode::Multiply => product,
        BlendMode::Screen => screen,
        BlendMode::Overlay => old.simd_le(0.5).select(product * 2.0, screen * 2.0 - 1.0),
        BlendMode::Add => (old + new).min(1.0),
    }
}
