//! The sizes and scales in which engines import a heightmap.

use super::{Heights, Setting, Terrain3d};
use crate::Error;

/// The sides that Unreal recommends. They are whole components of 2 by 2 sections, of 63 quads each,
/// or of 127 for the last.
const UNREAL_SIDES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
const UNITY_SIDES: [usize; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];

/// A program that imports heightmaps.
///
/// ```
/// use hf_grid::{CellRect, Heightfield};
/// use hf_io::heightmap::{Engine, Heights, Setting};
///
/// let ramp = Heightfield::from_pattern(|[x, _]| x as f32).with_bounds(CellRect::new([0, 0], [504, 504]));
/// let fitted = Engine::Unity.fit(&Heights::of(&ramp)?)?;
/// assert_eq!(fitted.size(), [513, 513]);
/// assert!(Engine::Unity.settings(&fitted).contains(&("terrain_size", Setting::Numbers(vec![504.0; 3]))));
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A landscape, from a 16-bit PNG or RAW.
    Unreal,
    /// A terrain, from a 16-bit RAW.
    Unity,
    /// Godot's Terrain3D, from an EXR in metres.
    Terrain3d,
}

impl Engine {
    /// The same ground in the least size that the engine takes and that keeps 95% of the samples along
    /// each axis, or else in its greatest. Heights whose size fits already are not resampled. For
    /// Terrain3D they get one spacing, and their edges are carried on to fill its regions. Fails past
    /// the limit of pixels, or where Terrain3D has no regions.
    pub fn fit(self, heights: &Heights) -> Result<Heights, Error> {
        let (size, longest) = (heights.size(), heights.size()[0].max(heights.size()[1]));
        let size = match self {
            Self::Unreal => unreal_size(size),
            Self::Unity => [side_for(longest, &UNITY_SIDES); 2],
            Self::Terrain3d => return Terrain3d::of(heights)?.fit(heights),
        };
        let fitted =
            if size == heights.size() { heights.clone() } else { heights.resized(size)? };
        // No engine takes a scale of 0.
        let [low, high] = fitted.range();
        Ok(if high > low { fitted } else { fitted.with_range([low, low + 1.0]) })
    }

    /// The fields to fill in for heights that [`Self::fit`] gave, so that they lie where they do here.
    /// Unreal's lengths are centimetres. In Unity, our z is its -z, and in Unreal its Y. Terrain3D's
    /// `import_position` is in metres up to release 1.0.2, and `import_position_in_samples` is for later ones.
    pub fn settings(self, heights: &Heights) -> Vec<(&'static str, Setting)> {
        let numbers = Setting::of;
        let ([x, z], [dx, dz], [width, depth]) =
            (heights.origin(), heights.spacing(), heights.extent());
        let ([low, high], size) =
            (heights.range().map(f64::from), heights.size().map(|count| count as f64));
        match self {
            Self::Unreal => {
                // A level is a 128th of the Z scale, and level 32,768 is at the actor's height.
                let level = (high - low) / 65535.0;
                let section = unreal_section(heights.size()) as f64;
                vec![
                    ("resolution", numbers(&size)),
                    ("section_size_quads", numbers(&[section; 2])),
                    ("sections_per_component", Setting::Choice("2x2")),
                    ("components", numbers(&size.map(|count| (count - 1.0) / (2.0 * section)))),
                    ("scale", numbers(&[dx, dz, level * 128.0].map(|metres| metres * 100.0))),
                    (
                        "actor_location",
                        numbers(&[x, z, low + 32768.0 * level].map(|metres| metres * 100.0)),
                    ),
                ]
            }
            Self::Unity => vec![
                ("depth", Setting::Choice("Bit 16")),
                ("resolution", numbers(&size[..1])),
                ("byte_order", Setting::Choice("Windows")),
                ("flip_vertically", Setting::Choice("on")),
                ("terrain_size", numbers(&[width, high - low, depth])),
                ("position", numbers(&[x, low, -(z + depth)])),
            ],
            Self::Terrain3d => {
                Terrain3d::of(heights).map_or(Vec::new(), |layout| layout.settings(heights))
            }
        }
    }
}

fn unreal_size(size: [usize; 2]) -> [usize; 2] {
    match side_for(size[0].max(size[1]), &UNREAL_SIDES) {
        8129 => size.map(|count| (count.max(2) - 1).next_multiple_of(2 * 127).min(8128) + 1),
        _ => size.map(|count| side_for(count, &UNREAL_SIDES)),
    }
}

/// The quads along a section's side, for a size that [`unreal_size`] gave.
fn unreal_section(size: [usize; 2]) -> usize {
    if size.iter().all(|side| (side - 1).is_multiple_of(2 * 63)) { 63 } else { 127 }
}

fn side_for(count: usize, sides: &[usize]) -> usize {
    sides.iter().copied().find(|side| side * 100 >= count * 95).unwrap_or(sides[sides.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_side_gives_unreal_whole_components_and_keeps_its_samples() {
        for size in
            (2..=8129).flat_map(|side| [[side, side], [side, 2], [5000, side], [side, 8131 - side]])
        {
            let fitted = unreal_size(size);
            let component = 2 * unreal_section(fitted);
            for (own, side) in size.into_iter().zip(fitted) {
                let (components, spare) = ((side - 1) / component, (side - 1) % component);
                assert!(
                    (1..=32).contains(&components) && spare == 0 && side * 100 >= own * 95,
                    "{size:?}"
                );
            }
        }
    }
}
