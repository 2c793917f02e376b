//! The part of a graph that one rewrite replaces or makes.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Kind, Node, NodeId};
use super::polynomial::Polynomial;
use crate::ir::Flags;
use crate::num::{Bits, Format, float};
use crate::semantics::digest;

pub struct Region<'g> {
    pub graph: &'g Graph,
    pub root: NodeId,
    /// Its operations and constants, operands first.
    pub inner: BTreeSet<NodeId>,
    /// What it takes as given, each with the name of its variable.
    pub leaves: BTreeMap<NodeId, u64>,
}

/// Whether the node only changes a sign, which needs no flag.
pub fn is_negation(graph: &Graph, node: &Node) -> bool {
    node.kind == Kind::Negate
        || node.kind == Kind::Subtract && graph[node.operands[0]].kind == Kind::Constant(node.format.sign_mask())
}

impl<'g> Region<'g> {
    /// Everything under the root, down to the nodes that `variable` names. `None` if it meets a leaf with no name.
    pub fn under(graph: &'g Graph, root: NodeId, variable: impl Fn(NodeId) -> Option<u64>) -> Option<Region<'g>> {
        let mut region = Region { graph, root, inner: BTreeSet::new(), leaves: BTreeMap::new() };
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            match (&graph[id].kind, variable(id)) {
                (Kind::Constant(_), _) => _ = region.inner.insert(id),
                (_, Some(name)) => _ = region.leaves.insert(id, name),
                (Kind::Leaf, None) => return None,
                _ if region.inner.insert(id) => pending.extend(&graph[id].operands),
                _ => {}
            }
        }
        Some(region)
    }

    /// Everything under the root that is arithmetic.
    pub fn whole(graph: &'g Graph, root: NodeId) -> Region<'g> {
        Region::under(graph, root, |id| (graph[id].kind == Kind::Leaf).then_some(graph[id].hashes.identity))
            .expect("every leaf has a name")
    }

    fn nodes(&self) -> impl Iterator<Item = &'g Node> + Clone {
        self.inner.iter().map(|&id| &self.graph[id])
    }

