use std::fmt;

/// Why a recipe, a palette or an image was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The keys and indices that lead to it, such as `layer_stack[2].params.count`. It may be empty.
    pub place: String,
    /// What is wrong.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { place: String::new(), message: message.to_string() }
    }

    pub(crate) fn at(place: &str, message: impl fmt::Display) -> Self {
        Self::new(message).within(place)
    }

    /// Puts the key or the index that holds the place in front of it.
    pub(crate) fn within(self, outer: &str) -> Self {
        let is_joined = outer.is_empty() || self.place.is_empty() || self.place.starts_with('[');
        Self { place: [outer, if is_joined { "" } else { "." }, &self.place].concat(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.place.is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{}", self.place, self.message)
    }
}

impl std::error::Error for Problem {}
