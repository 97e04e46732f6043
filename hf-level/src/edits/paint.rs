use super::kind::{Context, SAMPLE};
use super::tool::ToolKind;
use crate::Problem;
use crate::document::{self, PaintDef};
use crate::ground::Tool;

pub(super) struct Paint;
pub(super) struct SmoothPaint;

impl ToolKind for Paint {
    type Keys = PaintDef;

    fn tool(def: &PaintDef, context: &mut Context) -> Result<(Tool, u64), Problem> {
        let id = context.terrain.material_id(&def.material, &context.place.key("material"))?;
        Ok((Tool::Paint(Some((id, def.erase))), SAMPLE * 4))
    }
}

impl ToolKind for SmoothPaint {
    type Keys = document::Smooth;

    fn tool(_: &Self::Keys, _: &mut Context) -> Result<(Tool, u64), Problem> {
        Ok((Tool::Paint(None), SAMPLE * 4))
    }
}
