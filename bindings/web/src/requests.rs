//! What JavaScript can ask. `types.d.ts` says what each request does.

use std::collections::BTreeMap;

use hf_bake::Options;
use hf_bake::session::{Contents, Notice, Notices, Packet, Session, Step};
use hf_io::{Access, Error};
use hf_synth::shaders::{MAP, TERRAIN};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// The arguments are the level's text, and a file for each name.
    Open {
        name: String,
        files: Vec<String>,
        contents: String,
    },
    Shader,
    #[serde(rename = "level")]
    OfLevel(LevelRequest),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum LevelRequest {
    /// With the same arguments as `Open`.
    Reload {
        files: Vec<String>,
    },
    Apply {
        change: String,
        step: Step,
    },
    Undo,
    Redo,
    SetView {
        point: [f32; 2],
        radius: f32,
    },
    ClearView,
    Update {
        milliseconds: Option<f64>,
    },
    GroundAt([f32; 2]),
    CastRay {
        origin: [f32; 3],
        direction: [f32; 3],
    },
    NearestWalkable {
        point: [f32; 3],
        agent: String,
    },
    FindPath {
        from: [f32; 3],
        to: [f32; 3],
        agent: String,
    },
    Warnings,
    Text,
    Bake(String),
}

pub fn answer(level: &mut Option<Session>, mut arguments: Vec<Vec<u8>>) -> Result<Vec<u8>, Error> {
    let request =
        serde_json::from_slice(&arguments.pop().unwrap_or_default()).map_err(|error| {
            // The position is in JSON that the caller never sees.
            let position = format!(" at line {} column {}", error.line(), error.column());
            Error::new(error.to_string().trim_end_matches(&position)).within("an argument")
        })?;
    match request {
        Request::Open { name, files, contents } => {
            let (contents, (text, access)) =
                (Contents::from_json(contents.as_bytes())?, read(files, arguments));
            *level = Some(Session::parse(text, name, &access)?.with_contents(contents));
            reply(())
        }
        Request::Shader => reply([MAP.glsl, TERRAIN.glsl].concat()),
        Request::OfLevel(request) => of_level(
            level.as_mut().ok_or_else(|| Error::new("no level is open"))?,
            request,
            arguments,
        ),
    }
}

fn of_level(
    level: &mut Session,
    request: LevelRequest,
    arguments: Vec<Vec<u8>>,
) -> Result<Vec<u8>, Error> {
    use LevelRequest::*;

    match request {
        Reload { files } => {
            let (text, access) = read(files, arguments);
            level.reload(text, &access).and_then(reply)
        }
        Apply { change, step } => level.apply_json(change.as_bytes(), step).and_then(reply),
        Undo => reply(level.undo()),
        Redo => reply(level.redo()),
        SetView { point, radius } => level.set_view(point, radius).and_then(reply),
        ClearView => {
            level.clear_view();
            reply(())
        }
        Update { milliseconds: None } => Ok(Packet::of_patch(&level.update()?)),
        Update { milliseconds: Some(time) } => {
            let end = crate::now() + time;
            Ok(Packet::of_patch(&level.update_while(|| crate::now() < end)?))
        }
        GroundAt(point) => reply(level.ground_at(point)),
        CastRay { origin, direction } => reply(level.cast_ray(origin, direction)),
        NearestWalkable { point, agent } => reply(level.nearest_walkable(point, &agent)?),
        FindPath { from, to, agent } => reply(level.find_path(from, to, &agent)?),
        Warnings => reply(Vec::from_iter(level.warnings()?.iter().map(Notice::from))),
        Text => reply(level.text()?),
        Bake(options) => {
            let warnings = Notices::default();
            let files = level.bake(&Options::from_json(options.as_bytes())?, &warnings)?;
            Ok(Packet::of_files(files, &warnings.into_vec()))
        }
    }
}

/// Gives a level's text and its files.
fn read(names: Vec<String>, arguments: Vec<Vec<u8>>) -> (Vec<u8>, Access) {
    let mut arguments = arguments.into_iter();
    let text = arguments.next().unwrap_or_default();
    (text, Access::default().with_files(BTreeMap::from_iter(names.into_iter().zip(arguments))))
}

fn reply(value: impl Serialize) -> Result<Vec<u8>, Error> {
    Ok(Packet::of_value(&value))
}
