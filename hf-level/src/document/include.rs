edit! {
    /// Another level, moved and turned. Its IDs get this one's `id` and a `/` in front. That `id` is
    /// the file's name up to its first dot by default.
    IncludeDef required {
        /// The level file.
        file: String,
    } {
        /// Where its origin goes.
        at: [f32; 2],
        /// Added to its heights.
        y: super::Elevation,
        /// Its turn about its origin.
        angle: f32,
    }
}
