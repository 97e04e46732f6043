use super::{Mode, Recipe};
use crate::Problem;

impl Recipe {
    pub(crate) fn chosen_mode(&self) -> Result<Mode, Problem> {
        let sections = [
            (Mode::FromExisting, "from_existing", self.from_existing.is_some()),
            (Mode::Motif, "motif", self.motif.is_some()),
            (Mode::Road, "road", self.road.is_some()),
            (Mode::Corner, "corner", self.corner.is_some()),
            (Mode::Wall, "wall", self.wall.is_some()),
            (Mode::Roof, "roof", self.roof.is_some()),
        ];
        let mut present = sections.into_iter().filter(|&(.., is_there)| is_there);
        match (self.mode, present.next(), present.next()) {
            (Some(mode), ..) | (None, Some((mode, ..)), None) => Ok(mode),
            (None, Some((_, first, _)), Some((_, second, _))) => {
                Err(Problem::at(second, format!("set `mode` to either {first} or {second}")))
            }
            (None, None, _) => Ok(Mode::Base),
        }
    }
}
