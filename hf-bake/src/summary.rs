use std::fmt;
use std::path::{Path, PathBuf};

use hf_io::save::Output;
use serde_json::Value;

use crate::options::{Form, Kind};

/// What a bake did. It prints as a sentence, and any numbers to type into the engine.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(crate) folder: PathBuf,
    pub(crate) is_in_regions: bool,
    pub(crate) written: usize,
    pub(crate) unchanged: usize,
    /// What follows the counts.
    pub(crate) details: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) inputs: Vec<PathBuf>,
}

impl Summary {
    /// How many files it wrote, or regions for a level that is baked in those.
    pub fn written(&self) -> usize {
        self.written
    }

    /// How many were right already, and were left with their dates.
    pub fn unchanged(&self) -> usize {
        self.unchanged
    }

    /// What was odd, each with its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that it read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, noun) = if self.is_in_regions { ("Baked", "region") } else { ("Wrote", "file") };
        write!(f, "{verb} {} to {}", counted(self.written as u64, noun), self.folder.display())?;
        if self.is_in_regions || self.unchanged > 0 {
            write!(f, ", and {} had not changed", self.unchanged)?;
        }
        f.write_str(&self.details)
    }
}

/// What the meshes come to, after a colon, if any were written.
pub(crate) fn totals(reports: &[Value], form: &Form) -> String {
    let total = |noun: &str| {
        counted(reports.iter().filter_map(|report| report[format!("{noun}s")].as_u64()).sum(), noun)
    };
    let is_seen = form.wants(Kind::Level) || form.wants(Kind::Obj);
    let is_solid = form.wants(Kind::Collision) || (is_seen && form.is_for_godot());
    let parts = [
        (is_seen, "triangle"),
        (is_seen, "node"),
        (is_seen && reports.iter().any(|report| report["objects"] != 0), "object"),
        (is_solid, "collider"),
        (is_seen || form.wants(Kind::Instances), "instance"),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| part.0).map(|part| total(part.1)).collect();
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
}

/// What the 16-bit heights stand for, on a new line, if no file says so.
pub(crate) fn height_range(report: &Value, form: &Form) -> String {
    match report["terrain"]["range"].as_array().map(Vec::as_slice) {
        Some([low, high]) if !form.wants(Kind::Report) && form.engine().is_none() => {
            format!("\n  In 16-bit heights, 0 is {low} m and 65535 is {high} m.")
        }
        _ => String::new(),
    }
}

/// Says on a new line where the instances are, if `level.glb` lacks them.
pub(crate) fn scatter_advice(files: &[Output]) -> &'static str {
    match files.iter().any(|file| file.name == "scatter.tscn") {
        true => "\n  The instances are in scatter.tscn. Add it to your scene beside level.glb.",
        false => "",
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
