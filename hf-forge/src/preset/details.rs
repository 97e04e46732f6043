//! What each preset puts over its fill.

use super::Preset;
use super::layers::Layers;
use crate::Palette;
use crate::paint::Tiling;
use crate::recipe::{
    BranchingCracks, Knobs, Layer, OrganicBlob, Speckle, Streaks, Tint, VoronoiCells, Waves,
};

impl Preset {
    /// Its scatter, veins and stones.
    pub(crate) fn details(self, tiling: Tiling, knobs: &Knobs, palette: &Palette) -> Vec<Layer> {
        let tint = Tint::default().hue_mul(knobs.hue_mul).val_mul(knobs.val_mul);
        let mut layers = Layers {
            tiling,
            name: self.name(),
            colors: None,
            tint: Some(tint),
            density: knobs.density_mul,
            list: Vec::new(),
        };
        self.scatter(&mut layers);
        let (stones, has_veins) = self.facts().3;
        if knobs.veins.unwrap_or(has_veins) {
            layers.density = knobs.vein_amount;
            let (count, width) = (layers.count(6, 1.0), 0.007 * layers.zoom());
            layers
                .add(BranchingCracks { count, width, length: 0.5, ..Default::default() }, -0.12)
                .tinted(1.0, 0.7);
        }
        if knobs.stones.unwrap_or(stones > 0) {
            layers.density = knobs.stone_density;
            let size = if self == Self::Hill { 0.06 } else { 0.045 } * layers.zoom().min(1.5);
            let size = if tiling.is_pixel { size.max(4.0 / tiling.side()).min(0.3) } else { size };
            let count = if stones > 0 { stones } else { 20 };
            // A lone stone would mark every tile, so small tiles lose fewer of them.
            let count = layers.count((count as f32 * layers.zoom()) as u32, count as f32 / 7.0);
            let stones = Speckle {
                count,
                size,
                angular: 0.6,
                evenness: 0.8,
                tone_jitter: 0.6,
                ..Default::default()
            };
            // They take some of the ground's brightness, or they would stand out and show the repeat.
            let value = 0.45 + palette.at(0.5).hsv()[2];
            layers.add(stones, 0.28).paint(&[0x62594e, 0x877b69, 0xaa9e88]).tinted(1.0, value);
        }
        layers.list
    }

