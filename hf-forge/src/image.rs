use crate::Problem;

/// Rows of 8-bit RGBA pixels from the top down, with alpha that is not premultiplied.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The most pixels that an image or an atlas may have: a square of 8,192.
    pub const MAX_PIXELS: usize = 8192 * 8192;

    /// Takes one or more whole rows of `width` pixels. Fails at a part of a row, or past
    /// [`Self::MAX_PIXELS`].
    pub fn new(width: usize, pixels: Vec<[u8; 4]>) -> Result<Self, Problem> {
        if pixels.is_empty() || !pixels.len().is_multiple_of(width) {
            let count = pixels.len();
            return Err(Problem::new(format!("{count} pixels do not make rows of {width}")));
        }
        Self::check_size([width, pixels.len() / width]).map(|()| Self { width, pixels })
    }

    /// Fails if an image of this width and height would be past [`Self::MAX_PIXELS`].
    pub fn check_size([width, height]: [usize; 2]) -> Result<(), Problem> {
        match width.saturating_mul(height) {
            ..=Self::MAX_PIXELS => Ok(()),
            _ => Err(Problem::new(format!(
                "{width} by {height} pixels are more than the limit, a square of 8192"
            ))),
        }
    }

    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width]
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub(crate) fn from_fn(
        [width, height]: [usize; 2],
        mut pixel: impl FnMut([usize; 2]) -> [u8; 4],
    ) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel([x, y])));
        }
        Self { width, pixels }
    }

    pub(crate) fn get(&self, [x, y]: [usize; 2]) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    /// Resamples by taking the nearest pixel.
    pub(crate) fn picked(&self, size: [usize; 2]) -> Self {
        let own = self.size().map(|side| side as u64);
        let source =
            |at: usize, axis: usize| (2 * at as u64 + 1) * own[axis] / (2 * size[axis] as u64);
        Self::from_fn(size, |[x, y]| self.get([source(x, 0) as usize, source(y, 1) as usize]))
    }

    /// Resamples with a tent filter, which reads round the edges if the image `repeats`.
    pub(crate) fn filtered(&self, size: [usize; 2], repeats: bool) -> Self {
        if size == self.size() {
            return self.clone();
        }
        let [columns, rows] = [0, 1].map(|axis| taps(self.size()[axis], size[axis], repeats));
        Self::from_fn(size, |[x, y]| {
            let (mut sum, mut total) = ([0.0; 4], 0.0);
            for &(row, row_weight) in &rows[y] {
                for &(column, weight) in &columns[x] {
                    let [r, g, b, alpha] = self.get([column, row]).map(f64::from);
                    let share = weight * row_weight * alpha;
                    sum = [
                        sum[0] + r * share,
                        sum[1] + g * share,
                        sum[2] + b * share,
                        sum[3] + share,
                    ];
                    total += weight * row_weight;
                }
            }
            let [r, g, b, _] = sum.map(|channel| channel / sum[3].max(1e-9));
            [r, g, b, sum[3] / total].map(|channel| (channel + 0.5) as u8)
        })
    }
}

/// For each new pixel along one axis, the old ones that it reads, with their weights.
fn taps(from: usize, to: usize, repeats: bool) -> Vec<Vec<(usize, f64)>> {
    let step = from as f64 / to as f64;
    let (radius, last) = (step.max(1.0), from as i64 - 1);
    let around = |at: usize| {
        let centre = (at as f64 + 0.5) * step - 0.5;
        let tap = |source: i64| {
            let inside = if repeats { source.rem_euclid(last + 1) } else { source.clamp(0, last) };
            (inside as usize, 1.0 - (source as f64 - centre).abs() / radius)
        };
        ((centre - radius).ceil() as i64..=(centre + radius).floor() as i64).map(tap).collect()
    };
    (0..to).map(around).collect()
}
