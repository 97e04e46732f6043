//! The ranges of a style's values, and whether its openings fit their walls.

use hf_grid::InvalidValue;

use super::{Across, Door, Form, Openings, Part, Style, Up, Window};
use crate::Problem;
use crate::kit::contract::LEAST_GAP;
use crate::solid::ticks;

const MAX_PARTS: usize = 48;
/// A quarter of it is a whole number of ticks.
const GRID_STEP: f32 = 0.1;
/// The wall that a leaf leaves of its opening on each side and above, for its frame.
const LEAST_CASE: f32 = 0.1;
/// The least wall between two openings, and over or under one.
const LEAST_PIER: f32 = 0.05;

impl Style {
    pub(crate) fn check(&self) -> Result<(), Problem> {
        let Self { walls, stairs, roof, openings, parts, .. } = self;
        let lengths = [
            ("grid", self.grid(), 2.8..=6.0),
            ("walls.thickness", walls.thickness, 0.1..=0.5),
            ("walls.lining", walls.lining, 0.0..=0.05),
            ("walls.ground_height", walls.ground_height, 2.5..=8.0),
            ("walls.upper_height", walls.upper_height, 2.5..=8.0),
            ("walls.slab", walls.slab, 0.05..=0.5),
            ("walls.footing", walls.footing, 0.25..=2.0),
            ("stairs.riser", stairs.riser, 0.1..=0.2),
            ("stairs.tread", stairs.tread, 0.25..=0.5),
            ("stairs.landing", stairs.landing, 0.8..=2.0),
            ("roof.overhang", roof.overhang, 0.05..=1.0),
            ("roof.thickness", roof.thickness, 0.05..=0.5),
            ("roof.parapet", roof.parapet, 0.1..=2.0),
        ];
        for (place, metres, range) in lengths {
            crate::kit::check_length(place, metres, range)?;
        }
        if ticks(self.grid()) % ticks(GRID_STEP) != 0.0 {
            let message = format!("it must be a multiple of {GRID_STEP} m, got {}", self.grid());
            return Err(Problem::at("grid", message));
        }
        let others = [
            ("roof.pitch", roof.pitch, 10.0..=60.0, "degrees"),
            ("walls.bays", walls.bays as f32, 1.0..=6.0, ""),
        ];
        for (place, value, range, unit) in others {
            InvalidValue::check("it", value, range, unit)
                .map_err(|error| Problem::at(place, error))?;
        }

        self.check_door("door", &openings.door, walls.ground_height)?;
        self.check_door("upper_door", &openings.upper_door, walls.upper_height)?;
        self.check_leaf()?;
        self.check_window("window", &openings.window, walls.ground_height)?;
        self.check_window("windows", &openings.windows, walls.ground_height)?;
        self.check_window("upper_window", &openings.upper_window, walls.upper_height)?;

        if parts.len() > MAX_PARTS {
            let message = format!("{} parts are past the limit of {MAX_PARTS}", parts.len());
            return Err(Problem::at("parts", message));
        }
        parts.iter().enumerate().try_for_each(|(index, part)| check_part(index, part))
    }

    fn check_door(&self, name: &str, door: &Door, storey: f32) -> Result<(), Problem> {
        for (key, metres) in [("width", door.width), ("height", door.height)] {
            let place = format!("openings.{name}.{key}");
            crate::kit::check_length(&place, metres, 0.0..=100.0)?;
            if metres < LEAST_GAP {
                let message = format!(
                    "a {key} of {metres} m could wedge a player; the least is {LEAST_GAP} m"
                );
                return Err(Problem::at(place, message));
            }
        }
        self.check_fit(name, door.width / 2.0, door.height, storey)
    }

    fn check_leaf(&self) -> Result<(), Problem> {
        let Openings { leaf, door, upper_door, .. } = &self.openings;
        let widest = door.width.min(upper_door.width) - 2.0 * LEAST_CASE;
        let highest = door.height.min(upper_door.height) - LEAST_CASE;
        crate::kit::check_length("openings.leaf.width", leaf.width, 0.7..=widest)?;
        crate::kit::check_length("openings.leaf.height", leaf.height, 1.9..=highest)
    }

    fn check_window(&self, name: &str, window: &Window, storey: f32) -> Result<(), Problem> {
        let place = |key: &str| format!("openings.{name}.{key}");
        crate::kit::check_length(&place("width"), window.width, 0.1..=100.0)?;
        crate::kit::check_length(&place("height"), window.height, 0.1..=100.0)?;
        crate::kit::check_length(&place("sill"), window.sill, LEAST_PIER..=100.0)?;
        if !(1..=4).contains(&window.at.len()) {
            let message = format!("a wall has 1 to 4 windows, got {}", window.at.len());
            return Err(Problem::at(place("at"), message));
        }
        for &at in &window.at {
            crate::kit::check_length(&place("at"), at, -100.0..=100.0)?;
            let top = window.sill + window.height;
            self.check_fit(name, at.abs() + window.width / 2.0, top, storey)?;
        }
        let least = window.width + LEAST_PIER;
        match window.at.windows(2).find(|pair| ticks(pair[1] - pair[0]) < ticks(least)) {
            Some(pair) => Err(Problem::at(
                place("at"),
                format!(
                    "windows at {} and {} m must go from left to right, at least {least:.2} m apart",
                    pair[0], pair[1]
                ),
            )),
            None => Ok(()),
        }
    }

    /// `reach` counts from the middle of the wall.
    fn check_fit(&self, name: &str, reach: f32, top: f32, storey: f32) -> Result<(), Problem> {
        let room = self.grid() / 2.0 - self.walls.thickness / 2.0;
        let ceiling = storey - self.walls.slab;
        let message = if ticks(reach) > ticks(room) {
            format!(
                "it reaches {reach:.2} m from the middle of the wall, and the corner starts at {room:.2} m"
            )
        } else if ticks(top) > ticks(ceiling) {
            format!("its top is at {top:.2} m, and the ceiling at {ceiling:.2} m")
        } else {
            return Ok(());
        };
        Err(Problem::at(format!("openings.{name}"), message))
    }
}

fn check_part(index: usize, part: &Part) -> Result<(), Problem> {
    let fail = |key: &str, message: String| {
        Problem::at(format!("parts[{index}].{key}"), format!("{:?}: {message}", part.name))
    };
    let spans = [
        ("u", part.u, -3.0..=3.0, part.across != Across::Whole),
        ("v", part.v, -8.0..=8.0, part.up != Up::Whole),
        ("w", part.w, -0.8..=0.6, true),
    ];
    for (key, [from, to], range, is_whole_size) in spans {
        for end in [from, to] {
            InvalidValue::check(key, end, range.clone(), "m")
                .map_err(|error| fail(key, error.to_string()))?;
        }
        if is_whole_size && ticks(to - from) < ticks(0.005) {
            return Err(fail(
                key,
                format!("{key} must rise by 0.005 m or more, got [{from}, {to}]"),
            ));
        }
    }
    let most = if part.shape == Form::Box { part.w[1] - part.w[0] } else { 0.0 };
    InvalidValue::check("its chamfer", part.chamfer, 0.0..=most, "m")
        .map_err(|error| fail("chamfer", error.to_string()))?;
    match part.on.is_empty() {
        true => Err(fail("on", "it is on no piece".into())),
        false => Ok(()),
    }
}
