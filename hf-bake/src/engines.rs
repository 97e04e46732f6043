//! Heights for an engine's own terrain, and the numbers to type into it.

use std::fmt;

use hf_io::heightmap::{Engine, Heights, Setting};
use serde_json::{Value, json};

/// What Terrain3D's importer lets one type as a position.
const TERRAIN3D_POSITIONS: f64 = 8192.0;

/// What to type into an engine's importer for one heightmap. It prints with each field on a new line.
#[derive(Clone, Debug)]
pub struct EngineImport {
    settings: Value,
    warnings: Vec<String>,
}

impl EngineImport {
    /// For heights that [`Engine::fit`] made from some of the size `before`.
    pub fn new(engine: Engine, before: [usize; 2], fitted: &Heights) -> Self {
        Self {
            settings: settings(engine.settings(fitted)),
            warnings: warnings(engine, before, fitted),
        }
    }

    /// What to know before importing them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for EngineImport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&lines(&self.settings))
    }
}

/// What to know before importing `fitted`, which was made from heights of the size `before`.
pub fn warnings(engine: Engine, before: [usize; 2], fitted: &Heights) -> Vec<String> {
    let ([width, depth], [columns, rows], mut warnings) = (before, fitted.size(), Vec::new());
    if columns * 10 < width * 9 || rows * 10 < depth * 9 {
        warnings.push(format!("{width} by {depth} samples become {columns} by {rows}, the most that {engine:?} takes; tiles or regions would keep them all"));
    }
    let is_far =
        |metres: &f64| metres.abs().max((metres / fitted.spacing()[0]).abs()) > TERRAIN3D_POSITIONS;
    if engine == Engine::Terrain3d && fitted.origin().iter().any(is_far) {
        warnings.push(format!("Terrain3D's importer takes no position past {TERRAIN3D_POSITIONS}, so pass this one in metres to `Terrain3DData.import_images`"));
    }
    warnings
}

pub fn settings(fields: Vec<(&str, Setting)>) -> Value {
    let number =
        |value: &f64| if value.fract() == 0.0 { json!(*value as i64) } else { json!(value) };
    let value = |setting| match setting {
        Setting::Numbers(one) if one.len() == 1 => number(&one[0]),
        Setting::Numbers(several) => several.iter().map(number).collect(),
        Setting::Choice(choice) => choice.into(),
        _ => Value::Null,
    };
    fields.into_iter().map(|(field, setting)| (field, value(setting))).collect()
}

/// The same, with a field on each line.
pub fn lines(settings: &Value) -> String {
    let fields = settings.as_object().into_iter().flatten();
    fields
        .map(|(field, value)| {
            format!(
                "\n  {field}: {}",
                value.to_string().replace(['[', ']', '"'], "").replace(',', ", ")
            )
        })
        .collect()
}
