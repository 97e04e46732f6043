/// A container that can record a series of changes and take them back exactly.
///
/// A patch holds only the tiles of 64 by 64 cells that changed. Settings, such as a layer's grid,
/// are not recorded.
pub trait Undoable {
    /// The other state of what was changed.
    type Patch;

    /// Starts to record, at pointer-down for instance. Does nothing if already recording.
    fn begin(&mut self);

    /// Stops recording. Returns `None` if everything is as it was at [`Self::begin`].
    fn finish(&mut self) -> Option<Self::Patch>;

    /// Exchanges the patch's state with the container's. Once undoes, and twice redoes.
    fn swap(&mut self, patch: &mut Self::Patch);
}

/// Two containers change in one step, as heights and paint do under a road. Nest pairs for more.
///
/// ```
/// use hf_grid::{Heightfield, History, MaterialWeights};
///
/// let (mut ground, mut history) = ((Heightfield::default(), MaterialWeights::new(0)), History::new());
/// history.record(&mut ground, |(heights, paint)| {
///     heights.set([3, 3], 1.0).and(paint.paint([3, 3].into(), 1, &[1.0]))
/// })?;
/// history.undo(&mut ground);
/// assert_eq!(ground, (Heightfield::default(), MaterialWeights::new(0)));
/// assert_eq!(history.steps(), [0, 1]);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
impl<A: Undoable, B: Undoable> Undoable for (A, B) {
    type Patch = (Option<A::Patch>, Option<B::Patch>);

    fn begin(&mut self) {
        self.0.begin();
        self.1.begin();
    }

    fn finish(&mut self) -> Option<Self::Patch> {
        Some((self.0.finish(), self.1.finish())).filter(|(a, b)| a.is_some() || b.is_some())
    }

    fn swap(&mut self, (a, b): &mut Self::Patch) {
        a.iter_mut().for_each(|patch| self.0.swap(patch));
        b.iter_mut().for_each(|patch| self.1.swap(patch));
    }
}

/// Undo and redo for one container, or a pair.
///
/// Use [`record`](Self::record) for a change made in one call. For a drag, call
/// [`Undoable::begin`] at its start and [`commit`](Self::commit) at its end.
pub struct History<T: Undoable> {
    done: Vec<T::Patch>,
    undone: Vec<T::Patch>,
}

impl<T: Undoable> Default for History<T> {
    fn default() -> Self {
        Self { done: Vec::new(), undone: Vec::new() }
    }
}

impl<T: Undoable> std::fmt::Debug for History<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "History({} to undo, {} to redo)", self.done.len(), self.undone.len())
    }
}

impl<T: Undoable> History<T> {
    /// A history with no steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `change` as one step.
    pub fn record<R>(&mut self, target: &mut T, change: impl FnOnce(&mut T) -> R) -> R {
        target.begin();
        let result = change(target);
        self.commit(target);
        result
    }

    /// Ends a recording as one step. Returns false, and adds no step, if nothing changed.
    pub fn commit(&mut self, target: &mut T) -> bool {
        let Some(patch) = target.finish() else { return false };
        self.done.push(patch);
        self.undone.clear();
        true
    }

    /// Takes back the latest step, which may be a drag in progress. Returns false if there is none.
    pub fn undo(&mut self, target: &mut T) -> bool {
        self.commit(target);
        Self::step(target, &mut self.done, &mut self.undone)
    }

    /// Repeats the latest undone step. Returns false if there is none.
    pub fn redo(&mut self, target: &mut T) -> bool {
        self.commit(target);
        Self::step(target, &mut self.undone, &mut self.done)
    }

    /// How many steps can be undone, and how many redone.
    pub fn steps(&self) -> [usize; 2] {
        [self.done.len(), self.undone.len()]
    }

    /// Forgets all but the latest `steps` that can be undone, to bound memory.
    pub fn keep_latest(&mut self, steps: usize) {
        self.done.drain(..self.done.len().saturating_sub(steps));
    }

    fn step(target: &mut T, from: &mut Vec<T::Patch>, to: &mut Vec<T::Patch>) -> bool {
        let Some(mut patch) = from.pop() else { return false };
        target.swap(&mut patch);
        to.push(patch);
        true
    }
}
