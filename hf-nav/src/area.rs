use std::sync::Arc;

use hf_grid::InvalidValue;

/// What a surface is to those who walk on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    material: Arc<str>,
    cost: f32,
    door: Option<Arc<str>>,
}

impl Default for Area {
    /// It has no material, and a cost of 1.
    fn default() -> Self {
        Self::new("")
    }
}

impl Area {
    /// A surface of a material, with a cost of 1.
    pub fn new(material: impl Into<Arc<str>>) -> Self {
        Self { material: material.into(), cost: 1.0, door: None }
    }

    /// Sets what a metre of it costs. Paths take the least cost, so a road has less than 1 and a bog
    /// more. Fails unless it is from 0.01 to 1,000.
    pub fn with_cost(self, cost: f32) -> Result<Self, InvalidValue> {
        Ok(Self { cost: InvalidValue::check("a cost", cost, 0.01..=1e3, "")?, ..self })
    }

    /// Keeps agents off it altogether.
    pub fn forbidden(self) -> Self {
        Self { cost: f32::INFINITY, ..self }
    }

    pub(crate) fn in_door(&self, name: &Arc<str>) -> Self {
        Self { door: Some(name.clone()), ..self.clone() }
    }

    /// The name of its material.
    pub fn material(&self) -> &str {
        &self.material
    }

    /// What a metre of it costs. That is infinite if it is forbidden.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The name of the door that it lies in, if any.
    pub fn door(&self) -> Option<&str> {
        self.door.as_deref()
    }
}
