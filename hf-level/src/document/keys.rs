use std::collections::BTreeMap;

use super::{PathPoint, Property, Spacing};

/// What a setter takes for a key of type `T`: the value without its `Some`, a `&str` for text, an
/// array for a list or a map, `[x, z]` for a point of a path, and one number for both axes.
pub trait Key<T> {
    /// The value as the document holds it.
    fn into_key(self) -> T;
}

impl<T> Key<T> for T {
    fn into_key(self) -> T {
        self
    }
}

impl<T> Key<Option<T>> for T {
    fn into_key(self) -> Option<T> {
        Some(self)
    }
}

macro_rules! keys {
    ($([$($generics:tt)*] $from:ty => $to:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> Key<$to> for $from {
            fn into_key(self) -> $to {
                $convert(self)
            }
        }

        impl<$($generics)*> Key<Option<$to>> for $from {
            fn into_key(self) -> Option<$to> {
                Some($convert(self))
            }
        }
    )*};
}

keys! {
    [] &str => String, str::to_owned;
    [] f32 => Spacing, Spacing::Both;
    [] [f32; 2] => Spacing, Spacing::Each;
    [] [f32; 2] => PathPoint, |at| PathPoint { at, pressure: 1.0 };
    [] [f32; 3] => PathPoint, |[x, z, pressure]: Self| PathPoint { at: [x, z], pressure };
    [] Vec<[f32; 2]> => Vec<PathPoint>, |path: Self| path.into_iter().map(Key::into_key).collect();
    [] bool => Property, Property::Bool;
    [] i64 => Property, Property::Integer;
    [] f64 => Property, Property::Number;
    [] String => Property, Property::Text;
    [] &str => Property, |text: &str| Property::Text(text.to_owned());
    [T, U: Key<T>, const N: usize] [U; N] => Vec<T>,
        |items: Self| items.into_iter().map(Key::into_key).collect();
    [T, U: Key<T>, const N: usize] [(&str, U); N] => BTreeMap<String, T>,
        |pairs: Self| pairs.into_iter().map(|(name, value)| (name.to_owned(), value.into_key())).collect();
}
