use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;

use hf_io::kit::{Inspection, inspect_with};
use hf_io::{Access, Error};
use hf_synth::{FaultKind, Lod};

/// The faults of each kind whose places are listed.
const EXAMPLES: usize = 3;
/// In a file with more meshes, only those with faults are listed.
const MOST_LISTED: usize = 12;
const KINDS: [(FaultKind, &str); 5] = [
    (FaultKind::OpenEdge, "open edges"),
    (FaultKind::TJunction, "T-junctions"),
    (FaultKind::Degenerate, "degenerate triangles"),
    (FaultKind::Buried, "buried faces"),
    (FaultKind::Overlapping, "overlapping faces"),
];

#[derive(clap::Args)]
pub struct Options {
    /// The .glb or .gltf files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold every mesh to the contract of a piece, at this level of detail. The files of
    /// `hforge kit` don't need it
    #[arg(long, value_name = "LOD", value_parser = clap::value_parser!(u8).range(0..=2))]
    piece: Option<u8>,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let (mut report, mut failed) = (String::new(), Vec::new());
    for path in &options.files {
        let found =
            inspect_with(path, options.piece.map(|lod| Lod::ALL[usize::from(lod)]), access)?;
        _ = writeln!(
            report,
            "{}{}",
            path.display(),
            if found.is_empty() { ": no meshes" } else { "" }
        );
        let is_clean = |one: &&Inspection| one.faults.is_empty() && one.breaches.is_empty();
        let is_long = found.len() > MOST_LISTED;
        found
            .iter()
            .filter(|one| !(is_long && is_clean(one)))
            .for_each(|one| describe(one, &mut report));
        if is_long {
            _ = writeln!(
                report,
                "  {} meshes have no faults",
                found.iter().filter(is_clean).count()
            );
        }
        if !found.iter().all(|one| is_clean(&one)) {
            failed.push(path);
        }
    }
    let Some(first) = failed.first() else { return Ok(report + "Passed") };
    // The findings are the result, whether or not anything reads them.
    _ = std::io::stdout().write_all(report.as_bytes());
    let others = match failed.len() - 1 {
        0 => String::new(),
        count => format!(", as did {count} more"),
    };
    Err(Error::new(format!("it failed the check{others}")).in_file(first))
}

fn describe(
    Inspection { name, triangles, lod, faults, breaches, .. }: &Inspection,
    out: &mut String,
) {
    let of_kind = |kind| faults.iter().filter(move |fault| fault.kind == kind);
    let counts = KINDS.map(|(kind, words)| format!("{} {words}", of_kind(kind).count()));
    _ = writeln!(out, "  {}: {triangles} triangles, {}", name.escape_debug(), counts.join(", "));
    for fault in KINDS.iter().flat_map(|&(kind, _)| of_kind(kind).take(EXAMPLES)) {
        _ = writeln!(out, "    {fault}");
    }
    if let Some(lod) = lod {
        let verdict = if breaches.is_empty() { "kept" } else { "broken" };
        _ = writeln!(
            out,
            "    budgets and vertex contract of a piece at LOD {}: {verdict}",
            *lod as u8
        );
    }
    breaches.iter().for_each(|breach| _ = writeln!(out, "    {breach}"));
}
