//! Binary decision diagrams, for circuits of sums, comparisons and bitwise operations.
//!
//! With the bits of all words interleaved those stay about as small as the circuit, while a SAT solver needs
//! conflicts for every bit. Other circuits explode, so each operation draws on a count of steps.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::circuit::Wire;

const FIRST_CACHE_SIZE: usize = 1 << 9;

/// A node, or its negation. The first node is false.
pub type Edge = Wire;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    /// Nodes of higher levels are nearer to the root.
    level: u64,
    /// Where the variable is false, and where it is true. The first is never negated.
    branches: [Edge; 2],
}

pub struct Diagrams {
    nodes: Vec<Node>,
    shared: HashTable<u32>,
    /// Recent results of `select`, after its three arguments.
    cache: Vec<[Edge; 4]>,
    pub steps_left: u64,
}

impl Diagrams {
    pub fn new() -> Diagrams {
        let nodes = vec![Node { level: 0, branches: [Edge::FALSE; 2] }];
        Diagrams { nodes, shared: HashTable::new(), cache: vec![[Edge::FALSE; 4]; FIRST_CACHE_SIZE], steps_left: 0 }
    }

    /// `level` is above zero.
    pub fn variable(&mut self, level: u64) -> Edge {
        self.node(level, Edge::FALSE, Edge::TRUE)
    }

    fn node(&mut self, level: u64, low: Edge, high: Edge) -> Edge {
        if low == high {
            return low;
        }
        let node = Node { level, branches: [low, high].map(|edge| edge.negated_if(low.is_negated())) };
        let nodes = &self.nodes;
        let entry = self.shared.entry(
            FxBuildHasher.hash_one(node),
            |&index| nodes[index as usize] == node,
            |&index| FxBuildHasher.hash_one(nodes[index as usize]),
        );
        let index = *entry.or_insert(nodes.len() as u32).get() as usize;
        if index == self.nodes.len() {
            self.nodes.push(node);
        }
        Edge::of(index).negated_if(low.is_negated())
    }

    fn branches(&self, edge: Edge, level: u64) -> [Edge; 2] {
        let node = &self.nodes[edge.gate()];
        if node.level == level { node.branches.map(|branch| branch.negated_if(edge.is_negated())) } else { [edge; 2] }
    }

    /// `condition ? a : b`, unless the steps run out. Recurses once for each level.
    pub fn select(&mut self, condition: Edge, a: Edge, b: Edge) -> Option<Edge> {
        let (condition, a, b) = if condition.is_negated() { (!condition, b, a) } else { (condition, a, b) };
        let a = if a.gate() == condition.gate() { Edge::constant(a == condition) } else { a };
        let b = if b.gate() == condition.gate() { Edge::constant(b != condition) } else { b };
        if condition == Edge::FALSE || a == b {
            return Some(b);
        }
        let negate = b.is_negated();
        let (a, b) = (a.negated_if(negate), b.negated_if(negate));
        if (a, b) == (Edge::TRUE, Edge::FALSE) {
            return Some(condition.negated_if(negate));
        }
        let key = [condition, a, b];
        let entry = self.cache[self.slot(key)];
        if entry[..3] == key {
            return Some(entry[3].negated_if(negate));
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let level = key.iter().fold(0, |level, edge| self.nodes[edge.gate()].level.max(level));
        let [c, x, y] = key.map(|edge| self.branches(edge, level));
        let (low, high) = (self.select(c[0], x[0], y[0])?, self.select(c[1], x[1], y[1])?);
        let result = self.node(level, low, high);
        self.remember([condition, a, b, result]);
        Some(result.negated_if(negate))
    }

    fn slot(&self, [condition, a, b]: [Edge; 3]) -> usize {
        FxBuildHasher.hash_one((condition, a, b)) as usize & (self.cache.len() - 1)
    }

    fn remember(&mut self, entry: [Edge; 4]) {
        if self.nodes.len() > self.cache.len() {
            let larger = vec![[Edge::FALSE; 4]; 4 * self.cache.len()];
            for old in std::mem::replace(&mut self.cache, larger) {
                let slot = self.slot([old[0], old[1], old[2]]);
                self.cache[slot] = old;
            }
        }
        let slot = self.slot([entry[0], entry[1], entry[2]]);
        self.cache[slot] = entry;
    }

    /// Values for some levels that make `edge`, which is not false, true. `prefer` chooses where both would do.
    pub fn solution(&self, mut edge: Edge, mut prefer: impl FnMut(u64) -> bool) -> Vec<(u64, bool)> {
        let mut path = Vec::new();
        while edge != Edge::TRUE {
            let level = self.nodes[edge.gate()].level;
            let (branches, preferred) = (self.branches(edge, level), prefer(level));
            let value = preferred == (branches[usize::from(preferred)] != Edge::FALSE);
            path.push((level, value));
            edge = branches[usize::from(value)];
        }
        path
    }
}
