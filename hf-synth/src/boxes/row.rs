use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One row of a chunk as bits, least x lowest. With one word it compiles to plain `u64` code.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Row<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Row<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    /// The bits below `end`.
    pub fn below(end: usize) -> Self {
        Self(std::array::from_fn(|i| !u64::MAX.unbounded_shl(end.saturating_sub(i * 64) as u32)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// Each bit takes the value of the one below it.
    #[inline(always)]
    pub fn shifted_up(self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] << 1 | if i > 0 { self.0[i - 1] >> 63 } else { 0 }))
    }

    /// Each bit takes the value of the one above it.
    #[inline(always)]
    pub fn shifted_down(self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] >> 1 | self.0.get(i + 1).map_or(0, |w| w << 63)))
    }

    /// Clears the lowest set bit, and returns its place.
    #[inline(always)]
    pub fn pop(&mut self) -> usize {
        for (i, word) in self.0.iter_mut().enumerate() {
            if *word != 0 || i + 1 == WORDS {
                let bit = word.trailing_zeros() as usize;
                *word &= word.wrapping_sub(1);
                return i * 64 + bit;
            }
        }
        0
    }

    /// The lowest run of set bits, and its start and length.
    #[inline(always)]
    pub fn first_run(self) -> (Self, usize, usize) {
        // Adding the lowest set bit carries through its run, and sets the bit past its end.
        let (mut sum, mut carry, mut found) = (self, false, false);
        for word in &mut sum.0 {
            let lowest = if found { u64::from(carry) } else { *word & word.wrapping_neg() };
            found |= *word != 0;
            (*word, carry) = word.overflowing_add(lowest);
        }
        let run = self & !sum;
        (run, { self }.pop(), run.0.iter().map(|word| word.count_ones() as usize).sum())
    }
}

macro_rules! word_by_word {
    ($($trait:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $trait for Row<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for Row<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
