use std::sync::Arc;

use hf_brush::Curve;
use hf_grid::{InvalidValue, Noise};

use crate::error::{check_margin, check_pair, check_size};
use crate::figure::simple_polygon;
use crate::{Mode, Route, ShapeError};

/// An outline in its own frame, before it is scaled, turned and moved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Plan {
    Rect { size: [f32; 2], roundness: f32 },
    Ellipse { radii: [f32; 2] },
    Polygon(Arc<[[f32; 2]]>),
    Path(Route),
}

/// What a shape does in and around its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effect {
    pub mode: Mode,
    pub height: f32,
    pub foot: f32,
    pub relative: bool,
    pub shoulder: f32,
    pub skirt: f32,
    pub curve: Curve,
    pub blend: f32,
    /// The top's rise per metre along the shape's own x and z.
    pub gradient: [f32; 2],
    /// A ramp's rise from end to end.
    pub rise: f32,
    pub outline_noise: Option<(Noise, f32)>,
    pub surface_noise: Option<(Noise, f32)>,
    pub water: Option<f32>,
}

/// A shape: an outline, a top, and a skirt over which its weight falls from 1 to 0.
///
/// It starts at the origin with a height of 0 and no skirt, in [`Mode::Max`]. Sizes run from 1 mm
/// to 1,000 km. [`place`](Self::place) it on the ground to use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub(crate) plan: Plan,
    pub(crate) position: [f32; 2],
    pub(crate) angle: f32,
    pub(crate) scale: [f32; 2],
    pub(crate) effect: Effect,
}

impl Default for Shape {
    /// A circle with a radius of 1 m.
    fn default() -> Self {
        Self::new(Plan::Ellipse { radii: [1.0; 2] })
    }
}

impl Shape {
    fn new(plan: Plan) -> Self {
        Self { plan, position: [0.0; 2], angle: 0.0, scale: [1.0; 2], effect: Effect::default() }
    }

    fn with(self, change: impl FnOnce(&mut Effect)) -> Self {
        let mut effect = self.effect;
        change(&mut effect);
        Self { effect, ..self }
    }

    /// A circle round its position. Fails unless the radius is from 0.001 to 1,000,000 m.
    pub fn circle(radius: f32) -> Result<Self, InvalidValue> {
        Self::ellipse([radius; 2])
    }

    /// An ellipse with these radii along its own x and z. Fails unless they are from 1 mm to 1,000 km.
    pub fn ellipse(radii: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        Ok(Self::new(Plan::Ellipse { radii: check_pair(radii, |r| check_size("radius", r))? }))
    }

    /// A rectangle round its position. `roundness` is the corners' radius as a fraction of half the
    /// shorter side. Fails unless that is from 0 to 1, and the sides from 0.001 to 1,000,000 m.
    pub fn rect(size: impl Into<[f32; 2]>, roundness: f32) -> Result<Self, InvalidValue> {
        Ok(Self::new(Plan::Rect {
            size: check_pair(size, |side| check_size("size", side))?,
            roundness: InvalidValue::check("roundness", roundness, 0.0..=1.0, "")?,
        }))
    }

    /// A rectangle whose top is at its height at the end with the least x, and `rise` metres higher
    /// at the other. Beyond the ends it is level. Fails as [`Self::rect`] does, or at a rise beyond
    /// 10,000 km.
    pub fn ramp(size: impl Into<[f32; 2]>, rise: f32) -> Result<Self, InvalidValue> {
        let rise = InvalidValue::check_place("rise", rise)?;
        Ok(Self::rect(size, 0.0)?.with(|effect| effect.rise = rise))
    }

    /// A polygon of 3 to 4,096 corners, in either order, which count from its position. Fails if it
    /// crosses or touches itself. A corner may be repeated at once, and the first at the end.
    pub fn polygon(corners: &[[f32; 2]]) -> Result<Self, ShapeError> {
        Ok(Self::new(Plan::Polygon(simple_polygon(corners)?)))
    }

    /// A band along a route, with round ends. Its height counts from the route's own heights.
    pub fn path(route: Route) -> Self {
        Self::new(Plan::Path(route))
    }

    /// A [`path`](Self::path) in [`Mode::Set`], with a skirt as wide as the route. A route without
    /// heights or a grade follows the ground at a grade of 0.12.
    pub fn road(route: Route) -> Self {
        let skirt = route.width;
        Self::path(route.or_grade(0.12))
            .with(|effect| (effect.mode, effect.skirt) = (Mode::Set, skirt))
    }

    /// A [`road`](Self::road) in [`Mode::Carve`], with its bed `depth` below the route and water
    /// three quarters as deep. Where the route follows the ground, it keeps below both banks and
    /// never climbs from its first point on. Its default grade is 0.5. Fails unless the depth is from 0
    /// to 1,000,000 m.
    pub fn river(route: Route, depth: f32) -> Result<Self, InvalidValue> {
        let depth = check_margin("depth", depth)?;
        let channel = Self::road(route.or_grade(0.5).flowing()).with_mode(Mode::Carve);
        channel.with_height(-depth)?.with_water(-depth / 4.0)
    }

