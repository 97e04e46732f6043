//! Brings the graph into line with the document.

use hf_grid::HeightSource;

use super::graph::Entry;
use super::{Ground, StepId};
use crate::build::Builder;
use crate::editing::added_points;
use crate::ground::{Effect, Line, Op, Source, Step, all_lines, push_lines};
use crate::include::Parts;
use crate::live::align::{align, dropped};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What becomes of a line of the new list, and the work that this adds.
enum Fate {
    Stays(u32),
    Grows(u32, Box<(Step, hf_brush::Stroke)>, u64),
    New(Box<Op>, u64),
}

impl Ground {
    /// `untouched` counts the level's own edits at the start of the list and at its end that are as
    /// they were. A failure changes nothing.
    pub fn follow(
        &mut self,
        builder: &mut Builder,
        terrain: &Terrain,
        parts: Parts,
        [start, end]: [usize; 2],
    ) -> Result<(), Problem> {
        let edits = parts.own.terrain.as_ref().map_or(&[][..], |def| &def.edits);
        let shorter = edits.len().min(self.line_counts.len());
        let (start, end) = (start.min(shorter), end.min(shorter - start.min(shorter)));
        let (list, mut lines, mut counts) = (Place::root("terrain.edits"), Vec::new(), Vec::new());
        for (index, edit) in edits[..edits.len() - end].iter().enumerate().skip(start) {
            let before = lines.len();
            push_lines(edit, &list, index, &mut lines);
            counts.push((lines.len() - before) as u32);
        }
        let replaced = start..self.line_counts.len() - end;
        let total = |counts: &[u32]| counts.iter().sum::<u32>() as usize;
        let first = total(&self.line_counts[..start]);
        let mut stretch = first..first + total(&self.line_counts[replaced.clone()]);
        if [start, end] == [0, 0] {
            lines.extend(all_lines(parts, 1));
            stretch.end = self.graph.order.len();
        }

        let old = &self.graph.order[stretch.clone()];
        let kept = self.kept(old, &lines);
        let gone: Vec<u32> = dropped(old.len(), &kept).into_iter().map(|at| old[at]).collect();
        builder.work = self.work - gone.iter().map(|line| self.graph.lines[line].work).sum::<u64>();
        let fate = |(line, kept): (&Line, Option<(usize, usize)>)| {
            let before = builder.work;
            Ok(match (kept, line.source) {
                (Some((at, added @ 1..)), Source::Edit(edit)) => {
                    let op = &self.graph.lines[&old[at]].op;
                    let next = builder.drag_on(terrain, op, edit, added, &line.place)?;
                    Fate::Grows(
                        old[at],
                        next.expect("it has a stroke").into(),
                        builder.work - before,
                    )
                }
                (Some((at, _)), _) => Fate::Stays(old[at]),
                (None, _) => {
                    Fate::New(builder.prepare(terrain, line)?.into(), builder.work - before)
                }
            })
        };
        let fates = lines.iter().zip(kept).map(fate).collect::<Result<Vec<_>, Problem>>()?;

        self.work = builder.work;
        self.line_counts.splice(replaced, counts);
        self.remove(&gone, terrain);
        self.insert(stretch, &lines, fates, terrain);
        Ok(())
    }

    /// For each line, the old one that it still is, and the points that its path has gained.
    fn kept(&self, old: &[u32], lines: &[Line]) -> Vec<Option<(usize, usize)>> {
        let entry = |at: usize| &self.graph.lines[&old[at]];
        let same = |from: usize, to: usize| match (&entry(from).source, lines[to].source) {
            (Source::Edit(old), Source::Edit(new)) => added_points(old, new)
                .filter(|&added| added == 0 || entry(from).op.stroke.is_some()),
            (old, new) => (old.borrowed() == new && entry(from).id == lines[to].id).then_some(0),
        };
        let keys = (
            |at| (entry(at).id.as_str(), entry(at).source.kind()),
            |at: usize| (lines[at].id, lines[at].source.kind()),
        );
        let mut kept = align([old.len(), lines.len()], keys, same);
        // The end of a group stays only along with its start.
        let mut open = Vec::new();
        for (line, kept) in lines.iter().zip(&mut kept) {
            match line.source {
                Source::Open => open.push(kept.map(|(at, _)| old[at])),
                Source::Close(_) => {
                    let start = open.pop().flatten();
                    kept.take_if(|(at, _)| entry(*at).opened_by != start);
                }
                _ => {}
            }
        }
        kept
    }

