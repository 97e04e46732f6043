//! The native half of the addon: a session, and its patches as Godot's values. The scripts in
//! `addons/heightforge` make nodes of those.

mod files;
mod patch;
mod session;

use godot::prelude::*;

struct Heightforge;

#[gdextension]
unsafe impl ExtensionLibrary for Heightforge {}
