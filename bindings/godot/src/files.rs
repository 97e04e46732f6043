//! A level's files through Godot, so that they can be in an exported game's pack.

use std::io;

use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use hf_io::{Access, FileSource};

/// The top folder of a path: `res://`, `user://`, or no text for the disk.
#[derive(Clone, Default, PartialEq)]
pub struct Root(String);

impl Root {
    /// Also gives the rest of the path.
    pub fn of(path: &str) -> (Self, &str) {
        let (root, rest) = path.split_at(path.find("://").map_or(0, |at| at + 3));
        (Self(root.to_owned()), rest)
    }

    pub fn access(&self) -> Access {
        if self.0.is_empty() {
            Access::default()
        } else {
            Access::default().with_files(self.clone())
        }
    }

    /// The path by which Godot knows a file.
    pub fn join(&self, name: &str) -> GString {
        GString::from(&[&self.0, name].concat()).simplify_path()
    }
}

impl FileSource for Root {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let path = self.join(name);
        if !FileAccess::file_exists(&path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let failure =
            || io::Error::other(format!("Godot gives {:?}", FileAccess::get_open_error()));
        let mut file = FileAccess::open(&path, ModeFlags::READ).ok_or_else(failure)?;
        let length = file.get_length() as i64;
        Ok(file.get_buffer(length).to_vec())
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        // The class is called by name, since the small build of the crate `godot` lacks it.
        let ask = |method: &str| {
            ClassDb::singleton().class_call_static(
                "DirAccess",
                method,
                &[self.join(folder).to_variant()],
            )
        };
        if !ask("dir_exists_absolute").booleanize() {
            return Vec::new();
        }
        let names = ask("get_files_at").try_to::<PackedStringArray>().unwrap_or_default();
        names.as_slice().iter().map(GString::to_string).collect()
    }
}
