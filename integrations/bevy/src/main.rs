//! Drag to raise the ground, and press Z to undo. Only the meshes that a change reaches are replaced.

use std::collections::HashMap;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use hf_bevy_example::to_bevy;
use hf_grid::GroundQueries;
use hf_level::document::{BrushDef, Lift, NoiseDef, PaintDef, TerrainDef, TerrainEdit};
use hf_level::{Action, Change, Document, Level, LiveScene, NoFiles};

#[derive(Resource)]
struct Editor {
    document: Document,
    live: LiveScene,
    /// The strokes so far. The last one's ID is this number.
    strokes: u32,
    is_dragging: bool,
    entities: HashMap<String, Vec<Entity>>,
}

fn main() -> Result {
    let cliffs = hf_level::document::FilterDef::new().slope([35.0, 90.0]).slope_fade(8.0);
    let edits = [
        TerrainEdit::Noise(NoiseDef::new().amplitude(5.0)),
        TerrainEdit::Paint(PaintDef::new("rock").id("cliffs").filter(cliffs)),
    ];
    let document = Document::new(
        Level::new().terrain(TerrainDef::new().materials(["grass", "rock"]).edits(edits)),
    )?;
    let editor = Editor {
        document,
        live: LiveScene::new(),
        strokes: 0,
        is_dragging: false,
        entities: default(),
    };
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(editor)
        .add_systems(Startup, light_and_camera)
        .add_systems(Update, (sculpt, patch).chain())
        .run();
    Ok(())
}

fn light_and_camera(mut commands: Commands) {
    let facing_origin = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, facing_origin(0.0, 130.0, 190.0)));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, ..default() },
        facing_origin(-2.0, 2.0, 1.0),
    ));
}

fn sculpt(
    mut editor: ResMut<Editor>,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
) -> Result {
    editor.is_dragging &= mouse.pressed(MouseButton::Left);
    if keys.just_pressed(KeyCode::KeyZ) && !editor.is_dragging {
        editor.document.undo();
    }
    let pointer = window.cursor_position().filter(|_| mouse.pressed(MouseButton::Left));
    let Some((pointer, terrain)) = pointer.zip(editor.live.scene().terrain.as_ref()) else {
        return Ok(());
    };
    let ray = camera.0.viewport_to_world(camera.1, pointer)?;
    let Some(hit) = terrain.heights.cast_ray(ray.origin, *ray.direction, 1000.0)? else {
        return Ok(());
    };
    let point = [hit.position[0], hit.position[2]];
    if std::mem::replace(&mut editor.is_dragging, true) {
        let longer = Action::extend(editor.strokes.to_string(), [point]);
        editor.document.amend(Change::Terrain(longer))?;
    } else {
        editor.strokes += 1;
        let stroke = Lift::new(2.0)
            .id(editor.strokes.to_string())
            .path([point])
            .brush(BrushDef::new().radius(14.0));
        // Under the paint, so that new cliffs turn to rock.
        editor
            .document
            .apply(Change::Terrain(Action::insert_before("cliffs", TerrainEdit::Raise(stroke))))?;
    }
    Ok(())
}

fn patch(
    mut editor: ResMut<Editor>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let Editor { document, live, entities, .. } = &mut *editor;
    let delta = live.update(document, &mut NoFiles)?.meshes;
    let stale = delta.changed.iter().chain(&delta.removed).filter_map(|name| entities.remove(name));
    stale.flatten().for_each(|entity| commands.entity(entity).despawn());
    for node in delta.fresh().filter_map(|name| live.node(name)) {
        let place = Transform::from_matrix(Mat4::from_cols_array(&node.part.transform.matrix()));
        let spawn = |(mesh, material): (Mesh, &hf_synth::Material)| {
            let base_color = LinearRgba::from_f32_array(material.color).into();
            let material = materials.add(StandardMaterial {
                base_color,
                perceptual_roughness: 0.9,
                ..default()
            });
            commands.spawn((Mesh3d(meshes.add(mesh)), MeshMaterial3d(material), place)).id()
        };
        entities.insert(
            node.name.clone(),
            to_bevy(&node.part.mesh).zip(&node.materials).map(spawn).collect(),
        );
    }
    Ok(())
}
