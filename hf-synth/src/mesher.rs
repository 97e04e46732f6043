use hf_grid::{Cell, CellRect, Layer, LayerStack, Transform};

use crate::connector::Flight;
use crate::ground::GroundScratch;
use crate::shell::{Section, ShellBuilder};
use crate::solid::{Bounds, Frame, Label, Pieces, Space, Surfacer};
use crate::sparse::SparseScratch;
use crate::{Collider, Connector, ConnectorError, Mesh, Surface};

/// Ticks round a mesh's own pieces within which other pieces are gathered.
pub(crate) const MARGIN: f64 = 2.0;

/// All that a mesh may have to join.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    /// Where two share a face, the later one shows.
    pub layers: &'a [&'a Layer],
    /// They rank below all layers, in this order.
    pub flights: &'a [Flight],
}

impl Surroundings<'_> {
    fn layer_rank(&self, index: usize) -> u32 {
        (self.flights.len() + index) as u32
    }
}

/// Makes meshes one at a time. Keep it, and the meshes that it fills: once warm it allocates nothing.
///
/// It meshes each thing alone. [`crate::Reconciler`] joins storeys and connectors.
#[derive(Debug, Default)]
pub struct Mesher {
    pub(crate) ground: GroundScratch,
    pub(crate) sparse: SparseScratch,
    pub(crate) shells: ShellBuilder,
    pub(crate) pieces: Pieces,
    pub(crate) surfacer: Surfacer,
}

impl Mesher {
    /// A mesher with empty buffers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces `out` with the floor, walls, partitions and ceiling of one chunk, and returns its
    /// place. The shells of all of [`Layer::chunks`] join into a closed solid.
    ///
    /// Walls go with the cells that they stand beside, so they can reach a little outside the chunk.
    /// UVs are metres in the layer's grid. Heights and thicknesses are rounded to 0.1 mm. A layer
    /// with a heightmap has no floor here: see [`Self::ground`]. [`Mesh::bake_occlusion`] makes the
    /// second UVs a lightmap layout.
    pub fn shell(&mut self, layer: &Layer, chunk: Cell, out: &mut Mesh) -> Transform {
        let alone = Surroundings { layers: &[layer], flights: &[] };
        self.joined_shell(alone, 0, chunk, out, None)
    }

    /// Replaces `out` with a ramp or stairs as a closed solid of its own, and returns its place. Fails
    /// where [`Connector::check`] does.
    pub fn connector(
        &mut self,
        stack: &LayerStack,
        connector: &Connector,
        out: &mut Mesh,
    ) -> Result<Transform, ConnectorError> {
        let flights = &[Flight::new(stack, connector)?];
        Ok(self.joined_flight(Surroundings { layers: &[], flights }, 0, out, &mut Vec::new()))
    }

    pub(crate) fn joined_shell(
        &mut self,
        around: Surroundings,
        index: usize,
        chunk: Cell,
        out: &mut Mesh,
        colliders: Option<&mut Vec<Collider>>,
    ) -> Transform {
        let (layer, rank) = (around.layers[index], around.layer_rank(index));
        let cells = CellRect::of_chunk(chunk, layer.chunk_size());
        let space = Space::new(layer, cells.min());
        let column = space.column(cells, [0.0; 2]);
        let window = column.grown(Section::of(layer).wall_thickness + MARGIN);

        let label = |owner, surface| Label { own: owner == chunk, surface, rank, chunk: owner };
        self.pieces.clear();
        self.shells.add_pieces(layer, &space, window, &Frame::IDENTITY, label, &mut self.pieces);

        out.clear();
        if let Some(own) = self.pieces.own_bounds() {
            self.add_surroundings(around, Some(index), None, &space, own.grown(MARGIN));
            self.surfacer.mesh(&self.pieces, &space, column.max.x, out);
            colliders.into_iter().for_each(|out| self.pieces.colliders(space.scale(), out));
        }
        space.transform()
    }

    pub(crate) fn joined_flight(
        &mut self,
        around: Surroundings,
        index: usize,
        out: &mut Mesh,
        colliders: &mut Vec<Collider>,
    ) -> Transform {
        let flight = &around.flights[index];
        let space = flight.space();
        self.pieces.clear();
        flight.add_collision(flight_label(index, true), &mut self.pieces);
        self.pieces.colliders(space.scale(), colliders);

        self.pieces.clear();
        self.add_surroundings(around, None, Some(index), space, flight.bounds(space).grown(MARGIN));
        self.surfacer.mesh(&self.pieces, space, space.cell(), out);
        space.transform()
    }

    /// Adds every layer but `done` where it touches `region`, carves room for the flights, and adds them.
    fn add_surroundings(
        &mut self,
        around: Surroundings,
        done: Option<usize>,
        own_flight: Option<usize>,
        space: &Space,
        region: Bounds,
    ) {
        for (index, &layer) in around.layers.iter().enumerate().filter(|&(i, _)| Some(i) != done) {
            let from_origin = Space::new(layer, [0, 0]);
            let near = from_origin.cells_under(space.frame_in(&from_origin).bounds(region));
            let theirs = Space::new(layer, near.min());
            let window = space.frame_in(&theirs).bounds(region);
            let own_heights = layer.may_have_wall_heights(near.grown(layer.reach()));
            let [bottom, top] = Section::of(layer).heights(own_heights);
            if window.min.y <= top && bottom <= window.max.y {
                let rank = around.layer_rank(index);
                let label = |chunk, surface| Label { own: false, surface, rank, chunk };
                let frame = theirs.frame_in(space);
                self.shells.add_pieces(layer, &theirs, window, &frame, label, &mut self.pieces);
            }
        }
        let near =
            || around.flights.iter().enumerate().filter(|(_, f)| f.bounds(space).touches(region));
        self.pieces.keep_touching(region);
        near().for_each(|(_, flight)| flight.carve(space, &mut self.pieces));
        for (index, flight) in near() {
            flight.add_solid(
                space,
                flight_label(index, Some(index) == own_flight),
                &mut self.pieces,
            );
        }
        self.pieces.keep_touching(region);
    }
}

fn flight_label(index: usize, own: bool) -> Label {
    Label { own, surface: Surface::Connector, rank: index as u32, chunk: [0; 2] }
}
