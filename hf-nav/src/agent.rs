use hf_grid::InvalidValue;

/// Who walks: an upright capsule, and what it can get over. Every value of this type is valid.
///
/// ```
/// let troll = hf_nav::Agent::new(0.9, 3.2)?.with_climb(0.7)?;
/// assert_eq!(troll.cell(), 0.3);
///
/// let error = hf_nav::Agent::new(0.0, 1.8).unwrap_err();
/// assert_eq!(error.name(), "the agent's radius");
/// # Ok::<(), hf_grid::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) climb: f32,
    pub(crate) slope: f32,
    pub(crate) drop: f32,
    pub(crate) cell: f64,
    /// Whether water over its head is only deep. That is so for an [`Explainer`](crate::Explainer)'s trial.
    pub(crate) swims: bool,
}

impl Default for Agent {
    /// A person: 0.3 m in radius and 1.8 m tall.
    fn default() -> Self {
        Self::sized(0.3, 1.8)
    }
}

impl Agent {
    /// An agent of this size in metres. It climbs two ninths of its height, drops five sixths of it,
    /// and walks up 45°, and its cells are a third of its radius.
    ///
    /// Fails unless the radius is from 0.01 to 100 and the height from 0.02 to 200.
    pub fn new(radius: f32, height: f32) -> Result<Self, InvalidValue> {
        let radius = InvalidValue::check("the agent's radius", radius, 0.01..=100.0, "m")?;
        let height = InvalidValue::check("the agent's height", height, 0.02..=200.0, "m")?;
        Ok(Self::sized(radius, height))
    }

    fn sized(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            climb: rounded(height / 4.5) as f32,
            slope: std::f32::consts::FRAC_PI_4,
            drop: rounded(height / 1.2) as f32,
            cell: rounded(radius / 3.0),
            swims: false,
        }
    }

    /// Sets the highest step that it walks up or down. Fails unless that is from 0 to nine tenths of
    /// its height.
    pub fn with_climb(self, metres: f32) -> Result<Self, InvalidValue> {
        let climb = InvalidValue::check("the agent's climb", metres, 0.0..=0.9 * self.height, "m")?;
        Ok(Self { climb, ..self })
    }

    /// Sets the steepest ground that it walks on, in radians. Fails unless that is from 0° to 85°.
    pub fn with_slope(self, radians: f32) -> Result<Self, InvalidValue> {
        let degrees = rounded(radians.to_degrees()) as f32;
        InvalidValue::check("the agent's slope", degrees, 0.0..=85.0, "degrees")?;
        Ok(Self { slope: radians, ..self })
    }

    /// Sets the highest ledge that it jumps down from. With 0 it never does. Fails past 1,000 m.
    pub fn with_drop(self, metres: f32) -> Result<Self, InvalidValue> {
        Ok(Self { drop: InvalidValue::check("the agent's drop", metres, 0.0..=1e3, "m")?, ..self })
    }

    /// Sets the side of the cells in which the world is measured. A gap has to be up to three cells
    /// wider than the agent, and halving them makes four times the work. Fails unless it is from a
    /// sixteenth of the radius to all of it.
    pub fn with_cell(self, metres: f32) -> Result<Self, InvalidValue> {
        let cell = InvalidValue::check("the cell", metres, self.radius / 16.0..=self.radius, "m")?;
        Ok(Self { cell: rounded(cell), ..self })
    }

    /// Its radius, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Its height, in metres.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// The highest step that it takes, in metres.
    pub fn climb(&self) -> f32 {
        self.climb
    }

    /// The steepest ground that it walks on, in radians.
    pub fn slope(&self) -> f32 {
        self.slope
    }

    /// The highest ledge that it jumps down from, in metres.
    pub fn greatest_drop(&self) -> f32 {
        self.drop
    }

    /// The side of a cell, in metres.
    pub fn cell(&self) -> f32 {
        self.cell as f32
    }

    /// The side of a tile, in metres. Tile `[0, 0]` has its least corner at the origin.
    pub fn tile_size(&self) -> f64 {
        self.cell * f64::from(crate::tile::TILE_CELLS)
    }

    /// How far outside a tile a body can have a say in it, in metres.
    pub fn tile_margin(&self) -> f64 {
        self.cell * self.border() as f64
    }

    /// How far the polygons may lie above or below the ground, in metres.
    pub fn height_error(&self) -> f32 {
        self.height / 9.0
    }

    /// The cells that it keeps between its middle and a wall.
    pub(crate) fn radius_in_cells(&self) -> usize {
        (f64::from(self.radius) / self.cell - 0.5001).ceil().max(1.0) as usize
    }

    /// The cells round a tile that are measured with it: far enough to see where a drop lands.
    pub(crate) fn border(&self) -> usize {
        2 * self.radius_in_cells() + 4
    }

    /// The most that walkable ground rises over one cell.
    pub(crate) fn rise_per_cell(&self) -> f64 {
        // Ground of exactly the slope is walkable, whichever way its heights were rounded.
        (libm::tan(self.slope.into()) + 1e-3) * self.cell
    }
}

/// To the hundredth of a millimetre, so that tiles of 0.1 m cells start at round places.
fn rounded(metres: f32) -> f64 {
    (f64::from(metres) * 1e5).round() / 1e5
}
