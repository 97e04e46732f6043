//! Pixel brushes.

use hf_forge::{Canvas, Image};
use hf_io::Error;
use hf_io::forge::{decode_image, encode_image};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twox_hash::XxHash3_128;

use super::files::{Content, History, Manner};
use super::folder::FilePath;
use super::reply::Failure;

const MAX_POINTS: usize = 1024;

/// Rows of RGBA.
#[derive(PartialEq, Deserialize, Serialize)]
pub struct Pixels {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Pixels {
    fn of(canvas: &Canvas) -> Self {
        Self { width: canvas.image().size()[0], pixels: canvas.image().pixels().to_vec() }
    }

    fn image(&self) -> Result<Image, hf_forge::Problem> {
        Image::new(self.width, self.pixels.clone())
    }

    /// Fails unless it has a size that a brush may have.
    fn canvas(&self) -> Result<Canvas, Failure> {
        Ok(Canvas::from_image(self.image()?)?)
    }

    /// With as much of the picture in its corner as fits.
    fn resized(&self, [width, height]: [u8; 2]) -> Result<Self, Failure> {
        let [width, height] = [width, height].map(usize::from);
        let pixel = |index: usize| {
            let (x, y) = (index % width, index / width);
            self.pixels.get(y * self.width + x).filter(|_| x < self.width).copied()
        };
        let pixels = (0..width * height).map(|index| pixel(index).unwrap_or_default()).collect();
        Ok(Self::of(&Self { width, pixels }.canvas()?))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Edit {
    Paint(Paint),
    Width(u8),
    Height(u8),
    Square(u8),
}

#[derive(Deserialize)]
struct Paint {
    mirror: [bool; 2],
    wrap: bool,
    /// Fills from each point, and draws no line between them.
    fill: bool,
    points: Vec<[i16; 2]>,
    color: [u8; 4],
}

impl Paint {
    fn on(self, pixels: &Pixels) -> Result<Pixels, Failure> {
        let Self { mirror, wrap, fill, points, color } = self;
        if points.len() > MAX_POINTS {
            return Err(Failure::bad_input(format!("a line may have {MAX_POINTS} points")));
        }
        let mut canvas = pixels.canvas()?;
        canvas.set_mirror(mirror);
        canvas.set_wrap(wrap);
        for (index, &point) in points.iter().enumerate() {
            match fill {
                true => canvas.fill(point, color),
                false => canvas.line(points[index.saturating_sub(1)], point, color),
            }
        }
        Ok(Pixels::of(&canvas))
    }
}

pub struct OpenBrush(History<Pixels>);

impl OpenBrush {
    pub fn new(pixels: Pixels) -> Result<Self, Failure> {
        pixels.canvas().map(|_| Self(History::new(pixels)))
    }

    pub fn read(path: &FilePath, png: &[u8]) -> Result<Self, Error> {
        let canvas =
            decode_image(png).and_then(|image| Canvas::from_image(image).map_err(Error::new));
        Ok(Self(History::new(Pixels::of(&canvas.map_err(|error| error.in_file(path))?))))
    }
}

impl Content for OpenBrush {
    fn edit(&mut self, edit: Value, manner: &Manner) -> Result<Option<String>, Failure> {
        let old = self.0.now();
        let [width, height] = [old.width, old.pixels.len() / old.width].map(|side| side as u8);
        let new = match serde_json::from_value(edit)? {
            Edit::Paint(paint) => paint.on(old)?,
            Edit::Width(width) => old.resized([width, height])?,
            Edit::Height(height) => old.resized([width, height])?,
            Edit::Square(side) => old.resized([side; 2])?,
        };
        if new == *old {
            return Ok(None);
        }
        self.0.advance(new, manner.joins);
        self.to_json().map(Some)
    }

    fn replay(&mut self, change: &str, joins: bool) -> Result<(), Failure> {
        let pixels: Pixels = serde_json::from_str(change)?;
        pixels.canvas().map(|_| self.0.advance(pixels, joins))
    }

    fn undo(&mut self) -> bool {
        self.0.undo()
    }

    fn redo(&mut self) -> bool {
        self.0.redo()
    }

    fn steps(&self) -> [usize; 2] {
        self.0.steps()
    }

    fn to_json(&self) -> Result<String, Failure> {
        Ok(serde_json::to_string(self.0.now())?)
    }

    fn hash(&self) -> u128 {
        XxHash3_128::oneshot(self.to_json().unwrap_or_default().as_bytes())
    }

    fn to_file(&self, _: Option<&[u8]>) -> Result<Vec<u8>, Error> {
        encode_image(&self.0.now().image().map_err(Error::new)?)
    }

    fn describe(&mut self) -> Result<Value, Failure> {
        Ok(json!({"content": self.0.now()}))
    }
}
