//! What an elevation file, and the files beside it, say about units, places and missing data.

use std::io::Cursor;
use std::path::Path;

use hf_grid::{Raster, RasterDoubt, RasterHints};
use hf_io::heightmap::{absent_sidecars_of, files_of, read};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

const US_FOOT: f32 = 0.304_800_6;
const WGS_84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
/// 60° north on Web Mercator.
const AT_60: f64 = 8_399_738.0;

/// A GeoTIFF of two rows, which hold 100, 200 and so on.
#[derive(Default)]
struct GeoTiff<'a> {
    width: u32,
    corner: [f64; 2],
    cell: [f64; 3],
    codes: &'a [[u16; 2]],
    figures: &'a [(u16, f64)],
    citation: &'a str,
    gdal: &'a str,
}

impl<'a> GeoTiff<'a> {
    fn new(cell: f64, middle: f64, codes: &'a [[u16; 2]]) -> Self {
        Self {
            width: 2,
            corner: [9.0, middle + cell],
            cell: [cell, cell, 0.0],
            codes,
            ..Self::default()
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        let mut tiff = TiffEncoder::new(&mut file).unwrap();
        let mut image = tiff.new_image::<colortype::Gray16>(self.width, 2).unwrap();
        let codes = self.codes.iter().map(|&[key, code]| [key, 0, 1, code]);
        let figures = (0..).zip(self.figures).map(|(at, figure)| [figure.0, 34736, 1, at]);
        let keys: Vec<_> = [[1, 1, 0, 0]].into_iter().chain(codes).chain(figures).collect();
        let doubles: Vec<_> = self.figures.iter().map(|figure| figure.1).chain([0.0; 2]).collect();
        let (tags, [x, y]) = (image.encoder(), self.corner);
        tags.write_tag(Tag::ModelPixelScaleTag, &self.cell[..]).unwrap();
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..]).unwrap();
        tags.write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened()).unwrap();
        tags.write_tag(Tag::GeoDoubleParamsTag, &doubles[..]).unwrap();
        tags.write_tag(Tag::GeoAsciiParamsTag, self.citation).unwrap();
        tags.write_tag(Tag::Unknown(42112), self.gdal).unwrap();
        image
            .write_data(&(1..=2 * self.width as u16).map(|n| n * 100).collect::<Vec<_>>())
            .unwrap();
        file.into_inner()
    }

    fn read(&self) -> Result<Raster, String> {
        read_among(&[("a.tif", &self.bytes())], "a.tif")
    }
}

fn read_among(files: &[(&str, &[u8])], name: &str) -> Result<Raster, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let own = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    read(folder.path().join(name), &RasterHints::default())
        .map_err(|error| error.to_string().replace(&own, ""))
}

fn asc([west, south]: [f64; 2], cell: f64, rows: &str) -> Vec<u8> {
    let (width, height) = (rows.lines().next().unwrap().split(' ').count(), rows.lines().count());
    format!("ncols {width}\nnrows {height}\nxllcorner {west}\nyllcorner {south}\ncellsize {cell}\nNODATA_value -9\n{rows}").into()
}

fn projected(method: &str, unit: f64) -> String {
    format!(
        r#"PROJCS["A ""map""",{WGS_84},PROJECTION["{method}"],PARAMETER["False_Northing",0.0],UNIT["Unit",{unit}]]"#
    )
}

#[track_caller]
fn assert_near(found: &[f32], right: &[f32]) {
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * b.abs();
    assert!(
        found.len() == right.len() && found.iter().zip(right).all(is_near),
        "{found:?} is not {right:?}"
    );
}

