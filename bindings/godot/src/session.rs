//! The classes that scripts see.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use godot::prelude::*;
use hf_bake::Options;
use hf_bake::session::{Contents, Notice, Notices, Session, Step};
use hf_io::Error;
use hf_io::level::TerrainMaterial;

use crate::files::Root;
use crate::patch::{self, record};

/// An error or a warning. A method of [HeightforgeSession] that fails gives one in place of its result.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct HeightforgeError {
    /// Such as `invalid`, `unknown_name`, `file`, `limit` or `internal`.
    #[var]
    kind: GString,
    /// All that there is to say, with the file, the line and the keys that lead to the cause.
    #[var]
    message: GString,
    #[var]
    file: GString,
    /// Counted from 1. It is 0 if it is not known.
    #[var]
    line: i64,
    #[var]
    column: i64,
}

#[godot_api]
impl IRefCounted for HeightforgeError {
    fn to_string(&self) -> GString {
        self.message.clone()
    }
}

/// An open level. Any thread can use it, and each call waits for the one before.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct HeightforgeSession {
    state: Mutex<(Option<Session>, Root)>,
}

#[godot_api]
impl HeightforgeSession {
    /// Opens a level file. If one is open already, the next patch has only what differs from that.
    #[func]
    fn open(&self, path: GString) -> Variant {
        let path = path.to_string();
        let (root, name) = Root::of(&path);
        self.guarded(|(session, own_root)| {
            let (access, contents) =
                (root.access(), br#"{"terrain": "painted", "navigation": true}"#);
            let is_same = std::mem::replace(own_root, root.clone()) == root;
            match session.as_mut().filter(|open| is_same && open.path() == Path::new(name)) {
                Some(open) => open.reload(access.read(name)?, &access)?,
                None => {
                    *session = Some(
                        Session::open(name, &access)?.with_contents(Contents::from_json(contents)?),
                    )
                }
            }
            Ok(Variant::nil())
        })
    }

    /// Makes a change, which is JSON. `step` is 0 for a new step, 1 to join the last, and 2 for a peer's.
    #[func]
    fn apply(&self, change: GString, step: i64) -> Variant {
        self.with_session(|session, _| {
            let step = [Step::New, Step::Joined, Step::Remote].get(step as usize).copied();
            let step = step.ok_or_else(|| Error::new("the step must be 0, 1 or 2"))?;
            session.apply_json(change.to_string().as_bytes(), step).map(|()| Variant::nil())
        })
    }

    /// Gives the JSON of what it did, or null if there was no step.
    #[func]
    fn undo(&self) -> Variant {
        self.with_session(|session, _| Ok(or_nil(session.undo())))
    }

    #[func]
    fn redo(&self) -> Variant {
        self.with_session(|session, _| Ok(or_nil(session.redo())))
    }

    /// With a radius of 0, the scene holds all of the level.
    #[func]
    fn set_view(&self, point: Vector2, radius: f32) -> Variant {
        self.with_session(|session, _| {
            match radius == 0.0 {
                true => session.clear_view(),
                false => session.set_view([point.x, point.y], radius)?,
            }
            Ok(Variant::nil())
        })
    }

    /// Works for about this long, and gives a patch.
    #[func]
    fn update(&self, milliseconds: f64) -> Variant {
        let start = Instant::now();
        let has_time = || start.elapsed().as_secs_f64() * 1000.0 < milliseconds;
        self.with_session(|session, _| Ok(patch::to_godot(&session.update_while(has_time)?)))
    }

    /// Whether it is too large to show whole.
    #[func]
    fn is_large(&self) -> Variant {
        self.with_session(|session, _| Ok(session.is_large()?.to_variant()))
    }

    /// All of the level in one patch, with the simplified ground of a bake.
    #[func]
    fn baked_patch(&self) -> Variant {
        self.with_session(|session, root| {
            let warnings = Notices::default();
            let patch = patch::to_godot(&session.baked_patch(&Options::default(), &warnings)?);
            Ok(record([("patch", patch), ("warnings", errors(&warnings.into_vec(), root))]))
        })
    }

    #[func]
    fn ground_at(&self, point: Vector2) -> Variant {
        self.with_session(|session, _| {
            Ok(or_nil(session.ground_at([point.x, point.y]).map(|ground| {
                record([
                    ("position", Vector3::from_array(ground.position).to_variant()),
                    ("normal", Vector3::from_array(ground.normal).to_variant()),
                    ("material", ground.material.to_variant()),
                ])
            })))
        })
    }

    #[func]
    fn cast_ray(&self, origin: Vector3, direction: Vector3) -> Variant {
        self.with_session(|session, _| {
            Ok(or_nil(
                session.cast_ray(origin.to_array(), direction.to_array()).map(Vector3::from_array),
            ))
        })
    }

    #[func]
    fn nearest_walkable(&self, point: Vector3, agent: GString) -> Variant {
        self.with_session(|session, _| {
            Ok(or_nil(
                session
                    .nearest_walkable(point.to_array(), &agent.to_string())?
                    .map(Vector3::from_array),
            ))
        })
    }

    #[func]
    fn find_path(&self, from: Vector3, to: Vector3, agent: GString) -> Variant {
        self.with_session(|session, _| {
            Ok(patch::points(&session.find_path(
                from.to_array(),
                to.to_array(),
                &agent.to_string(),
            )?))
        })
    }

    #[func]
    fn warnings(&self) -> Variant {
        self.with_session(|session, root| {
            Ok(errors(&Vec::from_iter(session.warnings()?.iter().map(Notice::from)), root))
        })
    }

    /// The text to save.
    #[func]
    fn text(&self) -> Variant {
        self.with_session(|session, _| Ok(session.text()?.to_variant()))
    }

    /// Every file that it has read or looked for, besides its own.
    #[func]
    fn inputs(&self) -> Variant {
        self.with_session(|session, root| {
            let paths = session.inputs().map(|path| root.join(&path.to_string_lossy()));
            Ok(PackedStringArray::from_iter(paths).to_variant())
        })
    }

    /// Bakes into a folder on the disk, and gives the warnings. The options are JSON.
    #[func]
    fn bake(&self, folder: GString, options: GString) -> Variant {
        self.with_session(|session, root| {
            let (options, warnings) =
                (Options::from_json(options.to_string().as_bytes())?, Notices::default());
            session.bake_to_folder(folder.to_string(), &options, &warnings)?;
            Ok(errors(&warnings.into_vec(), root))
        })
    }

    /// The code of the terrain's shader.
    #[func]
    fn terrain_shader() -> GString {
        GString::from(&TerrainMaterial::godot_shader())
    }
}

impl HeightforgeSession {
    fn guarded(
        &self,
        work: impl FnOnce(&mut (Option<Session>, Root)) -> Result<Variant, Error>,
    ) -> Variant {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        Notice::catching(|| work(&mut state)).unwrap_or_else(|notice| {
            state.0.take_if(|_| notice.is_internal());
            error(&notice, &state.1)
        })
    }

    fn with_session(
        &self,
        work: impl FnOnce(&mut Session, &Root) -> Result<Variant, Error>,
    ) -> Variant {
        self.guarded(|(session, root)| {
            work(session.as_mut().ok_or_else(|| Error::new("no level is open"))?, root)
        })
    }
}

fn or_nil(value: Option<impl ToGodot>) -> Variant {
    value.map_or_else(Variant::nil, |value| value.to_variant())
}

fn error(notice: &Notice, root: &Root) -> Variant {
    let error = HeightforgeError {
        kind: notice.kind.into(),
        message: GString::from(&notice.message),
        file: if notice.file.is_empty() { GString::new() } else { root.join(&notice.file) },
        line: notice.line.into(),
        column: notice.column.into(),
    };
    Gd::from_object(error).to_variant()
}

fn errors(notices: &[Notice], root: &Root) -> Variant {
    patch::list(notices, |notice| error(notice, root))
}
