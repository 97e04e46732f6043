//! Draws a level from a player's eyes, with no window. Usage: picture LEVEL OUT.png X Z TOWARDS_X TOWARDS_Z

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use heightforge_bevy::{HeightforgePlugin, Level, LevelUpdated, LiveLevel};

const EYE_HEIGHT: f32 = 1.7;
/// New meshes and images take a few frames to reach the GPU.
const SETTLING_FRAMES: u32 = 4;

#[derive(Resource)]
struct Request {
    picture: PathBuf,
    at: Vec2,
    towards: Vec2,
}

fn main() -> Result<AppExit> {
    let [level, picture, place @ ..] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: picture LEVEL OUT.png X Z TOWARDS_X TOWARDS_Z".into());
    };
    let numbers = place.iter().map(|text| text.parse()).collect::<Result<Vec<f32>, _>>()?;
    let [x, z, far_x, far_z] = numbers[..] else { return Err("give four numbers".into()) };
    let level = Path::new(level).canonicalize()?;
    let (folder, name) = level.parent().zip(level.file_name()).ok_or("the level is no file")?;
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: folder.display().to_string(), ..default() })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>();

    let mut app = App::new();
    app.add_plugins((
        plugins,
        ScheduleRunnerPlugin::run_loop(Duration::from_millis(5)),
        HeightforgePlugin,
    ))
    .insert_resource(Request {
        picture: picture.into(),
        at: Vec2::new(x, z),
        towards: Vec2::new(far_x, far_z),
    })
    .insert_resource(ClearColor(Color::srgb_u8(169, 200, 234)))
    .insert_resource(GlobalAmbientLight { brightness: 450.0, ..default() })
    .add_systems(Update, (stop_at_a_failure, place_camera, take_picture));
    let level = Level(app.world().load_asset(PathBuf::from(name)));
    app.world_mut().spawn(level);
    Ok(app.run())
}

fn stop_at_a_failure(
    level: Single<&Level>,
    assets: Res<AssetServer>,
    mut exit: MessageWriter<AppExit>,
) {
    exit.write_batch(assets.load_state(&level.0).is_failed().then(AppExit::error));
}

fn place_camera(
    mut commands: Commands,
    mut updates: MessageReader<LevelUpdated>,
    mut images: ResMut<Assets<Image>>,
    level: Single<&LiveLevel>,
    request: Res<Request>,
) {
    for _ in updates.read() {
        let eyes = level.session().ground_at(request.at).map_or(0.0, |ground| ground.position[1])
            + EYE_HEIGHT;
        let [from, to] =
            [request.at, request.towards].map(|point| Vec3::new(point.x, eyes, point.y));
        let image =
            images.add(Image::new_target_texture(960, 540, TextureFormat::Rgba8UnormSrgb, None));
        let lens =
            Projection::from(PerspectiveProjection { fov: 60_f32.to_radians(), ..default() });
        let place = Transform::from_translation(from).looking_at(to, Vec3::Y);
        commands.spawn((
            Camera3d::default(),
            RenderTarget::from(image),
            lens,
            Tonemapping::None,
            place,
        ));
        let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
        commands.spawn((sun, Transform::from_xyz(-9.0, 11.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y)));
    }
}

fn take_picture(
    mut commands: Commands,
    mut frames: Local<u32>,
    target: Single<&RenderTarget>,
    request: Res<Request>,
) {
    *frames += 1;
    if *frames == SETTLING_FRAMES {
        commands
            .spawn(Screenshot((**target).clone()))
            .observe(save_to_disk(request.picture.clone()))
            .observe(|_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                _ = exit.write(AppExit::Success)
            });
    }
}
