section! {
    /// The ground.
    TerrainDef {
        /// The least x, least z, greatest x and greatest z. Both ends are samples.
        /// `[-128, -128, 128, 128]` by default.
        bounds: Option<[f32; 4]>,
        /// The metres between samples. 1 by default.
        spacing: Option<Spacing>,
        /// The height before any edit.
        base: f32,
        /// Applied in order.
        edits: Vec<TerrainEdit>,
    }
}

/// A distance that may differ between x and z.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(untagged, expecting = "expected a number of metres, or [x, z]")]
pub enum Spacing {
    /// The same along both.
    Both(f32),
    /// Along x, and along z.
    Each([f32; 2]),
}

impl From<Spacing> for [f32; 2] {
    fn from(spacing: Spacing) -> Self {
        match spacing {
            Spacing::Both(metres) => [metres; 2],
            Spacing::Each(metres) => metres,
        }
    }
}

edit_kinds! {
    /// One change to the ground.
    TerrainEdit {
        "heightmap" => Heightmap(Heightmap),
    }
}

edit! {
    /// Replaces the ground with an image's heights. Its first row is at the least z.
    Heightmap required {
        /// The image.
        file: String,
    } {
        /// The metres of an integer image's 0 and full scale, `[0, 100]` by default. For a float
        /// image, which is otherwise in metres, those of its 0 and 1.
        range: Option<[f32; 2]>,
        /// Where its middle goes. The middle of the bounds by default.
        at: Option<[f32; 2]>,
        /// The metres that it covers along x and z. The whole bounds by default.
        size: Option<[f32; 2]>,
        /// The metres between its pixels, in place of `size`.
        spacing: Option<Spacing>,
        /// The first column, first row, width and height of the part to use.
        crop: Option<[u32; 4]>,
        /// Added to every height.
        offset: f32,
    }
}
