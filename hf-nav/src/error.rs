use hf_grid::InvalidValue;

/// Why a setting or a body was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A number was out of range.
    #[error(transparent)]
    Value(#[from] InvalidValue),
    /// A triangle named a point that is not there.
    #[error("a triangle has the index {index}, but there are {points} points")]
    Index {
        /// The index.
        index: u32,
        /// How many points there are.
        points: usize,
    },
    /// One body of ground had too many samples.
    #[error("the ground has {samples} samples, past the limit of {limit} for one body")]
    TooManySamples {
        /// How many it has.
        samples: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// The bodies cover too much.
    #[error(
        "the navigation mesh needs {tiles} tiles or more, past the limit of {limit}; give it bounds, or larger cells"
    )]
    TooManyTiles {
        /// How many they cover, at least.
        tiles: u64,
        /// The most that is allowed.
        limit: u64,
    },
}
