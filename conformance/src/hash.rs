use hf_grid::Seed;
use hf_synth::{Collider, Mesh};

pub type Hashes = Vec<(String, Seed)>;

pub trait Hash: Sized {
    fn words(self, words: impl IntoIterator<Item = u32>) -> Self;

    fn floats(self, values: &[f32]) -> Self {
        self.words(values.iter().map(|value| value.to_bits()))
    }

    fn pixels(self, pixels: &[[u8; 4]]) -> Self {
        self.words(pixels.iter().map(|&pixel| u32::from_le_bytes(pixel)))
    }

    fn mesh(self, mesh: &Mesh) -> Self {
        let vectors =
            [&mesh.positions, &mesh.normals, &mesh.pivots].map(|list| list.as_flattened());
        let floats = vectors.into_iter().chain([mesh.uvs.as_flattened(), mesh.uvs2.as_flattened()]);
        let occlusion =
            mesh.occlusion.iter().flat_map(|map| map.pixels()).map(|&pixel| pixel.into());
        let hash = floats.fold(self, Self::floats).floats(mesh.flow.as_flattened());
        hash.pixels(&mesh.colors).words(mesh.indices.iter().copied()).words(occlusion)
    }

    fn colliders(self, colliders: &[Collider]) -> Self {
        colliders.iter().map(Collider::to_triangles).fold(self, |hash, (points, triangles)| {
            hash.floats(points.as_flattened()).words(triangles.into_iter().flatten())
        })
    }
}

impl Hash for Seed {
    fn words(self, words: impl IntoIterator<Item = u32>) -> Self {
        words.into_iter().fold(self, |hash, word| hash.mix(word.into()))
    }
}
