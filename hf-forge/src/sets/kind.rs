/// What the tiles of a set match by, in the terms of Wang tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetKind {
    /// 16 tiles. In a tile's index, 1, 2, 4 and 8 are the top, right, bottom and left edges.
    Edge,
    /// 16 tiles. In its index, they are the top right, bottom right, bottom left and top left corners.
    Corner,
    /// Bare ground, and then 47 tiles by edges and corners. The first of these is a lone patch.
    Mixed,
}

/// Where a tile shows the upper terrain: the top edge, the top right corner, and so on clockwise.
pub(crate) type Wang = [bool; 8];

impl SetKind {
    /// Each tile's Wang data, in the atlas's order.
    pub(crate) fn tiles(self) -> Vec<Wang> {
        let spaced = |first: usize| {
            (0..16)
                .map(|bits| std::array::from_fn(|i| i % 2 == first && bits >> (i / 2) & 1 == 1))
                .collect()
        };
        // A corner counts only between two edges that are on.
        let is_distinct =
            |on: &Wang| (1..8).step_by(2).all(|i| !on[i] || (on[i - 1] && on[(i + 1) % 8]));
        let mixed =
            [0].into_iter().chain(0..256).map(|bits| std::array::from_fn(|i| bits >> i & 1 == 1));
        match self {
            Self::Edge => spaced(0),
            Self::Corner => spaced(1),
            Self::Mixed => mixed.filter(is_distinct).collect(),
        }
    }
}
