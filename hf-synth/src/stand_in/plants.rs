//! Trees, bushes and grass. Foliage is lit as one rounded mass, and is darker towards its heart.

use glam::Vec3;
use hf_grid::Seed;

use super::forms::{Piece, grey, round, stray};
use crate::{Material, Model};

/// The share of a turn between one branch or blade and the next, which never lines two up.
const GOLDEN_TURN: f32 = 0.381_966;
/// What foliage is multiplied by where the light does not get to it.
const SHADE: Vec3 = Vec3::new(0.16, 0.24, 0.26);

const WHORLS: u8 = 9;
const BOUGHS: u8 = 8;
const BLADES: u8 = 13;

/// 5.6 m high and 3 m wide.
pub(super) fn conifer() -> Model {
    let mut model = Model::default();
    let trunk = [(Vec3::Y * -0.5, 0.27), (Vec3::Y * 0.25, 0.21), (Vec3::Y * 2.0, 0.15)];
    add_wood(&mut model, &[Piece::limb(&trunk, Vec3::Y * 3.0, 7)]);
    for whorl in 0..WHORLS {
        let share = f32::from(whorl) / f32::from(WHORLS - 1);
        let (rim, radius) = (1.1 + 3.75 * share, 1.5 - 1.2 * share);
        let top = rim + 1.15 - 0.4 * share;
        whorl_of_boughs(whorl, rim, radius, top).add_shaded(&mut model.mesh, |point, normal| {
            let outwards = point.with_y(0.0);
            let exposure = (outwards.length() / radius).max(share * (point.y - rim) / (top - rim));
            let light = exposure * exposure * (0.8 + 0.25 * share);
            (normal * 0.4 + outwards.normalize_or_zero() + Vec3::Y * 0.7, foliage(0.1 + light))
        });
    }
    model.close_range(Material::new("needles", [0x4c, 0x7c, 0x44]));
    model
}

/// A cone whose rim is a star, with points that droop. It is hollow underneath.
fn whorl_of_boughs(whorl: u8, rim: f32, radius: f32, top: f32) -> Piece {
    let point = |index: u8| {
        let luck = stray(Seed::new(whorl.into()).mix(index.into()));
        let turns = (f32::from(index) + 0.3 * luck.x) / f32::from(2 * BOUGHS);
        let (reach, lift) = if index.is_multiple_of(2) { (0.92, -0.08) } else { (0.56, 0.12) };
        let outwards = round(turns + GOLDEN_TURN * f32::from(whorl));
        (outwards * (reach + 0.11 * luck.z) + Vec3::Y * (lift + 0.06 * luck.y)) * radius
            + Vec3::Y * rim
    };
    let ring = (0..2 * BOUGHS).map(point).collect();
    Piece::spindle(Vec3::Y * (rim + 0.3 * radius), &[ring], Vec3::Y * top)
}

/// 4.9 m high and 4 m wide.
pub(super) fn broadleaf() -> Model {
    let (mut model, fork) = (Model::default(), Vec3::new(0.04, 1.5, 0.0));
    let trunk =
        [(Vec3::Y * -0.5, 0.34), (Vec3::Y * 0.2, 0.235), (Vec3::Y * 0.7, 0.205), (fork, 0.19)];
    let mut wood = vec![Piece::limb(&trunk, Vec3::Y * 3.4, 7)];
    for branch in 0..4u8 {
        let (outwards, start) =
            (round(GOLDEN_TURN * f32::from(branch)), 0.1 * f32::from(branch) - 0.3);
        let elbow = fork + outwards * 0.55 + Vec3::Y * (start + 0.7);
        let line = [(fork + Vec3::Y * start, 0.13), (elbow, 0.09)];
        wood.push(Piece::limb(&line, elbow + outwards * 0.7 + Vec3::Y, 4));
    }
    add_wood(&mut model, &wood);
    add_crown(&mut model, Vec3::Y * 3.25, Vec3::new(1.95, 1.6, 1.95), 26);
    model.close_range(Material::new("leaves", [0x7a, 0xa4, 0x42]));
    model
}

