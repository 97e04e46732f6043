//! The part of a large world that is evaluated, which follows the camera.

use glam::{DVec2, Vec2};
use hf_grid::HeightSource;
use hf_io::Folder;
use hf_level::{Level, LiveScene, Problem, World};

use super::stage::extent;

/// A terrain of more samples is evaluated only round the camera.
const MAX_WHOLE_SAMPLES: usize = 4097 * 4097;
const RADIUS_IN_SAMPLES: f32 = 512.0;
/// The window stays until the camera has gone this share of its radius, since all of it is then sent again.
const SLACK: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct Window {
    /// The columns and rows of the terrain that it was made for, and that terrain's `bounds`.
    made_for: ([usize; 2], Option<[f32; 4]>),
    extent: [Vec2; 2],
    middle: Vec2,
    radius: f32,
}

impl Window {
    /// `None` for a level that is evaluated whole. A new one is round the level's first object.
    pub fn of(
        level: &Level,
        old: Option<Self>,
        files: &mut Folder,
    ) -> Result<Option<Self>, Problem> {
        let is_large = |[width, depth]: &[usize; 2]| width * depth > MAX_WHOLE_SAMPLES;
        let Some(size) = level.terrain_size(files)?.filter(is_large) else { return Ok(None) };
        let made_for = (size, level.terrain.as_ref().and_then(|terrain| terrain.bounds));
        if old.is_some_and(|old| old.made_for == made_for) {
            return Ok(old);
        }
        let world = World::new(level, files)?;
        Ok(world.blank_terrain().map(|terrain| {
            let extent @ [least, most] =
                extent(terrain).map(|corner| DVec2::from(corner).as_vec2());
            let first = level.objects.iter().find_map(|object| object.at).map(Vec2::from);
            let middle = old.map(|old| old.middle).or(first).unwrap_or(least.midpoint(most));
            let radius =
                RADIUS_IN_SAMPLES * Vec2::from(terrain.heights.grid().spacing()).min_element();
            Self { made_for, extent, middle: middle.clamp(least, most), radius }
        }))
    }

    /// Keeps a scene to a window, or to none.
    pub fn limit(window: Option<Self>, live: &mut LiveScene) -> Result<(), Problem> {
        match window {
            Some(Self { middle, radius, .. }) => {
                live.set_view(middle, radius).map_err(Problem::new)?
            }
            None => live.clear_view(),
        }
        Ok(())
    }

    /// Gives whether it has moved.
    pub fn follow(&mut self, viewer: [f32; 2]) -> bool {
        let viewer = Vec2::from(viewer).clamp(self.extent[0], self.extent[1]);
        let has_left = (viewer - self.middle).abs().max_element() > SLACK * self.radius;
        if has_left {
            self.middle = viewer;
        }
        has_left
    }
}

#[test]
fn a_window_follows_a_world_whose_bounds_have_moved() {
    let window = |west: f32, old| {
        let terrain =
            hf_level::document::TerrainDef::new().bounds([west, 0.0, west + 5000.0, 5000.0]);
        Window::of(&Level::new().terrain(terrain), old, &mut Folder::new("")).unwrap()
    };
    let moved = window(9000.0, window(0.0, None)).unwrap();
    assert_eq!(moved.middle, Vec2::new(9000.0, 2500.0));
}
