//! The space that floors and connectors enclose, which the ground has to make way for.

use hf_grid::{Cell, CellRect, Layer, LayerStack, Transform};

use crate::connector::Flight;
use crate::shell::Section;
use crate::solid::{Label, Space, ticks};
use crate::{Connector, ConnectorError, Mesh, Mesher, Surface};

/// A millimetre, in ticks. A hollow starts this far above an underside, so that a floor which rests on
/// the ground cuts nothing. It ends twice as far above a top, so that storeys make one hollow, and no
/// ground is left level with a roof.
pub(crate) const PLAY: f64 = 10.0;

pub(crate) const HOLLOW: Label =
    Label { own: true, surface: Surface::Ground, rank: 0, chunk: [0; 2] };

impl Mesher {
    /// Replaces `out` with the closed surface round one chunk of a layer, with its walls and all between
    /// them, and returns its place. Without a ceiling it is at least `headroom` metres high. Those of
    /// neighbouring chunks overlap.
    ///
    /// ```
    /// let mut layer = hf_grid::Layer::new("cellar");
    /// layer.fill_rect(hf_grid::CellRect::new([0, 0], [3, 3]), true)?;
    /// let mut mesh = hf_synth::Mesh::default();
    /// hf_synth::Mesher::new().hollow(&layer, [0, 0], 0.0, &mut mesh);
    /// assert_eq!(mesh.triangle_count(), 12);
    /// assert!(mesh.positions.contains(&[4.2, 3.002, -0.2]));
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn hollow(
        &mut self,
        layer: &Layer,
        chunk: Cell,
        headroom: f32,
        out: &mut Mesh,
    ) -> Transform {
        let cells = CellRect::of_chunk(chunk, layer.chunk_size());
        let space = Space::new(layer, cells.min());
        let column = space.column(cells, [0.0; 2]);
        let window = column.grown(Section::of(layer).wall_thickness.max(PLAY));
        self.pieces.clear();
        self.shells.add_hollow((layer, &space), window, ticks(headroom.min(1e5)), &mut self.pieces);
        self.surfacer.mesh(&self.pieces, &space, column.max.x, out);
        space.transform()
    }

    /// Like [`Self::hollow`], round a connector and its headroom. Fails where [`Connector::check`] does.
    pub fn connector_hollow(
        &mut self,
        stack: &LayerStack,
        connector: &Connector,
        out: &mut Mesh,
    ) -> Result<Transform, ConnectorError> {
        let flight = Flight::new(stack, connector)?;
        self.pieces.clear();
        flight.add_hollow(&mut self.pieces);
        self.surfacer.mesh(&self.pieces, flight.space(), flight.space().cell(), out);
        Ok(flight.space().transform())
    }
}
