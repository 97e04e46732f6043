use std::io::Cursor;

use hf_grid::{HeightEncoding, HeightSlice, Raster, RasterHints, SampleGrid, SampleType};
use hf_io::heightmap::{Format, Heights, decode, read};
use proptest::prelude::*;
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

fn hints(change: impl FnOnce(&mut RasterHints)) -> RasterHints {
    let mut hints = RasterHints::default();
    change(&mut hints);
    hints
}

fn plain(bytes: impl AsRef<[u8]>, name: &str) -> Result<Raster, String> {
    decode(bytes.as_ref(), name, &RasterHints::default()).map_err(|error| error.to_string())
}

fn heights(values: &[f32], width: usize) -> Heights {
    Heights::of(&HeightSlice::new(values, width, SampleGrid::default()).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn each_encoding_reads_back_whole_or_from_tiles(across in 1..4usize, down in 1..3usize, all in prop::collection::vec(-900f32..900.0, 13 * 9)) {
        let (width, depth) = (4 * across + 1, 4 * down + 1);
        let (values, folder) = (&all[..width * depth], tempfile::tempdir().unwrap());
        let whole = heights(values, width);
        let [low, high] = whole.range();
        for (encoding, extension, error) in [
            (Format::Png16, "PNG", 0.014), (Format::Raw16, "r16", 0.014), (Format::Raw32, "r32", 0.0),
            (Format::Exr32, "exr", 0.0), (Format::Exr16, "Exr", 0.25),
        ] {
            let size = hints(|h| h.size = extension.starts_with('r').then_some([width as u32, depth as u32]));
            let image = decode(&whole.encode(encoding).unwrap()[..], format!("a.{extension}"), &size).unwrap();
            let metres = |value: f32| image.full_scale().map_or(value, |full| low + (high - low) * value / full);
            prop_assert_eq!(image.size(), [width, depth]);
            prop_assert!(image.values().iter().zip(values).all(|(&read, true_)| (metres(read) - true_).abs() <= error));

            let path = |name: &str| folder.path().join(format!("{encoding:?}_{name}.{extension}"));
            for ([x, y], tile) in whole.tiles(5).unwrap() {
                std::fs::write(path(&format!("x{x:02}_y{}", y - 1)), tile.encode(encoding).unwrap()).unwrap();
            }
            prop_assert_eq!(read(path("x{x}_y{y}"), &RasterHints::default()).unwrap(), image);
        }
    }
}

#[test]
fn enlarging_keeps_a_ramp_and_its_corners() {
    let large = heights(&[0.0, 8.0, 16.0, 1.0, 9.0, 17.0], 3).resized([9, 5]).unwrap();
    let image = plain(large.encode(Format::Exr32).unwrap(), "a.exr").unwrap();
    assert!(
        image
            .pixels()
            .cells()
            .zip(image.values())
            .all(|([x, z], &h)| h == 2.0 * x as f32 + z as f32 / 4.0)
    );
    assert_eq!(large.spacing(), [0.25; 2]);
}

#[test]
fn tiles_of_an_even_size_share_nothing_and_a_missing_one_has_no_data() {
    let folder = tempfile::tempdir().unwrap();
    for (name, value) in [("N1E1", 1), ("N1E2", 1), ("N2E1", 3)] {
        std::fs::write(folder.path().join(format!("{name}.r16")), [value, 0].repeat(4)).unwrap();
    }
    let image = read(folder.path().join("n{-y}e{x}.r16"), &RasterHints::default()).unwrap();
    assert_eq!((image.size(), image.values()[0], image.values()[15]), ([4, 4], 3.0, 1.0));
    assert_eq!(image.voids().iter().collect::<Vec<_>>(), [[2, 0], [3, 0], [2, 1], [3, 1]]);
}

#[test]
fn a_raw_file_takes_what_it_is_told_and_does_not_guess() {
    assert_eq!(
        plain(vec![0; 512 * 512], "a.raw").unwrap_err(),
        "a.raw: 262144 bytes could be 512 by 512 of u8 or 256 by 256 of f32; give the type of sample"
    );
    assert_eq!(
        plain([0; 12], "a.r16").unwrap_err(),
        "a.r16: 12 bytes are no square of u16; give the width and height, as --size or `pixels`"
    );
    assert_eq!(plain([1, 2].repeat(9), "a.raw").unwrap().values(), [513.0; 9]);
    let told =
        hints(|h| (h.size, h.sample, h.big_endian) = (Some([1, 2]), Some(SampleType::I16), true));
    let image = decode(&[0xfe, 0x70, 1, 2][..], "a.r32", &told).unwrap();
    assert_eq!(
        (image.size(), image.values(), image.full_scale()),
        ([1, 2], &[-400.0, 258.0][..], None)
    );
}

#[test]
fn every_kind_of_void_is_left_out_and_filled_from_round_it() {
    for void in [f32::NAN, f32::INFINITY, f32::MIN, -3.4e38, -32768.0] {
        let bytes = [-4.0, void, -8.0, -9.0, -6.0, void, 0.5, 0.5, 0.5].map(f32::to_le_bytes);
        let image =
            decode(bytes.as_flattened(), "a.r32", &hints(|h| h.nodata = Some(-32768.0))).unwrap();
        assert_eq!((image.voids().len(), image.values()[1], image.values()[5]), (2, -6.0, -4.5));
    }
    assert_eq!(
        plain(f32::NAN.to_le_bytes(), "a.r32").unwrap_err(),
        "a.r32: no sample has any data"
    );
}

#[test]
fn packed_colours_are_metres() {
    let file =
        hf_io::png::encode_rgba(3, &[[1, 134, 160, 255], [128, 3, 64, 255], [9, 9, 9, 0]]).unwrap();
    let with =
        |encoding| decode(&file[..], "a.png", &hints(|h| h.encoding = Some(encoding))).unwrap();
    let [mapbox, mapzen] = [HeightEncoding::TerrainRgb, HeightEncoding::Terrarium].map(with);
    assert_eq!((mapbox.values()[0], mapzen.values()[1], mapzen.voids().len()), (0.0, 3.25, 1));
}

#[test]
fn an_hgt_file_is_as_wide_as_a_degree_is_at_its_latitude() {
    let bytes = [7, -32768, -2, 300].map(i16::to_be_bytes);
    let image = plain(bytes.as_flattened(), "S61W070.SRTMGL1.hgt").unwrap();
    let [east, north] = image.spacing().unwrap();
    // The lengths of a degree at 60.5°, from PROJ's geodesics.
    assert!((east - 54_956.0).abs() < 3.0 && (north - 111_421.0).abs() < 3.0, "{east}, {north}");
    assert_eq!((image.values()[2], image.voids().len()), (-2.0, 1));
}

pub const ASC: &str = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -9999\n1 2 3\n4 -9999 6.5\n";

#[test]
fn an_ascii_grid_reads_as_it_is_really_saved_or_says_why_not() {
    let clean = plain(ASC, "a.asc").unwrap();
    assert_eq!((clean.values()[5], clean.spacing(), clean.voids().len()), (6.5, Some([2.5; 2]), 1));
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(ASC.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(plain(utf16, "a.asc"), Ok(clean.clone()));
    for text in [
        format!("\u{feff}{}", ASC.replace('\n', " \r\n\r\n").to_uppercase()),
        ASC.replace(' ', "\t").replace("corner", "center").replace("3\n4", "3\t4"),
        ASC.replace("cellsize 2.5", "dx 2.5\ndy 25e-1").replace("-9999", "nan"),
    ] {
        assert_eq!(plain(text, "a.asc"), Ok(clean.clone()));
    }
    for (from, to, message) in [
        ("6.5", "6.5m", "a.asc:8:9: expected a number, got \"6.5m\""),
        (" 6.5", "", "a.asc: it is cut short: 5 values are not 3 by 2"),
        ("6.5", "6.5 7", "a.asc:8:13: there are more than 3 by 2 values"),
        (
            "nrows 2",
            "nrows 9e9",
            "a.asc: 3 by 9000000000 pixels are past the limit of 268468225 (`pixels`)",
        ),
    ] {
        assert_eq!(plain(ASC.replace(from, to), "a.asc").unwrap_err(), message);
    }
}

/// Two columns and two rows of 16-bit integers. `keys` are pairs of a GeoTIFF key and its value.
pub fn geotiff(scale: &[f64], north: f64, keys: &[[u16; 2]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut tiff = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = tiff.new_image::<colortype::Gray16>(2, 2).unwrap();
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory: Vec<u16> = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
    if !scale.is_empty() {
        image.encoder().write_tag(Tag::ModelPixelScaleTag, scale).unwrap();
        image
            .encoder()
            .write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 9.0, north, 0.0][..])
            .unwrap();
        image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
        image.encoder().write_tag(Tag::GdalNodata, "2").unwrap();
    }
    image.write_data(&[1, 2, 3, 4]).unwrap();
    file.into_inner()
}

#[test]
fn a_geotiff_has_its_true_scale() {
    let bare = plain(geotiff(&[], 0.0, &[]), "a.tif").unwrap();
    assert_eq!((bare.full_scale(), bare.spacing()), (Some(65535.0), None));
    for (scale, north, keys, metres) in [
        ([30.0, 20.0, 0.0], 4e6, [1024, 1], [30.0, 20.0]),
        ([10.0, 10.0, 0.0], 4e6, [3076, 9002], [3.048; 2]),
        ([0.001, 0.001, 0.0], 60.5, [1024, 2], [54.956, 111.421]),
        ([10.0, 10.0, 0.0], 8_399_738.0, [3072, 3857], [5.0; 2]),
    ] {
        let image = plain(geotiff(&scale, north, &[keys]), "a.TIFF").unwrap();
        let spacing = image.spacing().unwrap();
        assert!((0..2).all(|axis| (spacing[axis] - metres[axis]).abs() < 0.005), "{spacing:?}");
        assert_eq!((image.values(), image.full_scale()), (&[1.0, 2.5, 3.0, 4.0][..], None));
    }
}
