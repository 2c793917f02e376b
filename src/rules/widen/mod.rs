//! Finds the typings of a rule that follow from the one in which an integer type has one more bit.
//!
//! Map each narrow input to a wide one: by zero or sign extension, by a shift to the top, or by adding one. If every
//! operation keeps some relation between its narrow and wide values, a counterexample at the narrow width maps to
//! one at the wide width. The wide source may have less poison and undefined behaviour; the wide target may not.

mod relation;
#[cfg(test)]
mod tests;
mod transfer;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::relation::Relation;
use self::transfer::Widening;
use super::scheme::Shape;
use super::{Kind, NodeId, Rule, Typing};
use crate::num::Bits;

/// An input that is partly undef is a set of values, and each of them is mapped.
const MAPPINGS: [Relation; 4] = [Relation::ZEXT, Relation::SHIFTED, Relation::SEXT, Relation::SUCCESSOR];
/// The most combinations of them that are tried for one type.
const MOST_TRIED: usize = 4096;

pub struct Implications<'a> {
    rule: &'a Rule,
    /// The largest expressions that types alone decide. They are evaluated, where the rest is analysed.
    statics: Vec<NodeId>,
    /// By type variable and the relations of those expressions.
    known: FxHashMap<(usize, Vec<Option<Relation>>), bool>,
}

impl<'a> Implications<'a> {
    /// `None` for a rule with a struct or an array.
    pub fn new(rule: &'a Rule) -> Option<Implications<'a>> {
        let others = rule.node_ids().filter(|&id| !rule.is_static(id));
        let statics = others.flat_map(|id| rule[id].arguments()).copied().filter(|&id| rule.is_static(id)).collect();
        let has_aggregates = rule.scheme.shapes.iter().any(|it| matches!(it, Shape::Struct(_) | Shape::Array(..)));
        (!has_aggregates).then(|| Implications { rule, statics, known: FxHashMap::default() })
    }

    /// Whether a proof at `wide`, where `element` has one more bit, is a proof at `narrow`.
    pub fn follows(&mut self, element: usize, narrow: &Typing, wide: &Typing) -> bool {
        let Implications { rule, statics, known } = self;
        let relate = |&id: &NodeId| {
            let lanes = rule.static_lanes(id, narrow)?.into_iter().zip(rule.static_lanes(id, wide)?);
            lanes.map(|(a, b)| relate(rule, id, element, &a, &b)).reduce(|a, b| Some(a? & b?))?
        };
        *known.entry((element, statics.iter().map(relate).collect())).or_insert_with_key(|(_, relations)| {
            has_mapping(rule, element, statics.iter().copied().zip(relations.iter().copied()))
        })
    }
}

fn relate(rule: &Rule, id: NodeId, element: usize, narrow: &Bits, wide: &Bits) -> Option<Relation> {
    if rule.scheme.element_of(id) == Some(element) {
        return Some(Relation::between(narrow, wide));
    } else if !rule.scheme.is_unanchored(id) {
        return (narrow == wide).then_some(Relation::SAME);
    }
    // Such an integer grows too, which makes no difference to arithmetic on small numbers.
    let small = |bits: &Bits| i32::try_from(bits.to_i128()?).ok().map(i64::from);
    match (small(narrow)?, small(wide)?) {
        (narrow, wide) if narrow == wide => Some(Relation::SAME),
        (narrow, wide) => (narrow >= 0 && narrow + 1 == wide).then_some(Relation::SUCCESSOR),
    }
}

fn has_mapping(rule: &Rule, element: usize, statics: impl Iterator<Item = (NodeId, Option<Relation>)>) -> bool {
    let mut given = vec![None; rule.nodes.len()];
    statics.for_each(|(id, relation)| given[id.index()] = relation);
    let is_leaf = |&id: &NodeId| matches!(rule[id].kind, Kind::Input | Kind::Symbol);
    let leaves =
        rule.node_ids().filter(is_leaf).filter(|&id| rule.scheme.element_of(id) == Some(element)).collect_vec();
    let alike = MAPPINGS.map(|mapping| vec![mapping; leaves.len()]);
    let mixed = leaves.iter().map(|_| MAPPINGS).multi_cartesian_product();
    alike.into_iter().chain(mixed).take(MOST_TRIED).any(|mappings| {
        leaves.iter().zip(mappings).for_each(|(leaf, mapping)| given[leaf.index()] = Some(mapping));
        keeps_counterexamples(rule, element, &given)
    })
}

fn keeps_counterexamples(rule: &Rule, element: usize, given: &[Option<Relation>]) -> bool {
    let [source, target] = [false, true].map(|in_target| Widening::relations(rule, element, given, in_target));
    // Conditions on types alone choose the typings, and are true of both.
    let conditions = rule.precondition.iter().filter(|&&conjunct| !rule.is_static(conjunct));
    let still_differ = |(old, new): &(NodeId, NodeId)| {
        source[old.index()].zip(target[new.index()]).is_some_and(|(old, new)| old.intersects(new))
    };
    conditions.chain(&rule.source).all(|id| source[id.index()].is_some())
        && rule.target.iter().all(|id| target[id.index()].is_some())
        && rule.replaced.iter().all(still_differ)
}
