//! Brings the graph into line with the level, and forgets the results that this outdates.

use std::ops::Range;
use std::sync::OnceLock;

use hf_grid::{CellRect, HeightSource};

use super::Ground;
use super::graph::{Entry, Graph, OpId, StepId};
use super::stored::store_key;
use crate::check::Checker;
use crate::document::added_points;
use crate::edits::{drag_on, prepare};
use crate::evaluator::align::{align, dropped};
use crate::ground::{Drag, Effect, FlatEdit, Source, Step, flatten, flatten_parts};
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Problem, Terrain};

/// What becomes of an edit of the new list.
enum Fate {
    Stays(OpId),
    /// A drag goes on, with a step for its new stamps and the work that this adds.
    Grows(OpId, Box<(Step, Drag)>, u64),
    New(Box<Entry>),
}

/// A graph that is being changed, with the results that were worked out from it.
pub(crate) struct Follower<'a> {
    pub graph: &'a mut Graph,
    pub ground: &'a mut Ground,
    pub terrain: &'a Terrain,
    /// Whether a stroke that has grown in pieces is checked again as one.
    pub joins_drags: bool,
}

impl Follower<'_> {
    /// `untouched` counts the level's own edits at the start of the list and at its end that are as
    /// they were. A failure changes nothing.
    pub fn follow(
        &mut self,
        checker: &mut Checker,
        parts: Parts,
        [start, end]: [usize; 2],
    ) -> Result<(), Problem> {
        let edits = parts.own.terrain.as_ref().map_or(&[][..], |def| &def.edits);
        let old_counts = &self.graph.op_counts;
        let shorter = edits.len().min(old_counts.len());
        let (start, end) = (start.min(shorter), end.min(shorter - start.min(shorter)));
        let (list, mut flat_edits, mut counts) =
            (Place::root("terrain.edits"), Vec::new(), Vec::new());
        for (index, edit) in edits[..edits.len() - end].iter().enumerate().skip(start) {
            let before = flat_edits.len();
            flatten(edit, &list, index, &mut flat_edits);
            counts.push((flat_edits.len() - before) as u32);
        }
        let replaced = start..old_counts.len() - end;
        let total = |counts: &[u32]| counts.iter().sum::<u32>() as usize;
        let first = total(&old_counts[..start]);
        let mut stretch = first..first + total(&old_counts[replaced.clone()]);
        if [start, end] == [0, 0] {
            flat_edits.extend(flatten_parts(parts, 1));
            stretch.end = self.graph.order.len();
        }
        self.replace(checker, stretch, &flat_edits)?;
        self.graph.op_counts.splice(replaced, counts);
        Ok(())
    }

    /// Puts some edits in the place of a stretch of the operations. A failure changes nothing.
    pub fn replace(
        &mut self,
        checker: &mut Checker,
        stretch: Range<usize>,
        flat_edits: &[FlatEdit],
    ) -> Result<(), Problem> {
        let (graph, terrain) = (&*self.graph, self.terrain);
        let old = &graph.order[stretch.clone()];
        let kept = self.kept(old, flat_edits);
        let gone: Vec<OpId> = dropped(old.len(), &kept).into_iter().map(|at| old[at]).collect();
        checker.work = graph.work - gone.iter().map(|&op| graph[op].work).sum::<u64>();
        let fate = |(flat, kept): (&FlatEdit, Option<(usize, usize)>)| {
            let before = checker.work;
            Ok(match (kept, flat.source) {
                (Some((at, added @ 1..)), Source::Edit(edit)) => {
                    let next =
                        drag_on(checker, terrain, (&graph[old[at]].op, edit), added, &flat.place)?;
                    let next = next.expect("it has a stroke").into();
                    Fate::Grows(old[at], next, checker.work - before)
                }
                (Some((at, _)), _) => Fate::Stays(old[at]),
                (None, _) => Fate::New(checked(checker, terrain, flat)?.into()),
            })
        };
        let fates = flat_edits.iter().zip(kept).map(fate).collect::<Result<Vec<_>, Problem>>()?;

        self.graph.work = checker.work;
        self.remove(&gone);
        self.insert(stretch, flat_edits, fates);
        self.follow_shores();
        Ok(())
    }

    /// For each edit, the old operation that it still is, and the points that its path has gained.
    fn kept(&self, old: &[OpId], flat_edits: &[FlatEdit]) -> Vec<Option<(usize, usize)>> {
        let entry = |at: usize| &self.graph[old[at]];
        let same = |from: usize, to: usize| match (&entry(from).source, flat_edits[to].source) {
            (Source::Edit(old), Source::Edit(new)) => {
                let op = &entry(from).op;
                added_points(old, new).filter(|&added| match (&op.drag, self.joins_drags) {
                    (None, _) => added == 0,
                    (Some(_), true) => added == 0 && op.steps.len() == 1,
                    (Some(_), false) => true,
                })
            }
            // A drag of a scatter's brush must not have the land surveyed again.
            (Source::Scatter(old), Source::Scatter(new)) => {
                let is_alike = old.filter().far_reaching() == new.filter().far_reaching();
                (is_alike && entry(from).id == flat_edits[to].id).then_some(0)
            }
            (old, new) => {
                (old.borrowed() == new && entry(from).id == flat_edits[to].id).then_some(0)
            }
        };
        let keys = (
            |at| (entry(at).id.as_str(), entry(at).source.kind()),
            |at: usize| (flat_edits[at].id, flat_edits[at].source.kind()),
        );
        let mut kept = align([old.len(), flat_edits.len()], keys, same);
        // The end of a group stays only along with its start.
        let mut open = Vec::new();
        for (flat, kept) in flat_edits.iter().zip(&mut kept) {
            if flat.source == Source::Open {
                open.push(kept.map(|(at, _)| old[at]));
            } else if let Source::Close(_) = flat.source {
                let start = open.pop().flatten();
                kept.take_if(|(at, _)| entry(*at).opened_by != start);
            }
        }
        kept
    }

    pub(super) fn remove(&mut self, ops: &[OpId]) {
        let steps: Vec<_> = ops.iter().flat_map(|&op| self.graph.steps_of(op)).collect();
        let outdated = with_measurers(self.graph, &steps, ops);
        self.ground.invalidate(self.graph, &outdated);
        steps.into_iter().for_each(|id| self.graph.unlink(id, self.terrain.heights.bounds()));
        for op in ops {
            let gone = self.graph.entries.remove(op);
            self.graph.shape_revision += u64::from(
                gone.is_some_and(|gone| gone.shape_probe().is_some() || gone.finds_shapes()),
            );
            self.graph.fades.remove(op);
            self.graph.surveys.remove(op);
        }
    }

    fn insert(&mut self, stretch: Range<usize>, flat_edits: &[FlatEdit], fates: Vec<Fate>) {
        let (mut order, mut open, mut fresh) = (Vec::new(), Vec::new(), Vec::new());
        let (graph, mut added) = (&mut *self.graph, Vec::new());
        for (flat, fate) in flat_edits.iter().zip(fates) {
            let opened_by = matches!(flat.source, Source::Close(_)).then(|| open.pop()).flatten();
            let op = match fate {
                Fate::Stays(op) => op,
                Fate::Grows(op, next, work) => {
                    let (entry, (step, drag)) = (graph.entry_mut(op), *next);
                    entry.op.steps.push(step);
                    (entry.op.drag, entry.source) = (Some(drag), flat.source.cloned());
                    entry.work += work;
                    fresh.push(StepId { op, index: entry.op.steps.len() as u32 });
                    op
                }
                Fate::New(entry) => {
                    let op = graph.add(Entry { opened_by, ..*entry });
                    fresh.extend(graph.steps_of(op));
                    graph.fades.extend(opened_by.map(|_| op));
                    graph.surveys.extend(graph[op].survey().is_some().then_some(op));
                    added.push(op);
                    op
                }
            };
            open.extend((flat.source == Source::Open).then_some(op));
            order.push(op);
        }
        let stretch_now = stretch.start..stretch.start + order.len();
        graph.order.splice(stretch, order);
        graph.number(stretch_now);
        let bounds = self.terrain.heights.bounds();
        fresh.iter().for_each(|&id| graph.link(id, bounds));
        widen_fades(graph, &fresh, bounds);
        let outdated = with_measurers(graph, &fresh, &added);
        self.ground.invalidate(graph, &outdated);
    }
}

