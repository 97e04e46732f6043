mod build;
mod item;
mod near;
mod neighbours;
mod stale;
mod window;

pub use item::{Item, ItemChange, ItemId, Part};
pub use near::parts_near;

use std::collections::{BTreeMap, BTreeSet};

use hf_grid::{Cell, LayerId, LayerStack};

use crate::connector::Flight;
use crate::{Connector, ConnectorError, Landing};
use build::{Builder, Inputs};

/// What is built again as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Chunk(LayerId, Cell),
    Connector([Landing; 2]),
}

/// Keeps the boxes, meshes and colliders of a stack of layers up to date, and says what changed.
///
/// Shells and connectors join into one closed solid: where two touch, both lose the faces between
/// them. So an edit can change the shell of a storey that it touches, and no other.
///
/// It takes the layers' dirty chunks, so use one reconciler per stack. Adding or removing a layer,
/// or changing a layer's settings, builds that layer again, and the chunks of others near it.
///
/// ```
/// use hf_grid::{Layer, LayerStack};
/// use hf_synth::{ItemChange, ItemId, Reconciler};
///
/// let mut stack = LayerStack::new();
/// let yard = stack.add(Layer::new("yard"))?;
/// let mut scene = Reconciler::new();
///
/// stack[yard].fill([3, 3], true);
/// assert_eq!(scene.update(&mut stack, &[]), [ItemChange::Added(ItemId::Shell(yard, [0, 0]))]);
/// stack[yard].fill([4, 3], true);
/// assert_eq!(scene.update(&mut stack, &[]), [ItemChange::Changed(ItemId::Shell(yard, [0, 0]))]);
///
/// let (_, shell) = scene.parts().next().unwrap();
/// assert_eq!(shell.mesh.triangle_count(), 36);
/// assert_eq!(shell.colliders.len(), 5);
/// # Ok::<(), hf_grid::GridError>(())
/// ```
#[derive(Debug)]
pub struct Reconciler {
    boxes: bool,
    meshes: bool,
    window: Option<[[f64; 2]; 2]>,
    /// The window that the units were last chosen for.
    old_window: Option<[[f64; 2]; 2]>,
    units: BTreeMap<Unit, Vec<(ItemId, Item)>>,
    stale: BTreeSet<Unit>,
    seen: Vec<stale::Seen>,
    /// In the order of their ends.
    flights: Vec<Flight>,
    rejected: Vec<(Connector, ConnectorError)>,
    builder: Builder,
    changes: Vec<ItemChange>,
}

impl Default for Reconciler {
    fn default() -> Self {
        Self {
            boxes: false,
            meshes: true,
            window: None,
            old_window: None,
            units: BTreeMap::new(),
            stale: BTreeSet::new(),
            seen: Vec::new(),
            flights: Vec::new(),
            rejected: Vec::new(),
            builder: Builder::default(),
            changes: Vec::new(),
        }
    }
}

impl Reconciler {
    /// An empty scene that makes shells, connectors and heightmap floors, and no boxes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether to make floor and wall boxes. They are another form of the shells' floors and walls.
    pub fn with_boxes(mut self, boxes: bool) -> Self {
        self.seen.clear();
        self.stale.extend(self.units.keys());
        Self { boxes, ..self }
    }

    /// Sets whether to make shells and connectors. Heightmap floors are made either way.
    pub fn with_shells(mut self, shells: bool) -> Self {
        self.seen.clear();
        self.stale.extend(self.units.keys());
        Self { meshes: shells, ..self }
    }

    /// Keeps to the chunks and connectors whose middles lie from a least `[x, z]` up to, but not on, a
    /// greatest. Windows side by side share nothing, and together have what no window gives. The next
    /// update adds what has come into it, and removes what has left.
    pub fn set_window(&mut self, window: Option<[[f64; 2]; 2]>) {
        self.window = window;
    }

