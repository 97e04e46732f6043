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

/// A cheaper hash of a cell than [`Seed::at`], in 32-bit steps so that loops over it vectorize.
#[inline(always)]
pub(crate) fn hash_cell(seed: Seed, [x, z]: Cell) -> u32 {
    let column = scramble(x as u32 ^ seed.0 as u32);
    scramble(column.wrapping_add((z as u32 ^ (seed.0 >> 32) as u32).wrapping_mul(0x9e37_79b1)))
}

/// The finalizer of MurmurHash3 (Appleby, 2011).
#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// The two halves of a hash, each strictly between 0 and 1.
#[inline(always)]
pub(crate) fn unit_pair(bits: u32) -> [f32; 2] {
    let unit = |half: u32| (half as i32 as f32 + 0.5) / 65536.0;
    [unit(bits & 0xffff), unit(bits >> 16)]
}
