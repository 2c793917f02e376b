//! Turns a model into inputs, and confirms them in the interpreter.

use itertools::Itertools;

use super::obligation::{Obligation, requirements};
use super::problem::Problem;
use crate::interp::{Concrete, Datum, Inputs, Limits, Outcome, Scalar, Trace, execute};
use crate::ir::Function;
use crate::num::Bits;
use crate::semantics::{Input, Role, Side, Unsupported, lane_types};
use crate::smt::{Kind, Model};

/// Inputs on which the target does what the source cannot, however the source chooses.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub obligation: Obligation,
    pub inputs: Inputs,
    /// One of the source's runs.
    pub source: Trace,
    pub target: Trace,
}

/// What running both sides showed.
pub struct Comparison {
    pub difference: Option<Counterexample>,
    /// Whether the source and the target had choices, so that other runs may go otherwise.
    pub chose: [bool; 2],
}

pub fn compare(source: Side, target: Side, inputs: &Inputs, limits: Limits) -> Result<Comparison, Unsupported> {
    let domain = Concrete::new(inputs);
    let (expected, source) = execute(&domain, Role::Source, source, limits)?;
    let source_chose = domain.take_chose();
    if matches!(source.outcome, Outcome::Undefined(..) | Outcome::OutOfSteps) {
        return Ok(Comparison { difference: None, chose: [false; 2] });
    }
    let (actual, target) = execute(&domain, Role::Target, target, limits)?;
    let chose = [source_chose, domain.take_chose()];
    let is_set = |raw| domain.bits(raw).is_one();
    let broken = requirements(&expected, &actual, 2).into_iter().find(|requirement| !is_set(requirement.holds.raw));
    let difference = broken.filter(|_| target.outcome != Outcome::OutOfSteps).map(|broken| {
        let is_poison = broken.compared.is_some_and(|(_, actual)| is_set(actual.poison.raw));
        let obligation =
            if broken.obligation == Obligation::Value && is_poison { Obligation::Poison } else { broken.obligation };
        Counterexample { obligation, inputs: inputs.clone(), source, target }
    });
    Ok(Comparison { difference, chose })
}

pub fn inputs_of(problem: &Problem, function: &Function, mut model: Model) -> Inputs {
    let (terms, inputs) = (problem.domain.terms(), problem.domain.inputs());
    // The interpreter has its own defaults, so it must be told even the values that the solver left at zero.
    let roots: Vec<_> =
        inputs.iter().flat_map(|&(term, _)| terms.node(term).args.iter().copied().chain([term])).collect();
    let mut values = model.evaluate(&terms, &roots).into_iter();
    let mut given = problem.domain.scope().pinned.clone();
    let mut members = rustc_hash::FxHashMap::default();
    for (term, input) in inputs {
        let node = terms.node(term);
        let arguments: Vec<Bits> = values.by_ref().take(node.args.len()).collect();
        let (Kind::Symbol(symbol), Some(value)) = (&node.kind, values.next()) else { continue };
        model.set(*symbol, &arguments, value.clone());
        given.insert(input, value);
        members.extend(problem.members.get(&term).map(|reads| (input, reads)));
    }
    let scalar = |index: u32, lane: u32, is_pointer: bool| {
        let bits = given[&Input::Argument(index, lane)].clone();
        let reads = members.get(&Input::Argument(index, lane)).map(|reads| model.evaluate(&terms, reads));
        let reads: Vec<Bits> = reads.unwrap_or_default().into_iter().unique().collect();
        let block = given.get(&Input::ArgumentBlock(index, lane)).and_then(Bits::to_u64).unwrap_or(0) as u32;
        match given.get(&Input::ArgumentPoison(index, lane)) {
            Some(poison) if poison.is_one() => Scalar::Poison,
            _ if reads.len() > 1 => Scalar::OneOf(reads),
            _ if is_pointer => Scalar::Pointer { block, address: bits },
            _ => Scalar::Number(bits),
        }
    };
    let arguments = (0..).zip(&function.params).map(|(index, param)| {
        let types = lane_types(&param.ty).unwrap_or_default();
        Datum((0..).zip(types).map(|(lane, ty)| scalar(index, lane, ty.is_pointer())).collect())
    });
    Inputs { arguments: arguments.collect(), environment: model.clone(), seed: 0 }
}