#[test]
fn a_cell_is_as_long_as_its_coordinate_system_says() {
    let esri = format!("ESRI PE String = {}|", projected("Mercator_Auxiliary_Sphere", 1.0));
    let mars = [(2057, 3_396_190.0), (2058, 3_396_190.0)];
    // The lengths on the Earth are from PROJ's geodesics.
    for (file, metres) in [
        (GeoTiff::new(2.0, 0.0, &[[1024, 1], [3072, 6529]]), [2.0 * US_FOOT; 2]),
        (GeoTiff::new(30.0, 4e6, &[[1024, 1], [3072, 32633]]), [30.0; 2]),
        (GeoTiff::new(2.0, 0.0, &[[1024, 1], [3072, 32633], [3076, 9036]]), [2000.0; 2]),
        (
            GeoTiff {
                figures: &[(3077, 0.25)],
                ..GeoTiff::new(2.0, 0.0, &[[1024, 1], [3076, 32767]])
            },
            [0.5; 2],
        ),
        (GeoTiff { citation: &esri, ..GeoTiff::new(10.0, AT_60, &[[1024, 32767]]) }, [5.0; 2]),
        (GeoTiff::new(10.0, 8_362_698.5, &[[1024, 1], [3072, 3395]]), [5.0126; 2]),
        (GeoTiff::new(0.001, 0.0, &[[1024, 2], [2048, 4807]]), [100.189, 99.511]),
        (GeoTiff::new(1.0, 0.0, &[[1024, 2], [2054, 9104]]), [30.922, 30.715]),
        (GeoTiff { figures: &mars, ..GeoTiff::new(0.001, 60.0, &[[1024, 2]]) }, [29.637, 59.275]),
        (
            GeoTiff { figures: &mars, ..GeoTiff::new(10.0, 3_556_481.9, &[[1024, 1], [3075, 17]]) },
            [5.0, 10.0],
        ),
    ] {
        assert_near(&file.read().unwrap().spacing().unwrap(), &metres);
    }
    let unknown = GeoTiff::new(1.0, 0.0, &[[1024, 1], [3072, 1]]).read().unwrap_err();
    assert!(unknown.starts_with("a.tif: its coordinate system, EPSG:1, is not known"), "{unknown}");
}