    fn scatter(self, layers: &mut Layers) {
        let is_pixel = layers.tiling.is_pixel;
        match self {
            Self::Grass => {
                layers.blades(800, 3, 0.06, 0.08).tinted(1.0, if is_pixel { 0.82 } else { 0.93 });
                layers.blades(150, 5, 0.095, 0.16).tinted(1.0, if is_pixel { 1.15 } else { 1.03 });
            }
            Self::Hill => {
                layers.blotches(30, 0.15, 0.02).paint(&[0x6d6238, 0x8f8048, 0xa89858]).faded(0.7);
                layers.blades(900, 3, 0.04, 0.1).tinted(1.0, 0.9);
                layers.blades(100, 6, 0.065, 0.16).tinted(0.9, 1.05);
            }
            Self::Dirt => {
                layers.blotches(50, 0.15, 0.08);
                layers.crumbs(260, 0.034, 0.12);
                layers.crumbs(900, 0.013, 0.05).tinted(1.0, 0.88);
            }
            Self::Tilled => {
                let furrows = Waves {
                    count: layers.cells(6, 8),
                    wobble: 0.11,
                    scale: 14,
                    ..Default::default()
                };
                layers.add(furrows, 0.45).faded(0.8);
                layers.crumbs(1500, 0.03, 0.2).faded(0.4);
                layers.crumbs(1500, 0.013, 0.1).faded(0.4);
            }
            Self::Desert => {
                let count = layers.cells(9, 9);
                let dunes = Waves {
                    count,
                    angle: 14.0,
                    wobble: 0.15 + 0.035 * count as f32,
                    skew: 0.4,
                    ..Default::default()
                };
                layers.add(dunes, 0.2).faded(0.6);
                layers.crumbs(500, 0.006, 0.015).tinted(1.1, 0.92).faded(0.6);
            }
            Self::Beach => {
                let count = layers.cells(12, 10);
                let ripples = Waves {
                    count,
                    angle: 170.0,
                    wobble: 0.06 * count as f32,
                    ..Default::default()
                };
                layers.add(ripples, 0.07).faded(0.35).patchy(0.7);
                layers.crumbs(700, 0.007, 0.02).tinted(1.2, 0.87).faded(0.6);
                layers.crumbs(50, 0.018, 0.07).tinted(0.4, 1.1);
            }
            Self::Bog => {
                layers.blades(750, 3, 0.035, 0.08);
                let (zoom, plain) = (layers.zoom().sqrt(), OrganicBlob::default());
                let count = (24.0 * layers.density / (zoom * zoom * zoom)) as u32;
                let pools = OrganicBlob {
                    count,
                    size: 0.18 * zoom,
                    size_jitter: 0.45,
                    evenness: 1.0,
                    softness: 0.35,
                    tone_jitter: 0.1,
                    ..plain
                };
                layers.add(pools, -0.06).paint(&[0x333f2a, 0x2a3e37, 0x36554e]).roughness =
                    Some(0.1);
                layers.crumbs(260, 0.014, 0.02).tinted(1.1, 1.25).patchy(0.35);
                layers.blades(40, 6, 0.1, 0.22).tinted(0.9, 1.25);
            }
            Self::Trail => {
                layers.blotches(40, 0.18, 0.05);
                layers.crumbs(420, 0.018, 0.08).tinted(0.8, 1.0).patchy(0.6);
                layers.crumbs(900, 0.008, 0.03).tinted(1.0, 0.92);
            }
            Self::Road => {
                layers.bed().tinted(1.9, 0.62);
                let (cells, plain) = (layers.cells(9, 8), VoronoiCells::default());
                let setts = VoronoiCells {
                    cells,
                    jitter: 0.65,
                    gap: 0.008,
                    roundness: 0.6,
                    bevel: 0.55,
                    wobble: 0.2,
                    tone_jitter: 0.45,
                    ..plain
                };
                layers.add(setts, 0.2);
                layers.crumbs(300, 0.009, 0.03).tinted(1.4, 0.9).faded(0.5);
            }
            Self::Rock => {
                layers.bed().tinted(1.0, 0.6);
                let plain = VoronoiCells {
                    stretch: 1.6,
                    tilt: 1.0,
                    tone_jitter: 0.3,
                    ..Default::default()
                };
                let cells = layers.cells(4, 16);
                layers.add(
                    VoronoiCells {
                        cells,
                        gap: 0.002,
                        roundness: 0.08,
                        bevel: 0.45,
                        wobble: 0.55,
                        ..plain
                    },
                    0.3,
                );
                if !is_pixel {
                    let cells = layers.cells(9, 14);
                    layers
                        .add(
                            VoronoiCells {
                                cells,
                                gap: 0.0,
                                roundness: 0.0,
                                bevel: 1.0,
                                grain: 0.0,
                                ..plain
                            },
                            0.4,
                        )
                        .faded(0.25);
                }
                layers.crumbs(260, 0.009, -0.02).tinted(1.0, 0.8).faded(0.5);
            }
            Self::ShallowWater | Self::DeepWater => _ = layers.blotches(50, 0.14, 0.0).faded(0.25),
        }
    }

    /// Water's ripples and glints, which go over a stack too.
    pub(crate) fn water(self, tiling: Tiling, knobs: &Knobs, palette: &Palette) -> Vec<Layer> {
        let (stretch, strength) = match self {
            Self::ShallowWater => (1.3f32, 0.75),
            Self::DeepWater => (2.0, 0.6),
            _ => return Vec::new(),
        };
        let colors = Palette::between(palette.at(0.72), palette.at(1.0));
        let mut layers = Layers {
            tiling,
            name: "water",
            colors: Some(colors),
            tint: None,
            density: knobs.specular_density,
            list: Vec::new(),
        };
        let nets = [(8, 0.35), (5, 1.0)].into_iter().filter(|_| knobs.ripple_scale > 0.0);
        for (most, opacity) in nets.skip(usize::from(tiling.is_pixel)) {
            let cells =
                layers.cells(most, 48 / most) as f32 / (knobs.ripple_scale * stretch.sqrt());
            let cells = ((cells + 0.5) as u32).clamp(1, 64);
            let plain = VoronoiCells {
                gap: 0.001,
                roundness: 0.5,
                grain: 0.0,
                softness: 0.16,
                ..Default::default()
            };
            let wobble = if tiling.is_pixel { 0.4 } else { 0.9 };
            let net = VoronoiCells { cells, stretch, wobble, edges: true, ..plain };
            layers.add(net, 0.04).faded(opacity * strength).patchy(0.8);
        }
        let (count, length) = (layers.count(36, 3.0), 0.03 * layers.zoom());
        let level =
            Streaks { angle: 0.0, angle_jitter: 0.0, bend: 0.0, belly: 0.5, ..Default::default() };
        let glints = Streaks { count, length, width: length / 5.0, evenness: 0.8, ..level };
        layers.add(glints, 0.0).tinted(0.45, 1.3).faded(0.7);
        layers.list
    }
}
