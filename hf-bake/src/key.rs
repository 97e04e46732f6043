//! The keys under which results are kept.

use std::hash::{Hash, Hasher};

use twox_hash::XxHash3_128;

/// Of the code that is running. Every key covers it.
pub const CODE: &str = env!("HF_CODE_HASH");

/// A hash of all that a result is made from.
pub struct Key(XxHash3_128);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(XxHash3_128::new()).with((CODE, kind))
    }

    pub fn with(mut self, value: impl Hash) -> Self {
        value.hash(&mut self);
        self
    }

    /// For floats, and for other numbers in bulk.
    pub fn with_numbers<T: bytemuck::NoUninit>(self, numbers: &[T]) -> Self {
        self.with(bytemuck::cast_slice::<_, u8>(numbers))
    }

    pub fn value(&self) -> u128 {
        self.0.finish_128()
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    /// The same on every processor, since a region's stamp holds a key.
    fn write_usize(&mut self, count: usize) {
        self.write(&(count as u64).to_le_bytes());
    }

    fn finish(&self) -> u64 {
        self.value() as u64
    }
}
