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
