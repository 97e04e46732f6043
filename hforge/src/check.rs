use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use hf_bake::{Bake, Source};
use hf_io::kit::{Inspection, inspect_with};
use hf_io::{Access, Error, Folder};
use hf_synth::{FaultKind, Lod};

use crate::progress::Terminal;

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
    /// The levels, or the .glb or .gltf files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold every mesh to the contract of a piece, at this level of detail. The files of
    /// `hforge kit` don't need it
    #[arg(long, value_name = "LOD", value_parser = clap::value_parser!(u8).range(0..=2))]
    piece: Option<u8>,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let (mut report, mut failed) = (String::new(), Vec::new());
    let piece = options.piece.map(|lod| Lod::ALL[usize::from(lod)]);
    for path in &options.files {
        let outcome = match is_level(path) {
            true => check_level(path, access, &mut report),
            false => check_meshes(path, piece, access, &mut report),
        };
        match outcome {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) if options.files.len() == 1 => return Err(error),
            Err(error) => eprintln!("error: {error}"),
        }
        failed.push(path);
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

/// Returns whether none of a glTF file's meshes has a fault.
fn check_meshes(
    path: &Path,
    piece: Option<Lod>,
    access: &Access,
    out: &mut String,
) -> Result<bool, Error> {
    let found = inspect_with(path, piece, access)?;
    _ = writeln!(out, "{}{}", path.display(), if found.is_empty() { ": no meshes" } else { "" });
    let is_clean = |one: &&Inspection| one.faults.is_empty() && one.breaches.is_empty();
    let (is_long, clean) = (found.len() > MOST_LISTED, found.iter().filter(is_clean).count());
    found.iter().filter(|one| !(is_long && is_clean(one))).for_each(|one| describe(one, out));
    if is_long {
        _ = writeln!(out, "  {clean} meshes have no faults");
    }
    Ok(clean == found.len())
}

fn is_level(path: &Path) -> bool {
    ["yaml", "yml", "json"].contains(&&*crate::input::extension(path))
}

/// Returns whether all of it can be reached.
fn check_level(path: &Path, access: &Access, out: &mut String) -> Result<bool, Error> {
    let mut folder = Folder::beside(path, access);
    let source = Source::read(path, &mut folder)?;
    let options = crate::bake::cache_folder()
        .into_iter()
        .fold(Default::default(), hf_bake::Options::with_cache);
    let unreached =
        Bake::new(&source, &options).with_observer(&Terminal::new()).check_play(&mut folder)?;
    unreached.iter().for_each(|finding| _ = writeln!(out, "{finding}"));
    if unreached.is_empty() {
        _ = writeln!(out, "{}: every room, object and volume can be reached", path.display());
    }
    Ok(unreached.is_empty())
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
