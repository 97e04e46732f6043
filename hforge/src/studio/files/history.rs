//! Undo for a document that is small enough to be kept whole at each step.

use std::collections::VecDeque;

const MAX_STEPS: usize = 200;

pub struct History<T> {
    now: T,
    done: VecDeque<T>,
    undone: Vec<T>,
}

impl<T> History<T> {
    pub fn new(now: T) -> Self {
        Self { now, done: VecDeque::new(), undone: Vec::new() }
    }

    pub fn now(&self) -> &T {
        &self.now
    }

    /// With `joins`, this is part of the latest step.
    pub fn advance(&mut self, next: T, joins: bool) {
        let before = std::mem::replace(&mut self.now, next);
        if !joins || self.done.is_empty() {
            self.done.push_back(before);
        }
        if self.done.len() > MAX_STEPS {
            self.done.pop_front();
        }
        self.undone.clear();
    }

    pub fn undo(&mut self) -> bool {
        let Some(earlier) = self.done.pop_back() else { return false };
        self.undone.push(std::mem::replace(&mut self.now, earlier));
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(later) = self.undone.pop() else { return false };
        self.done.push_back(std::mem::replace(&mut self.now, later));
        true
    }

    pub fn steps(&self) -> [usize; 2] {
        [self.done.len(), self.undone.len()]
    }
}
