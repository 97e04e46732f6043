use hf_grid::Undoable;

use crate::{Image, Problem};

/// A small image to draw a decal on. [`hf_grid::History`] gives it undo and redo.
///
/// ```
/// let (mut canvas, mut history) = (hf_forge::Canvas::new([5, 4])?, hf_grid::History::new());
/// canvas.set_mirror([true, false]);
/// history.record(&mut canvas, |canvas| canvas.line([0, 0], [2, 2], [40, 120, 30, 255]));
/// assert_eq!(canvas.pixel([4, 0]), Some([40, 120, 30, 255]));
///
/// history.undo(&mut canvas);
/// assert_eq!(canvas.pixel([4, 0]), Some([0; 4]));
/// # Ok::<(), hf_forge::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    image: Image,
    mirror: [bool; 2],
    wraps: bool,
    before: Option<Image>,
}

/// The other state of a [`Canvas`].
#[derive(Clone, Debug)]
pub struct CanvasPatch(Image);

impl Canvas {
    /// The greatest width and height.
    pub const MAX_SIDE: usize = 64;

    /// A transparent canvas of this width and height, each from 1 to [`Self::MAX_SIDE`].
    pub fn new(size: [usize; 2]) -> Result<Self, Problem> {
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            let ([width, height], most) = (size, Self::MAX_SIDE);
            let message =
                format!("a canvas has 1 to {most} pixels a side, got {width} by {height}");
            return Err(Problem::new(message));
        }
        let image = Image::from_fn(size, |_| [0; 4]);
        Ok(Self { image, mirror: [false; 2], wraps: false, before: None })
    }

    /// A canvas that starts as a decal. Fails past [`Self::MAX_SIDE`].
    pub fn from_image(image: Image) -> Result<Self, Problem> {
        Self::new(image.size()).map(|blank| Self { image, ..blank })
    }

    /// What has been drawn.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Sets whether paint is mirrored from left to right, and from top to bottom.
    pub fn set_mirror(&mut self, mirror: [bool; 2]) {
        self.mirror = mirror;
    }

    /// Sets whether paint that leaves by one edge comes in by the opposite one.
    pub fn set_wrap(&mut self, wraps: bool) {
        self.wraps = wraps;
    }

    /// The colour at a column and a row, unless they are off a canvas that does not wrap.
    pub fn pixel(&self, at: [i16; 2]) -> Option<[u8; 4]> {
        self.inside(at.map(i32::from)).map(|at| self.image.get(at))
    }

    /// Replaces one pixel. A transparent colour erases it.
    pub fn paint(&mut self, at: [i16; 2], color: [u8; 4]) {
        self.line(at, at, color);
    }

    /// Paints a line of one pixel's width, with both its ends.
    pub fn line(&mut self, from: [i16; 2], to: [i16; 2], color: [u8; 4]) {
        let span = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
        let steps = span[0].abs().max(span[1].abs()).max(1);
        for step in 0..=steps {
            let along = |axis: usize| (2 * step * span[axis] + steps).div_euclid(2 * steps) as i32;
            if let Some(at) = self.inside([0, 1].map(|axis| i32::from(from[axis]) + along(axis))) {
                self.put(at, color);
            }
        }
    }

    /// Paints the pixels of one colour that join `at` by their sides.
    pub fn fill(&mut self, at: [i16; 2], color: [u8; 4]) {
        let (was, mut seen) = (self.image.clone(), vec![false; self.image.pixels.len()]);
        let (old, mut open) = (self.pixel(at), vec![at.map(i32::from)]);
        while let Some(next) = open.pop() {
            let Some(at) = self.inside(next).filter(|&at| Some(was.get(at)) == old) else {
                continue;
            };
            if !std::mem::replace(&mut seen[at[1] * was.width + at[0]], true) {
                self.put(at, color);
                let [x, y] = at.map(|c| c as i32);
                open.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
            }
        }
    }

    fn inside(&self, at: [i32; 2]) -> Option<[usize; 2]> {
        let wrapped = [0, 1].map(|axis| at[axis].rem_euclid(self.image.size()[axis] as i32));
        (self.wraps || wrapped == at).then(|| wrapped.map(|c| c as usize))
    }

    fn put(&mut self, at: [usize; 2], color: [u8; 4]) {
        let size = self.image.size();
        let [columns, rows] = [0, 1].map(|axis| {
            [at[axis], if self.mirror[axis] { size[axis] - 1 - at[axis] } else { at[axis] }]
        });
        for y in rows {
            for x in columns {
                self.image.pixels[y * size[0] + x] = color;
            }
        }
    }
}

impl Undoable for Canvas {
    type Patch = CanvasPatch;

    fn begin(&mut self) {
        self.before.get_or_insert_with(|| self.image.clone());
    }

    fn finish(&mut self) -> Option<CanvasPatch> {
        self.before.take().filter(|before| *before != self.image).map(CanvasPatch)
    }

    fn swap(&mut self, patch: &mut CanvasPatch) {
        std::mem::swap(&mut self.image, &mut patch.0);
    }
}
