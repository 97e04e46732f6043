//! Where a world's floors and connectors lie, so that a region takes only those near it.

use hf_grid::{CellRect, Layer, LayerId, LayerStack};
use hf_synth::Connector;

use super::hashes::with_files;
use crate::document::file_stem;
use crate::evaluator::Program;
use crate::extent::{
    Extent, extent_of_cells, extent_of_cuboid, holds, meet, middle, rounded_out, union,
};
use crate::hash::{Key, content_hash};
use crate::snapshot::copy_cells;
use crate::{Resolver, Scene};

#[derive(Clone, Copy)]
enum What {
    Chunk(LayerId, CellRect),
    Connector(Connector),
}

/// A chunk of a layer, or a connector.
pub(super) struct Piece {
    what: What,
    /// Round all that its mesh can touch.
    extent: Extent,
    /// It belongs to the region that has this.
    middle: [f64; 2],
    pub hash: u128,
}

pub(super) struct Floors {
    /// Every layer, with no cells.
    blank: LayerStack,
    /// By layer and chunk, and then the connectors.
    pieces: Vec<Piece>,
}

impl Floors {
    pub fn new(scene: &Scene, program: &Program, files: &mut dyn Resolver) -> Self {
        let (mut blank, mut pieces) = (scene.layers.clone(), Vec::new());
        let mut hashes = std::collections::BTreeMap::new();
        for (id, layer) in scene.layers.iter() {
            // This covers all of a layer but for its cells.
            let (keys, names) = program.layer_sources(id);
            let hash = *hashes.entry(id).or_insert(with_files(keys, names, files));
            blank[id] = without_cells(layer);
            pieces.extend(layer.chunks().into_iter().map(|chunk| {
                let cells = CellRect::of_chunk(chunk, layer.chunk_size());
                let extent = rounded_out(extent_of_cells(layer, cells.grown(layer.reach())));
                let (middle, hash) =
                    (middle(extent_of_cells(layer, cells)), hash_of(layer, cells, hash));
                Piece { what: What::Chunk(id, cells), extent, middle, hash }
            }));
        }
        for &connector in &scene.connectors {
            let Ok(room) = connector.cuboid(&scene.layers) else { continue };
            let (mut key, mut extent) = (Key::default(), extent_of_cuboid(&room));
            key.add(content_hash(&crate::document::AutoConnectors::from(connector.style())));
            if let Some(look) = scene.connector_looks.get(&connector.ends()) {
                let file = file_stem(&look.name).map(|_| look.name.clone());
                key.add(with_files(content_hash(&look.name), file.as_slice(), files));
            }
            let middle = middle(extent);
            for end in connector.ends() {
                key.add(hashes[&end.layer]);
                key.add_rect(end.cell.into());
                extent = union(extent, extent_of_cells(&scene.layers[end.layer], end.cell.into()));
            }
            pieces.push(Piece {
                what: What::Connector(connector),
                extent: rounded_out(extent),
                middle,
                hash: key.finish(),
            });
        }
        Self { blank, pieces }
    }

    /// Round an extent, and round each piece whose middle is in it.
    pub fn round_own(&self, owned: Extent) -> Extent {
        let own = self.pieces.iter().filter(|piece| meet(rounded_out([piece.middle; 2]), owned));
        own.fold(owned, |all, piece| union(all, piece.extent))
    }

    /// The pieces that bear on those in `owned`, or on those that meet `cut`, or that lie in `obstacles`.
    pub fn near(&self, owned: Extent, cut: Option<Extent>, obstacles: Extent) -> Vec<&Piece> {
        let all = || self.pieces.iter();
        // Rounding decides a middle that is right on the border, so both sides have such a piece.
        let is_cut = |piece: &Piece| cut.is_some_and(|cut| meet(piece.extent, cut));
        let own =
            all().filter(|piece| meet(rounded_out([piece.middle; 2]), owned) || is_cut(piece));
        let touched = own.fold(obstacles, |all, piece| union(all, piece.extent));
        // A connector is built only where its landings are.
        let is_connector = |piece: &&Piece| matches!(piece.what, What::Connector(_));
        let connectors = all().filter(is_connector).filter(|piece| meet(piece.extent, touched));
        let landed = connectors.fold(touched, |all, piece| union(all, piece.extent));
        all()
            .filter(|one| meet(one.extent, if is_connector(one) { touched } else { landed }))
            .collect()
    }

    /// The layers and connectors of a whole scene, with only these pieces.
    pub fn only<'a>(
        &self,
        whole: &Scene,
        pieces: impl Iterator<Item = &'a Piece>,
    ) -> (LayerStack, Vec<Connector>) {
        let (mut layers, mut connectors) = (self.blank.clone(), Vec::new());
        for piece in pieces {
            match piece.what {
                What::Chunk(id, cells) => copy_chunk(&whole.layers[id], &mut layers[id], cells),
                What::Connector(connector) => connectors.push(connector),
            }
        }
        (layers, connectors)
    }
}

impl Piece {
    pub fn is_in(&self, owned: Extent) -> bool {
        holds(owned, self.middle)
    }

    pub fn layers(&self) -> Vec<LayerId> {
        match self.what {
            What::Chunk(id, _) => vec![id],
            What::Connector(connector) => connector.ends().map(|end| end.layer).into(),
        }
    }
}

/// The edges along a chunk's far sides belong to cells beyond it, which may be in no chunk.
fn copy_chunk(from: &Layer, to: &mut Layer, cells: CellRect) {
    copy_cells(from, to, cells);
    for (edge, state) in from.edges_in(cells.grown(1)).filter(|(_, state)| state.opening.is_some())
    {
        state.openings().for_each(|opening| _ = to.add_opening(edge, opening));
    }
}

fn without_cells(layer: &Layer) -> Layer {
    let mut blank = Layer::new(layer.name());
    let copied =
        blank.set_grid(*layer.grid()).and_then(|()| blank.set_structure(*layer.structure()));
    copied
        .and_then(|()| blank.set_chunk_size(layer.chunk_size()))
        .expect("they were set so before");
    blank.set_heightmap(layer.heightmap().cloned());
    blank.slots_mut().clone_from(layer.slots());
    blank
}

fn hash_of(layer: &Layer, cells: CellRect, layer_hash: u128) -> u128 {
    let mut key = Key::default();
    key.add(layer_hash);
    key.add_rect(cells);
    for (_, part) in cells.split(64) {
        let ([width, depth], mut rows) = (part.size(), [0; 64]);
        layer.cells().read_strip(part.min(), &mut rows[..depth]);
        key.add_bytes(rows.map(|row| (row << (64 - width)).to_le_bytes())[..depth].as_flattened());
    }
    let has_more = layer.may_have_paint(cells) || layer.may_have_wall_heights(cells);
    for cell in cells.cells().take_while(|_| has_more) {
        let (paint, wall) = (layer.paint(cell), layer.wall_height(cell));
        if paint != Default::default() || wall.is_some() {
            key.add_rect(cell.into());
            key.add_bytes(&[paint.material]);
            key.add_bytes(&paint.blend);
            key.add_bytes(&wall.map_or(u32::MAX, f32::to_bits).to_le_bytes());
        }
    }
    for (edge, state) in layer.edges_in(cells.grown(1)) {
        let openings: Vec<_> = state.openings().map(|gap| (gap.sill(), gap.height())).collect();
        key.add(content_hash(&(edge.cells(), state.partition, openings)));
    }
    key.finish()
}
