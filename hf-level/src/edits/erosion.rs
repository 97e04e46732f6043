use hf_grid::Seed;

use super::kind::{Context, SAMPLE};
use super::tool::ToolKind;
use crate::Problem;
use crate::check::slope;
use crate::document::{HydraulicDef, ThermalDef};
use crate::ground::Tool;

pub(super) struct Thermal;
pub(super) struct Hydraulic;

impl ToolKind for Thermal {
    type Keys = ThermalDef;

    fn tool(def: &ThermalDef, Context { place, .. }: &mut Context) -> Result<(Tool, u64), Problem> {
        use hf_brush::Thermal;
        let tool = place.set(
            "iterations",
            Thermal::default(),
            def.iterations,
            Thermal::with_iterations,
        )?;
        let tool = place.set("talus", tool, def.talus, |tool, angle| {
            tool.with_talus(slope("talus", angle, 89.0)?)
        })?;
        Ok((Tool::Thermal(tool), def.iterations.unwrap_or(40).into()))
    }
}

impl ToolKind for Hydraulic {
    type Keys = HydraulicDef;

    fn tool(
        def: &HydraulicDef,
        Context { place, .. }: &mut Context,
    ) -> Result<(Tool, u64), Problem> {
        use hf_brush::Hydraulic;
        let tool = Hydraulic::default().with_seed(Seed::new(def.seed.into()));
        let tool = place.set("iterations", tool, def.iterations, Hydraulic::with_iterations)?;
        let tool = place.set("erosion", tool, def.erosion, Hydraulic::with_erosion)?;
        let tool = place.set("deposition", tool, def.deposition, Hydraulic::with_deposition)?;
        let tool = place.set("talus", tool, def.talus, |tool, angle| {
            tool.with_talus(slope("talus", angle, 89.0)?)
        })?;
        Ok((Tool::Hydraulic(tool), SAMPLE * u64::from(def.iterations.unwrap_or(200))))
    }
}
