//! A checked style's lengths in ticks, and its rows, as the shapes need them.

use super::style::{Paint, Palette};
use crate::solid::{TICKS_PER_METRE, ticks};
use crate::{Problem, Style};

/// How far floors stand above their storey's line, so that instances share no plane with the
/// tops of the walls below.
pub(crate) const FLOOR_LIFT: f64 = 100.0;
/// The upright thickness of a flight under its steps, and of its landing.
pub(crate) const WAIST: f64 = 1_200.0;
/// How far the threshold over door steps stands out of the wall, clear of the plinth.
pub(crate) const THRESHOLD: f64 = 2_500.0;
/// How far door steps go into the ground.
pub(crate) const BURIED: f64 = 10_000.0;
const HEADROOM: f64 = 21_000.0;
/// The floor that stairs leave free in the square before them.
const APPROACH: f64 = 12_000.0;
/// The eaves pass over trim that stands this far out of the wall.
const TRIM_CLEARANCE: f64 = 2_000.0;

#[derive(Clone, Debug)]
pub(crate) struct Measures {
    /// The side of a square of the grid, and half of it.
    pub square: f64,
    pub half: f64,
    /// The width and the height of the way through a door's case.
    pub leaf: [f64; 2],
    /// From a wall's line to the face of its core.
    pub half_core: f64,
    /// From a wall's line to the face of its lining.
    pub half_lined: f64,
    heights: [f64; 2],
    pub slab: f64,
    pub footing: f64,
    pub parapet: f64,
    pub riser: f64,
    pub tread: f64,
    pub landing: f64,
    /// The length of a flight. All storeys share it, so that stairs stack.
    pub run: f64,
    /// What a roof gains in half a square.
    pub rise: f64,
    /// From a wall's line to the edge of the eaves.
    pub overhang: f64,
    /// The heights of the underside and the top of the roof, over the top of a wall at its line.
    pub roof: [f64; 2],
    pub rows: Rows,
}

#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub core: Paint,
    pub lining: Paint,
    pub floor: Paint,
    pub footing: Paint,
    pub roof: Paint,
    pub eaves: Paint,
    pub chimney: Paint,
    pub shadow: Paint,
    pub door: Paint,
    pub frame: Paint,
    pub parts: Vec<Paint>,
}

impl Measures {
    pub fn new(style: &Style, palette: &Palette) -> Result<Self, Problem> {
        let Style { walls, stairs, roof, .. } = style;
        let square = ticks(style.grid());
        let half = square / 2.0;
        let leaf = &style.openings.leaf;
        let half_core = (ticks(walls.thickness) / 2.0).round();
        let rise = (libm::tan(f64::from(roof.pitch).to_radians()) * half / 100.0).round() * 100.0;
        let underside = ((half_core + TRIM_CLEARANCE) * rise / half / 100.0).ceil() * 100.0;
        let mut measures = Self {
            square,
            half,
            leaf: [2.0 * ticks(leaf.width / 2.0), ticks(leaf.height)],
            half_core,
            half_lined: half_core + ticks(walls.lining),
            heights: [walls.ground_height, walls.upper_height].map(ticks),
            slab: ticks(walls.slab),
            footing: ticks(walls.footing),
            parapet: ticks(roof.parapet),
            riser: ticks(stairs.riser),
            tread: ticks(stairs.tread),
            landing: ticks(stairs.landing),
            run: 0.0,
            rise,
            overhang: half_core + ticks(roof.overhang),
            roof: [underside, underside + ticks(roof.thickness)],
            rows: Rows::new(style, palette)?,
        };
        let most = measures.risers(false).max(measures.risers(true));
        measures.run = f64::from(most.div_ceil(2) - 1) * measures.tread;
        measures.check_stairs(most).map(|()| measures)
    }

    pub fn height(&self, upper: bool) -> f64 {
        self.heights[usize::from(upper)]
    }

    /// The line of a storey's floor, over the ground storey's.
    pub fn level(&self, storey: usize) -> f64 {
        storey
            .checked_sub(1)
            .map_or(0.0, |uppers| self.heights[0] + self.heights[1] * uppers as f64)
    }

    pub fn risers(&self, upper: bool) -> u32 {
        (self.height(upper) / self.riser).ceil() as u32
    }

    fn check_stairs(&self, risers: u32) -> Result<(), Problem> {
        let metres = |ticks: f64| ticks / TICKS_PER_METRE;
        let room = 2.0 * (self.square - self.half_lined) - APPROACH;
        // Stacked flights are least apart over the lower storey, by up to a step more than this.
        let lower = self.heights[0].min(self.heights[1]);
        let headroom = lower - self.slab.max(WAIST + 2.0 * self.riser);
        let message = if self.run + self.landing > room {
            format!(
                "{risers} risers need flights of {:.2} m and a landing of {:.2} m, which is {:.2} m in all, but two squares have room for only {:.2} m",
                metres(self.run),
                metres(self.landing),
                metres(self.run + self.landing),
                metres(room),
            )
        } else if headroom < HEADROOM {
            format!(
                "a storey of {:.2} m leaves {:.2} m of headroom, and the least is {} m",
                metres(lower),
                metres(headroom),
                metres(HEADROOM),
            )
        } else {
            return Ok(());
        };
        Err(Problem::at("stairs", message))
    }
}

impl Rows {
    fn new(style: &Style, palette: &Palette) -> Result<Self, Problem> {
        let row = |key: &str, name: &Option<String>| {
            palette.paint(name.as_deref(), &format!("surfaces.{key}"))
        };
        let parts = style.parts.iter().enumerate();
        let surfaces = &style.surfaces;
        Ok(Self {
            core: row("core", &surfaces.core)?,
            lining: row("lining", &surfaces.lining)?,
            floor: row("floor", &surfaces.floor)?,
            footing: row("footing", &surfaces.footing)?,
            roof: row("roof", &surfaces.roof)?,
            eaves: row("eaves", &surfaces.eaves)?,
            chimney: row("chimney", &surfaces.chimney)?,
            shadow: row("shadow", &surfaces.shadow)?,
            door: row("door", &surfaces.door.clone().or(surfaces.floor.clone()))?,
            frame: row("frame", &surfaces.frame.clone().or(surfaces.eaves.clone()))?,
            parts: parts
                .map(|(index, part)| palette.paint(Some(&part.row), &format!("parts[{index}].row")))
                .collect::<Result<_, _>>()?,
        })
    }
}
