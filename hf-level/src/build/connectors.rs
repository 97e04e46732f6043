use hf_synth::{Connector, ConnectorStyle, Landing, find_connectors};

use super::{Builder, Ids};
use crate::document::{AutoConnectors, ConnectorDef, ConnectorEnd, FloorDef};
use crate::problem::Place;
use crate::{Level, Problem};

impl Builder<'_> {
    pub(super) fn connectors(&mut self, level: &Level) -> Result<(), Problem> {
        let mut ids = Ids::default();
        for (index, def) in level.connectors.iter().enumerate() {
            let place = Place::root("connectors").index(index);
            ids.claim(def.id.as_deref(), &place)?;
            if def.enabled != Some(false) {
                self.connector(def, &level.floors, &place)?;
            }
        }
        if let Some(auto) =
            level.auto_connectors.as_ref().filter(|auto| auto.enabled != Some(false))
        {
            let place = Place::root("auto_connectors");
            let mut found =
                find_connectors(&self.scene.layers, style(auto, &place)?, &self.scene.connectors);
            let layers = |connector: &Connector| connector.ends().map(|end| end.layer);
            found.retain(|new| {
                self.scene.connectors.iter().all(|by_hand| layers(by_hand) != layers(new))
            });
            if found.is_empty() {
                self.warn(&place, "found no floor's edge with room for a connector below it");
            }
            self.scene.connectors.append(&mut found);
        }
        Ok(())
    }

    fn connector(
        &mut self,
        def: &ConnectorDef,
        floors: &[FloorDef],
        place: &Place,
    ) -> Result<(), Problem> {
        let landing = |end: &ConnectorEnd, key| {
            let layer = self.layer_named(&end.layer, floors, &place.key(key).key("layer"));
            layer.map(|layer| layer.map(|layer| Landing { layer, cell: end.cell }))
        };
        // A connector is hidden along with either of its layers.
        let (Some(from), Some(to)) = (landing(&def.from, "from")?, landing(&def.to, "to")?) else {
            return Ok(());
        };
        let ConnectorDef { kind, width, step_height, headroom, step_colliders, .. } = *def;
        let settings =
            AutoConnectors { enabled: None, kind, width, step_height, headroom, step_colliders };
        let connector = Connector::new(from, to, style(&settings, place)?);
        place.check(connector.check(&self.scene.layers))?;
        if self.scene.connectors.iter().any(|other| other.ends() == connector.ends()) {
            return Err(place.problem("an earlier connector has the same ends"));
        }
        self.scene.connectors.push(connector);
        Ok(())
    }
}

fn style(def: &AutoConnectors, place: &Place) -> Result<ConnectorStyle, Problem> {
    let style = ConnectorStyle::default()
        .with_step_colliders(def.step_colliders)
        .with_kind(def.kind.into());
    let style = place.set("width", style, def.width, ConnectorStyle::with_width)?;
    let style =
        place.set("step_height", style, def.step_height, ConnectorStyle::with_step_height)?;
    place.set("headroom", style, def.headroom, ConnectorStyle::with_headroom)
}
