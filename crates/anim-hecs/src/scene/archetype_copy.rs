//! The markers and parents of one archetype as they were, and the search for rows that differ.

use anim_core::{Executor, NodeId};
use hecs::Entity;
use prefetch_index::prefetch_index;

use super::links::Node;
use crate::components::Parent;
use crate::support::{JOB_ROWS, share};

/// Rows are compared in runs of this many, without a branch for each.
pub(super) const RUN: usize = 64;
const JOB_RUNS: usize = JOB_ROWS / RUN;
/// Fewer rows are compared in less time than it takes to wake a thread.
const PARALLEL_ROWS: usize = 32_768;
/// The processor fetches ahead by itself, but not into the next page.
const ROWS_AHEAD: usize = 4 * RUN;
const ROWS_IN_A_LINE: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct ArchetypeCopy {
    pub(super) nodes: Vec<Node>,
    pub(super) parents: Vec<Parent>,
    /// For each run whose nodes count up by one, the bits of the first, so that `nodes` need not be
    /// read. It is zero for the others.
    firsts: Vec<u64>,
    /// Whether its entities are [`Unplaced`](super::links::Unplaced).
    pub(super) is_unplaced: bool,
    /// Whether the running sync has seen a sign that its rows have moved.
    pub(super) is_suspect: bool,
}

impl ArchetypeCopy {
    /// New rows differ from any that the world can hold.
    pub(super) fn resize(&mut self, nodes: usize, parents: usize) {
        if nodes > self.nodes.len() {
            self.firsts.truncate(self.nodes.len() / RUN);
        }
        self.firsts.resize(nodes.div_ceil(RUN), 0);
        self.nodes.resize(nodes, Node(NodeId::default()));
        self.parents.resize(parents, Parent(Entity::DANGLING));
    }

    /// Must follow an edit of the nodes of a run.
    pub(super) fn summarize(&mut self, run: usize) {
        let nodes = rows_of(&self.nodes, run);
        let first = nodes[0].0.to_bits();
        self.firsts[run] = if count_up(nodes, first) { first } else { 0 };
    }

    /// Tells for each run whether it differs from the columns, which have the lengths of the last resize.
    pub(super) fn compare(&self, nodes: &[Node], parents: &[Parent], differs: &mut Vec<bool>, executor: &dyn Executor) {
        differs.resize(self.firsts.len(), false);
        let count = if nodes.len() < PARALLEL_ROWS { 1 } else { nodes.len().div_ceil(JOB_ROWS) };
        share(executor, count, differs.chunks_mut(JOB_RUNS).enumerate(), |(job, differs)| {
            for (run, differs) in (job * JOB_RUNS..).zip(differs) {
                for row in (0..RUN / ROWS_IN_A_LINE).map(|line| run * RUN + ROWS_AHEAD + line * ROWS_IN_A_LINE) {
                    prefetch_index(nodes, row);
                    if !parents.is_empty() {
                        prefetch_index(parents, row);
                        prefetch_index(&self.parents, row);
                    }
                }
                let same_nodes = match self.firsts[run] {
                    0 => same(rows_of(&self.nodes, run), rows_of(nodes, run), |node| node.0.to_bits()),
                    first => count_up(rows_of(nodes, run), first),
                };
                *differs = !same_nodes
                    || !same(rows_of(&self.parents, run), rows_of(parents, run), |parent| parent.0.to_bits().get());
            }
        });
    }
}

#[inline]
fn rows_of<T>(column: &[T], run: usize) -> &[T] {
    column.chunks(RUN).nth(run).unwrap_or_default()
}

#[inline]
fn count_up(nodes: &[Node], first: u64) -> bool {
    let expected = |row: usize| first.wrapping_add(row as u64);
    nodes.iter().enumerate().fold(0, |differences, (row, node)| differences | (node.0.to_bits() ^ expected(row))) == 0
}

#[inline]
fn same<T>(old: &[T], new: &[T], bits: impl Fn(&T) -> u64) -> bool {
    old.iter().zip(new).fold(0, |differences, (old, new)| differences | (bits(old) ^ bits(new))) == 0
}

#[cfg(feature = "validate")]
impl ArchetypeCopy {
    pub(super) fn validate(&self) {
        if self.nodes.is_empty() {
            return;
        }
        assert!([0, self.nodes.len()].contains(&self.parents.len()), "scene: all rows have a parent, or none");
        assert_eq!(self.firsts.len(), self.nodes.len().div_ceil(RUN), "scene: each run has a summary");
        for (nodes, &first) in self.nodes.chunks(RUN).zip(&self.firsts).filter(|&(_, &first)| first != 0) {
            let counts_up = nodes.iter().zip(first..).all(|(node, bits)| node.0.to_bits() == bits);
            assert!(counts_up, "scene: the summary of a run matches its nodes");
        }
    }
}
