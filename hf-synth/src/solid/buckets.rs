//! A counting sort that keeps its buffers.

/// Numbers in the order of small keys. Those with one key stay in the order that they came in.
#[derive(Debug, Default)]
pub(super) struct Buckets {
    items: Vec<u32>,
    /// Where each key's items start, and then where the last end.
    starts: Vec<u32>,
}

impl Buckets {
    /// Every key is less than `keys`.
    pub fn fill(
        &mut self,
        items: impl Iterator<Item = u32> + Clone,
        keys: usize,
        key_of: impl Fn(u32) -> u32,
    ) {
        // Counts go two places on. Placing the items then moves each start to where it belongs.
        self.starts.clear();
        self.starts.resize(keys + 2, 0);
        items.clone().for_each(|item| self.starts[key_of(item) as usize + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.items.resize(total as usize, 0);
        for item in items {
            let next = &mut self.starts[key_of(item) as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        }
    }

    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// Those whose keys are from `first` to `last`.
    pub fn between(&self, first: u32, last: u32) -> &[u32] {
        &self.items[self.starts[first as usize] as usize..self.starts[last as usize + 1] as usize]
    }
}
