//! The tools that move the ground, or cut holes in it.

use std::sync::Arc;

use hf_brush::Sculpt;
use hf_grid::{InvalidValue, Seed};

use super::kind::{Context, SAMPLE};
use super::tool::ToolKind;
use crate::Problem;
use crate::document::{self, HeightStamp, Lift, NoiseDef, ReachMut};
use crate::ground::Tool;
use crate::placing::Placing;
use crate::problem::Place;

pub(super) struct Raise;
pub(super) struct Lower;
pub(super) struct Smooth;
pub(super) struct Flatten;
pub(super) struct Terrace;
pub(super) struct Noise;
pub(super) struct Stamp;
pub(super) struct Hole;

fn sculpt(
    make: impl Fn(Option<f32>) -> Result<Sculpt, InvalidValue> + Send + Sync + 'static,
) -> Tool {
    Tool::Sculpt(Arc::new(make))
}

impl ToolKind for Raise {
    type Keys = Lift;

    fn tool(&Lift { by, .. }: &Lift, _: &mut Context) -> Result<(Tool, u64), Problem> {
        Ok((sculpt(move |_| Sculpt::raise(by)), SAMPLE))
    }
}

impl ToolKind for Lower {
    type Keys = Lift;

    fn tool(&Lift { by, .. }: &Lift, _: &mut Context) -> Result<(Tool, u64), Problem> {
        Ok((sculpt(move |_| Sculpt::lower(by)), SAMPLE))
    }
}

impl ToolKind for Smooth {
    type Keys = document::Smooth;

    fn tool(_: &Self::Keys, _: &mut Context) -> Result<(Tool, u64), Problem> {
        Ok((sculpt(|_| Ok(Sculpt::smooth())), SAMPLE))
    }
}

impl ToolKind for Flatten {
    type Keys = document::Flatten;

    fn tool(def: &Self::Keys, _: &mut Context) -> Result<(Tool, u64), Problem> {
        let (height, direction) = (def.height, def.direction);
        Ok((sculpt(move |start| Sculpt::flatten(height.or(start), direction)), SAMPLE))
    }

    fn reads_start(def: &Self::Keys) -> bool {
        def.height.is_none()
    }

    fn relocate(def: &mut Self::Keys, to: &Placing, _: &Place) -> Result<(), Problem> {
        to.lift(&mut def.height);
        Ok(())
    }
}

impl ToolKind for Terrace {
    type Keys = document::Terrace;

    fn tool(def: &Self::Keys, _: &mut Context) -> Result<(Tool, u64), Problem> {
        let (step, tread) = (def.step, def.tread.unwrap_or(0.7));
        Ok((sculpt(move |_| Sculpt::terrace(step, tread)), SAMPLE))
    }
}

impl ToolKind for Noise {
    type Keys = NoiseDef;

    fn tool(def: &NoiseDef, Context { place, .. }: &mut Context) -> Result<(Tool, u64), Problem> {
        use hf_grid::Noise;
        let noise = Noise::new(Seed::new(def.seed.into()), def.wavelength.unwrap_or(64.0));
        let noise =
            place.key("wavelength").check(noise)?.with_kind(def.kind).with_ridges(def.ridged);
        let noise = place.set("octaves", noise, def.octaves, Noise::with_octaves)?;
        let noise = place.set("gain", noise, def.gain, Noise::with_gain)?;
        let noise = place.set("warp", noise, Some(def.warp), Noise::with_warp)?;
        let noise = place.set("period", noise, def.period, Noise::with_period)?;
        let (amplitude, octaves) = (def.amplitude.unwrap_or(1.0), def.octaves.unwrap_or(4));
        Ok((sculpt(move |_| Sculpt::noise(noise, amplitude)), SAMPLE * 4 * u64::from(octaves)))
    }
}

impl ToolKind for Stamp {
    type Keys = HeightStamp;

    fn tool(def: &HeightStamp, context: &mut Context) -> Result<(Tool, u64), Problem> {
        let relief = context.checker.mask(&def.file, &context.place.key("file"))?;
        let HeightStamp { height, base, direction, .. } = *def;
        let make =
            move |start| Sculpt::height_stamp(relief.clone(), height, base.or(start), direction);
        Ok((sculpt(make), SAMPLE * 4))
    }

    fn reads_start(def: &HeightStamp) -> bool {
        def.base.is_none()
    }

    fn relocate(def: &mut HeightStamp, to: &Placing, place: &Place) -> Result<(), Problem> {
        if def.path.is_none() && to.angle != 0.0 {
            return Err(place.problem("an include can turn a stamp only on a `path`"));
        }
        to.lift(&mut def.base);
        Ok(())
    }

    fn file_names(
        HeightStamp { file, path, brush, area, filter, .. }: &mut HeightStamp,
    ) -> Vec<&mut String> {
        let mut names = ReachMut::of_tool((path, brush), area, filter).file_names();
        names.push(file);
        names
    }
}

impl ToolKind for Hole {
    type Keys = document::Hole;

    fn tool(def: &Self::Keys, _: &mut Context) -> Result<(Tool, u64), Problem> {
        Ok((Tool::Holes(!def.erase), SAMPLE * 8))
    }
}