/// Some steps, and the surveys that measure from any of some operations. Those may come earlier.
fn with_measurers(graph: &Graph, steps: &[StepId], ops: &[OpId]) -> Vec<StepId> {
    let surveys = ops.iter().flat_map(|&op| graph.measuring_from(op));
    steps.iter().copied().chain(surveys.map(|op| StepId { op, index: 0 })).collect()
}

fn checked(checker: &mut Checker, terrain: &Terrain, flat: &FlatEdit) -> Result<Entry, Problem> {
    let before = checker.work;
    let (op, files) = checker.noting_files(|checker| prepare(checker, terrain, flat))?;
    let mut entry = Entry {
        key: 0,
        id: flat.id.to_owned(),
        place: flat.place.clone(),
        source: flat.source.cloned(),
        op,
        files,
        store_key: None,
        finding: OnceLock::new(),
        opened_by: None,
        work: checker.work - before,
    };
    entry.store_key = store_key(&entry, terrain, checker.files.resolver);
    Ok(entry)
}

/// Makes the end of each faded group cover what is new in it, or all of it if the end is new. It
/// need never shrink, since it changes nothing where the group does not. `fresh` is in order.
fn widen_fades(graph: &mut Graph, fresh: &[StepId], bounds: CellRect) {
    for end in graph.fades.clone() {
        let inside = graph[end].opened_by.map_or(0, |start| graph[start].key)..graph[end].key;
        let fresh_before = |key| fresh.partition_point(|id| graph[id.op].key < key);
        let members: Vec<StepId> =
            if fresh.get(fresh_before(inside.end)).is_some_and(|id| id.op == end) {
                let [first, last] = [inside.start, inside.end]
                    .map(|key| graph.order.partition_point(|&op| graph[op].key < key));
                graph.order[first..last].iter().flat_map(|&op| graph.steps_of(op)).collect()
            } else {
                fresh[fresh_before(inside.start)..fresh_before(inside.end)].to_vec()
            };
        for fade in graph.steps_of(end).filter(|_| !members.is_empty()) {
            let own = &graph[end].op.steps[fade.index as usize - 1];
            let steps = members.iter().filter_map(|&id| graph.step(id));
            let steps = steps.filter(|step| !matches!(step.effect, Effect::Fade(_)));
            let steps = steps.filter(|step| step.channel == own.channel).chain([own]);
            let writes = steps.flat_map(|step| step.writes.rects()).collect();
            graph.unlink(fade, bounds);
            graph.entry_mut(end).op.steps[fade.index as usize - 1].writes = writes;
            graph.link(fade, bounds);
        }
    }
}
