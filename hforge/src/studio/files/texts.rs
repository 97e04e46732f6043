//! The texts that a file has had, from which a save takes comments and layout.
//!
//! An undo can bring back an item that a save has since taken out of the file. Its comments are then in
//! the text from before that save.

/// The most that are kept.
const MAX_TEXTS: usize = 16;

/// Oldest first, each with the steps that could be undone when it was saved.
#[derive(Default)]
pub struct Texts(Vec<(usize, Vec<u8>)>);

impl Texts {
    /// With a text that came from outside, which is all that counts from then on.
    pub fn starting_with(text: Vec<u8>) -> Self {
        Self(vec![(0, text)])
    }

    pub fn add_saved(&mut self, steps: usize, text: Vec<u8>) {
        if self.0.len() == MAX_TEXTS {
            self.0.remove(1);
        }
        self.0.push((steps, text));
    }

    /// Forgets those that were saved after more steps than these.
    pub fn go_back_to(&mut self, steps: usize) {
        let kept = self.0.iter().take_while(|(saved_at, _)| *saved_at <= steps).count();
        self.0.truncate(kept.max(1));
    }

    pub fn latest(&self) -> Option<&[u8]> {
        self.0.last().map(|(_, text)| &text[..])
    }
}
