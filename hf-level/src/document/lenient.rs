//! Readers for values as people and other programs really write them.

use hf_grid::Cell;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A key with nothing after it, such as a list whose items are all commented out, is as good as none.
pub(super) fn blank<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// A key that switches something on does so with nothing after it too.
pub(super) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<Option<T>, D::Error> {
    blank(from).map(Some)
}

/// Integers, which many writers of JSON give as `3.0`.
pub(super) fn whole<'de, D: Deserializer<'de>, T: Whole>(from: D) -> Result<T, D::Error> {
    T::Written::deserialize(from).map(T::read)
}

/// A type made of integers.
pub(super) trait Whole {
    type Written: serde::de::DeserializeOwned;

    fn read(written: Self::Written) -> Self;
}

pub(super) struct Number<T>(T);

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for Number<$type> {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let (number, least, most) = (f64::deserialize(from)?, <$type>::MIN, <$type>::MAX);
                let exact = (f64::from(number as $type) == number).then_some(Self(number as $type));
                exact.ok_or_else(|| D::Error::custom(match number.fract() {
                    0.0 => format!("expected a whole number from {least} to {most}, got {number}"),
                    _ => format!("expected a whole number, got {number}"),
                }))
            }
        }

        impl Whole for $type {
            type Written = Number<$type>;

            fn read(written: Self::Written) -> Self {
                written.0
            }
        }
    )*};
}
numbers!(i32, u32);

macro_rules! containers {
    ($($type:ty => $written:ty, $read:expr;)*) => {$(
        impl Whole for $type {
            type Written = $written;

            fn read(written: Self::Written) -> Self {
                $read(written)
            }
        }
    )*};
}
containers! {
    Cell => [Number<i32>; 2], |cell: Self::Written| cell.map(Whole::read);
    [Cell; 2] => [[Number<i32>; 2]; 2], |corners: Self::Written| corners.map(Whole::read);
    [u32; 2] => [Number<u32>; 2], |numbers: Self::Written| numbers.map(Whole::read);
    [u32; 4] => [Number<u32>; 4], |numbers: Self::Written| numbers.map(Whole::read);
    Vec<Cell> => Vec<[Number<i32>; 2]>, |path: Self::Written| path.into_iter().map(Whole::read).collect();
}

impl<T: Whole> Whole for Option<T> {
    type Written = Option<T::Written>;

    fn read(written: Self::Written) -> Self {
        written.map(T::read)
    }
}
