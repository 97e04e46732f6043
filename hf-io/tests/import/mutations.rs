//! No damaged file makes a reader panic, and each refusal names the file.

use hf_grid::{RasterHints, Seed};

use crate::heightmaps::{ASC, geotiff};
use crate::plans::{ldtk, packings, tmx};

#[test]
fn cut_or_mutated_files_are_read_or_refused() {
    let mut files = vec![
        ("a.asc", ASC.into()),
        ("a.tif", geotiff(&[0.1, 0.1, 0.0], 50.0, &[[1024, 2]])),
        ("a.exr", hf_io::exr::encode(2, &[1.0; 4]).unwrap()),
        ("zipped.exr", hf_io::exr::encode(256, &[1.0; 512]).unwrap()),
        ("a.png", hf_io::png::encode_gray16(2, &[1; 4]).unwrap()),
        ("N01E001.hgt", vec![1; 18]),
        ("a.ldtk", ldtk("LinearVertical").to_string().into_bytes()),
    ];
    for (compression, text) in packings() {
        files.push((
            "a.tmx",
            tmx(&format!("<data encoding=\"base64\" compression=\"{compression}\">{text}</data>"))
                .into_bytes(),
        ));
    }
    for (name, whole) in files {
        let read = |bytes: &[u8]| match name.ends_with(".tmx") || name.ends_with(".ldtk") {
            true => hf_io::plan::decode(bytes, name).map(drop),
            false => hf_io::heightmap::decode(bytes, name, &RasterHints::default()).map(drop),
        };
        read(&whole).unwrap();
        let mutated = (0..400).map(|case| {
            let (mut bytes, seed) = (whole.clone(), Seed::new(case));
            let byte = [0, 255, b'9', b'-', seed.mix(1).bits() as u8][case as usize % 5];
            bytes[(seed.mix(0).bits() % whole.len() as u64) as usize] = byte;
            bytes
        });
        let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
        let errors: Vec<_> = cut.chain(mutated).filter_map(|bytes| read(&bytes).err()).collect();
        assert!(
            errors.len() > whole.len() / 2
                && errors.iter().all(|error| error.to_string().starts_with(name))
        );
    }
}
