//! One of the level's own solids.

use hf_grid::Transform;
use hf_solid::{Cave, Course, Solid, SolidError};
use hf_synth::Material;

use crate::Scene;
use crate::document::{Elevation, Item, SolidDef};
use crate::extent::{Extent, around, grown, mapped, meet, union};

/// A sweep's corner reaches this many times as far as its section does, at the most.
const MITRE: f64 = 4.0;
/// How far a sweep that rests on the ground goes into it, besides half its width.
const FOOTING: f32 = 0.3;

/// In the solid's own space.
#[derive(Debug, PartialEq)]
pub(crate) enum Form {
    Plain(Solid),
    Cave(Cave),
    Sweep { lines: Vec<Course>, section: Vec<[f32; 2]>, follows_ground: bool },
}

impl Form {
    /// The most metres between the points at which a sweep meets the ground.
    pub const GROUND_STEP: f32 = 1.0;
}

/// A solid that has been checked as far as it can be without the ground.
#[derive(Debug, PartialEq)]
pub(crate) struct CheckedSolid {
    pub def: SolidDef,
    pub form: Form,
    /// Its place, at a height of 0.
    pub frame: Transform,
    pub y: Elevation,
    pub carves: bool,
    pub material: Material,
    /// Together they hold all of it.
    pub windows: Vec<Extent>,
    pub extent: Extent,
    /// The files that checking it read.
    pub files: Vec<String>,
}

impl CheckedSolid {
    pub fn new(
        def: SolidDef,
        form: Form,
        (frame, y): (Transform, Elevation),
        carves: bool,
        material: Material,
    ) -> Result<Self, SolidError> {
        let windows = match &form {
            Form::Plain(solid) => {
                let own = solid.bounds().map(|[x, _, z]| [x, z]);
                vec![mapped(own, |point| frame.shifted(point).origin())]
            }
            Form::Cave(cave) => cave.clone().placed(&frame).windows()?,
            Form::Sweep { lines, section, .. } => {
                let windows_of = |line: &Course| {
                    let line = line.clone().placed(&frame);
                    let stops = (line.length() / 16.0).ceil() as u32;
                    let stops =
                        (0..=stops).map(|stop| f64::from(stop) * 16.0).map(|at| line.point_at(at));
                    // No point of the line is farther than this from the nearest stop.
                    let margin = 8.0 + MITRE * f64::from(half_width(section));
                    stops.map(|[x, _, z]| grown(around([[x, z]]), margin)).collect::<Vec<_>>()
                };
                lines.iter().flat_map(windows_of).collect()
            }
        };
        let extent = windows.iter().copied().reduce(union).unwrap_or_default();
        Ok(Self { def, form, frame, y, carves, material, windows, extent, files: Vec::new() })
    }

    pub fn id(&self) -> &str {
        self.def.name()
    }

    pub fn meets(&self, extent: Extent) -> bool {
        meet(self.extent, extent) && self.windows.iter().any(|&window| meet(window, extent))
    }

    /// The one point whose ground its height counts from.
    pub fn datum(&self) -> Option<[f32; 2]> {
        self.y.datum(self.def.keys().at).filter(|_| self.ground_margin().is_none())
    }

    /// If it follows the ground, how far round a window it reads that.
    pub fn ground_margin(&self) -> Option<f64> {
        let Form::Sweep { section, follows_ground: true, .. } = &self.form else { return None };
        Some(MITRE * f64::from(half_width(section)) + f64::from(Form::GROUND_STEP))
    }

    /// Solids that are the same as all of it within a window, on the scene's terrain as that is now.
    pub fn within(&self, scene: &Scene, window: Extent) -> Vec<Solid> {
        let ground =
            self.datum().and_then(|point| scene.terrain.as_ref()?.datum_at(point)).unwrap_or(0.0);
        let lift = f64::from(ground) + hf_grid::as_typed(self.y.metres());
        let place = self.frame.shifted([0.0, lift, 0.0]);
        match &self.form {
            Form::Plain(solid) => vec![solid.clone().placed(&place)],
            Form::Cave(cave) => {
                cave.clone().placed(&place).solid_within(window).into_iter().collect()
            }
            Form::Sweep { lines, section, follows_ground } => {
                let reach = half_width(section);
                let road =
                    if let SolidDef::Sweep(def) = &self.def { def.along.as_ref() } else { None };
                let road = road.and_then(|along| along.shape.as_deref());
                let is_sunk = *follows_ground && lift == 0.0 && !self.carves;
                let section_at = |_, [x, y, z]: [f64; 3]| {
                    let point = [x as f32, z as f32];
                    let ground = if *follows_ground {
                        scene.terrain.as_ref().and_then(|all| all.datum_at(point))
                    } else {
                        None
                    };
                    let is_gap = *follows_ground
                        && road.is_some_and(|road| scene.is_beside_span(road, point));
                    let corner = |&[across, up]: &[f32; 2]| {
                        let up = if is_sunk && up == 0.0 { -FOOTING - reach } else { up };
                        [across, (y + hf_grid::as_typed(up)) as f32 + ground.unwrap_or(0.0)]
                    };
                    section.iter().filter(|_| !is_gap).map(corner).collect()
                };
                let swept = |line: &Course| {
                    line.clone().placed(&place).sweep_within(window, reach, section_at)
                };
                lines.iter().flat_map(swept).collect()
            }
        }
    }
}

fn half_width(section: &[[f32; 2]]) -> f32 {
    section.iter().fold(0.0, |most, corner| most.max(corner[0].abs()))
}
