//! Models that hold the place of a user's own. They need no textures, since their vertices have their shading.

mod envelope;
mod forms;
mod plants;

use glam::Vec3;
use hf_grid::Seed;

use crate::{Collider, Material, Model};
use envelope::{BOUGHS, BOULDER, BUSH, CROWN, DIAMOND, Envelope, TRUNK, TUFT};
use forms::{Piece, grey, stray};

/// A panel 2 m long, as the middles and sizes of two half posts, which make whole ones in a row, and two rails.
const FENCE: [[[f32; 3]; 2]; 4] = [
    [[-0.965, 0.4, 0.0], [0.07, 1.4, 0.14]],
    [[0.965, 0.4, 0.0], [0.07, 1.4, 0.14]],
    [[0.0, 0.42, 0.0], [1.86, 0.13, 0.05]],
    [[0.0, 0.88, 0.0], [1.86, 0.13, 0.05]],
];
/// How many flat faces have been split off a rock.
const CLEAVAGES: u64 = 14;

struct Kind {
    /// A name that has any of these gets it.
    words: &'static [&'static str],
    make: fn() -> Model,
    envelopes: &'static [Envelope],
}

const KINDS: [Kind; 7] = [
    Kind {
        words: &["pine", "fir", "spruce", "conifer"],
        make: plants::conifer,
        envelopes: &[TRUNK, BOUGHS],
    },
    Kind {
        words: &["tree", "oak", "birch", "beech", "maple"],
        make: plants::broadleaf,
        envelopes: &[TRUNK, CROWN],
    },
    Kind { words: &["bush", "shrub", "hedge"], make: plants::bush, envelopes: &[BUSH] },
    Kind { words: &["rock", "stone", "boulder"], make: rock, envelopes: &[BOULDER] },
    Kind { words: &["grass", "reed", "flower", "fern"], make: plants::tuft, envelopes: &[TUFT] },
    Kind { words: &["fence", "railing"], make: fence, envelopes: &[] },
    Kind { words: &["marker"], make: Model::marker, envelopes: &[] },
];

/// Whether a name has one of some words, or its plural, in any letter case.
pub(crate) fn has_word(name: &str, words: &[&str]) -> bool {
    name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| {
        words.iter().any(|stem| matches!(word.strip_prefix(stem), Some("" | "s" | "es")))
    })
}

impl Model {
    /// A low-poly model that suits a name: a conifer, a tree, a bush, a rock, a tuft of grass or a fence.
    ///
    /// ```
    /// let pine = hf_synth::Model::stand_in("tall_pine").unwrap();
    /// assert_eq!(pine.materials.iter().map(|m| &m.name).collect::<Vec<_>>(), ["bark", "needles"]);
    /// ```
    pub fn stand_in(name: &str) -> Option<Self> {
        let kind = KINDS.iter().find(|kind| has_word(name, kind.words))?;
        let envelope = kind.envelopes.iter().flat_map(Envelope::points).collect();
        Some(Self { name: name.to_owned(), envelope, ..(kind.make)() })
    }

    /// A pink diamond, 1 m high, for anything that has no model.
    pub fn marker() -> Self {
        let mut model = Self { name: "marker".to_owned(), ..Self::default() };
        let ring = DIAMOND.points().filter(|point| point[0] != 0.0).map(Vec3::from).collect();
        let diamond = Piece::spindle(Vec3::ZERO, &[ring], Vec3::Y);
        diamond.add_faceted(&mut model.mesh);
        model.close_range(Material::new("marker", [0xd0, 0x58, 0x9c]));
        model
    }
}

fn fence() -> Model {
    let mut model = Model::default();
    for [centre, size] in FENCE {
        let (points, triangles) = Collider::Box { centre, size }.to_triangles();
        let points = points.into_iter().map(Vec3::from).collect();
        Piece { points, triangles }.add_faceted(&mut model.mesh);
    }
    model.close_range(Material::new("timber", [0x8a, 0x6c, 0x4a]));
    model
}

/// A ball with flat faces split off it. It is dark at its foot, and has moss on top.
fn rock() -> Model {
    let (seed, mut model, mut ball) = (Seed::new(5), Model::default(), Piece::ball());
    for point in &mut ball.points {
        for cleavage in (0..CLEAVAGES).map(|index| seed.mix(index)) {
            let (normal, depth) =
                (stray(cleavage).normalize(), 0.68 + 0.22 * cleavage.mix(9).unit());
            *point *= depth / point.dot(normal).max(depth);
        }
        *point = *point * Vec3::new(0.95, 0.62, 0.8) + Vec3::Y * 0.15;
    }
    ball.add_faceted(&mut model.mesh);
    let vertices = model.mesh.positions.iter().zip(&model.mesh.normals);
    let color = |(&point, normal): (&[f32; 3], &[f32; 3])| {
        let luck = seed.at([(point[0] * 40.0) as i32, (point[2] * 40.0) as i32]).unit();
        let stone = grey(0.5 + 0.6 * point[1].clamp(0.0, 0.6) + 0.14 * luck);
        let moss = (normal[1] + luck - 1.3).clamp(0.0, 0.5) * 1.4;
        forms::vertex_color(stone.lerp(Vec3::new(0.5, 0.62, 0.24), moss))
    };
    model.mesh.colors = vertices.map(color).collect();
    model.close_range(Material::new("boulder", [0x98, 0x94, 0x8c]));
    model
}
