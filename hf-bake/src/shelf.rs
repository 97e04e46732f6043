//! The many small results of one level's bakes, in one file of the cache.
//!
//! Each is its key, its length and its bytes. New ones go at the end, so a bake writes only what it has made.
//! A `Memo` checks what comes back, so a file that is damaged only costs time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use hf_level::ResultStore;

const HEADER: u64 = 16 + 8;
/// A bake keeps no more bytes than this, so that one level leaves room in the cache for others.
const MOST_USED: u64 = 512 << 20;
/// Results that the last bake did not use may take this many bytes, since an undo will want them again.
const MOST_UNUSED: u64 = 128 << 20;

pub struct Shelf(Mutex<Contents>);

struct Contents {
    file: File,
    places: BTreeMap<u128, Place>,
    /// Where the last whole result ends.
    end: u64,
    /// The bytes of the results that this bake has read or written.
    used: u64,
    has_grown: bool,
}

#[derive(Clone, Copy)]
struct Place {
    start: u64,
    length: u64,
    is_used: bool,
}

impl Shelf {
    /// `None` if another bake has the file.
    pub fn open(file: File) -> Option<Self> {
        file.try_lock().ok()?;
        let mut contents =
            Contents { file, places: BTreeMap::new(), end: 0, used: 0, has_grown: false };
        contents.list().ok()?;
        Some(Self(Mutex::new(contents)))
    }

    /// Drops the results that this bake did not use, if they take too much room.
    pub fn tidy(&self) {
        self.keep_unused_within(MOST_UNUSED);
    }

    fn keep_unused_within(&self, bytes: u64) {
        let Ok(mut contents) = self.0.lock() else { return };
        if contents.has_grown && contents.end - contents.used > bytes {
            // What a failure leaves behind is found to be damaged.
            _ = contents.drop_unused();
        }
    }
}

impl ResultStore for Shelf {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        let mut contents = self.0.lock().ok()?;
        let place = contents.places.get_mut(&key)?;
        let (place, was_used) = (*place, std::mem::replace(&mut place.is_used, true));
        contents.used += if was_used { 0 } else { HEADER + place.length };
        contents.read(place).ok()
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        if let Some(mut contents) = self.0.lock().ok().filter(|own| own.used < MOST_USED) {
            _ = contents.append(key, bytes);
        }
    }
}

impl Contents {
    /// Finds the results, and cuts off any that a killed bake left half written.
    fn list(&mut self) -> io::Result<()> {
        let (size, mut reader) = (self.file.metadata()?.len(), BufReader::new(&self.file));
        while size - self.end >= HEADER {
            let (mut key, mut length) = ([0; 16], [0; 8]);
            reader.read_exact(&mut key).and_then(|()| reader.read_exact(&mut length))?;
            let (start, length) = (self.end + HEADER, u64::from_le_bytes(length));
            if length > size - start {
                break;
            }
            self.places.insert(u128::from_le_bytes(key), Place { start, length, is_used: false });
            self.end = start + length;
            reader.seek_relative(length as i64)?;
        }
        self.file.set_len(self.end)
    }

    fn read(&mut self, place: Place) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; place.length as usize];
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn append(&mut self, key: u128, bytes: &[u8]) -> io::Result<()> {
        let (start, length) = (self.end + HEADER, bytes.len() as u64);
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&[&key.to_le_bytes()[..], &length.to_le_bytes()].concat())?;
        self.file.write_all(bytes)?;
        self.places.insert(key, Place { start, length, is_used: true });
        (self.end, self.used, self.has_grown) = (start + length, self.used + HEADER + length, true);
        Ok(())
    }

    /// Moves the others towards the start in their order, so none is overwritten before it has been read.
    fn drop_unused(&mut self) -> io::Result<()> {
        let all = std::mem::take(&mut self.places).into_iter();
        let mut kept: Vec<_> = all.filter(|(_, place)| place.is_used).collect();
        kept.sort_unstable_by_key(|(_, place)| place.start);
        (self.end, self.used) = (0, 0);
        for (key, place) in kept {
            self.read(place).and_then(|bytes| self.append(key, &bytes))?;
        }
        self.file.set_len(self.end)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn open(path: &Path) -> Option<Shelf> {
        Shelf::open(File::options().read(true).write(true).open(path).unwrap())
    }

    #[test]
    fn results_outlast_a_bake_and_a_half_written_one_hides_none() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first = open(file.path()).unwrap();
        first.put(1, b"one");
        first.put(2, b"two");
        assert!(open(file.path()).is_none(), "one bake has it at a time");
        drop(first);
        file.as_file().set_len(2 * HEADER + 5).unwrap();

        open(file.path()).unwrap().put(3, b"three");
        let last = open(file.path()).unwrap();
        let found = [1, 2, 3].map(|key| last.get(key));
        assert_eq!(found, [Some(b"one".into()), None, Some(b"three".into())]);
    }

    #[test]
    fn only_what_a_bake_did_not_use_is_dropped_and_only_past_the_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first = open(file.path()).unwrap();
        (0..4).for_each(|key| first.put(key, &[key as u8; 76]));
        drop(first);

        let second = open(file.path()).unwrap();
        assert!(second.get(3).is_some() && second.get(1).is_some());
        second.put(4, &[4; 76]);
        let size_within = |limit| {
            second.keep_unused_within(limit);
            file.as_file().metadata().unwrap().len()
        };
        assert_eq!([200, 199].map(size_within), [500, 300]);
        drop(second);

        let third = open(file.path()).unwrap();
        let kept = |key: u8| [1, 3, 4].contains(&key).then(|| vec![key; 76]);
        assert!((0..5).all(|key| third.get(key.into()) == kept(key)));
    }
}
