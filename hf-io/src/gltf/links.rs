//! The lists of a glTF file, and every place where an item of one holds the index of another.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum List {
    Accessors,
    Animations,
    Cameras,
    Images,
    Lights,
    Materials,
    Meshes,
    Nodes,
    Samplers,
    Scenes,
    Skins,
    Textures,
    Variants,
    Views,
}

impl List {
    pub const ALL: [Self; 14] = {
        use List::*;
        [
            Accessors, Animations, Cameras, Images, Lights, Materials, Meshes, Nodes, Samplers,
            Scenes, Skins, Textures, Variants, Views,
        ]
    };

    /// Where it is in the file, as a JSON pointer.
    pub fn pointer(self) -> &'static str {
        match self {
            Self::Accessors => "/accessors",
            Self::Animations => "/animations",
            Self::Cameras => "/cameras",
            Self::Images => "/images",
            Self::Lights => "/extensions/KHR_lights_punctual/lights",
            Self::Materials => "/materials",
            Self::Meshes => "/meshes",
            Self::Nodes => "/nodes",
            Self::Samplers => "/samplers",
            Self::Scenes => "/scenes",
            Self::Skins => "/skins",
            Self::Textures => "/textures",
            Self::Variants => "/extensions/KHR_materials_variants/variants",
            Self::Views => "/bufferViews",
        }
    }

    pub fn key(self) -> &'static str {
        self.pointer().rsplit('/').next().unwrap_or_default()
    }

    /// The paths to the indices in one of its items, where `*` is any key or position.
    fn links(self) -> &'static [(&'static str, Self)] {
        use List::*;
        match self {
            Accessors => &[("bufferView", Views), ("sparse/*/bufferView", Views)],
            Animations => &[
                ("samplers/*/input", Accessors),
                ("samplers/*/output", Accessors),
                ("channels/*/target/node", Nodes),
            ],
            Images => &[("bufferView", Views)],
            Materials => &[("extensions/MSFT_lod/ids/*", Materials)],
            Meshes => &[
                ("primitives/*/attributes/*", Accessors),
                ("primitives/*/indices", Accessors),
                ("primitives/*/targets/*/*", Accessors),
                ("primitives/*/material", Materials),
                ("primitives/*/extensions/KHR_materials_variants/mappings/*/material", Materials),
                ("primitives/*/extensions/KHR_materials_variants/mappings/*/variants/*", Variants),
            ],
            Nodes => &[
                ("children/*", Nodes),
                ("mesh", Meshes),
                ("camera", Cameras),
                ("skin", Skins),
                ("extensions/MSFT_lod/ids/*", Nodes),
                ("extensions/KHR_lights_punctual/light", Lights),
                ("extensions/EXT_mesh_gpu_instancing/attributes/*", Accessors),
            ],
            Scenes => &[("nodes/*", Nodes)],
            Skins => {
                &[("inverseBindMatrices", Accessors), ("skeleton", Nodes), ("joints/*", Nodes)]
            }
            Textures => {
                &[("sampler", Samplers), ("source", Images), ("extensions/*/source", Images)]
            }
            Cameras | Lights | Samplers | Variants | Views => &[],
        }
    }

    /// Calls `visit` on each index in one of its items, with the list that it counts in.
    pub fn each_link(self, item: &mut Value, visit: &mut dyn FnMut(Self, &mut Value)) {
        for &(path, list) in self.links() {
            follow(item, path, &mut |index| visit(list, index));
        }
        if self == Self::Materials {
            each_texture(item, &mut |index| visit(Self::Textures, index));
        }
    }
}

/// A link's index. One that is absent or is no whole number gives `None`.
pub(crate) fn index(link: &Value) -> Option<usize> {
    link.as_u64().and_then(|index| index.try_into().ok())
}

/// The items of a JSON array. Anything else has none.
pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn follow(value: &mut Value, path: &str, visit: &mut dyn FnMut(&mut Value)) {
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match (step, value) {
        ("", value) => visit(value),
        ("*", Value::Array(list)) => list.iter_mut().for_each(|item| follow(item, rest, visit)),
        ("*", Value::Object(keys)) => keys.values_mut().for_each(|item| follow(item, rest, visit)),
        (key, value) => value.get_mut(key).into_iter().for_each(|item| follow(item, rest, visit)),
    }
}

/// The core and every extension of materials name a texture in the same way: `…Texture: {index}`.
fn each_texture(value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    for (key, inner) in
        value.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras")
    {
        if key.ends_with("Texture") {
            follow(inner, "index", visit);
        }
        each_texture(inner, visit);
    }
}
