//! Changes single keys of a document, and leaves the others as the server has them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::studio::reply::Failure;

/// One step down into a document.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

/// A new value for one key. `null` takes the key away, so that it has its default.
#[derive(Deserialize)]
pub struct Key {
    pub path: Vec<Step>,
    pub value: Value,
}

/// A copy of a document, or of an item of one, in which only these keys differ.
pub fn with_keys<T: Serialize + DeserializeOwned>(
    whole: &T,
    keys: impl IntoIterator<Item = Key>,
) -> Result<T, Failure> {
    let mut json = serde_json::to_value(whole)?;
    for Key { path, value } in keys {
        set(&mut json, &path, value)?;
    }
    Ok(serde_json::from_value(json)?)
}

fn set(whole: &mut Value, path: &[Step], value: Value) -> Result<(), Failure> {
    let gone = || Failure::bad_input("what this belongs to is no longer there");
    match path {
        [] => *whole = value,
        [Step::Index(index), rest @ ..] => {
            set(whole.get_mut(index).ok_or_else(gone)?, rest, value)?
        }
        [Step::Key(_), ..] if whole.is_null() && value.is_null() => {}
        [Step::Key(key), rest @ ..] => {
            if whole.is_null() {
                *whole = Value::Object(Default::default());
            }
            let keys = whole.as_object_mut().ok_or_else(gone)?;
            let inner = keys.entry(key).or_insert(Value::Null);
            set(inner, rest, value)?;
            if inner.is_null() {
                keys.remove(key);
            }
        }
    }
    Ok(())
}
