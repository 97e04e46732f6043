//! The pieces that buildings are made of, lofted from a style.

mod contract;
pub(crate) mod draft;
pub(crate) mod finish;
pub(crate) mod id;
mod join;
pub(crate) mod measures;
mod shapes;
pub(crate) mod style;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use hf_grid::Seed;

pub use contract::{check_piece_fittings, check_piece_mesh};
pub use finish::Anchor;
pub use hf_grid::Problem;
pub use id::PieceId;
pub use join::Join;
pub use style::Style;

use crate::solid::{Pieces, TICKS_PER_METRE};
use crate::{Collider, Material, Mesh};
use draft::Draft;
use finish::Group;
use id::Shape;
use measures::Measures;
use style::{Host, Palette};

/// The light on a leaf, which stands just inside a room, out of 255.
const LEAF_LIGHT: u8 = 150;

/// A level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Lod {
    /// Everything, in at most 600 triangles a piece.
    Near,
    /// Simpler trim, in at most 300.
    Middle,
    /// Bare walls with painted windows, in at most 60.
    Far,
}

impl Lod {
    /// From near to far.
    pub const ALL: [Self; 3] = [Self::Near, Self::Middle, Self::Far];
}

/// One closed piece, ready for an engine. A wall's origin is the middle of its foot, with x along
/// it and its outside towards +z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Which it is.
    pub id: PieceId,
    /// Near, middle and far, each with the data channels of [`Mesh::pivots`].
    pub meshes: [Mesh; 3],
    /// At most 8 boxes and convex solids.
    pub colliders: Vec<Collider>,
    /// 3 to 5 places for cables, best first.
    pub cable_points: Vec<Anchor>,
    /// The 24 best places for plants, best first.
    pub growth_points: Vec<Anchor>,
}

/// A checked style, which makes pieces and whole buildings. Clones are cheap, and share their work.
///
/// ```
/// use hf_synth::{Kit, Style};
///
/// let kit = Kit::new(&Style::built_in("steampunk").unwrap())?;
/// let door = kit.piece(kit.find("wall_door").unwrap())?;
/// assert!(door.meshes[0].triangle_count() <= 600);
/// assert_eq!(door.colliders.len(), 3); // Two piers and a head.
/// # Ok::<(), hf_synth::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kit(Arc<Shared>);

/// Kits are equal if their styles are.
impl PartialEq for Kit {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.style == other.0.style
    }
}

#[derive(Debug)]
struct Shared {
    style: Style,
    /// All of the style, which is quicker to hash in this form.
    style_text: String,
    palette: Palette,
    measures: Measures,
    lofted: Mutex<BTreeMap<PieceId, Arc<Lofted>>>,
    /// By whether the wall is upstairs, and then by whether it is an outer one.
    door_cases: [[Arc<Lofted>; 2]; 2],
    leaf: Mesh,
}

/// A piece's solids, known to be within the budgets.
pub(crate) struct Lofted {
    pub draft: Draft,
    pub groups: Vec<Group>,
}

/// In full, a building would print megabytes.
impl std::fmt::Debug for Lofted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lofted").finish_non_exhaustive()
    }
}

impl Kit {
    /// Fails if a value is out of range, if an opening or the stairs don't fit, or if a piece
    /// breaks a budget.
    pub fn new(style: &Style) -> Result<Self, Problem> {
        style.check()?;
        let palette = Palette::new(style)?;
        let measures = Measures::new(style, &palette)?;
        let case = |upper, is_outer| {
            let mut draft = shapes::loft_door_case(style, &measures, upper, is_outer);
            draft.lods.iter_mut().for_each(Pieces::trim);
            let groups =
                finish::break_groups(&draft).expect("a case has a group or two for each part");
            Arc::new(Lofted { draft, groups })
        };
        let kit = Self(Arc::new(Shared {
            door_cases: [false, true].map(|upper| [case(upper, false), case(upper, true)]),
            leaf: finish::mesh_by_row(&shapes::loft_leaf(style, &measures).lods[0], &palette)
                .shaded_evenly(LEAF_LIGHT),
            style: style.clone(),
            style_text: format!("{style:?}"),
            palette,
            measures,
            lofted: Mutex::default(),
        }));
        for id in kit.ids() {
            kit.lofted(id)?;
        }
        Ok(kit)
    }

