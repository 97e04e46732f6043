use std::path::{Path, PathBuf};

use hf_io::kit::{piece_files, read_style_with};
use hf_io::{Access, Error};
use hf_synth::{Join, Kit, Piece, PieceId, Style};
use rayon::prelude::*;

#[derive(clap::Args)]
pub struct Options {
    /// steampunk, timber, greybox, or a style file
    #[arg(default_value = "steampunk")]
    style: PathBuf,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Which ends the walls are written with
    #[arg(long, value_enum, default_value = "straight")]
    joins: Joins,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Joins {
    /// Square ends, for straight runs
    Straight,
    /// Also outer and inner corners, at either end
    Corners,
    /// Also T joins, crossings and free ends
    All,
}

pub fn run(options: &Options, access: &Access) -> Result<String, Error> {
    let (kit, name) = open(&options.style, access)?;
    let joins = match options.joins {
        Joins::Straight => &Join::ALL[..1],
        Joins::Corners => &Join::ALL[..3],
        Joins::All => Join::ALL,
    };
    let pairs = || joins.iter().flat_map(|&left| joins.iter().map(move |&right| [left, right]));
    let variants = |id: PieceId| pairs().filter_map(move |joins| id.with_joins(joins));
    let ids: Vec<PieceId> = kit.ids().flat_map(variants).collect();
    let made: Vec<_> = ids.par_iter().map(|&id| kit.piece(id)).collect();
    let pieces: Result<Vec<Piece>, _> = made.into_iter().collect();
    let pieces = pieces.map_err(|error| Error::new(error).in_file(&options.style))?;

    let (material, mut files) = (kit.material(&name), Vec::new());
    let mut table = format!("{:<40} near middle far colliders\n", "piece");
    for piece in &pieces {
        files.extend(piece_files(piece, &material)?);
        let [near, middle, far] = piece.meshes.each_ref().map(|mesh| mesh.triangle_count());
        let (name, colliders) = (piece.id.to_string(), piece.colliders.len());
        table += &format!("{name:<40} {near:>4} {middle:>6} {far:>3} {colliders:>9}\n");
    }
    let straight: Vec<_> =
        pieces.iter().filter(|piece| piece.id.joins() == [Join::Straight; 2]).collect();
    files.push(("contact_sheet.png".into(), crate::contact_sheet::png(&straight, &material)?));
    let (count, inputs) = (files.len(), std::slice::from_ref(&options.style));
    for warning in crate::output::replace(&options.output, "kit", files, inputs, access)? {
        eprintln!("warning: {warning}");
    }
    Ok(format!(
        "{table}Wrote {} pieces in {} files to {}",
        pieces.len(),
        count,
        options.output.display()
    ))
}

/// A style and its material's name. Only a file has a dot in its name.
fn open(style: &Path, access: &Access) -> Result<(Kit, String), Error> {
    let text = style.file_name().unwrap_or_default().to_string_lossy();
    if let Some((stem, _)) = text.split_once('.') {
        return Ok((read_style_with(style, access)?, stem.into()));
    }
    let built_in = style.to_str().and_then(Style::built_in).ok_or_else(|| {
        let known: Vec<_> = Style::built_in_names().collect();
        Error::new(format!(
            "unknown style {style:?}; use {}, or a .style.yaml file",
            known.join(", ")
        ))
    })?;
    Ok((Kit::new(&built_in).map_err(Error::new)?, text.into()))
}