    /// The operations that may round.
    pub fn operations(&self) -> impl Iterator<Item = &'g Node> + Clone {
        self.nodes().filter(|node| !node.operands.is_empty() && !is_negation(self.graph, node))
    }

    pub fn common_flags(&self) -> Flags {
        self.operations().fold(Flags::FAST, |flags, node| flags & node.flags)
    }

    pub fn fused_count(&self) -> usize {
        self.nodes().filter(|node| matches!(node.kind, Kind::Fused(_))).count()
    }

    /// Computes something for each node from its operands', and gives the root's.
    fn fold<T: Clone>(&self, leaf: impl Fn(&Node, u64) -> T, step: impl Fn(&Node, Vec<T>) -> Option<T>) -> Option<T> {
        let mut uses: FxHashMap<NodeId, usize> = FxHashMap::default();
        self.nodes().flat_map(|node| &node.operands).for_each(|&operand| *uses.entry(operand).or_default() += 1);
        let mut values: FxHashMap<NodeId, T> =
            self.leaves.iter().map(|(&id, &name)| (id, leaf(&self.graph[id], name))).collect();
        for &id in &self.inner {
            // The last use takes the value, so that a long chain copies nothing.
            let operands = self.graph[id].operands.iter().map(|operand| {
                let left = uses.get_mut(operand)?;
                *left -= 1;
                if *left == 0 { values.remove(operand) } else { values.get(operand).cloned() }
            });
            let value = step(&self.graph[id], operands.collect::<Option<_>>()?)?;
            values.insert(id, value);
        }
        values.remove(&self.root)
    }

    /// A leaf stands for its variable, or for that variable's negation.
    pub fn polynomial(&self, is_negated: impl Fn(&Node) -> bool) -> Option<Polynomial> {
        let format = self.graph[self.root].format;
        self.fold(
            |leaf, name| {
                let variable = Polynomial::variable(format, name);
                if is_negated(leaf) { variable.negated() } else { variable }
            },
            |node, operands| {
                let mut operands = operands.into_iter();
                let mut next = || operands.next();
                match &node.kind {
                    Kind::Constant(bits) => Some(Polynomial::constant(format, float::to_rational(format, bits)?)),
                    Kind::Negate => Some(next()?.negated()),
                    Kind::Add => Some(next()?.plus(next()?)),
                    Kind::Subtract => Some(next()?.plus(next()?.negated())),
                    Kind::Multiply => next()?.times(&next()?),
                    Kind::Divide => next()?.times(&next()?.inverse()?),
                    _ => Some(next()?.times(&next()?)?.plus(next()?)),
                }
            },
        )
    }

    /// How often the root reads each variable, as each use reads undef anew.
    pub fn reads(&self) -> FxHashMap<u64, u64> {
        let (mut paths, mut reads) = (FxHashMap::from_iter([(self.root, 1u64)]), FxHashMap::default());
        for id in self.inner.iter().rev() {
            for &operand in &self.graph[*id].operands {
                let sum = paths[id].saturating_add(paths.get(&operand).copied().unwrap_or(0));
                paths.insert(operand, sum);
            }
        }
        for (id, &name) in &self.leaves {
            let count: &mut u64 = reads.entry(name).or_default();
            *count = count.saturating_add(paths[id]);
        }
        reads
    }

    /// A hash of the grouping, which is blind to negations, and to fusing or else to reciprocals.
    pub fn grouping(&self, blind_to_reciprocals: bool) -> Option<Grouping> {
        let format = self.graph[self.root].format;
        self.fold(
            |_, name| Grouping::Other(name),
            |node, x| {
                Some(match &node.kind {
                    Kind::Constant(bits) => Grouping::Constant(bits.and(&format.sign_mask().not())),
                    _ if is_negation(self.graph, node) => x.last()?.clone(),
                    Kind::Add | Kind::Subtract => x[0].joined('+', &x[1]),
                    Kind::Multiply if blind_to_reciprocals => x[0].times(&x[1], format),
                    Kind::Divide if blind_to_reciprocals => x[0].times(&x[1].inverse(format), format),
                    Kind::Multiply => x[0].joined('*', &x[1]),
                    Kind::Divide => Grouping::Other(digest(&x)),
                    _ if blind_to_reciprocals => Grouping::Other(digest(&x)),
                    _ => x[0].joined('*', &x[1]).joined('+', &x[2]),
                })
            },
        )
    }

    /// Whether each sum is above zero where the leaves have their estimates, in the order of their sizes.
    pub fn sums(&self) -> Vec<bool> {
        let sums = self.operations().filter(|node| !matches!(node.kind, Kind::Multiply | Kind::Divide));
        let sizes = sums.map(|node| node.estimate).sorted_by(|a, b| a.abs().total_cmp(&b.abs()));
        sizes.map(f64::is_sign_positive).collect()
    }

    /// Something that is equal for two regions with one real value only if their zeros have one sign.
    pub fn sign_of_zero(&self) -> Option<SignOfZero> {
        let format = self.graph[self.root].format;
        let is_zero = |node: &Node| matches!(&node.kind, Kind::Constant(_)) && node.estimate == 0.0;
        if self.operations().all(|node| matches!(node.kind, Kind::Multiply | Kind::Divide))
            && !self.nodes().any(is_zero)
        {
            return Some(SignOfZero::OfProduct);
        }
        let is_positive =
            |id: NodeId| matches!(self.graph[id].kind, Kind::Constant(_)) && self.graph[id].estimate > 0.0;
        let mut addends = self.fold(
            |_, name| vec![(name, false)],
            |node, mut x| match &node.kind {
                Kind::Constant(bits) => Some(Vec::from_iter((*bits != format.sign_mask()).then_some((0, false)))),
                Kind::Add => Some(x.concat()).filter(|addends| addends.len() < 1 << 16),
                Kind::Multiply if let Some(scale) = (0..2).find(|&side| is_positive(node.operands[side])) => {
                    Some(x.swap_remove(1 - scale))
                }
                Kind::Multiply | Kind::Fused(_) => {
                    let [a, b] = [0, 1].map(|side| self.leaves.get(&node.operands[side]));
                    Some(
                        [vec![(digest((a?.min(b?), a?.max(b?))), false)], x.get(2).cloned().unwrap_or_default()]
                            .concat(),
                    )
                }
                Kind::Negate | Kind::Subtract => {
                    let negated = self.graph[*node.operands.last()?].kind.clone();
                    let addend = match (negated, &x.pop()?[..]) {
                        (Kind::Constant(bits), _) => (!bits.is_zero()).then_some((0, false)),
                        (_, &[(name, sign)]) if name != 0 => Some((name, !sign)),
                        _ => return None,
                    };
                    Some(x.into_iter().flatten().chain(addend).collect())
                }
                _ => None,
            },
        )?;
        addends.sort_unstable();
        addends.dedup();
        Some(SignOfZero::OfSum(addends))
    }
}

#[derive(PartialEq)]
pub enum SignOfZero {
    /// The signs of the factors decide it, however they are grouped.
    OfProduct,
    /// It is negative only if each of these variables is, or its negation. Zero stands for any constant but -0.
    OfSum(Vec<(u64, bool)>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Grouping {
    Constant(Bits),
    /// The first times the reciprocal of the second.
    Quotient(Box<[Grouping; 2]>),
    Other(u64),
}

impl Grouping {
    fn joined(&self, operator: char, other: &Grouping) -> Grouping {
        let (a, b) = (digest(self), digest(other));
        Grouping::Other(digest((operator, a.min(b), a.max(b))))
    }

    fn inverse(&self, format: Format) -> Grouping {
        let one = Grouping::Constant(format.one());
        match self {
            Grouping::Constant(bits) => Grouping::Constant(float::div(format, &format.one(), bits)),
            Grouping::Quotient(parts) if parts[0] != one => parts[1].times(&parts[0].inverse(format), format),
            _ => Grouping::Quotient(Box::new([one, self.flattened()])),
        }
    }

    fn flattened(&self) -> Grouping {
        if let Grouping::Quotient(_) = self { Grouping::Other(digest(self)) } else { self.clone() }
    }

    fn times(&self, other: &Grouping, format: Format) -> Grouping {
        let one = Grouping::Constant(format.one());
        for (a, b) in [(self, other), (other, self)] {
            match b {
                _ if *b == one => return a.clone(),
                Grouping::Quotient(parts) if parts[0] == one => {
                    return Grouping::Quotient(Box::new([a.flattened(), parts[1].clone()]));
                }
                _ => {}
            }
        }
        self.joined('*', other)
    }
}
