//! The images of the terrain's full material.

use hf_io::level::TerrainLayers;
use hf_synth::Material;

fn pictured(width: usize, pixels: &[[u8; 4]]) -> Material {
    let mut material = Material::new("pictured", [255; 3]);
    material.texture = Some(hf_io::png::encode_rgba(width, pixels).unwrap().into());
    material
}

#[test]
fn layers_have_one_size_with_their_tints_in_them() {
    let mut tinted = pictured(4, &[[255, 188, 0, 255]; 16]);
    (tinted.color, tinted.roughness, tinted.texture_scale) = ([0.5, 0.5, 0.5, 1.0], 0.4, 0.25);
    let stripes = pictured(2, &[[0, 0, 0, 255], [200, 200, 200, 255]]);
    let layers = TerrainLayers::new(&[tinted, stripes, Material::new("snow", [240; 3])]).unwrap();

    assert_eq!((layers.side, layers.colors.len(), layers.surfaces.len()), (4, 48, 48));
    // Half the light of 255 is 188, and half of that is 137.
    assert_eq!((layers.colors[0], layers.surfaces[0]), ([188, 137, 0, 128], [128, 128, 102, 255]));
    let row = [16, 17, 18, 19].map(|at| layers.colors[at][0]);
    assert_eq!(row, [50, 50, 150, 150], "it is blended round its edge, since it repeats");
    assert_eq!(layers.looks, [[0.25, 1.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]);
}

#[test]
fn many_layers_shrink_to_fit_one_image_and_a_bad_one_is_named() {
    let mut materials = vec![Material::new("plain", [9; 3]); 255];
    materials.push(pictured(128, &[[7; 4]; 128 * 128]));
    assert_eq!(TerrainLayers::new(&materials).unwrap().side, 64);
    materials[0].normal_map = Some(b"no picture".as_slice().into());
    assert!(TerrainLayers::new(&materials).unwrap_err().to_string().contains("\"plain\""));
}
