use std::collections::BTreeMap;

use super::{Elevation, PathPoint, PerAxis, Property, Scale};

/// What a setter takes for a key of type `T`: the value without its `Some`, a `&str` for text, an
/// array or a slice for a list, an array of pairs for a map, `[x, z]` for a point of a path, and one
/// number for both axes. It cannot be implemented elsewhere.
pub trait Key<T> {
    /// Only this crate can call it.
    fn into_key(self, _: Seal) -> T;
}

/// Other crates cannot name it, which seals [`Key`].
pub struct Seal;

impl<T> Key<T> for T {
    fn into_key(self, _: Seal) -> T {
        self
    }
}

impl<T> Key<Option<T>> for T {
    fn into_key(self, _: Seal) -> Option<T> {
        Some(self)
    }
}

macro_rules! keys {
    ($([$($generics:tt)*] $from:ty => $to:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Key<$to> for $from {
            fn into_key(self, _: Seal) -> $to {
                $convert(self)
            }
        }

        impl<$($generics)*> Key<Option<$to>> for $from {
            fn into_key(self, _: Seal) -> Option<$to> {
                Some($convert(self))
            }
        }
    )*};
}

keys! {
    [] &str => String, str::to_owned;
    [] &String => String, String::clone;
    [] f32 => Elevation, Elevation::Fixed;
    [] f32 => Scale, Scale::All;
    [] [f32; 3] => Scale, Scale::Each;
    [] f32 => PerAxis, PerAxis::Both;
    [] [f32; 2] => PerAxis, PerAxis::Each;
    [] [f32; 2] => PathPoint, |at| PathPoint { at, pressure: 1.0 };
    [] [f32; 3] => PathPoint, |[x, z, pressure]: Self| PathPoint { at: [x, z], pressure };
    [] Vec<[f32; 2]> => Vec<PathPoint>, |path: Self| path.into_iter().map(|one| one.into_key(Seal)).collect();
    [] Vec<[f32; 3]> => Vec<PathPoint>, |path: Self| path.into_iter().map(|one| one.into_key(Seal)).collect();
    [] bool => Property, Property::Bool;
    [] i32 => Property, |number: Self| Property::Integer(number.into());
    [] i64 => Property, Property::Integer;
    [] f64 => Property, Property::Number;
    [] String => Property, Property::Text;
    [] &str => Property, |text: &str| Property::Text(text.to_owned());
    [T, U: Key<T>, const N: usize] [U; N] => Vec<T>,
        |items: Self| items.into_iter().map(|one| one.into_key(Seal)).collect();
    [T, U: Key<T> + Clone] &[U] => Vec<T>,
        |items: Self| items.iter().map(|one| one.clone().into_key(Seal)).collect();
    [T, U: Key<T>, const N: usize] [(&str, U); N] => BTreeMap<String, T>,
        |pairs: Self| pairs.into_iter().map(|(name, value)| (name.to_owned(), value.into_key(Seal))).collect();
}
