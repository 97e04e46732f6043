//! Tiles that show one terrain inside an outline, and another outside it.

mod kind;
mod outline;

pub use kind::SetKind;
pub(crate) use kind::Wang;

use hf_grid::Seed;

use crate::paint::field::{Field, Octaves};
use crate::paint::stack::GROUND_LEVEL;
use crate::paint::surface::Surface;
use crate::paint::{Block, Plane, SIDE, Tiling, clamp, ease, pack, quantize, unpack};
use crate::recipe::Mode;
use crate::{Color, Problem, Recipe};
use outline::Outline;

pub(crate) struct Set {
    pub kind: SetKind,
    half_width: f32,
    wobble: f32,
    ragged: f32,
    softness: f32,
    roundness: f32,
    lift: f32,
    rim: Option<Color>,
}

impl Set {
    pub fn of(recipe: &Recipe, mode: Mode) -> Result<Option<Self>, Problem> {
        let [road, wall] = [
            recipe.road.clone().unwrap_or_default().width,
            recipe.wall.clone().unwrap_or_default().width,
        ];
        let (key, tiles, allowed): (_, _, &[u32]) = match mode {
            Mode::Road => ("road", 16, &[16]),
            Mode::Corner => ("corner", recipe.corner.clone().unwrap_or_default().tiles, &[16, 47]),
            Mode::Wall => ("wall", recipe.wall.clone().unwrap_or_default().tiles, &[1, 16]),
            Mode::Roof => ("roof", recipe.roof.clone().unwrap_or_default().tiles, &[1, 16, 47]),
            _ => ("", 1, &[1]),
        };
        if !allowed.contains(&tiles) {
            return Err(Problem::at(
                "tiles",
                format!("tiles must be one of {allowed:?}, got {tiles}"),
            )
            .within(key));
        }
        let (kind, width) = match (mode, tiles) {
            (_, 1) => {
                let stray = [("ground", recipe.ground.is_some()), ("edge", recipe.edge.is_some())];
                // With an explicit mode, the sections of the others are kept for when it changes.
                return match stray
                    .into_iter()
                    .find(|&(_, is_there)| is_there && recipe.mode.is_none())
                {
                    Some((key, _)) => {
                        Err(Problem::at(key, "this is for a set of tiles, such as `mode: corner`"))
                    }
                    None => Ok(None),
                };
            }
            (Mode::Road, _) => (SetKind::Edge, road),
            (Mode::Wall, _) => (SetKind::Edge, wall),
            (_, 16) => (SetKind::Corner, 0.5),
            _ => (SetKind::Mixed, 0.56),
        };
        let [wobble, ragged, softness, roundness, lift] = match mode {
            Mode::Road => [0.3, 0.6, 0.1, 1.0, -0.1],
            Mode::Corner => [0.55, 0.6, 0.05, 1.0, 0.15],
            _ => [0.0, 0.0, 0.0, 0.0, 0.5],
        };
        let edge = recipe.edge.clone().unwrap_or_default();
        Ok(Some(Self {
            kind,
            half_width: width / 2.0,
            wobble: edge.wobble.unwrap_or(wobble),
            ragged: edge.ragged.unwrap_or(ragged),
            softness: edge.softness.unwrap_or(softness),
            roundness: edge.roundness.unwrap_or(roundness),
            lift: edge.lift.unwrap_or(lift),
            rim: edge.rim,
        }))
    }