#[test]
fn heights_take_their_scale_offset_and_unit() {
    let item = |role, text| format!(r#"<Item name="X" sample="0" role="{role}">{text}</Item>"#);
    let first = |codes, items: &[String], z| {
        let gdal = format!("<GDALMetadata>{}</GDALMetadata>", items.concat());
        let file = GeoTiff { gdal: &gdal, cell: [1.0, 1.0, z], ..GeoTiff::new(1.0, 0.0, codes) };
        file.read().map(|image| image.values()[0])
    };
    let (scale, offset, utm) =
        (item("scale", "0.1"), item("offset", "90"), &[[1024, 1], [3072, 26913]][..]);
    for (found, metres) in [
        (first(utm, &[scale.clone(), offset.clone()], 0.0), 100.0),
        (first(utm, &[scale, offset, item("unittype", "ft")], 0.0), 30.48),
        (first(utm, &[item("unittype", "Centimeters")], 7.0), 1.0),
        (first(&[[1024, 1], [4096, 6360]], &[], 1.0), 100.0 * US_FOOT),
        (first(&[[1024, 1], [4096, 5703]], &[], 0.5), 50.0),
        (first(&[[1024, 1], [4099, 9002]], &[], 0.0), 30.48),
        (first(&[[1024, 1], [4096, 5715]], &[], 1.0), -100.0),
    ] {
        assert_near(&[found.unwrap()], &[metres]);
    }
    let kelvin = first(utm, &[item("unittype", "K")], 0.0).unwrap_err();
    assert!(kelvin.starts_with("a.tif: its values are in \"K\""), "{kelvin}");
    let in_feet = GeoTiff::new(1.0, 0.0, &[[1024, 1], [3072, 6529]]).read().unwrap();
    assert_eq!((in_feet.values()[0], in_feet.doubts()), (100.0, &[RasterDoubt::HeightUnit][..]));
}

#[test]
fn a_prj_gives_an_ascii_grid_its_units() {
    let feet = projected("Transverse_Mercator", 0.3048);
    let with_depths = format!(
        r#"{feet},VERTCS["V",VDATUM["D"],PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]"#
    );
    let version_2 =
        r#"ENGCRS["Site",EDATUM["D"],CS[Cartesian,2],AXIS["x",east,LENGTHUNIT["km",1000]]]"#;
    for (prj, south, cell, spacing, height) in [
        (WGS_84, 59.0, 1.0, [55_800.0, 111_412.3], 1.0),
        (&feet, 46.0, 0.001, [0.000_304_8; 2], 1.0),
        (&with_depths, 0.0, 10.0, [3.048; 2], -0.3048),
        (&projected("Mercator_Auxiliary_Sphere", 1.0), AT_60, 10.0, [5.0; 2], 1.0),
        (version_2, 0.0, 2.0, [2000.0; 2], 1.0),
        (
            "Projection GEOGRAPHIC\r\nUnits DS\r\nZunits FEET\r\n",
            -1.0,
            1.0,
            [30.922, 30.715],
            US_FOOT,
        ),
    ] {
        let grid = asc([8.0, south], cell, "1 2\n3 4");
        let image = read_among(&[("a.asc", &grid), ("a.PRJ", prj.as_bytes())], "a.asc").unwrap();
        assert_near(&image.spacing().unwrap(), &spacing);
        assert_near(&image.values()[..1], &[height]);
    }
    let cut = read_among(
        &[("a.asc", &asc([0.0; 2], 1.0, "1")), ("a.prj", &WGS_84.as_bytes()[..41])],
        "a.asc",
    );
    assert_eq!(cut.unwrap_err(), "a.prj:1:23: this is cut short: its bracket is never closed");
}

#[test]
fn cells_that_could_be_degrees_or_metres_are_in_doubt() {
    use RasterDoubt::{TakenAsDegrees, TakenAsMetres};
    for (corner, cell, north, doubts) in [
        ([8.0, 46.0], 0.016_666_667, 1852.5, &[TakenAsDegrees][..]),
        ([8.0, 46.0], 0.5, 0.5, &[TakenAsMetres]),
        ([8.0, 46.0], 1.0 / 3600.0, 30.875, &[]),
        ([0.0, 0.0], 1.0, 1.0, &[]),
        ([5e5, 4e6], 0.016_666_667, 0.016_667, &[]),
    ] {
        let image = read_among(&[("a.asc", &asc(corner, cell, "1 2\n3 4"))], "a.asc").unwrap();
        assert_near(&image.spacing().unwrap()[1..], &[north]);
        assert_eq!(image.doubts(), doubts);
    }
}

#[test]
fn an_ascii_grid_may_mark_no_data_with_any_word() {
    for word in ["null", "NA", "*", "-1.#INF", "-nan(ind)", "-3,4028235e+38"] {
        let text = format!("ncols 2\nnrows 1\ncellsize 2,5\nNODATA_value {word}\n{word} 7,5\n\x1a");
        let image = read_among(&[("a.asc", text.as_bytes())], "a.asc").unwrap();
        assert_eq!(
            (image.voids().len(), image.values(), image.spacing()),
            (1, &[7.5; 2][..], Some([2.5; 2]))
        );
    }
}

#[test]
fn the_files_beside_a_png_place_it_scale_it_and_mask_it() {
    let png = hf_io::png::encode_gray16(2, &[10, 20, 30, 40]).unwrap();
    let prj = projected("Transverse_Mercator", 0.5);
    let with = |others: &[(&str, &[u8])]| {
        read_among(&[&[("a.png", &png[..]), ("a.prj", prj.as_bytes())], others].concat(), "a.png")
    };
    assert_eq!(with(&[]).unwrap().spacing(), None);

    let placed = with(&[("a.pgw", b"4\n0\n0\n-6\n500000\n4000000\n")]).unwrap();
    assert_eq!((placed.spacing(), placed.full_scale()), (Some([2.0, 3.0]), Some(65535.0)));
    assert_eq!(
        with(&[("a.wld", b"-4 0 0 6 500000 4000000")]).unwrap().values(),
        [40.0, 30.0, 20.0, 10.0]
    );
    assert_eq!(
        with(&[("a.pgw", b"4 3 3 -4 500000 4000000")]).map(|image| image.spacing()),
        Ok(Some([2.5; 2]))
    );
    assert_eq!(with(&[("a.pgw", b"4 4 4 -4 0 0")]).unwrap().doubts(), [RasterDoubt::Turned(45.0)]);
    assert!(
        with(&[("a.pgw", b"4 0 3 -4 0 0")]).unwrap_err().starts_with("a.png: its grid is sheared")
    );
    assert_eq!(
        with(&[("a.pgw", b"4\nnone")]).unwrap_err(),
        "a.pgw:2:1: expected a number, got \"none\""
    );

    let auxiliary = br#"<PAMDataset><GeoTransform>0, 8, 0, 0, 0, -8</GeoTransform><PAMRasterBand band="1">
        <NoDataValue>4.0E+01</NoDataValue><Offset>100</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>"#;
    let scaled = with(&[("a.png.aux.xml", auxiliary), ("a.pgw", b"1 0 0 -1 0 0")]).unwrap();
    assert_eq!((&scaled.values()[..3], scaled.full_scale()), (&[105.0, 110.0, 115.0][..], None));
    assert_eq!((scaled.spacing(), scaled.voids().len()), (Some([4.0; 2]), 1));

    let mut mask = Cursor::new(Vec::new());
    TiffEncoder::new(&mut mask)
        .unwrap()
        .write_image::<colortype::Gray8>(2, 2, &[255, 0, 255, 255])
        .unwrap();
    assert_eq!(
        with(&[("a.png.msk", mask.get_ref())]).unwrap().voids().iter().collect::<Vec<_>>(),
        [[1, 0]]
    );
}

#[test]
fn a_transparent_pixel_has_no_data_unless_all_are() {
    for (alpha, voids) in [([255, 0], 1), ([0, 0], 0), ([255, 1], 0)] {
        let png = hf_io::png::encode_rgba(2, &alpha.map(|alpha| [9, 9, 9, alpha])).unwrap();
        assert_eq!(read_among(&[("a.png", &png)], "a.png").unwrap().voids().len(), voids);
    }
}

#[test]
fn files_beside_a_heightmap_count_among_those_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["t1.asc", "t1.prj", "t2.asc", "other.prj"] {
        std::fs::write(path(name), "").unwrap();
    }
    let files = files_of(path("t{x}.asc"));
    let names: Vec<_> = files.iter().filter_map(|file| Path::file_name(file)?.to_str()).collect();
    assert_eq!(names[..3], ["t1.asc", "t2.asc", "t1.prj"]);
    assert!(
        !names.contains(&"other.prj")
            && absent_sidecars_of(path("t{x}.asc")).contains(&path("t2.prj"))
    );
}

