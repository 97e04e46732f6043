//! The few kinds of layer that the presets are made of.

use crate::Palette;
use crate::paint::Tiling;
use crate::recipe::{Clouds, Layer, Mask, OrganicBlob, Pattern, Speckle, Streaks, Tint};

/// A preset's layers in the making.
pub(super) struct Layers {
    pub tiling: Tiling,
    pub name: &'static str,
    /// Colours of their own, or else a tint of the recipe's.
    pub colors: Option<Palette>,
    pub tint: Option<Tint>,
    pub density: f32,
    pub list: Vec<Layer>,
}

impl Layers {
    /// How much larger and fewer things are on a small tile, where they would blur into the fill.
    pub fn zoom(&self) -> f32 {
        (176.0 / self.tiling.side()).clamp(1.0, if self.tiling.is_pixel { 2.0 } else { 3.0 })
    }

    /// Pixel art with more than a few things to a `patch` of 32 by 32 would be static.
    pub fn count(&self, count: u32, patch: f32) -> u32 {
        let count = match self.tiling.is_pixel {
            true => (count as f32).min(patch * self.tiling.side() * self.tiling.side() / 1024.0),
            false => count as f32 / (self.zoom() * self.zoom()),
        };
        (count * self.density).ceil() as u32
    }

    /// Up to `most` cells across the tile, each of at least `pixels`.
    pub fn cells(&self, most: u32, pixels: u32) -> u32 {
        (self.tiling.size as u32 / pixels).max(2).min(most)
    }

    pub fn add(&mut self, pattern: impl Into<Pattern>, height: f32) -> &mut Layer {
        let layer = Layer {
            palette: self.colors.clone().map(Into::into),
            tint: self.tint.clone(),
            height: Some(height),
            ..Layer::new(pattern)
        };
        // The ID seeds it, and stays the same when a layer of another type is switched on.
        let like =
            self.list.iter().filter(|other| other.pattern.name() == layer.pattern.name()).count();
        self.list.push(Layer { id: Some(format!("{} {like}", self.name)), ..layer });
        self.list.last_mut().expect("one has just been added")
    }

    pub fn blades(&mut self, count: u32, tuft: u32, length: f32, height: f32) -> &mut Layer {
        let length = length * self.zoom();
        let blades = Streaks {
            count: self.count(count, (count as f32 / 20.0).min(8.0)),
            tuft,
            length,
            width: 0.004 * self.zoom() + length * 0.08,
            angle_jitter: 42.0,
            bend: 45.0,
            gradient: 0.5,
            tone_jitter: 0.45,
            ..Streaks::default()
        };
        if !self.tiling.is_pixel {
            return self.add(blades, height);
        }
        let (pixel, is_tall) = (1.0 / self.tiling.side(), tuft > 3);
        let length = (length * 0.65).max(pixel * if is_tall { 3.0 } else { 1.5 });
        let (tuft, width) = (if is_tall { 3 } else { 1 }, pixel);
        let (angle_jitter, gradient) = if is_tall { (55.0, 0.55) } else { (0.0, 0.0) };
        let plain =
            Streaks { bend: 0.0, size_jitter: 0.25, evenness: 1.0, tone_jitter: 0.15, ..blades };
        self.add(Streaks { tuft, length, width, angle_jitter, gradient, ..plain }, 0.0)
    }

    pub fn crumbs(&mut self, count: u32, size: f32, height: f32) -> &mut Layer {
        let (count, size) = (self.count(count, 11.0), size * self.zoom());
        let evenness = if self.tiling.is_pixel { 0.9 } else { 0.3 };
        self.add(
            Speckle { count, size, evenness, angular: 0.4, tone_jitter: 0.6, ..Speckle::default() },
            height,
        )
    }

    pub fn blotches(&mut self, count: u32, size: f32, height: f32) -> &mut Layer {
        let count =
            (count as f32 * self.density * if self.tiling.is_pixel { 0.2 } else { 1.0 }) as u32;
        let blobs = OrganicBlob {
            count,
            size,
            softness: 0.8,
            tone_jitter: 0.2,
            grain: 0.4,
            ..OrganicBlob::default()
        };
        self.add(blobs, if self.tiling.is_pixel { 0.0 } else { height })
    }

    /// A coat of the whole tile, for the joints of what comes next.
    pub fn bed(&mut self) -> &mut Layer {
        self.add(Clouds { scale: 12, coverage: 1.0, ..Clouds::default() }, 0.0)
    }
}

impl Layer {
    pub(super) fn paint(&mut self, colors: &[u32]) -> &mut Self {
        (self.palette, self.tint) = (Some(Palette::hex(colors).into()), None);
        self
    }

    /// Multiplies its saturation and its value.
    pub(super) fn tinted(&mut self, saturation: f32, value: f32) -> &mut Self {
        if let Some(tint) = &mut self.tint {
            (tint.saturation, tint.value) = (tint.saturation * saturation, tint.value * value);
        }
        for stop in self.palette.iter_mut().flat_map(|palette| palette.stops.iter_mut().flatten()) {
            *stop = stop.scaled(saturation, value);
        }
        self
    }

    pub(super) fn faded(&mut self, opacity: f32) -> &mut Self {
        self.opacity = opacity;
        self
    }

    pub(super) fn patchy(&mut self, coverage: f32) -> &mut Self {
        self.mask = Some(Mask::new(Clouds {
            scale: 7,
            coverage,
            detail: 0.2,
            softness: 0.8,
            ..Clouds::default()
        }));
        self
    }
}
