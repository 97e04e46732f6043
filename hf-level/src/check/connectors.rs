use std::collections::{BTreeMap, BTreeSet};

use hf_grid::LayerId;
use hf_synth::{Connector, ConnectorStyle, Landing, find_connectors_among};

use super::Checker;
use crate::document::Named;
use crate::document::{AutoConnectors, ConnectorDef, ConnectorEnd};
use crate::material::ConnectorLook;
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Problem, Scene};

impl Checker<'_> {
    /// Checks them again, and adds the first layer of each whose material changes to `restyled`.
    pub fn follow_connectors(
        &mut self,
        parts: Parts,
        restyled: &mut BTreeSet<LayerId>,
    ) -> Result<(), Problem> {
        let before = std::mem::take(&mut self.scene.connector_looks);
        let outcome = self.connectors(parts);
        let now = &self.scene.connector_looks;
        let changed =
            before.keys().chain(now.keys()).filter(|ends| before.get(*ends) != now.get(*ends));
        restyled.extend(changed.map(|[first, _]| first.layer));
        outcome
    }

    pub fn connectors(&mut self, parts: Parts) -> Result<(), Problem> {
        self.scene.connectors.clear();
        for (def, place, _) in parts.items("connectors", |level| &level.connectors) {
            if def.is_enabled() {
                self.connector(def, parts, &place)?;
            }
        }
        let named = self.scene.layers.iter().map(|(id, layer)| (layer.name().to_owned(), id));
        let by_name: BTreeMap<_, _> = named.collect();
        // Inner levels first, so that each keeps the stairs that it has alone.
        for part in parts.iter().collect::<Vec<_>>().into_iter().rev() {
            let auto = part.level.auto_connectors.as_ref();
            let Some(auto) = auto.filter(|auto| auto.enabled != Some(false)) else { continue };
            let place = part.place("auto_connectors");
            let from_prefix = by_name.range(part.prefix.to_owned()..);
            let own = from_prefix.take_while(|(name, _)| name.starts_with(part.prefix));
            let own: Vec<_> = own.map(|(_, &id)| id).collect();
            let Scene { layers, connectors, .. } = &*self.scene;
            let mut found = find_connectors_among(layers, &own, style(auto, &place)?, connectors);
            let layers = |connector: &Connector| connector.ends().map(|end| end.layer);
            found.retain(|new| self.scene.connectors.iter().all(|old| layers(old) != layers(new)));
            if found.is_empty() {
                self.warn(
                    hf_grid::ProblemKind::NoEffect,
                    &place,
                    "found no floor's edge with room for a connector below it",
                );
            }
            self.dress_connectors(&found, auto.material.as_deref(), &place)?;
            self.scene.connectors.append(&mut found);
        }
        Ok(())
    }

    fn connector(
        &mut self,
        def: &ConnectorDef,
        parts: Parts,
        place: &Place,
    ) -> Result<(), Problem> {
        let landing = |end: &ConnectorEnd, key| {
            let layer = self.layer_named(&end.layer, parts, &place.key(key).key("layer"));
            layer.map(|layer| layer.map(|layer| Landing { layer, cell: end.cell }))
        };
        // A connector is hidden along with either of its layers.
        let (Some(from), Some(to)) = (landing(&def.from, "from")?, landing(&def.to, "to")?) else {
            return Ok(());
        };
        let ConnectorDef { kind, width, step_height, headroom, step_colliders, .. } = *def;
        let settings = AutoConnectors {
            kind,
            width,
            step_height,
            headroom,
            step_colliders,
            ..AutoConnectors::new()
        };
        let connector = Connector::new(from, to, style(&settings, place)?);
        place.check(connector.check(&self.scene.layers))?;
        if self.scene.connectors.iter().any(|other| other.ends() == connector.ends()) {
            return Err(place.problem("an earlier connector has the same ends"));
        }
        self.scene.connectors.push(connector);
        self.dress_connectors(&[connector], def.material.as_deref(), place)
    }

    fn dress_connectors(
        &mut self,
        connectors: &[Connector],
        name: Option<&str>,
        place: &Place,
    ) -> Result<(), Problem> {
        let Some(name) = name else { return Ok(()) };
        let material = self.scene.palette.get(name, &place.key("material"), &mut self.files)?;
        let look = ConnectorLook { name: name.to_owned(), material };
        self.scene.connector_looks.extend(connectors.iter().map(|one| (one.ends(), look.clone())));
        Ok(())
    }
}

impl From<ConnectorStyle> for AutoConnectors {
    fn from(style: ConnectorStyle) -> Self {
        let usual = ConnectorStyle::default();
        Self {
            enabled: None,
            kind: style.kind(),
            width: Some(style.width()).filter(|&own| own != usual.width()),
            step_height: Some(style.step_height()).filter(|&own| own != usual.step_height()),
            headroom: Some(style.headroom()).filter(|&own| own != usual.headroom()),
            step_colliders: style.has_step_colliders(),
            material: None,
        }
    }
}

fn style(def: &AutoConnectors, place: &Place) -> Result<ConnectorStyle, Problem> {
    let style =
        ConnectorStyle::default().with_step_colliders(def.step_colliders).with_kind(def.kind);
    let style = place.set("width", style, def.width, ConnectorStyle::with_width)?;
    let style =
        place.set("step_height", style, def.step_height, ConnectorStyle::with_step_height)?;
    place.set("headroom", style, def.headroom, ConnectorStyle::with_headroom)
}
