//! The ways out of a polygon. Tiles do not store their neighbours, so one can be replaced alone.

use glam::DVec3;
use hf_grid::CellRect;

use crate::tile::{Across, Corner, WAYS};
use crate::{Link, LinkKind, NavMesh, Place, Polygon, PolygonId, narrow};

/// One way from a polygon into another.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub to: PolygonId,
    /// The right and the left end of the edge that it crosses, or the start and the end of its link.
    pub ends: [DVec3; 2],
    pub link: Option<LinkKind>,
}

impl NavMesh {
    /// How far a ladder's end may be from the mesh, in metres: half the agent's height and its diameter.
    pub fn ladder_reach(&self) -> f32 {
        self.agent().height / 2.0 + 2.0 * self.agent().radius
    }

    /// The drops and the ladders that have ground at both ends. A ladder is listed once.
    pub fn links(&self) -> Vec<Link> {
        self.links_in(CellRect::WORLD)
    }

    /// The links that start in some tiles.
    pub fn links_in(&self, tiles: CellRect) -> Vec<Link> {
        let drops = self.polygons_in(tiles).flat_map(|polygon| self.drops_from(polygon));
        let ladders = self.ladder_links().into_iter();
        drops.chain(ladders.filter(|ladder| tiles.contains(ladder.from.polygon.tile))).collect()
    }

    pub(crate) fn ladder_links(&self) -> Vec<Link> {
        let link = |ends: &[[f32; 3]; 2]| {
            let [from, to] = ends.map(|end| self.nearest(end, self.ladder_reach()));
            Some(Link { kind: LinkKind::Ladder, from: from?, to: to? })
        };
        self.ladders.iter().filter_map(link).collect()
    }

    fn drops_from<'a>(&'a self, polygon: Polygon<'a>) -> impl Iterator<Item = Link> {
        let (id, agent) = (polygon.id, self.agent());
        let first = polygon.tile.drops.partition_point(|drop| drop.0 < id.index);
        let own = polygon.tile.drops[first..].iter().take_while(move |drop| drop.0 == id.index);
        own.filter_map(move |&(_, [start, end])| {
            let to = self.nearest(narrow(end), 1.5 * agent.cell() + agent.height_error())?;
            Some(Link {
                kind: LinkKind::Drop,
                from: Place { position: narrow(start), polygon: id },
                to,
            })
        })
    }

    /// Replaces `out` with the ways out of a polygon. `ladders` are the mesh's own, looked up once.
    pub(crate) fn ways_from(&self, polygon: Polygon, ladders: &[Link], out: &mut Vec<Way>) {
        out.clear();
        for (at, corner) in polygon.own_corners().iter().enumerate() {
            match corner.across {
                Across::Wall => {}
                Across::Polygon(index) => {
                    let ends = [polygon.point(at), polygon.point(at + 1)];
                    out.push(Way { to: polygon.sibling(index).id, ends, link: None });
                }
                Across::Tile(side) => out.extend(self.across_side(polygon, at, side)),
            }
        }
        let both_ways =
            ladders.iter().flat_map(|&link| [link, Link { from: link.to, to: link.from, ..link }]);
        let ladders = both_ways.filter(|ladder| ladder.from.polygon == polygon.id);
        out.extend(self.drops_from(polygon).chain(ladders).map(|link| Way {
            to: link.to.polygon,
            ends: [link.from, link.to].map(|end| crate::widen(end.position)),
            link: Some(link.kind),
        }));
    }

    /// The next tile's edges that overlap one of a polygon's at about its height. Each end of an
    /// overlap is a corner of one of the two.
    pub(crate) fn across_side(
        &self,
        polygon: Polygon,
        at: usize,
        side: u8,
    ) -> impl Iterator<Item = Way> {
        let (agent, own, along) = (self.agent(), polygon.id.tile, usize::from(1 - side % 2));
        let next = [0, 1].map(|axis| own[axis] + WAYS[usize::from(side)][axis]);
        let edge = |corners: &[Corner], at: usize| [corners[at], corners[(at + 1) % corners.len()]];
        let [right, left] = edge(polygon.own_corners(), at);
        let exits = self.tile(next).into_iter().flat_map(move |tile| {
            let facing = tile.exits.iter().filter(move |exit| exit.0 == (side + 2) % 4);
            facing.map(move |&(_, index, at)| (index, edge(tile.corners_of(index), at as usize)))
        });
        exits.filter_map(move |(index, [their_left, their_right])| {
            // It grows from the right end to the left.
            let sign = if right.at[along] < left.at[along] { 1.0 } else { -1.0 };
            let place = |corner: Corner| sign * f32::from(corner.at[along]);
            let start =
                if place(their_right) > place(right) { (their_right, next) } else { (right, own) };
            let end =
                if place(their_left) < place(left) { (their_left, next) } else { (left, own) };
            let middle = place(start.0).midpoint(place(end.0));
            let height = |a: Corner, b: Corner| {
                a.y + (b.y - a.y) * (middle - place(a)) / (place(b) - place(a))
            };
            let gap = (height(right, left) - height(their_right, their_left)).abs();
            (place(start.0) < place(end.0) && gap < agent.height / 2.0).then(|| Way {
                to: PolygonId { tile: next, index },
                ends: [start, end].map(|(corner, tile)| corner.position(tile, agent.cell)),
                link: None,
            })
        })
    }
}
