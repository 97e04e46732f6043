//! Turns the name that a user types into the path of a new file.

use serde::Deserialize;

use super::folder::{FilePath, is_skipped};
use super::reply::Failure;

const MAX_NAME_BYTES: usize = 200;
/// Windows takes none of these, and a project has to open everywhere.
const FORBIDDEN: [char; 8] = ['\\', ':', '*', '?', '"', '<', '>', '|'];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NewKind {
    Level,
    Texture,
    Brush,
    Palette,
}

#[derive(Deserialize)]
pub struct NewFile {
    pub kind: NewKind,
    /// It may have folders before it, and the ending that the file will get anyway.
    pub name: String,
}

impl NewFile {
    /// Fails unless the studio will list the file, and other files can name it.
    pub fn path(&self) -> Result<FilePath, Failure> {
        let (start, ending) = match self.kind {
            NewKind::Level => ("", ".level.yaml"),
            NewKind::Texture => ("", ".forge.yaml"),
            NewKind::Brush => ("brush_", ".png"),
            NewKind::Palette => ("", ".palette.yaml"),
        };
        let mut folders: Vec<_> = self.name.split('/').map(str::trim).collect();
        let typed = folders.pop().unwrap_or_default();
        let stem = typed.strip_suffix(ending).unwrap_or(typed);
        let stem = stem.strip_prefix(start).unwrap_or(stem).trim();
        let refuse = |why: String| Err(Failure::bad_input(why));
        if stem.is_empty() {
            return refuse("Give the file a name.".into());
        } else if stem.contains('.') {
            return refuse(format!("A name cannot have a dot in it. The studio adds {ending}."));
        } else if folders.iter().chain([&stem]).any(|name| name.len() > MAX_NAME_BYTES) {
            return refuse(format!("A name may have {MAX_NAME_BYTES} bytes."));
        }
        check_characters(&self.name)?;
        let mut path = String::new();
        for folder in folders {
            path += folder;
            if folder.is_empty() || folder == ".." {
                return refuse("A file has to be inside the studio's folder.".into());
            } else if is_skipped(folder) {
                return refuse(format!("The studio does not list the files in {folder}."));
            } else if std::path::Path::new(&path).is_file() {
                return refuse(format!("{path} is a file, and not a folder."));
            }
            path.push('/');
        }
        FilePath::try_from(format!("{path}{start}{stem}{ending}")).map_err(Failure::bad_input)
    }
}

pub fn check_characters(name: &str) -> Result<(), Failure> {
    match name.chars().find(|c| FORBIDDEN.contains(c) || c.is_control()) {
        Some(odd) => Err(Failure::bad_input(format!("A name cannot have {odd:?} in it."))),
        None => Ok(()),
    }
}