    /// How far the outline is pushed out at each pixel, in units of its room to move. It is
    /// periodic, and the same for all tiles, so they agree wherever their outlines do.
    pub fn pushes(&self, tiling: Tiling, seed: Seed, [upper, ground]: [&Surface; 2]) -> Vec<f32> {
        let (size, field) =
            (tiling.size, Field::new(tiling, seed.named("edge"), Octaves::new(4.0, 4, 0.5)));
        let (mut pushes, mut planes) = (vec![0.0; size * size], <[Box<Plane>; 2]>::default());
        let level = upper.mean_border_height() - ground.mean_border_height();
        for origin in
            (0..size).step_by(SIDE).flat_map(|y| (0..size).step_by(SIDE).map(move |x| [x, y]))
        {
            let (block, [noise, spare]) = (Block { tiling, origin }, &mut planes);
            field.fill(block, noise, spare);
            for (y, x) in
                (0..block.extent(1)).flat_map(|y| (0..block.extent(0)).map(move |x| (y, x)))
            {
                let at = [origin[0] + x, origin[1] + y];
                let rise = clamp((upper.height(at) - ground.height(at) - level) * 7.0, -1.0, 1.0);
                let push = noise[y * SIDE + x] * self.wobble * 0.7 + rise * self.ragged * 0.5;
                pushes[at[1] * size + at[0]] = clamp(push, -0.6, 0.6);
            }
        }
        pushes
    }

    /// The `index`th tile of the set.
    pub fn tile(
        &self,
        tiling: Tiling,
        (index, wang): (usize, Wang),
        [upper, ground]: [&Surface; 2],
        pushes: &[f32],
    ) -> Surface {
        let (mut tile, side) = (Surface::new(tiling), tiling.side());
        let (size, apron, stride) = (tile.size, tile.apron, tile.stride());
        let outline =
            Outline::new(self.kind, wang, index > 0, self.half_width, self.roundness, tiling);
        let pixel = 1.0 / (outline.room * side);
        let sharpness =
            if tiling.is_pixel { 1e6 } else { 1.0 / pixel.max(self.softness * 0.6).min(0.7) };
        let rim_width = if tiling.is_pixel { (pixel * 1.01).max(0.15) } else { 0.3 }.min(0.38);
        // The apron repeats the outline as it is at the edge, where all neighbours agree with it.
        let along = |padded: usize| {
            let place = (padded.clamp(apron, apron + size - 1) - apron) as f32;
            ((padded + size - apron) % size, (place + 0.5) / side - 0.5)
        };
        let columns: Vec<_> = (0..stride).map(along).collect();
        for row in 0..stride {
            let (y, v) = along(row);
            for (column, &(x, u)) in columns.iter().enumerate() {
                let (i, padded) = (y * size + x, row * stride + column);
                let inside = outline.depth([u, v]) + pushes[i];
                let share = ease(inside * sharpness + 0.5);
                let mix = |under: f32, over: f32| under + (over - under) * share;
                let [under, over] =
                    [ground, upper].map(|surface| f32::from(surface.heights[padded]) / 65535.0);
                let ramp =
                    ease(inside * sharpness.min(if tiling.is_pixel { 1e6 } else { 9.0 }) + 0.5);
                // The ground sinks where the upper terrain would not fit above it.
                let height =
                    mix(under, over) + self.lift * ramp - clamp(self.lift, 0.0, GROUND_LEVEL) * 0.8;
                tile.heights[padded] = quantize(height, 65535.0) as u16;
                if (x + apron, y + apron) != (column, row) {
                    continue;
                }
                let (mut under, over) = (unpack(ground.colors[i]), unpack(upper.colors[i]));
                if let Some([r, g, b]) = self.rim.map(Color::rgb) {
                    let near = 1.0 + inside / rim_width;
                    let near =
                        if tiling.is_pixel { f32::from(near > 0.0) } else { ease(near) * 0.85 };
                    under = blend(under, unpack([r, g, b, 255]), near);
                }
                tile.colors[i] = pack(blend(under, over, share));
                let [under, over] =
                    [ground, upper].map(|surface| f32::from(surface.roughness[i]) / 255.0);
                tile.roughness[i] = quantize(mix(under, over), 255.0) as u8;
            }
        }
        tile
    }
}

/// Mixes two colours, each by its own alpha.
fn blend(under: [f32; 4], over: [f32; 4], share: f32) -> [f32; 4] {
    let alpha = under[3] + (over[3] - under[3]) * share;
    let share = if alpha > 0.0 { share * over[3] / alpha } else { 1.0 };
    let [r, g, b] = [0, 1, 2].map(|i| under[i] + (over[i] - under[i]) * share);
    [r, g, b, alpha]
}