    fn remove(&mut self, lines: &[u32], terrain: &Terrain) {
        let steps: Vec<_> = lines.iter().flat_map(|&line| self.graph.steps_of(line)).collect();
        self.invalidate(&steps);
        steps.into_iter().for_each(|id| self.graph.unlink(id, terrain.heights.bounds()));
        for line in lines {
            self.graph.lines.remove(line);
            self.unprobed.remove(line);
            self.fades.remove(line);
        }
    }

    fn insert(
        &mut self,
        stretch: std::ops::Range<usize>,
        lines: &[Line],
        fates: Vec<Fate>,
        terrain: &Terrain,
    ) {
        let (mut order, mut open, mut fresh) = (Vec::new(), Vec::new(), Vec::new());
        for (line, fate) in lines.iter().zip(fates) {
            let opened_by = matches!(line.source, Source::Close(_)).then(|| open.pop()).flatten();
            let number = match fate {
                Fate::Stays(number) => number,
                Fate::Grows(number, next, work) => {
                    let (entry, (step, stroke)) = (self.graph.line_mut(number), *next);
                    entry.op.steps.push(step);
                    (entry.op.stroke, entry.source) = (Some(stroke), line.source.cloned());
                    entry.work += work;
                    fresh.push(StepId { line: number, index: entry.op.steps.len() as u32 });
                    number
                }
                Fate::New(op, work) => {
                    let (id, source) = (line.id.to_owned(), line.source.cloned());
                    let entry =
                        Entry { key: 0, id, source, op: *op, finding: None, opened_by, work };
                    let number = self.graph.add(entry);
                    fresh.extend(self.graph.steps_of(number));
                    self.fades.extend(opened_by.map(|_| number));
                    number
                }
            };
            open.extend((line.source == Source::Open).then_some(number));
            order.push(number);
        }
        let stretch_now = stretch.start..stretch.start + order.len();
        self.graph.order.splice(stretch, order);
        self.graph.number(stretch_now);
        fresh.iter().for_each(|&id| self.graph.link(id, terrain.heights.bounds()));
        self.widen_fades(&fresh);
        self.invalidate(&fresh);
    }

    /// Makes the end of each faded group cover what is new in it, or all of it if the end is new. It
    /// need never shrink, since it changes nothing where the group does not.
    fn widen_fades(&mut self, fresh: &[StepId]) {
        let mut by_rank = fresh.to_vec();
        by_rank.sort_unstable_by_key(|&id| self.graph.rank(id));
        for end in self.fades.clone() {
            let graph = &self.graph;
            let key = |line: u32| graph.lines[&line].key;
            let inside = graph.lines[&end].opened_by.map_or(0, key)..key(end);
            let fresh_before = |limit| by_rank.partition_point(|id| key(id.line) < limit);
            let members: Vec<StepId> =
                if by_rank.get(fresh_before(inside.end)).is_some_and(|id| id.line == end) {
                    let [first, last] = [inside.start, inside.end]
                        .map(|limit| graph.order.partition_point(|&line| key(line) < limit));
                    graph.order[first..last].iter().flat_map(|&line| graph.steps_of(line)).collect()
                } else {
                    by_rank[fresh_before(inside.start)..fresh_before(inside.end)].to_vec()
                };
            let steps = members.into_iter().filter_map(|id| graph.step(id));
            let steps = steps.filter(|step| !matches!(step.effect, Effect::Fade(_)));
            let parts: Vec<_> = steps
                .flat_map(|step| step.writes.parts().map(|part| (step.channel, part)))
                .collect();
            for (channel, (tile, part)) in parts {
                let mut fades = (1..).zip(&mut self.graph.line_mut(end).op.steps);
                let Some((index, fade)) = fades.find(|(_, step)| step.channel == channel) else {
                    continue;
                };
                if fade.writes.add(tile, part) {
                    self.graph.link_tile(StepId { line: end, index }, (channel, tile));
                }
            }
        }
    }
}
