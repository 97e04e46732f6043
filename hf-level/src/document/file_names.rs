//! What the name of a file says.

/// What a file calls `name`, as the outermost level would call it.
pub(crate) fn beside(file: &str, name: &str) -> String {
    let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    let folder = file.rfind('/').filter(|_| !is_absolute).map_or("", |end| &file[..=end]);
    let (joined, mut steps) = ([folder, name].concat(), Vec::new());
    for step in joined.split(['/', '\\']).filter(|&step| step != ".") {
        if step != ".." || steps.pop_if(|last| !matches!(*last, ".." | "")).is_none() {
            steps.push(step);
        }
    }
    steps.join("/")
}

/// Whether a model's name is a file's, and not a stand-in's or a reference.
pub(crate) fn is_file_name(name: &str) -> bool {
    name.contains(['.', '/', '\\']) && !is_reference(name)
}

/// Whether a model's name is one that only an engine can resolve.
pub(crate) fn is_reference(name: &str) -> bool {
    let ends_in = |endings: &[&str]| {
        name.rsplit_once('.')
            .is_some_and(|(_, own)| endings.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let is_unreal_asset = name.starts_with("/Game/") && !ends_in(&["glb", "gltf"]);
    name.contains("://")
        || is_unreal_asset
        || ends_in(&["tscn", "scn", "tres", "res", "prefab", "uasset"])
}

/// The name of the material that a recipe or an image makes, if `name` is such a file's.
pub(crate) fn file_stem(name: &str) -> Option<&str> {
    fn without<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
        let (start, end) = name.rsplit_once('.')?;
        end.eq_ignore_ascii_case(ending).then_some(start)
    }
    let file = name.rsplit(['/', '\\']).next()?;
    let stem = ["yaml", "yml", "json", "png", "jpg", "jpeg"]
        .iter()
        .find_map(|ending| without(file, ending))?;
    Some(without(stem, "forge").unwrap_or(stem))
}

/// Whether it is a PNG's or a JPEG's.
pub(crate) fn is_image(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    ["png", "jpg", "jpeg"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// What a material is called, however it was named.
pub(crate) fn short_name(name: &str) -> &str {
    file_stem(name).unwrap_or(name)
}
