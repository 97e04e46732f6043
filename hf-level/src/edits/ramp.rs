use super::kind::{Context, Kind, SAMPLE};
use crate::Problem;
use crate::document::RampDef;
use crate::ground::{Channel, Effect, Op, Step};
use crate::placing::Placing;
use crate::problem::Place;

pub(super) struct Ramp;

impl Kind for Ramp {
    type Keys = RampDef;

    fn check(def: &RampDef, context: &mut Context) -> Result<Op, Problem> {
        let ramp = context.place.check(hf_brush::Ramp::new(def.from, def.to, def.width))?;
        let ramp =
            context.place.key("skirt").check(ramp.with_curve(def.curve).with_skirt(def.skirt))?;
        let writes =
            ramp.footprint(&context.terrain.heights).iter().map(|all| all.writes).collect();
        context.op([Step::pointwise(Effect::Ramp(ramp), Channel::Heights, writes, SAMPLE)])
    }

    fn relocate(def: &mut RampDef, to: &Placing, _: &Place) -> Result<(), Problem> {
        for [x, y, z] in [&mut def.from, &mut def.to] {
            ([*x, *z], *y) = (to.point([*x, *z]), *y + to.y);
        }
        Ok(())
    }

    fn file_names(_: &mut RampDef) -> Vec<&mut String> {
        Vec::new()
    }
}
