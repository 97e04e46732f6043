//! What a surface looks like, before it is lit.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use hf_forge::Image;
use hf_synth::Material;

/// A preview never shows more of a texture than this many pixels a side.
const MAX_SIDE: usize = 1024;

#[derive(Clone)]
pub struct Look {
    /// Linear.
    pub color: Vec3,
    /// Ever smaller copies of a texture, and its repeats to a unit of UV.
    texture: Option<(Arc<[Level]>, f32)>,
}

impl From<Vec3> for Look {
    fn from(color: Vec3) -> Self {
        Self { color, texture: None }
    }
}

impl Look {
    pub fn shaded(self, shade: f32) -> Self {
        Self { color: self.color * shade, ..self }
    }

    /// `place` gives the UVs, and the area of UV that the pixel covers.
    pub fn at(&self, place: impl FnOnce() -> (Vec2, f32)) -> Vec3 {
        let Some((levels, scale)) = &self.texture else { return self.color };
        let (uv, area) = place();
        let is_coarse = |level: &&Level| area * scale * scale * level.texels.len() as f32 <= 2.0;
        self.color
            * levels.iter().find(is_coarse).unwrap_or(&levels[levels.len() - 1]).at(uv * scale)
    }
}

/// Decodes each texture once. They are known by address, so the materials must outlive it.
#[derive(Default)]
pub struct Looks(BTreeMap<*const u8, Option<Arc<[Level]>>>);

impl Looks {
    /// A texture that is not a PNG counts as a middle grey.
    pub fn of(&mut self, material: &Material) -> Look {
        let color = Vec3::from_slice(&material.color);
        let Some(file) = &material.texture else { return color.into() };
        let decode = || hf_io::forge::decode_image(file).ok().map(|image| levels(&image));
        match self.0.entry(file.as_ptr()).or_insert_with(decode) {
            Some(levels) => {
                Look { color, texture: Some((Arc::clone(levels), material.texture_scale)) }
            }
            None => (color * 0.3).into(),
        }
    }
}

struct Level {
    size: [usize; 2],
    texels: Vec<Vec3>,
}

fn levels(image: &Image) -> Arc<[Level]> {
    let linear: Vec<_> = (0..=255).map(|byte| Material::new("", [byte; 3]).color[0]).collect();
    let size = image.size();
    let first = Level::reduced(size, size[0].max(size[1]).div_ceil(MAX_SIDE), |index| {
        Vec3::from([0, 1, 2].map(|channel| linear[usize::from(image.pixels()[index][channel])]))
    });
    let halved = |last: &Level| {
        (last.texels.len() > 1).then(|| Level::reduced(last.size, 2, |index| last.texels[index]))
    };
    std::iter::successors(Some(first), halved).collect()
}

impl Level {
    /// The means of squares of `step` by `step` texels.
    fn reduced([width, height]: [usize; 2], step: usize, texel: impl Fn(usize) -> Vec3) -> Self {
        let size = [width, height].map(|side| side.div_ceil(step));
        let mean = |index: usize| {
            let [x, y] = [index % size[0] * step, index / size[0] * step];
            let square = (0..step * step)
                .map(|i| texel((y + i / step) % height * width + (x + i % step) % width));
            square.sum::<Vec3>() / (step * step) as f32
        };
        Self { size, texels: (0..size[0] * size[1]).map(mean).collect() }
    }

    fn at(&self, uv: Vec2) -> Vec3 {
        let taps = |uv: f32, side: usize| {
            let within = uv - uv as i32 as f32 + f32::from(uv < 0.0);
            let at = within * side as i32 as f32 + 0.5;
            let next = (at as u32 as usize).min(side);
            let wrapped =
                [if next == 0 { side } else { next } - 1, if next == side { 0 } else { next }];
            (wrapped, at - at as i32 as f32)
        };
        let ((columns, across), (rows, down)) =
            (taps(uv.x, self.size[0]), taps(uv.y, self.size[1]));
        let [above, below] = rows.map(|y| {
            let [left, right] = columns.map(|x| self.texels[y * self.size[0] + x]);
            left.lerp(right, across)
        });
        above.lerp(below, down)
    }
}
