use crate::Cell;

/// Randomness as a hash: mix in a place or an index, then read a value.
///
/// There is no stream, so a value never depends on which others were asked for, or in what order.
///
/// ```
/// use hf_grid::Seed;
///
/// let tree = Seed::new(7).named("pines").at([3, -4]);
/// let (yaw, scale) = (tree.mix(0).unit(), tree.mix(1).unit());
/// assert!(yaw != scale && (0.0..1.0).contains(&yaw));
/// assert_eq!(tree, Seed::new(7).named("pines").at([3, -4]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Default for Seed {
    /// The seed of the number 0.
    fn default() -> Self {
        Self::new(0)
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self::new(number)
    }
}

impl Seed {
    /// Neighbouring numbers give unrelated seeds.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Self(0).mix(number)
    }

    /// The seed of one index under this one. Different indices always give different seeds.
    #[inline]
    pub const fn mix(self, index: u64) -> Self {
        // SplitMix64 (Steele, Lea and Flood, 2014), jumped to its output at `index`.
        let bits = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    /// The seed of one cell under this one. Different cells always give different seeds.
    #[inline]
    pub const fn at(self, [x, z]: Cell) -> Self {
        self.mix((z as u32 as u64) << 32 | x as u32 as u64)
    }

    /// The seed of a name under this one.
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.mix(name.len() as u64), |seed, byte| seed.mix(byte.into()))
    }

    /// The hash itself.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// A value spread evenly over `0.0..1.0`.
    #[inline]
    pub const fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}
