use std::fs;

#[test]
fn a_save_that_cannot_finish_changes_nothing() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, outside) = (outer.path().join("out"), outer.path().join("escape"));
    fs::create_dir_all(folder.join("folder")).unwrap();
    fs::write(folder.join("first"), "old").unwrap();
    for second in ["folder", "../escape", outside.to_str().unwrap(), "", &"long".repeat(99)] {
        let files = ["first", second].map(|name| (name.to_owned(), b"new".to_vec()));
        assert!(hf_io::save::all(&folder, &files).is_err());
        assert_eq!(fs::read(folder.join("first")).unwrap(), b"old");
        assert_eq!((fs::read_dir(&folder).unwrap().count(), outside.exists()), (2, false));
    }
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_read_only_one_is_not_replaced() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.yaml");
    for (mode, after) in [(0o640, "new"), (0o444, "old")] {
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(hf_io::save::one(&path, b"new".into()).is_ok(), after == "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), after);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
