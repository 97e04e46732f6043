//! The `hforge` command.

mod bake;
mod check;
mod contact_sheet;
mod convert;
mod info;
mod input;
mod kit;
mod limits;
mod new;
mod output;
mod palettes;
mod progress;
mod schema;
mod starters;
mod studio;
mod tile;
mod watch;
mod words;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hf_io::Error;

/// Turns a level's edits into meshes, colliders and heightmaps.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Raise a limit on the size of input, such as pixels=1e9. Can be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = limits::parse)]
    limit: Vec<(hf_grid::Limit, u64)>,
    /// How many threads to use. The output is the same [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Write example levels and textures to start from
    New(new::Options),
    /// Build a level, and write its glTF files, heightmaps, preview and report
    Bake(bake::Options),
    /// Describe a heightmap, a level, a floor plan or a palette
    Info(info::Options),
    /// Render a texture's recipe as a seamless tile, or as a set of tiles
    Tile(tile::Options),
    /// Turn a heightmap, a level, a floor plan or a palette into another format
    Convert(convert::Options),
    /// Write every piece of a building kit, and a contact sheet
    Kit(kit::Options),
    /// Check that a level can be played, or a glTF file for open edges and buried and overlapping faces
    Check(check::Options),
    /// Print the JSON Schema of a kind of file, which gives editors completion
    Schema(schema::Options),
    /// Edit the textures and levels of a folder in a browser
    Studio(studio::Options),
}

fn run(arguments: Arguments) -> Result<String, Error> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(Error::new)?;
    }
    let access = &hf_io::Access::default().with_limits(limits::raised(&arguments.limit));
    match arguments.command {
        Command::New(options) => new::run(&options, access),
        Command::Bake(options) => bake::run(&options, access),
        Command::Info(options) => info::run(&options, access),
        Command::Tile(options) => tile::run(&options, access),
        Command::Convert(options) => convert::run(&options, access),
        Command::Kit(options) => kit::run(&options, access),
        Command::Check(options) => check::run(&options, access),
        Command::Schema(options) => Ok(schema::run(&options)),
        Command::Studio(options) => studio::run(&options, access),
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()).map(|text| writeln!(std::io::stdout(), "{text}")) {
        // A reader such as `head` may stop early.
        Ok(Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}")
        }
        Err(error) => {
            eprintln!("error: {error}");
            limits::hint(&error).inspect(|hint| eprintln!("hint: {hint}"));
        }
        Ok(_) => return ExitCode::SUCCESS,
    }
    ExitCode::FAILURE
}