    /// Builds what has changed since the last call, and lists the differences, removals first.
    ///
    /// Connectors that fail [`Connector::check`] are [`rejected`](Self::rejected) until they pass. Of
    /// several with the same ends, only the first is built.
    pub fn update(&mut self, stack: &mut LayerStack, connectors: &[Connector]) -> &[ItemChange] {
        self.update_some(stack, connectors, usize::MAX)
    }

    /// Like [`Self::update`], but builds at most `limit` chunks and connectors, and leaves the rest
    /// [`pending`](Self::pending). Use it to show progress, to cancel, or to spread work over frames.
    pub fn update_some(
        &mut self,
        stack: &mut LayerStack,
        connectors: &[Connector],
        limit: usize,
    ) -> &[ItemChange] {
        self.changes.clear();
        let neighbours = self.find_stale(stack, connectors);
        self.keep_to_window(stack);
        let units: Vec<Unit> = std::iter::from_fn(|| self.stale.pop_first()).take(limit).collect();
        let inputs =
            Inputs::new(stack, &self.seen, &self.flights, &neighbours, self.boxes, self.meshes);
        for (&unit, items) in units.iter().zip(build_all(&mut self.builder, &units, &inputs)) {
            item::diff(&self.units.remove(&unit).unwrap_or_default(), &items, &mut self.changes);
            if !items.is_empty() {
                self.units.insert(unit, items);
            }
        }
        self.changes.sort_unstable();
        &self.changes
    }

    /// How many chunks and connectors [`Self::update_some`] has left to build.
    pub fn pending(&self) -> usize {
        self.stale.len()
    }

    /// The connectors that the last update left out, each with the reason.
    ///
    /// ```
    /// use hf_grid::{Layer, LayerStack};
    /// use hf_synth::{Connector, ConnectorError, Landing, Reconciler};
    ///
    /// let (mut stack, mut scene) = (LayerStack::new(), Reconciler::new());
    /// let layer = stack.add(Layer::new("bare"))?;
    /// let [from, to] = [[0, 0], [5, 0]].map(|cell| Landing { layer, cell });
    /// scene.update(&mut stack, &[Connector::new(from, to, Default::default())]);
    /// assert!(matches!(scene.rejected(), [(_, ConnectorError::NoFloor { .. })]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn rejected(&self) -> &[(Connector, ConnectorError)] {
        &self.rejected
    }

    /// The present state of an item.
    pub fn get(&self, id: ItemId) -> Option<&Item> {
        let items = self.units.get(&match id {
            ItemId::Floor(layer, rect) | ItemId::Ground(layer, rect) => {
                Unit::Chunk(layer, rect.chunk())
            }
            ItemId::Wall(layer, run) => Unit::Chunk(layer, run.chunk()),
            ItemId::Shell(layer, chunk) => Unit::Chunk(layer, chunk),
            ItemId::Connector(ends) => Unit::Connector(ends),
        })?;
        items.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| &items[index].1)
    }

    /// Every item, by layer and chunk, and then the connectors.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.units.values().flatten().map(|(id, item)| (*id, item))
    }

    /// The items that are meshes.
    pub fn parts(&self) -> impl Iterator<Item = (ItemId, &Part)> {
        self.items().filter_map(|(id, item)| match item {
            Item::Part(part) => Some((id, &**part)),
            Item::Box(_) => None,
        })
    }
}

fn build_all(builder: &mut Builder, units: &[Unit], inputs: &Inputs) -> Vec<Vec<(ItemId, Item)>> {
    // A pointer move's few chunks are quicker on the builder that is already warm.
    #[cfg(feature = "parallel")]
    if units.len() > 16 {
        use rayon::prelude::*;
        let build = |builder: &mut Builder, &unit| builder.build(unit, inputs);
        return units.par_iter().map_init(Builder::default, build).collect();
    }
    units.iter().map(|&unit| builder.build(unit, inputs)).collect()
}
