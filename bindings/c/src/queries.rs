//! Questions about the scene as of its last update.

use std::ffi::c_char;
use std::ptr::null;

use crate::lending::{Loan, give, optional_text, point};
use crate::level::{HfLevel, with_session};

/// A point of the terrain.
#[repr(C)]
pub struct HfGroundPoint {
    /// Where it is.
    pub position: [f32; 3],
    /// The way that the ground faces there.
    pub normal: [f32; 3],
    /// The name of the material that it has most of.
    pub material: *const c_char,
}

fn lend_point(point: Option<[f32; 3]>, loan: &mut Loan) -> *const f32 {
    point.map_or(null(), |point| loan.one(point).cast())
}

/// The terrain at an x and a z, whatever has been built on it or cut out of it. `ground` gets NULL in a hole,
/// beyond the terrain and out of view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_ground_at(
    level: *mut HfLevel,
    x: f32,
    z: f32,
    ground: *mut *const HfGroundPoint,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "ground_at", |session, loan| {
            let found = session.ground_at([x, z]).map(|found| {
                let (position, normal) = (found.position, found.normal);
                HfGroundPoint { position, normal, material: loan.text(&found.material) }
            });
            give(ground, found.map_or(null(), |found| loan.one(found)));
            Ok(())
        })
    }
}

/// Where a ray first meets the ground, with its caves, bridges and other solids. Each point is three floats.
/// `hit` gets NULL if it meets none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_cast_ray(
    level: *mut HfLevel,
    origin: *const f32,
    direction: *const f32,
    hit: *mut *const f32,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "cast_ray", |session, loan| {
            let found = session.cast_ray(point(origin, "origin")?, point(direction, "direction")?);
            give(hit, lend_point(found, loan));
            Ok(())
        })
    }
}

/// The nearest place at which an agent can stand, or NULL if none is within twice its height. `agent` is NULL
/// for the level's own. Fails if the level has no `navigation`, or no such agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_nearest_walkable(
    level: *mut HfLevel,
    point_nearby: *const f32,
    agent: *const c_char,
    place: *mut *const f32,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "nearest_walkable", |session, loan| {
            let agent = optional_text(agent, "agent")?.unwrap_or_default();
            give(
                place,
                lend_point(
                    session.nearest_walkable(point(point_nearby, "point_nearby")?, agent)?,
                    loan,
                ),
            );
            Ok(())
        })
    }
}

/// The corners of an agent's cheapest way between the places nearest to two points, as three floats each.
/// There are none if there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hf_level_find_path(
    level: *mut HfLevel,
    from: *const f32,
    to: *const f32,
    agent: *const c_char,
    corners: *mut *const f32,
    count: *mut usize,
) -> bool {
    // SAFETY: The caller's pointers are valid.
    unsafe {
        with_session(level, "find_path", |session, loan| {
            let agent = optional_text(agent, "agent")?.unwrap_or_default();
            let path = session.find_path(point(from, "from")?, point(to, "to")?, agent)?;
            give(count, path.len());
            give(corners, loan.list(path).cast());
            Ok(())
        })
    }
}
