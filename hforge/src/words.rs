//! Numbers as messages give them.

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The shortest decimal that reads back as the same `f32`.
pub fn typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
