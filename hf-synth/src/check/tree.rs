use glam::DVec3;

use crate::solid::Bounds;

const LEAF: usize = 4;

/// A hierarchy of boxes, split at the median. Node `n` has the children `2n + 1` and `2n + 2`.
pub(crate) struct Tree {
    items: Vec<(Bounds, usize)>,
    nodes: Vec<Bounds>,
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<_> = boxes.zip(0..).collect();
        let mut nodes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut items, 0, &mut nodes);
        Self { items, nodes }
    }

    /// Visits the index of each box that passes `wanted`, which must pass any box round such a box.
    pub fn visit(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        let mut pending = vec![(0, &self.items[..])];
        while let Some((node, items)) = pending.pop() {
            if items.len() <= LEAF {
                items
                    .iter()
                    .filter(|(bounds, _)| wanted(bounds))
                    .for_each(|&(_, index)| visit(index));
            } else if wanted(&self.nodes[node]) {
                let (low, high) = items.split_at(items.len() / 2);
                pending.extend([(2 * node + 1, low), (2 * node + 2, high)]);
            }
        }
    }

    pub fn visit_overlapping(&self, zone: Bounds, visit: impl FnMut(usize)) {
        self.visit(|other| (zone.min.cmple(other.max) & other.min.cmple(zone.max)).all(), visit);
    }

    /// `direction` has no zero component.
    pub fn visit_along_ray(&self, origin: DVec3, direction: DVec3, visit: impl FnMut(usize)) {
        let is_hit = |bounds: &Bounds| {
            let (a, b) = ((bounds.min - origin) / direction, (bounds.max - origin) / direction);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        };
        self.visit(is_hit, visit);
    }
}

fn split(items: &mut [(Bounds, usize)], node: usize, nodes: &mut [Bounds]) {
    if items.len() > LEAF {
        let middle = |item: &(Bounds, usize)| item.0.min + item.0.max;
        let spread = Bounds::of_points(items.iter().map(middle));
        let (axis, half) = ((spread.max - spread.min).max_position(), items.len() / 2);
        nodes[node] = items.iter().fold(Bounds::EMPTY, |all, item| all.union(item.0));
        items.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (low, high) = items.split_at_mut(half);
        split(low, 2 * node + 1, nodes);
        split(high, 2 * node + 2, nodes);
    }
}