/// 1 m high and 1.5 m wide.
pub(super) fn bush() -> Model {
    let mut model = Model::default();
    add_crown(&mut model, Vec3::Y * 0.33, Vec3::new(0.72, 0.6, 0.72), 10);
    model.close_range(Material::new("shrub", [0x62, 0x92, 0x40]));
    model
}

/// Blades up to 0.55 m high. They face the sky as the ground does, so that they are lit like it.
pub(super) fn tuft() -> Model {
    let mut model = Model::default();
    for blade in 0..BLADES {
        let (share, luck) = (f32::from(blade) / f32::from(BLADES), stray(Seed::new(blade.into())));
        let outwards = round(GOLDEN_TURN * f32::from(blade));
        let root = outwards * (0.02 + 0.1 * share) - Vec3::Y * 0.05;
        let tip = root
            + outwards * (0.06 + 0.18 * share)
            + Vec3::Y * (0.54 - 0.22 * share + 0.06 * luck.y);
        let across = outwards.cross(Vec3::Y) * 0.022;
        let ring = vec![root - across, root + across, root.lerp(tip, 0.55) + Vec3::Y * 0.05];
        let points = [ring, vec![tip]].concat();
        let blade = Piece { points, triangles: vec![[0, 1, 2], [2, 1, 3], [0, 2, 3], [1, 0, 3]] };
        blade.add_shaded(&mut model.mesh, |point, _| {
            (Vec3::Y + outwards * 0.3, foliage(0.35 + 1.6 * point.y))
        });
    }
    model.close_range(Material::new("tuft", [0x96, 0xb4, 0x50]));
    model
}

fn add_wood(model: &mut Model, limbs: &[Piece]) {
    for limb in limbs {
        limb.add_shaded(&mut model.mesh, |point, normal| {
            // The same all the way up, so that it runs in streaks.
            let streak = Seed::new(1).at([(normal.x * 3.0) as i32, (normal.z * 3.0) as i32]).unit();
            (normal, grey((0.6 + 0.4 * streak) * (1.0 - 0.2 * point.y).clamp(0.45, 1.0)))
        });
    }
    model.close_range(Material::new("bark", [0x7a, 0x5e, 0x46]));
}

/// A dark heart, with ragged clumps of leaves all round it but underneath.
fn add_crown(model: &mut Model, middle: Vec3, radii: Vec3, clumps: u8) {
    let heart = (Vec3::ZERO, 0.7);
    let size = 1.85 / f32::from(clumps).sqrt().max(3.8);
    let clump = |index: u8| {
        let y = 1.0 - 1.62 * (f32::from(index) + 0.5) / f32::from(clumps);
        let way = round(GOLDEN_TURN * f32::from(index)) * (1.0 - y * y).sqrt() + Vec3::Y * y;
        let luck = stray(Seed::new(index.into()));
        (way * (1.04 - size + 0.1 * luck.x), size * (1.0 + 0.2 * luck.y))
    };
    for (number, (centre, size)) in (0..).zip([heart].into_iter().chain((0..clumps).map(clump))) {
        let (mut ball, seed) = (Piece::coarse_ball(), Seed::new(3).mix(number));
        let turn = round(seed.unit());
        for (index, point) in (0..).zip(&mut ball.points) {
            let turned = turn * point.x + Vec3::Y * point.y + turn.cross(Vec3::Y) * point.z;
            *point = middle + (centre + (turned + 0.2 * stray(seed.mix(index))) * size) * radii;
        }
        let tone = 0.8 + 0.3 * seed.mix(99).unit();
        ball.add_shaded(&mut model.mesh, |point, normal| {
            let in_crown = (point - middle) / radii;
            let exposure = 1.15 * in_crown.length() - 0.55 + 0.2 * in_crown.y + 0.22 * normal.y;
            (normal + in_crown + Vec3::Y * 0.3, foliage(exposure * tone))
        });
    }
}

fn foliage(light: f32) -> Vec3 {
    SHADE.lerp(Vec3::ONE, light.clamp(0.0, 1.0))
}
