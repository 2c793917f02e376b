//! Leaves the bounds of blocks out of an excuse. Few guesses need them, and they are most of the solver's work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Formula;
use crate::semantics::Input;
use crate::smt::{Kind, Op, Term};

/// A formula that implies this one, and does not ask where any block lies.
pub fn without_bounds(formula: Formula) -> Formula {
    let domain = formula.domain;
    let mut asking = FxHashSet::default();
    // Of each truth value that asks: one that implies it, and one that it implies.
    let mut bounds: FxHashMap<Term, [Formula; 2]> = FxHashMap::default();
    let order = domain.terms().reachable(&[formula.raw]);
    for term in order {
        let node = domain.terms().node(term).clone();
        let is_bound = matches!(domain.input_of(term), Some(Input::BlockStart | Input::BlockEnd));
        if !is_bound && !node.args.iter().any(|arg| asking.contains(arg)) {
            continue;
        }
        asking.insert(term);
        let of = |position: usize| {
            bounds.get(&node.args[position]).copied().unwrap_or([domain.word(node.args[position]); 2])
        };
        let both = match node.kind {
            _ if node.width != 1 => continue,
            Kind::Op(Op::Not) => [!of(0)[1], !of(0)[0]],
            Kind::Op(Op::And) => [of(0)[0] & of(1)[0], of(0)[1] & of(1)[1]],
            Kind::Op(Op::Or) => [of(0)[0] | of(1)[0], of(0)[1] | of(1)[1]],
            _ => [domain.truth(false), domain.truth(true)],
        };
        bounds.insert(term, both);
    }
    bounds.get(&formula.raw).map_or(formula, |both| both[0])
}
