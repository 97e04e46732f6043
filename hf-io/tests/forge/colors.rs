use std::path::Path;

use hf_io::colors::{decode_gpl, decode_hex, encode_gpl, encode_hex};
use hf_io::forge::decode_image;
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_list_is_read_back_exactly(colors in prop::collection::vec(any::<[u8; 3]>(), 1..40)) {
        prop_assert_eq!(&decode_gpl(&encode_gpl(&colors)).unwrap(), &colors);
        prop_assert_eq!(&decode_hex(&encode_hex(&colors)).unwrap(), &colors);
    }

    #[test]
    fn a_palette_and_a_picture_are_read_back_exactly(colors in prop::collection::vec(any::<[u8; 4]>(), 2..=6)) {
        let image = hf_forge::Image::new(1, colors.clone()).unwrap();
        prop_assert_eq!(decode_image(&hf_io::forge::encode_image(&image).unwrap()).unwrap(), image);

        let colors: Vec<hf_forge::Color> = colors.iter().map(|&[r, g, b, _]| [r, g, b].into()).collect();
        let (palette, folder) = (hf_forge::Palette::from_colors(&colors).unwrap(), tempfile::tempdir().unwrap());
        let text = hf_io::yaml::write(&hf_forge::recipe::PaletteDef::from(palette.clone()), hf_io::yaml::Syntax::Yaml);
        std::fs::write(folder.path().join("a.palette.yaml"), text.unwrap()).unwrap();
        prop_assert_eq!(hf_io::forge::read_palette(folder.path().join("a.palette.yaml")).unwrap(), palette);
    }
}

#[test]
fn lists_give_every_colour_however_they_were_saved() {
    let wanted = [[0, 41, 255], [7, 8, 9], [255, 143, 0]];
    let gpl = "GIMP Palette\nName: Grün 2\nColumns: 4\n# 1 2 3\n\n  0  41 255\tBlue 4\n7\t8\t9\n255 143 0 255 #ff8f00\n";
    for (text, decode) in
        [(gpl, decode_gpl as fn(&[u8]) -> _), ("0029ff\n #070809 ; dark\n\nFF8F00", decode_hex)]
    {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms = [
            text.into(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
        ];
        for file in forms.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(decode(&file).unwrap(), wanted);
        }
    }
}

#[test]
fn a_bad_list_says_which_line() {
    for (result, wanted) in [
        (decode_gpl(b"0 0 0"), "line 1, column 1: expected `GIMP Palette`"),
        (
            decode_gpl(b"GIMP Palette\r\n\r\n0 0 256"),
            "line 3, column 1: expected red, green and blue from 0 to 255",
        ),
        (decode_gpl(b"GIMP Palette"), "there are no colours"),
        (decode_hex(b"000000\nff0000ff"), "line 2, column 1: expected six hex digits"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
}

#[test]
fn a_decal_of_sixteen_bits_is_rounded_to_eight() {
    let image =
        decode_image(&hf_io::png::encode_gray16(3, &[0, 257 * 100 + 100, 65535]).unwrap()).unwrap();
    assert_eq!(image.pixels(), [[0, 0, 0, 255], [100, 100, 100, 255], [255; 4]]);
}

#[test]
#[ignore = "needs HF_TEST_DATA"]
fn real_decals_and_lists_have_their_true_values() {
    let data = std::env::var_os("HF_TEST_DATA").expect("HF_TEST_DATA is not set");
    let read = |name: &str| std::fs::read(Path::new(&data).join(name)).unwrap();
    let (manifest, mut checked) =
        (serde_json::from_slice::<serde_json::Value>(&read("manifest.json")).unwrap(), 0);
    for entry in manifest["files"].as_array().unwrap() {
        let (name, truth) = (entry["file"].as_str().unwrap(), &entry["truth"]);
        if name.starts_with("palettes/") {
            let colors = hf_io::colors::read(Path::new(&data).join(name)).unwrap();
            let hex = |index: usize| hf_forge::Color::from(colors[index]).to_string();
            assert!(
                truth["count"] == colors.len()
                    && truth["first"] == hex(0)
                    && truth["last"] == hex(colors.len() - 1)
            );
        } else if name.starts_with("decals/") {
            let image = decode_image(&read(name)).unwrap();
            assert!(truth["width"] == image.size()[0] && truth["height"] == image.size()[1]);
            for channel in 0..4 {
                let sum: f64 = image.pixels().iter().map(|pixel| f64::from(pixel[channel])).sum();
                assert!(
                    (sum / image.pixels().len() as f64
                        - truth["mean_rgba"][channel].as_f64().unwrap())
                    .abs()
                        < 1e-6,
                    "{name}"
                );
            }
        } else {
            continue;
        }
        checked += 1;
    }
    assert_eq!(checked, 6);
}