    /// Every piece, with straight joins. [`PieceId::with_joins`] gives the others.
    pub fn ids(&self) -> impl Iterator<Item = PieceId> + '_ {
        Shape::all().filter(|&shape| self.has(shape)).map(PieceId::from)
    }

    /// One of [`Self::ids`], by its name.
    pub fn find(&self, name: &str) -> Option<PieceId> {
        self.ids().find(|id| id.to_string() == name)
    }

    /// Meshes a piece. Fails if it breaks the contract, as it may with joins that add triangles.
    pub fn piece(&self, id: PieceId) -> Result<Piece, Problem> {
        let lofted = self.lofted(id)?;
        let Lofted { draft, groups } = &*lofted;
        let meshes = draft.lods.each_ref().map(|solids| self.mesh(solids, Some(groups)));
        let seed = Seed::new(0).named(&id.to_string());
        let [cable_points, growth_points] = finish::anchors(draft, &meshes[0], seed);
        let colliders = colliders(&draft.collision);

        let near = meshes[0].triangle_count();
        let of_meshes = Lod::ALL.map(|lod| check_piece_mesh(&meshes[lod as usize], lod, near));
        let of_fittings = check_piece_fittings(&colliders, cable_points.len(), growth_points.len());
        match of_meshes.into_iter().flatten().chain(of_fittings).next() {
            Some(breach) => Err(refusal(id, &breach)),
            None => Ok(Piece { id, meshes, colliders, cable_points, growth_points }),
        }
    }

    /// The style that it was made from.
    pub fn style(&self) -> &Style {
        &self.0.style
    }

    /// The leaf of every door, for [`Self::materials`]. Its origin is the foot of its hinge, and it
    /// reaches along +x. [`Building::leaves`](crate::Building::leaves) says where each hangs.
    pub fn leaf(&self) -> &Mesh {
        &self.0.leaf
    }

    /// The one material of its pieces, with the palette as its texture.
    pub fn material(&self, name: &str) -> Material {
        self.0.palette.material(name)
    }

    /// Like [`Self::material`], with some rows in other colours, each given as `rrggbb`.
    pub fn recolored<'a>(
        &self,
        name: &str,
        colors: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Material, Problem> {
        Ok(self.palette_with(colors)?.material(name))
    }

    /// The materials of [`Building::textured_mesh`](crate::Building::textured_mesh), of windows and of
    /// leaves. A range whose surface is `Surface::Model(n)` takes the `n`th.
    ///
    /// `colors` are as for [`Self::recolored`]. `textures` gives a pale material for a name such as
    /// `house_brick`. A row that it gives none for has a plain colour.
    pub fn materials<'a>(
        &self,
        colors: impl IntoIterator<Item = (&'a str, &'a str)>,
        mut textures: impl FnMut(&str) -> Option<Material>,
    ) -> Result<Vec<Material>, Problem> {
        Ok(self.palette_with(colors)?.materials(self.measures().rows.frame, &mut textures))
    }

    fn palette_with<'a>(
        &self,
        colors: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Palette, Problem> {
        let mut palette = self.0.palette.clone();
        colors.into_iter().try_for_each(|(row, color)| palette.recolor(row, color))?;
        Ok(palette)
    }

    pub(crate) fn style_text(&self) -> &str {
        &self.0.style_text
    }

    pub(crate) fn row_count(&self) -> u32 {
        self.0.palette.row_count()
    }

    /// What fills the opening of a piece round its door, if it has one.
    pub(crate) fn door_case(&self, id: PieceId) -> Option<Arc<Lofted>> {
        let (upper, is_outer) = match id.shape {
            Shape::Wall { upper, holes: id::Holes::Door } => (upper, true),
            Shape::Partition { upper, door: true } => (upper, false),
            _ => return None,
        };
        let case = &self.0.door_cases[usize::from(upper)][usize::from(is_outer)];
        self.0.style.openings.leaves.then(|| Arc::clone(case))
    }

    pub(crate) fn mesh_by_row(&self, solids: &Pieces) -> Mesh {
        finish::mesh_by_row(solids, &self.0.palette)
    }

    pub(crate) fn measures(&self) -> &Measures {
        &self.0.measures
    }

    /// Whether the style gives a piece anything to show.
    pub(crate) fn has(&self, shape: Shape) -> bool {
        let Style { parts, surfaces, .. } = &self.0.style;
        match shape {
            Shape::StringCourse => parts.iter().any(|part| part.on.contains(&Host::Course)),
            Shape::Chimney => surfaces.chimney.is_some(),
            _ => true,
        }
    }

    pub(crate) fn mesh(&self, solids: &Pieces, groups: Option<&[Group]>) -> Mesh {
        finish::mesh(solids, &self.0.palette, groups)
    }

    pub(crate) fn lofted(&self, id: PieceId) -> Result<Arc<Lofted>, Problem> {
        let known = || self.0.lofted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lofted) = known().get(&id) {
            return Ok(Arc::clone(lofted));
        }
        let mut draft = shapes::loft(&self.0.style, &self.0.measures, id);
        draft.lods.iter_mut().for_each(Pieces::trim);
        let groups = finish::break_groups(&draft).map_err(|count| {
            refusal(id, &format!("{count} break groups are past the limit of 256"))
        })?;
        let counts = draft.lods.each_ref().map(|solids| self.mesh(solids, None).triangle_count());
        let breach = (counts.contains(&0).then(|| "the style leaves it empty".to_owned()))
            .or_else(|| self.check_budgets(id, counts))
            .or_else(|| contract::check_colliders(&colliders(&draft.collision)));
        match breach {
            Some(breach) => Err(refusal(id, &breach)),
            None => Ok(Arc::clone(known().entry(id).or_insert(Arc::new(Lofted { draft, groups })))),
        }
    }

    /// Names the part without which the piece would have the fewest triangles.
    fn check_budgets(&self, id: PieceId, counts: [usize; 3]) -> Option<String> {
        let breach = |lod: Lod| {
            Some((lod as usize, contract::check_budget(lod, counts[lod as usize], counts[0])?))
        };
        let (lod, breach) = Lod::ALL.into_iter().find_map(breach)?;
        let share = |at: usize| {
            let mut style = self.0.style.clone();
            let part = style.parts.remove(at);
            let solids = &mut shapes::loft(&style, &self.0.measures, id).lods[lod];
            solids.trim();
            (counts[lod].saturating_sub(self.mesh(solids, None).triangle_count()), part.name)
        };
        Some(match (0..self.0.style.parts.len()).map(share).max().filter(|most| most.0 > 0) {
            Some((count, name)) => format!("{breach}; the part {name:?} adds the most, {count}"),
            None => breach,
        })
    }
}

fn refusal(id: PieceId, breach: &str) -> Problem {
    Problem::at("parts", format!("the piece {id}: {breach}"))
}

pub(crate) fn colliders(solids: &Pieces) -> Vec<Collider> {
    let mut colliders = Vec::new();
    solids.colliders(DVec3::splat(1.0 / TICKS_PER_METRE), &mut colliders);
    colliders
}

/// Refuses a length outside `range`. The last key of `place` names it.
pub(crate) fn check_length(
    place: &str,
    metres: f32,
    range: std::ops::RangeInclusive<f32>,
) -> Result<(), Problem> {
    hf_grid::InvalidValue::check("it", metres, range, "m")
        .map(drop)
        .map_err(|error| Problem::at(place, error))
}
