//! Some documents, such as recipes, serialize every key. A file should get only those that say something.
//!
//! Only the type knows its defaults, so we ask it: a key is one if the document reads the same without it.

use std::collections::HashSet;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::yaml::data::Data;
use crate::yaml::write::Syntax;

/// Each question reads the whole document, so larger ones are not asked. They are levels, which leave
/// out their defaults themselves.
const MOST_BYTES: usize = 128 << 10;
const MOST_BYTES_READ: usize = 16 << 20;

/// Takes the keys that have their defaults out of the old and the new data, where those differ.
pub(super) fn leave_out<T: Serialize + DeserializeOwned>(data: &mut [Data; 2]) {
    if data[1].inline(Syntax::Json).len() <= MOST_BYTES {
        let [old, new] = data.clone();
        for (own, other) in data.iter_mut().zip([&new, &old]) {
            let mut trimmer =
                Trimmer::<T> { document: own, whole: None, bytes_read: 0, kind: PhantomData };
            trimmer.whole = trimmer.reread();
            trimmer.trim(&mut Vec::new(), Some(other));
        }
    }
}

struct Trimmer<'a, T> {
    document: &'a mut Data,
    /// What the document comes to with all of its keys.
    whole: Option<String>,
    bytes_read: usize,
    kind: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Trimmer<'_, T> {
    fn reread(&mut self) -> Option<String> {
        let json = self.document.inline(Syntax::Json);
        self.bytes_read += json.len();
        serde_json::to_string(&serde_json::from_str::<T>(&json).ok()?).ok()
    }

    /// `path` has the index of each key or item on the way to a value, and `other` is the value in the
    /// same place of the other document.
    fn trim(&mut self, path: &mut Vec<usize>, other: Option<&Data>) {
        let others: HashSet<_> = match other {
            Some(Data::List(items)) => items.iter().collect(),
            _ => HashSet::new(),
        };
        for index in (0..self.at(path).len()).rev() {
            let inner_other = match self.at(path) {
                Data::Map(pairs) => {
                    let (key, value) = &pairs[index];
                    let inner_other = other.and_then(|other| other.get(key));
                    let is_same = inner_other == Some(value);
                    // A section that is new to the file is written whole, so its unchanged keys count too.
                    let may_go = !is_same || !path.is_empty();
                    let has_gone = may_go && self.remove_if_default(path, index);
                    if has_gone || is_same {
                        continue;
                    }
                    inner_other
                }
                Data::List(items) if !others.contains(&items[index]) => None,
                _ => continue,
            };
            path.push(index);
            self.trim(path, inner_other);
            path.pop();
        }
    }

    fn remove_if_default(&mut self, path: &[usize], index: usize) -> bool {
        let can_ask = self.whole.is_some() && self.bytes_read < MOST_BYTES_READ;
        let (Data::Map(pairs), true) = (self.at(path), can_ask) else { return false };
        let pair = pairs.remove(index);
        let is_default = self.reread() == self.whole;
        if let (Data::Map(pairs), false) = (self.at(path), is_default) {
            pairs.insert(index, pair);
        }
        is_default
    }

    fn at(&mut self, path: &[usize]) -> &mut Data {
        path.iter().fold(self.document, |data, &index| match data {
            Data::Map(pairs) => &mut pairs[index].1,
            Data::List(items) => &mut items[index],
            scalar => scalar,
        })
    }
}
