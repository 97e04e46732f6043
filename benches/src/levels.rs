use hf_grid::Seed;
use hf_level::document::*;
use hf_level::{Action, Change, Document, LiveScene, NoFiles, Update};

/// Local edits on each square of 1,024² samples.
const EDITS: u64 = 1000;

/// A level of local strokes and shapes, and its live scene.
pub struct EditedLevel {
    /// The level.
    pub document: Document,
    /// Its scene, which is up to date.
    pub live: LiveScene,
}

/// Edit `index` of a square. The first square is the same in levels of every size.
fn local_edit(square: [u32; 2], index: u64, shift: f32) -> TerrainEdit {
    let seed = Seed::new(index).at(square.map(|c| c as i32));
    let draw = |which, least: f32, most: f32| least + (most - least) * seed.mix(which).unit();
    let [x, z] = [0, 1].map(|i| square[i] as f32 * 1024.0 + draw(i as u64, 0.0, 1024.0) + shift);
    let path = [[x, z], [x + draw(2, -30.0, 30.0), z + draw(3, -30.0, 30.0)]];
    let (id, radius) = (format!("{square:?} {index}"), draw(4, 6.0, 16.0));
    let brush = BrushDef::new().radius(radius);
    match index % 8 {
        0..=2 => TerrainEdit::Raise(Lift::new(draw(5, -1.0, 1.0)).id(id).path(path).brush(brush)),
        3 | 4 => TerrainEdit::Smooth(Smooth::new().id(id).path(path).brush(brush)),
        5 => TerrainEdit::Flatten(Flatten::new().id(id).path(path).brush(brush)),
        6 => TerrainEdit::Paint(PaintDef::new("rock").id(id).path(path).brush(brush)),
        _ => TerrainEdit::Circle(Circle::new(radius).id(id).at([x, z]).height(6.0).skirt(radius)),
    }
}

impl EditedLevel {
    /// A level of `squares` times 1,024 quads a side, with 1,000 edits in each square, mixed together.
    pub fn level(squares: u32) -> Level {
        let all =
            move |index| (0..squares * squares).map(move |n| ([n % squares, n / squares], index));
        let edits: Vec<_> =
            (0..EDITS).flat_map(all).map(|(at, index)| local_edit(at, index, 0.0)).collect();
        let side = squares as f32 * 1024.0;
        Level::new().terrain(
            TerrainDef::new()
                .bounds([0.0, 0.0, side, side])
                .materials(["grass", "rock"])
                .edits(edits),
        )
    }

    /// [`Self::level`], evaluated with the default cache.
    pub fn new(squares: u32) -> Self {
        let (document, mut live) = (Document::new(Self::level(squares)).unwrap(), LiveScene::new());
        live.update(&document, &mut NoFiles).unwrap();
        Self { document, live }
    }

    /// Makes a change, through to new chunk meshes.
    pub fn apply(&mut self, action: Action<TerrainEdit>) -> Update {
        self.document.apply(Change::Terrain(action)).unwrap();
        self.live.update(&self.document, &mut NoFiles).unwrap()
    }

    /// Puts early stroke number `stroke` of the first square `shift` metres from where it began.
    pub fn move_stroke(&mut self, stroke: u64, shift: f32) -> Update {
        self.apply(Action::replace(local_edit([0, 0], stroke * 8, shift)))
    }
}
