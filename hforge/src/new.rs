use std::path::PathBuf;

use hf_io::{Access, Error};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write to. Files that are there already stay as they are
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Options { folder }: &Options, access: &Access) -> Result<String, Error> {
    let (count, village) =
        (crate::starters::copy_to(folder, access)?, folder.join("village.level.yaml"));
    Ok(format!(
        "Wrote {count} files to {0}. Try one of these:\n  hforge bake {1} -o out\n  hforge studio {0}",
        folder.display(),
        village.display(),
    ))
}
