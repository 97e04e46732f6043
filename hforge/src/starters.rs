//! The examples that a new project starts from.

use std::collections::BTreeMap;
use std::path::Path;

use hf_io::{Access, Error};

/// The manual's illustrations, a world that is too large to edit live, and a studio's unsaved work.
const LEFT_OUT: [&str; 3] = ["tools/", "world.", "."];

/// The folder is a link to the repository's examples, which `cargo package` follows.
#[derive(rust_embed::Embed)]
#[cfg_attr(has_starters, folder = "starters")]
#[cfg_attr(not(has_starters), folder = "../examples")]
struct Examples;

/// Copies the example levels and textures into `folder`, and gives their number. A file that is
/// there already stays as it is.
pub fn copy_to(folder: &Path, access: &Access) -> Result<usize, Error> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for path in Examples::iter().filter(|path| !LEFT_OUT.iter().any(|out| path.starts_with(out))) {
        let (inner, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let is_new = folder.join(&*path).symlink_metadata().is_err();
        if let Some(file) = Examples::get(&path).filter(|_| is_new) {
            let files = folders.entry(folder.join(inner)).or_default();
            files.push((name.to_owned(), file.data.into_owned()));
        }
    }
    folders
        .iter()
        .map(|(to, files)| hf_io::save::all_with(to, files, access).map(|()| files.len()))
        .sum()
}
