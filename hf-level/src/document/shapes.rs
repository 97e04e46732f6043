pub use hf_sdf::{Crossing, Mode};

use super::lenient::whole;
use super::{Curve, FindWay, PerAxis};

/// Declares an [`edit`] that is a shape, and the view of the keys that all shapes have.
macro_rules! shapes {
    (
        { $($(#[$common_meta:meta])* $common:ident: $common_type:ty,)* }
        $($kinds:tt)*
    ) => {
        pub(crate) struct ShapeKeys<'a> {
            $(pub $common: &'a $common_type,)*
        }

        /// Those that an include moves.
        pub(crate) struct ShapePose<'a> {
            pub at: &'a mut [f32; 2],
            pub angle: &'a mut f32,
            pub height: &'a mut Option<f32>,
            pub foot: &'a mut Option<f32>,
            pub water: &'a mut Option<f32>,
        }

        /// The keys that every shape has.
        pub(crate) trait HasShapeKeys {
            fn keys(&self) -> ShapeKeys<'_>;

            fn pose_mut(&mut self) -> ShapePose<'_>;
        }

        shapes!(@each { $($(#[$common_meta])* $common: $common_type,)* } [$($common)*] $($kinds)*);
    };
    (@each $commons:tt $names:tt) => {};
    (
        @each { $($commons:tt)* } [$($common:ident)*]
        $(#[$meta:meta])* $name:ident required $needed:tt { $($field:tt)* }
        $($kinds:tt)*
    ) => {
        edit! { $(#[$meta])* $name required $needed { $($field)* $($commons)* } }

        impl HasShapeKeys for $name {
            fn keys(&self) -> ShapeKeys<'_> {
                ShapeKeys { $($common: &self.$common,)* }
            }

            fn pose_mut(&mut self) -> ShapePose<'_> {
                let Self { at, angle, height, foot, water, .. } = self;
                ShapePose { at, angle, height, foot, water }
            }
        }

        shapes!(@each { $($commons)* } [$($common)*] $($kinds)*);
    };
}

shapes! {
    {
        /// Where its origin lies.
        at: [f32; 2],
        /// Its turn about `at`.
        angle: f32,
        /// Stretches its outline, alike or along its own x and z.
        scale: Option<PerAxis>,
        /// Tilts its top about its own x and z.
        tilt: [f32; 2],
        /// The height of its top. For a road or a river, it is added to the route's.
        height: Option<f32>,
        /// What it does to the ground: `max` by default, `set` for a road and `carve` for a river.
        mode: Option<Mode>,
        /// What the skirt falls to in the mode `max`. The terrain's `base` by default.
        foot: Option<f32>,
        /// Makes heights count from the ground under its centre.
        relative: bool,
        /// How far the top goes on beyond the outline.
        shoulder: f32,
        /// The width of its slope. By default 0, which is a cliff, or a route's width.
        skirt: Option<f32>,
        /// The shape of the skirt.
        curve: Curve,
        /// Rounds the crease where it meets the ground.
        blend: f32,
        /// Pushes its outline in and out.
        outline_noise: Option<Roughness>,
        /// Moves its top up and down.
        surface_noise: Option<Roughness>,
        /// Fills it with water up to this height.
        water: Option<f32>,
        /// How far beyond the skirt its water may fill a hollow. By default 64 samples' worth, or 0 with `keep_level`.
        spread: Option<f32>,
        /// Keeps its water at that level even where the ground would let it out, as behind a dam of solids.
        keep_level: bool,
        /// Paints one of the terrain's materials inside its outline.
        material: Option<String>,
        /// How far outside the outline the paint thins out. 1 m by default.
        material_fade: Option<f32>,
    }

    /// A circle or an ellipse round `at`.
    Circle required {
        /// One radius, or those along its own x and z.
        radius: PerAxis,
    } {}

    /// A rectangle round `at`.
    Rect required {
        /// Its width and depth.
        size: [f32; 2],
    } {
        /// The corners' radius, as a fraction of half the shorter side.
        roundness: f32,
        /// Makes it a ramp, which climbs by this much along its own x.
        rise: Option<f32>,
    }

    /// A polygon that does not cross itself.
    Polygon required {
        /// Its corners, which count from `at`.
        corners: Vec<[f32; 2]>,
    } {}

    /// A smooth band that shapes the ground, joins earlier roads and keeps scatter off.
    Road required {
        /// The points that it passes, which count from `at`.
        path: Vec<[f32; 2]>,
        /// Its width.
        width: f32,
    } {
        /// One height for each point. With neither this nor `height`, it follows the ground.
        heights: Option<Vec<f32>>,
        /// Its greatest rise per metre where it follows the ground. 0.12 by default.
        grade: Option<f32>,
        /// Its greatest lean into bends.
        banking: f32,
        /// How it gets over an earlier river.
        crossing: Crossing,
        /// Puts it on a bridge wherever it lies more than this high over the ground.
        bridge: Option<f32>,
        /// Puts it in a tunnel wherever it lies more than this deep under the ground.
        tunnel: Option<f32>,
        /// Makes it find its own way through the points of its path, within its grade.
        find: Option<FindWay>,
    }

    /// A channel with water in it, which flows from its first point.
    River required {
        /// The points that it passes, which count from `at`.
        path: Vec<[f32; 2]>,
        /// The width of its bed.
        width: f32,
    } {
        /// One height for each point. With neither this nor `height`, it follows the ground.
        heights: Option<Vec<f32>>,
        /// Its greatest fall per metre where it follows the ground. 0.5 by default.
        grade: Option<f32>,
        /// Of its bed. 1 m by default.
        depth: Option<f32>,
    }
}

section! {
    /// Noise on a shape.
    Roughness required {
        /// The most that it moves things either way.
        amplitude: f32,
        /// The size of its largest features.
        wavelength: f32,
    } {
        /// Picks the pattern.
        #[serde(deserialize_with = "whole")]
        seed: u32,
    }
}
