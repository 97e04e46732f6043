//! The header says what the library has.

#[test]
fn the_header_is_the_one_that_the_source_gives() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let (mut made, path) = (Vec::new(), root.join("include/heightforge.h"));
    builder.generate().unwrap().write(&mut made);
    if std::env::var_os("HF_WRITE_HEADER").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    let [kept, made] =
        [std::fs::read(path).unwrap(), made].map(|text| String::from_utf8(text).unwrap());
    assert!(kept.lines().eq(made.lines()), "run this test again with HF_WRITE_HEADER=1");
}
