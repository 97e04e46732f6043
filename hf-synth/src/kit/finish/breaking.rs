//! Break groups: what comes off together, in which order, and about which point.

use crate::kit::draft::{Draft, Tag};
use crate::solid::{Bounds, TICKS_PER_METRE};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Group {
    pub id: u8,
    /// 0 breaks first, and 255 last.
    pub rank: u8,
    /// The middle of the box round it.
    pub pivot: [f32; 3],
}

/// The groups of a draft, by the numbers in its tags. Fails with their count if a byte cannot tell
/// them apart.
///
/// A group breaks before those that hold it: first those with the most others between them and
/// the core, and among equals the highest.
pub(crate) fn break_groups(draft: &Draft) -> Result<Vec<Group>, usize> {
    let solids: Vec<(Bounds, Tag)> =
        draft.lods[0].boxes().map(|(bounds, label)| (bounds, label.into())).collect();
    let mut boxes = vec![Bounds::EMPTY; draft.groups as usize];
    for (bounds, tag) in &solids {
        boxes[tag.group as usize] = boxes[tag.group as usize].union(*bounds);
    }
    let mut present: Vec<usize> = (0..boxes.len()).filter(|&g| boxes[g] != Bounds::EMPTY).collect();
    if present.len() > 256 {
        return Err(present.len());
    }

    let core = solids.iter().map(|(_, tag)| tag.layer).min();
    let mut remove = vec![u32::MAX; boxes.len()];
    let mut holding: Vec<_> = solids.iter().filter(|(_, tag)| Some(tag.layer) == core).collect();
    for step in 0.. {
        holding.iter().for_each(|(_, tag)| remove[tag.group as usize] = step);
        let is_held = |bounds: Bounds| holding.iter().any(|(other, _)| other.touches(bounds));
        let loose = solids.iter().filter(|(_, tag)| remove[tag.group as usize] == u32::MAX);
        let held: Vec<u32> = loose.filter(|solid| is_held(solid.0)).map(|s| s.1.group).collect();
        if held.is_empty() {
            break;
        }
        holding = solids.iter().filter(|(_, tag)| held.contains(&tag.group)).collect();
    }

    let mut groups = vec![Group::default(); boxes.len()];
    for (id, &group) in present.iter().enumerate() {
        let middle = (boxes[group].min + boxes[group].max) / (2.0 * TICKS_PER_METRE);
        let pivot = middle.map(|metres| (metres * 1e5).round() / 1e5 + 0.0).as_vec3().into();
        groups[group] = Group { id: id as u8, rank: 0, pivot };
    }
    present.sort_by(|&a, &b| {
        remove[b].cmp(&remove[a]).then(groups[b].pivot[1].total_cmp(&groups[a].pivot[1]))
    });
    let last = present.len().saturating_sub(1);
    for (order, &group) in present.iter().enumerate() {
        groups[group].rank = (order * 255).checked_div(last).unwrap_or(255) as u8;
    }
    Ok(groups)
}
