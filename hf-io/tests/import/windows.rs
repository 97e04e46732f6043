//! A heightmap that is read by window from a temporary file is the same as one that is read whole.

use std::io::Cursor;

use hf_grid::{CellRect, Raster, RasterHints};
use hf_io::Folder;
use hf_io::level::LevelFile;
use hf_level::{HeightImage, Resolver};
use proptest::collection::vec;
use proptest::prelude::*;
use tiff::encoder::{TiffEncoder, colortype};

fn folder_of(files: &[(&str, Vec<u8>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Gives the whole image.
#[track_caller]
fn assert_alike(files: &[(&str, Vec<u8>)], name: &str, hints: &RasterHints) -> Raster {
    let folder = folder_of(files);
    let whole = hf_io::heightmap::read(folder.path().join(name), hints).unwrap();
    let mut resolver = Folder::new(folder.path());
    resolver.set_image_memory(0);
    let stored = resolver.height_image(name, hints).unwrap();
    let facts = |image: &dyn HeightImage| {
        (image.size(), image.full_scale(), image.spacing(), image.void_count(), image.doubts())
    };
    assert_eq!(facts(&*stored), facts(&whole), "{name}");
    assert!(whole.voids().iter().all(|pixel| stored.is_void(pixel)), "{name}");
    let all = whole.pixels();
    for window in all.split(37).map(|(_, part)| part).chain([all]) {
        let bits = |image: &dyn HeightImage| {
            let mut values = vec![7.0];
            image.read(window, &mut values).unwrap();
            Vec::from_iter(values.into_iter().map(f32::to_bits))
        };
        assert!(bits(&*stored) == bits(&whole), "{name}: {window:?}");
    }
    assert!(stored.read(CellRect::new([0, 0], all.max().map(|c| c + 1)), &mut Vec::new()).is_err());
    whole
}

/// Rough ground, with 0 in a disc and along the west.
fn levels([width, height]: [usize; 2]) -> Vec<u16> {
    let level = |x: usize, z: usize| {
        let is_void = x < 3 || x.abs_diff(40).pow(2) + z.abs_diff(60).pow(2) < 400;
        if is_void { 0 } else { ((x * x * 7 + z * 131 + x * z) % 9000 + 1) as u16 }
    };
    (0..width * height).map(|index| level(index % width, index / width)).collect()
}

fn floats(levels: &[u16]) -> Vec<f32> {
    levels.iter().map(|&level| f32::from(level)).collect()
}

proptest! {
    #[test]
    fn voids_are_filled_to_the_same_bits(
        size in [1..24u32, 1..24u32],
        share in 0.0..1.0f32,
        samples in vec((-900.0..900.0f32, 0.0..1.0f32), 576),
        known in any::<prop::sample::Index>(),
    ) {
        let samples = &samples[..(size[0] * size[1]) as usize];
        let value = |&(value, chance): &(f32, f32)| if chance < share * share * share { value } else { f32::NAN };
        let mut values: Vec<_> = samples.iter().map(value).collect();
        values[known.index(samples.len())] = 1.5;
        let mut hints = RasterHints::default();
        hints.size = Some(size);
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        assert_alike(&[("a.r32", bytes)], "a.r32", &hints);
    }
}

#[test]
fn each_format_is_the_same_over_several_bands() {
    const SIDE: usize = 1100;
    let (levels, mut tiff) = (levels([SIDE; 2]), Cursor::new(Vec::new()));
    let mut encoder = TiffEncoder::new(&mut tiff).unwrap();
    encoder.write_image::<colortype::Gray16>(SIDE as u32, SIDE as u32, &levels).unwrap();
    let mut hints = RasterHints::default();
    hints.nodata = Some(0.0);
    let marked =
        floats(&levels).into_iter().map(|value| if value == 0.0 { f32::NAN } else { value });
    let expected = Raster::new_with_voids(SIDE, marked.collect(), None).unwrap();
    for file in [
        ("a.r16", levels.iter().flat_map(|level| level.to_le_bytes()).collect()),
        ("N46W122.hgt", levels.iter().flat_map(|level| level.to_be_bytes()).collect()),
        ("a.png", hf_io::png::encode_gray16(SIDE, &levels).unwrap()),
        ("a.exr", hf_io::exr::encode(SIDE, &floats(&levels)).unwrap()),
        ("a.tif", tiff.into_inner()),
    ] {
        let whole = assert_alike(std::slice::from_ref(&file), file.0, &hints);
        assert!(whole.values() == expected.values(), "{}", file.0);
    }
}

#[test]
fn so_are_tiles_and_what_sidecars_change() {
    let png = hf_io::png::encode_gray16(71, &levels([71, 90])).unwrap();
    let tiles = ["t_0_0.png", "t_1_0.png", "t_1_1.png"].map(|name| (name, png.clone()));
    let joined = assert_alike(&tiles, "t_{x}_{y}.png", &RasterHints::default());
    assert_eq!((joined.size(), joined.voids().len()), ([142, 180], 71 * 90));

    let auxiliary = r#"<PAMDataset><SRS>LOCAL_CS["site",UNIT["metre",1]]</SRS>
        <GeoTransform>0, -2, 0, 0, 0, 3</GeoTransform>
        <PAMRasterBand band="1"><Offset>-9999</Offset></PAMRasterBand></PAMDataset>"#;
    let files = [("a.png", png), ("a.png.aux.xml", auxiliary.into())];
    let mirrored = assert_alike(&files, "a.png", &RasterHints::default());
    assert_eq!((mirrored.spacing(), mirrored.values()[70]), (Some([2.0, 3.0]), -9999.0));
}

#[test]
fn a_level_is_the_same_from_either() {
    let folder =
        folder_of(&[("a.png", hf_io::png::encode_gray16(150, &levels([150, 140])).unwrap())]);
    let text = "terrain: {edits: [{heightmap: {file: a.png, nodata: 0, voids: hole, angle: 20}}]}";
    let file = LevelFile::parse(text.into(), folder.path().join("a.yaml")).unwrap();
    let [stored, whole] = [0, u64::MAX].map(|bytes| {
        let mut files = file.folder();
        files.set_image_memory(bytes);
        file.build(&mut files).unwrap().terrain.unwrap().heights
    });
    assert!(stored == whole && !whole.holes().is_empty());
}

#[test]
fn masks_and_material_maps_are_the_same_from_either() {
    let pixels: Vec<_> =
        (0..90 * 70u32).map(|at| at.wrapping_mul(2_654_435_761).to_be_bytes()).collect();
    let folder = folder_of(&[("a.png", hf_io::png::encode_rgba(90, &pixels).unwrap())]);
    for bytes in [0, 60_000, u64::MAX] {
        let mut files = Folder::new(folder.path());
        files.set_image_memory(bytes);
        let (channels, mask) =
            (files.material_images("a.png").unwrap(), files.mask_image("a.png").unwrap());
        assert_eq!(channels.len(), 4);
        for (channel, image) in channels.iter().enumerate().chain([(3, &mask)]) {
            let (window, mut values) = (CellRect::new([7, 50], [80, 69]), Vec::new());
            image.read(window, &mut values).unwrap();
            let stored =
                window.cells().map(|[x, z]| f32::from(pixels[(90 * z + x) as usize][channel]));
            assert!(stored.eq(values) && image.full_scale() == Some(255.0));
        }
    }
}

#[test]
fn an_interlaced_png_has_each_pixel_in_its_place() {
    const PASS_OF_PIXEL: [&[u8; 8]; 8] = [
        b"16462646",
        b"77777777",
        b"56565656",
        b"77777777",
        b"36463646",
        b"77777777",
        b"56565656",
        b"77777777",
    ];
    for [width, height] in [[1, 1], [3, 9], [11, 2], [13, 17]] {
        let mut rows = Vec::new();
        for (pass, z) in (b'1'..=b'7').flat_map(|pass| (0..height).map(move |z| (pass, z))) {
            let columns = (0..width).filter(|x| PASS_OF_PIXEL[z % 8][x % 8] == pass);
            let row: Vec<_> = columns.map(|x| (z * width + x) as u8).collect();
            rows.extend((!row.is_empty()).then_some(0).into_iter().chain(row));
        }
        let (mut file, mut info) = (Vec::new(), png::Info::with_size(width as u32, height as u32));
        info.interlaced = true;
        let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        std::io::Write::write_all(&mut packer, &rows).unwrap();
        writer.write_chunk(png::chunk::IDAT, &packer.finish().unwrap()).unwrap();
        drop(writer);
        let image = assert_alike(&[("a.png", file)], "a.png", &RasterHints::default());
        assert_eq!(image.values(), Vec::from_iter((0..width * height).map(|index| index as f32)));
    }
}
