/// The name that a mistyped one is most like.
///
/// ```
/// assert_eq!(hf_grid::nearest_name("hieght", ["width", "height"]), Some("height"));
/// ```
pub fn nearest_name<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
