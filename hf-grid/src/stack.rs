use crate::{GridError, Layer, LayerPatch, Undoable};

/// Names one layer of one [`LayerStack`] for good. It is never given to another layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LayerId(u32);

/// Layers in order, under lasting IDs, one of which is active.
///
/// ```
/// use hf_grid::{Layer, LayerStack};
///
/// let mut stack = LayerStack::new();
/// let old = stack.add(Layer::new("loft"))?;
/// stack.remove(old);
/// let new = stack.add(Layer::new("loft"))?;
/// assert!(stack.get(old).is_none());
/// assert_eq!(stack.active(), Some(new));
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LayerStack {
    layers: Vec<(LayerId, Layer)>,
    /// The name of every layer ever added, by ID.
    names: Vec<String>,
    active: Option<LayerId>,
}

impl LayerStack {
    /// A stack with no layers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a layer at the end, and makes it active if none is. Fails if its name is in use.
    pub fn add(&mut self, layer: Layer) -> Result<LayerId, GridError> {
        if self.find(layer.name()).is_some() {
            return Err(GridError::RepeatedName(layer.name().to_owned()));
        }
        let id = LayerId(self.names.len() as u32);
        self.names.push(layer.name().to_owned());
        self.layers.push((id, layer));
        self.active.get_or_insert(id);
        Ok(id)
    }

    /// Takes a layer out. If it was active, the next one becomes so, or else the last.
    pub fn remove(&mut self, id: LayerId) -> Option<Layer> {
        let index = self.position(id)?;
        let (_, layer) = self.layers.remove(index);
        if self.active == Some(id) {
            self.active = self.layers.get(index).or(self.layers.last()).map(|(id, _)| *id);
        }
        Some(layer)
    }

    /// Removes every layer but those that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(LayerId) -> bool) {
        self.layers.retain(|(id, _)| keep(*id));
        let active = self.active.filter(|&id| self.position(id).is_some());
        self.active = active.or(self.layers.first().map(|(id, _)| *id));
    }

    /// IDs rise through the stack, and are its places until a layer is removed.
    fn position(&self, id: LayerId) -> Option<usize> {
        if self.layers.get(id.0 as usize).is_some_and(|(other, _)| *other == id) {
            return Some(id.0 as usize);
        }
        self.layers.binary_search_by_key(&id, |(other, _)| *other).ok()
    }

    /// The layer with this ID, unless it was removed.
    pub fn get(&self, id: LayerId) -> Option<&Layer> {
        self.position(id).map(|index| &self.layers[index].1)
    }

    /// The layer with this ID, to edit.
    pub fn get_mut(&mut self, id: LayerId) -> Option<&mut Layer> {
        self.position(id).map(|index| &mut self.layers[index].1)
    }

    /// The ID of the layer with this name.
    pub fn find(&self, name: &str) -> Option<LayerId> {
        self.iter().find_map(|(id, layer)| (layer.name() == name).then_some(id))
    }

    /// The name of a layer, even a removed one. Empty for an ID that this stack never gave.
    pub fn name(&self, id: LayerId) -> &str {
        self.names.get(id.0 as usize).map_or("", String::as_str)
    }

    /// The layer that tools should paint on. `None` only when the stack is empty.
    pub fn active(&self) -> Option<LayerId> {
        self.active
    }

    /// Makes a layer active. Returns false, and changes nothing, if it is not in the stack.
    pub fn set_active(&mut self, id: LayerId) -> bool {
        let present = self.get(id).is_some();
        if present {
            self.active = Some(id);
        }
        present
    }

    /// The layers, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LayerId, &Layer)> + Clone {
        self.layers.iter().map(|(id, layer)| (*id, layer))
    }

    /// The layers in order, to edit.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (LayerId, &mut Layer)> {
        self.layers.iter_mut().map(|(id, layer)| (*id, layer))
    }
}

/// Panics if the layer was removed; [`LayerStack::get`] does not.
impl std::ops::Index<LayerId> for LayerStack {
    type Output = Layer;

    fn index(&self, id: LayerId) -> &Layer {
        self.get(id).expect("the layer is not in this stack")
    }
}

impl std::ops::IndexMut<LayerId> for LayerStack {
    fn index_mut(&mut self, id: LayerId) -> &mut Layer {
        self.get_mut(id).expect("the layer is not in this stack")
    }
}

/// What one recording painted on the layers of a [`LayerStack`].
#[derive(Clone)]
pub struct StackPatch(Vec<(LayerId, LayerPatch)>);

/// Records paint on any layer. Adding and removing layers is not recorded.
impl Undoable for LayerStack {
    type Patch = StackPatch;

    fn begin(&mut self) {
        self.iter_mut().for_each(|(_, layer)| layer.begin());
    }

    fn finish(&mut self) -> Option<StackPatch> {
        let patches: Vec<_> =
            self.iter_mut().filter_map(|(id, layer)| Some((id, layer.finish()?))).collect();
        (!patches.is_empty()).then_some(StackPatch(patches))
    }

    fn swap(&mut self, patch: &mut StackPatch) {
        for (id, patch) in &mut patch.0 {
            if let Some(layer) = self.get_mut(*id) {
                layer.swap(patch);
            }
        }
    }
}

impl std::fmt::Debug for StackPatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StackPatch").finish_non_exhaustive()
    }
}
