//! Keeps each level's session up to date, on another thread.

use std::ops::DerefMut;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use hf_bake::session::{Contents, Notice, Patch, Session, TerrainAs};

use crate::LevelAsset;
use crate::spawning::{Spawner, Stores};

/// How long the other thread works before it hands over what it has.
const SLICE: Duration = Duration::from_millis(10);
/// How many metres the viewer moves before the view is set again.
const VIEW_STEP: f32 = 8.0;

/// Shows a level as this entity's children.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct Level(pub Handle<LevelAsset>);

/// Put it on a camera, and every level holds only what is within this many metres of that. A large world
/// needs one.
#[derive(Component, Clone, Copy, Debug)]
pub struct Viewer(pub f32);

/// The children of this entity have caught up with its level.
#[derive(Message, Clone, Copy, Debug)]
pub struct LevelUpdated(pub Entity);

/// This entity's level cannot be built. It is logged too, and the children stay as they were.
#[derive(Message, Clone, Debug)]
pub struct LevelFailed(pub Entity, pub Notice);

/// A [`Level`] gets this once it has loaded.
#[derive(Component)]
pub struct LiveLevel {
    asset: AssetId<LevelAsset>,
    session: Arc<Mutex<Session>>,
    task: Option<Task<Result<Patch, Notice>>>,
    is_behind: bool,
    /// Its middle and its radius.
    view: Option<(Vec2, f32)>,
    spawner: Spawner,
}

impl LiveLevel {
    /// For asking about the ground and paths. It waits for the piece of work that is in hand.
    pub fn session(&self) -> impl std::ops::Deref<Target = Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Likewise, for changing the level. The children follow over the next frames.
    pub fn session_mut(&mut self) -> impl DerefMut<Target = Session> {
        self.is_behind = true;
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn open_levels(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<LevelAsset>>,
    mut levels: Query<(Entity, &Level, Option<&mut LiveLevel>)>,
    assets: Res<Assets<LevelAsset>>,
    server: Res<AssetServer>,
) -> Result {
    let events: Vec<_> = events.read().collect();
    for (entity, Level(handle), live) in &mut levels {
        let Some(level) = assets.get(handle) else { continue };
        match live {
            Some(mut live) if live.asset == handle.id() => {
                if events.iter().any(|event| event.is_modified(handle)) {
                    live.session_mut().reload(level.text.clone(), &level.access(&server))?;
                }
            }
            old => {
                let mut contents = Contents::default();
                contents.terrain = TerrainAs::Painted;
                let session =
                    Session::parse(level.text.clone(), level.path.path(), &level.access(&server))?;
                let session = Arc::new(Mutex::new(session.with_contents(contents)));
                // The first patch clears what an earlier level has left.
                let spawner =
                    old.map(|mut old| std::mem::take(&mut old.spawner)).unwrap_or_default();
                let asset = handle.id();
                commands.entity(entity).insert(LiveLevel {
                    asset,
                    session,
                    task: None,
                    is_behind: true,
                    view: None,
                    spawner,
                });
            }
        }
    }
    Ok(())
}

pub(crate) fn follow_viewer(
    viewers: Query<(&GlobalTransform, &Viewer)>,
    mut levels: Query<(&GlobalTransform, &mut LiveLevel)>,
) {
    for (place, mut live) in &mut levels {
        let view = viewers.iter().next().map(|(eye, &Viewer(radius))| {
            (place.affine().inverse().transform_point3(eye.translation()).xz(), radius)
        });
        let is_same = match live.view.zip(view) {
            Some((old, new)) => old.1 == new.1 && old.0.distance(new.0) < VIEW_STEP,
            None => live.view == view,
        };
        if !is_same {
            (live.view, live.is_behind) = (view, true);
        }
    }
}

pub(crate) fn work(
    mut levels: Query<(Entity, &mut LiveLevel)>,
    mut stores: Stores,
    mut updated: MessageWriter<LevelUpdated>,
    mut failed: MessageWriter<LevelFailed>,
) {
    for (entity, mut live) in &mut levels {
        if let Some(outcome) = live.task.as_mut().and_then(check_ready) {
            live.task = None;
            match outcome {
                Ok(patch) => {
                    live.is_behind |= !patch.is_done;
                    live.spawner.take(patch, entity, &mut stores);
                    updated.write_batch((!live.is_behind).then_some(LevelUpdated(entity)));
                }
                Err(notice) => {
                    error!("{}", notice.message);
                    failed.write(LevelFailed(entity, notice));
                }
            }
        }
        if live.task.is_none() && live.is_behind {
            let (session, view) = (Arc::clone(&live.session), live.view);
            live.task =
                Some(AsyncComputeTaskPool::get().spawn(async move { one_slice(&session, view) }));
            live.is_behind = false;
        }
    }
}

fn one_slice(session: &Mutex<Session>, view: Option<(Vec2, f32)>) -> Result<Patch, Notice> {
    let (mut session, start) =
        (session.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
    Notice::catching(|| {
        match view {
            Some((middle, radius)) => session.set_view(middle, radius)?,
            None => session.clear_view(),
        }
        session.update_while(|| start.elapsed() < SLICE)
    })
}
