//! Hashes that are the same on every machine.

use hf_grid::CellRect;
use serde::Serialize;
use serde_json::Value;

/// A hash of several things in order.
#[derive(Default)]
pub(crate) struct Key(Vec<u8>);

impl Key {
    pub fn add(&mut self, hash: u128) {
        self.0.extend(hash.to_le_bytes());
    }

    pub fn add_rect(&mut self, rect: CellRect) {
        self.0.extend([rect.min(), rect.max()].as_flattened().iter().flat_map(|c| c.to_le_bytes()));
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.add(twox_hash::XxHash3_128::oneshot(bytes));
    }

    pub fn finish(self) -> u128 {
        twox_hash::XxHash3_128::oneshot(&self.0)
    }
}

/// XXH3 of the keys and values, so that neither their order nor the spelling of a number counts.
pub(crate) fn content_hash(content: &impl Serialize) -> u128 {
    let mut bytes = Vec::new();
    // Only a map whose keys are not text could fail, and documents have none.
    flatten(&serde_json::to_value(content).unwrap_or_default(), &mut bytes);
    twox_hash::XxHash3_128::oneshot(&bytes)
}

fn flatten(value: &Value, out: &mut Vec<u8>) {
    fn tagged(tag: u8, number: u64, out: &mut Vec<u8>) {
        out.push(tag);
        out.extend(number.to_le_bytes());
    }
    fn text(text: &str, out: &mut Vec<u8>) {
        tagged(b's', text.len() as u64, out);
        out.extend(text.as_bytes());
    }
    match value {
        Value::Null => out.push(b'0'),
        Value::Bool(value) => tagged(b'b', (*value).into(), out),
        Value::Number(number) => {
            let float = number.as_f64().unwrap_or(0.0);
            match number
                .as_i64()
                .or((float.fract() == 0.0 && float.abs() < 1e15).then_some(float as i64))
            {
                Some(whole) => tagged(b'i', whole as u64, out),
                None => tagged(b'f', float.to_bits(), out),
            }
        }
        Value::String(string) => text(string, out),
        Value::Array(items) => {
            tagged(b'a', items.len() as u64, out);
            items.iter().for_each(|item| flatten(item, out));
        }
        Value::Object(map) => {
            tagged(b'o', map.len() as u64, out);
            // Another crate of the user's may have switched `serde_json` to keeping the order.
            let mut pairs: Vec<_> = map.iter().collect();
            pairs.sort_unstable_by_key(|pair| pair.0);
            for (key, value) in pairs {
                text(key, out);
                flatten(value, out);
            }
        }
    }
}

/// Tells whether what a store gives back under a key is what was put there.
pub(crate) fn checksum(key: u128, bytes: &[u8]) -> [u8; 16] {
    let mut sum = Key::default();
    sum.add(key);
    sum.add_bytes(bytes);
    sum.finish().to_le_bytes()
}

pub(crate) fn bytes_of(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