#[test]
fn srtm_tiles_join_from_west_to_east_in_any_hemisphere() {
    // Three columns, the first of which is `west`.
    let tile = |west: i16| {
        [west, west + 1, west + 2]
            .repeat(3)
            .into_iter()
            .flat_map(i16::to_be_bytes)
            .collect::<Vec<_>>()
    };
    for (west, east, pattern) in [
        ("N46W122.hgt", "N46W121.hgt", "N{-y}W{x}.hgt"),
        ("S17E179.hgt", "S17W180.hgt", "*.hgt"),
        ("N51W001.hgt", "N51E000.hgt", "N51*.hgt"),
    ] {
        let image = read_among(&[(west, &tile(0)), (east, &tile(2))], pattern).unwrap();
        assert_eq!((image.size(), &image.values()[..5]), ([5, 3], &[0.0, 1.0, 2.0, 3.0, 4.0][..]));
    }
}

#[test]
fn georeferenced_tiles_may_overlap_differ_in_size_and_leave_gaps() {
    let at = |x: f64, y: f64, rows| asc([5e5 + x, 4e6 + y], 10.0, rows);
    let (first, second) = (at(20.0, 0.0, "3 -9 5"), at(0.0, 0.0, "9 9 9 9\n1 2 -9 4"));
    let image = read_among(&[("t0.asc", &first), ("t1.asc", &second)], "t{x}.asc").unwrap();
    assert_eq!((image.size(), image.spacing()), ([5, 2], Some([10.0; 2])));
    assert_eq!((&image.values()[5..], image.voids().len()), (&[1.0, 2.0, 3.0, 4.0, 5.0][..], 1));

    let zone = |codes, x| GeoTiff { corner: [x, 0.0], ..GeoTiff::new(10.0, 0.0, codes) }.bytes();
    for (name, first, second, fault) in [
        ("asc", at(0.0, 0.0, "1"), at(15.0, 0.0, "1"), "where the edges of its cells lie"),
        ("asc", at(0.0, 0.0, "1"), asc([5e5 + 10.0, 4e6], 5.0, "1"), "the size of its cells"),
        ("tif", zone(&[[3072, 32632]], 0.0), zone(&[[3072, 32633]], 20.0), "its coordinate system"),
    ] {
        let files = [(&*format!("t0.{name}"), &first[..]), (&*format!("t1.{name}"), &second[..])];
        let error = read_among(&files, &format!("t{{x}}.{name}")).unwrap_err();
        assert!(error.contains(&format!("differs from t0.{name} in {fault}")), "{error}");
    }
}

