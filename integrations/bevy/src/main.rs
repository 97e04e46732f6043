//! Drag to raise the ground, and press Z to undo. Only the meshes that a change reaches are replaced.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use heightforge_bevy::{HeightforgePlugin, Level, LiveLevel, Step};
use hf_level::document::{BrushDef, Lift, TerrainEdit};
use hf_level::{Action, Change};

#[derive(Default)]
struct Strokes {
    /// The last one's ID is this number.
    count: u32,
    is_dragging: bool,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, HeightforgePlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, sculpt)
        .run()
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let facing_origin = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn(Level(assets.load("hills.level.yaml")));
    commands.spawn((Camera3d::default(), Tonemapping::None, facing_origin(0.0, 130.0, 190.0)));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        facing_origin(-2.0, 2.0, 1.0),
    ));
}

fn sculpt(
    mut strokes: Local<Strokes>,
    mut level: Single<&mut LiveLevel>,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    strokes.is_dragging &= mouse.pressed(MouseButton::Left);
    if keys.just_pressed(KeyCode::KeyZ) && !strokes.is_dragging {
        level.session_mut().undo();
    }
    let Some(pointer) = window.cursor_position().filter(|_| mouse.pressed(MouseButton::Left))
    else {
        return Ok(());
    };
    let (ray, mut session) = (camera.0.viewport_to_world(camera.1, pointer)?, level.session_mut());
    let Some([x, _, z]) = session.cast_ray(ray.origin, *ray.direction) else { return Ok(()) };
    if std::mem::replace(&mut strokes.is_dragging, true) {
        let longer = Action::extend(strokes.count.to_string(), [[x, z]]);
        return Ok(session.apply(Change::Terrain(longer), Step::Joined)?);
    }
    strokes.count += 1;
    let stroke = Lift::new(2.0)
        .id(strokes.count.to_string())
        .path([[x, z]])
        .brush(BrushDef::new().radius(14.0));
    // Under the paint, so that new cliffs turn to rock.
    let insert = Action::insert_before("cliffs", TerrainEdit::Raise(stroke));
    Ok(session.apply(Change::Terrain(insert), Step::New)?)
}
