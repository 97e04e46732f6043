use std::fs;

#[test]
fn a_save_that_cannot_finish_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("first"), "old").unwrap();
    fs::create_dir(folder.path().join("folder")).unwrap();
    for second in ["folder", "../escape", "/tmp/escape", "", &"long".repeat(99)] {
        let files = ["first", second].map(|name| (name.to_owned(), b"new".to_vec()));
        assert!(hf_io::save::all(folder.path(), &files).is_err());
        assert_eq!(fs::read(folder.path().join("first")).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