#[test]
fn a_compression_is_read_or_named_with_the_command_that_converts_it() {
    let plain = GeoTiff::new(1.0, 0.0, &[]).bytes();
    let value_of = |tag: u16| {
        let is_entry =
            |entry: &[u8]| entry[..2] == tag.to_le_bytes() && entry[3..] == [0, 1, 0, 0, 0];
        plain.windows(8).position(is_entry).unwrap() + 8
    };
    let with = |compression: u16| {
        let stored = [100u16, 200, 300, 400].map(u16::to_le_bytes).concat();
        let packed = ruzstd::encoding::compress_to_vec(
            &stored[..],
            ruzstd::encoding::CompressionLevel::Fastest,
        );
        let mut file = [&plain[..], &packed].concat();
        for (tag, value) in
            [(259, compression), (273, plain.len() as u16), (279, packed.len() as u16)]
        {
            file[value_of(tag)..][..2].copy_from_slice(&value.to_le_bytes());
        }
        read_among(&[("a.tif", &file)], "a.tif")
    };
    assert_eq!(with(50000).unwrap().values(), [100.0, 200.0, 300.0, 400.0]);
    let error = with(34925).unwrap_err();
    assert!(
        error.contains("LZMA")
            && error.contains("`gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif`")
    );
}

#[test]
fn a_negative_pixel_scale_is_north_up_as_in_gdal() {
    let upright = GeoTiff::new(10.0, 4e6, &[[1024, 1], [3072, 32633]]);
    let negative = GeoTiff { cell: [10.0, -10.0, 0.0], ..upright };
    assert_eq!(negative.read().unwrap().values(), [100.0, 200.0, 300.0, 400.0]);
    assert_eq!(negative.read(), upright.read());
}

#[test]
#[cfg(feature = "level")]
fn a_level_puts_a_turned_grid_where_its_file_says() {
    use hf_grid::GroundQueries;

    // Columns step 4 m east and 3 m north. There is no .prj, and the only peak is the middle row's last.
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("a.png", &hf_io::png::encode_gray16(3, &[0, 0, 0, 0, 0, 65535, 0, 0, 0]).unwrap());
    write("a.pgw", b"4 3 3 -4 500000 4000000");
    let level = |keys: &str| {
        format!(
            "terrain: {{bounds: [-8, -8, 8, 8], edits: [{{heightmap: {{file: a.png, range: [0, 9], {keys}}}}}]}}"
        )
    };
    write("b.yaml", level("").as_bytes());
    for (text, peak, is_warned) in [
        (level(""), [4.0, -3.0], false),
        (level("spacing: 10, at: [-4, 0]"), [4.0, -6.0], false),
        (level("angle: 90"), [0.0, -5.0], false),
        (level("angle: 90, north_up: true"), [-3.0, -4.0], false),
        (level("north_up: false"), [5.0, 0.0], false),
        (level("size: [10, 10]"), [5.0, 0.0], true),
        ("include: [{file: b.yaml, angle: 90}]".into(), [-3.0, -4.0], false),
    ] {
        let file =
            hf_io::level::LevelFile::parse(text.clone().into(), folder.path().join("c.yaml"))
                .unwrap();
        let scene = file.build(&mut file.folder()).unwrap();
        let height = scene.terrain.unwrap().heights.surface_at(peak).unwrap().height();
        assert!((height - 9.0).abs() < 0.01, "{text}: {height}");
        assert_eq!(scene.warnings.len(), usize::from(is_warned), "{text}: {:?}", scene.warnings);
    }
}
