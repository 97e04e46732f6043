//! Names that Godot's importer does not take for instructions.
//!
//! It changes or deletes a node, a mesh or a material whose name has `$` and a hint, or ends in `-` or `_`
//! and a hint. It looks past digits, spaces and `_` at the end, and first turns some marks into `_`.

const HINTS: [&str; 13] = [
    "alpha",
    "col",
    "colonly",
    "convcol",
    "convcolonly",
    "navmesh",
    "noimp",
    "occ",
    "occonly",
    "rigid",
    "vcol",
    "vehicle",
    "wheel",
];
/// Those that it does not allow in a name, and `_` itself.
const UNDERSCORES: [char; 7] = ['_', '.', ':', '@', '/', '"', '%'];

/// The name itself if it has no hint. Otherwise such a `$` becomes `_`, and a `-` goes at the end.
pub(super) fn without_hint(name: &str) -> String {
    let lower = name.to_lowercase();
    let has_dollar_hint = HINTS.iter().any(|hint| lower.contains(&format!("${hint}")));
    let name = if has_dollar_hint { name.replace('$', "_") } else { name.to_owned() };
    let lower = name.to_lowercase();
    let start = lower
        .trim_end_matches(|c: char| c.is_ascii_digit() || c <= ' ' || UNDERSCORES.contains(&c));
    let ends_in = |hint: &&str| {
        start
            .strip_suffix(hint)
            .is_some_and(|rest| rest.ends_with('-') || rest.ends_with(UNDERSCORES))
    };
    if HINTS.iter().any(ends_in) { name + "-" } else { name }
}