    /// Whether it is filled with water.
    pub fn has_water(&self) -> bool {
        self.effect.water.is_some()
    }

    /// Sets where the shape's own origin lies. It is scaled and turned about that.
    /// Fails beyond 10,000 km.
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        let position = check_pair(position, |v| InvalidValue::check_place("position", v))?;
        Ok(Self { position, ..self })
    }

    /// Sets the turn, counter-clockwise seen from above. Fails beyond ±10,000 radians.
    pub fn with_angle(self, radians: f32) -> Result<Self, InvalidValue> {
        Ok(Self { angle: InvalidValue::check("angle", radians, -1e4..=1e4, "radians")?, ..self })
    }

    /// Stretches the outline along its own x and z, by 0.001 to 1,000. Heights, the skirt and a
    /// route's width stay as they are.
    pub fn with_scale(self, scale: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        let scale = check_pair(scale, |by| InvalidValue::check("scale", by, 0.001..=1e3, ""))?;
        Ok(Self { scale, ..self })
    }

    /// Tilts the top about the shape's own x and z through its centre, by up to 1.5 radians. A
    /// positive first angle lowers +z, and a positive second one lifts +x.
    pub fn with_tilt(self, radians: impl Into<[f32; 2]>) -> Result<Self, InvalidValue> {
        let tilt = check_pair(radians, |v| InvalidValue::check("tilt", v, -1.5..=1.5, "radians"))?;
        Ok(self.with(|effect| effect.gradient = [tilt[1], -tilt[0]].map(libm::tanf)))
    }

    /// Sets what the shape does to the ground.
    pub fn with_mode(self, mode: Mode) -> Self {
        self.with(|effect| effect.mode = mode)
    }

    /// Sets the height of the top. Fails beyond 10,000 km.
    pub fn with_height(self, metres: f32) -> Result<Self, InvalidValue> {
        let height = InvalidValue::check_place("height", metres)?;
        Ok(self.with(|effect| effect.height = height))
    }

    /// Sets the height that the skirt falls to in [`Mode::Max`]. It is 0 by default. Fails beyond
    /// 10,000 km.
    pub fn with_foot(self, metres: f32) -> Result<Self, InvalidValue> {
        let foot = InvalidValue::check_place("foot", metres)?;
        Ok(self.with(|effect| effect.foot = foot))
    }

    /// Sets whether the height, foot and water count from the ground under the shape's centre.
    /// [`Mode::Add`] and a route that follows the ground count from the ground already, and
    /// ignore this.
    pub fn with_relative(self, relative: bool) -> Self {
        self.with(|effect| effect.relative = relative)
    }

    /// Sets how far the top goes on beyond the outline before the skirt begins. It is not painted.
    /// Fails unless it is from 0 to 1,000,000 m.
    pub fn with_shoulder(self, metres: f32) -> Result<Self, InvalidValue> {
        let shoulder = check_margin("shoulder", metres)?;
        Ok(self.with(|effect| effect.shoulder = shoulder))
    }

    /// Sets the width of the skirt. 0 makes a cliff, and leaves samples on the outline untouched. Fails
    /// unless it is from 0 to 1,000,000 m.
    pub fn with_skirt(self, metres: f32) -> Result<Self, InvalidValue> {
        let skirt = check_margin("skirt", metres)?;
        Ok(self.with(|effect| effect.skirt = skirt))
    }

    /// Sets how the weight falls across the skirt.
    pub fn with_curve(self, curve: Curve) -> Self {
        self.with(|effect| effect.curve = curve)
    }

    /// Rounds the crease that [`Mode::Max`] or [`Mode::Carve`] makes, wherever the shape and the
    /// ground differ in height by less than this times the weight. Fails unless it is from 0 to
    /// 1,000,000 m.
    pub fn with_blend(self, metres: f32) -> Result<Self, InvalidValue> {
        let blend = check_margin("blend", metres)?;
        Ok(self.with(|effect| effect.blend = blend))
    }

    /// Pushes the outline in and out by up to `amplitude` metres. The noise is fixed to the world.
    pub fn with_outline_noise(self, noise: Noise, amplitude: f32) -> Result<Self, InvalidValue> {
        let amplitude = check_margin("amplitude", amplitude)?;
        Ok(self.with(|effect| effect.outline_noise = Some((noise, amplitude))))
    }

    /// Moves the top up and down by up to `amplitude` metres. In [`Mode::Add`] with a height of 0,
    /// the shape is a mask for an overlay of this noise.
    pub fn with_surface_noise(self, noise: Noise, amplitude: f32) -> Result<Self, InvalidValue> {
        let amplitude = check_margin("amplitude", amplitude)?;
        Ok(self.with(|effect| effect.surface_noise = Some((noise, amplitude))))
    }

    /// Fills the shape and its skirt with water up to a level, which counts from where the height
    /// does. Tilt, banking and surface noise do not move it.
    pub fn with_water(self, level: f32) -> Result<Self, InvalidValue> {
        let level = InvalidValue::check_place("water", level)?;
        Ok(self.with(|effect| effect.water = Some(level)))
    }
}
