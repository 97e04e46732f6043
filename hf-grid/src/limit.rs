use crate::InvalidValue;

macro_rules! limits {
    ($($(#[$doc:meta])* $variant:ident $name:literal: $default:expr, $ceiling:expr;)*) => {
        /// A size past which input is refused, before memory is set aside for it.
        ///
        /// [`Limits`] holds a value for each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $($(#[$doc])* $variant,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self([$($default,)*])
            }
        }

        impl Limit {
            /// Every limit.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in messages, such as `file-bytes`.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The most that it can be raised to.
            pub fn ceiling(self) -> u64 {
                [$($ceiling,)*][self as usize]
            }
        }
    };
}

limits! {
    /// The bytes of any file, and of what it inflates to: 2 GiB.
    FileBytes "file-bytes": 1 << 31, 1 << 40;
    /// The bytes of a YAML or JSON level: 64 MiB. It may hold one value for each 16 of them, and its
    /// includes twice as many bytes.
    TextBytes "text-bytes": 64 << 20, 1 << 30;
    /// How deep YAML, JSON and Tiled's groups nest: 32. Includes may nest half as deep, and a level's
    /// groups a fifth.
    Nesting "nesting": 32, 96;
    /// The pixels of an image, a set of tiles or a plan: 16,385².
    Pixels "pixels": 16_385 * 16_385, 1 << 31;
    /// The samples of a terrain that is built whole: 6,145².
    Samples "samples": 6_145 * 6_145, 1 << 27;
    /// The layers of a level or a plan: 1,024.
    Layers "layers": 1024, 1 << 20;
    /// The chunks of all of a level's floors: 65,536. A world that is baked in regions may have that many
    /// for each 4,096² samples.
    Chunks "chunks": 1 << 16, 1 << 28;
    /// The squares of all storeys of a level's buildings: 131,072.
    Squares "squares": 1 << 17, 1 << 28;
    /// The instances of a scene: 2²¹.
    Instances "instances": 1 << 21, 1 << 28;
    /// The levels that one includes, with those that they do: 16,384.
    Includes "includes": 1 << 14, 1 << 24;
    /// The vertices of a model: 2²⁴. It may have one node for each 256 of them.
    Vertices "vertices": 1 << 24, 1 << 28;
    /// The stamps of a stroke: 2²⁰.
    Stamps "stamps": 1 << 20, 1 << 31;
    /// What a level's edits cost together, where a step of thermal erosion on a sample is 1: 2³⁷.
    Work "work": 1 << 37, 1 << 56;
}

/// A value for each [`Limit`]. The default has those that their descriptions give.
///
/// ```
/// use hf_grid::{Limit, Limits};
///
/// let limits = Limits::default().raised(Limit::Layers, 5000)?;
/// assert!(!limits.is_passed(Limit::Layers, 2000));
/// assert_eq!(limits.describe(Limit::Layers), "5000 (`layers`)");
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Limits {
    /// The same with one limit raised, unless it is that high already. Fails past its
    /// [`ceiling`](Limit::ceiling).
    pub fn raised(mut self, limit: Limit, value: u64) -> Result<Self, InvalidValue> {
        InvalidValue::check(limit.name(), value as f32, 0.0..=limit.ceiling() as f32, "")?;
        self.0[limit as usize] = value.clamp(self.get(limit), limit.ceiling());
        Ok(self)
    }

    /// One limit's value.
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    /// Whether a count is past a limit.
    pub fn is_passed(&self, limit: Limit, count: impl TryInto<u64>) -> bool {
        count.try_into().map_or(true, |count| count > self.get(limit))
    }

    /// A limit's value and its name, for a message.
    pub fn describe(&self, limit: Limit) -> String {
        format!("{} (`{}`)", self.get(limit), limit.name())
    }
}
