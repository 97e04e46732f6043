//! `hforge bake --watch`, with files saved under it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::time::Duration;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn it_follows_every_file_writes_only_what_changed_and_outlasts_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    // As editors save: beside the file, and then over it.
    let save = |name: &str, text: &str| {
        fs::write(path("saving"), text).unwrap();
        fs::rename(path("saving"), path(name)).unwrap();
    };
    let date = |name: &str| fs::metadata(path("out").join(name)).unwrap().modified().unwrap();
    let terrain = "terrain: {bounds: [0, 0, 8, 8]}\n";
    save("a.yaml", &format!("{terrain}include: [{{file: b.yaml}}]"));

    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hforge"));
    command.args(["bake", "a.yaml", "-o", "out", "--watch", "--preview-width", "64"]);
    command.current_dir(&folder).stdout(writer.try_clone().unwrap()).stderr(writer);
    let _running = Running(command.spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let expect = |start: &str| {
        let line = lines.recv_timeout(Duration::from_secs(120)).unwrap();
        assert!(line.starts_with(start), "{line}");
    };

    expect("error: a.yaml:2:12: include[0].file: b.yaml");
    expect("The output is as it was");
    save("b.yaml", "objects: [{id: a, at: [1, 1], props: {team: red}}]");
    expect("Wrote 6 files");
    let (heights, level) = (date("height.exr"), fs::read(path("out/level.glb")).unwrap());

    save("b.yaml", "objects: [{id: a, at: [1]}]");
    expect("error: ");
    expect("The output is as it was");
    assert_eq!(fs::read(path("out/level.glb")).unwrap(), level);

    save("b.yaml", "objects: [{id: a, at: [1, 1], props: {team: blue}}]");
    expect("Wrote 1 file to");
    assert!(date("height.exr") == heights && fs::read(path("out/level.glb")).unwrap() != level);

    // In place, and with the date and the length that it had.
    let before = fs::metadata(path("b.yaml")).unwrap().modified().unwrap();
    let mut file = fs::File::options().write(true).open(path("b.yaml")).unwrap();
    file.write_all(b"objects: [{id: b").and_then(|()| file.set_modified(before)).unwrap();
    expect("Wrote 1 file to");

    save("a.yaml", "version: 1");
    expect("Wrote 4 files");
    assert!(!path("out/height.exr").exists());
}
