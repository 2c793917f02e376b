//! Turns a model into inputs, and confirms them in the interpreter.

use itertools::Itertools;

use super::claims::broken_alias_promises;
use super::obligation::{Obligation, Observer, Requirement};
use super::problem::Problem;
use crate::interp::{Concrete, Datum, Inputs, Limits, Outcome, Scalar, Trace, execute};
use crate::ir::{Function, Name};
use crate::num::Bits;
use crate::semantics::memory::{Place, Space};
use crate::semantics::{Input, Role, Run, Setting, Side, Site, Unsupported, Word, lane_types};
use crate::smt::{Kind, Model};

const MOST_BYTES_COMPARED: usize = 1024;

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
    /// Where the source chose anew with each read of undef.
    pub chosen_per_read: Vec<Site>,
    /// Whether a side was stopped before its end.
    pub is_unfinished: bool,
}

pub fn compare(
    setting: &Setting,
    source: Side,
    target: Side,
    inputs: &Inputs,
    limits: Limits,
) -> Result<Comparison, Unsupported> {
    let (domain, functions) = (Concrete::new(inputs), [source.function, target.function]);
    let (expected, source) = execute(&domain, setting, Role::Source, source, limits)?;
    let (source_chose, chosen_per_read) = (domain.take_chose(), domain.take_choices_per_read());
    if matches!(source.outcome, Outcome::Undefined(..) | Outcome::OutOfSteps) {
        return Ok(Comparison {
            difference: None,
            chose: [false; 2],
            chosen_per_read,
            is_unfinished: source.outcome == Outcome::OutOfSteps,
        });
    }
    let (mut actual, mut target) = execute(&domain, setting, Role::Target, target, limits)?;
    let chose = [source_chose, domain.take_chose()];
    let is_set = |word: Word<&Concrete>| domain.bits(word.raw).is_one();
    if !is_set(actual.undefined) && is_set(broken_alias_promises(functions, &expected, &actual)) {
        target.outcome = Outcome::Undefined(None, "two accesses overlap that are promised not to");
        actual.undefined = !actual.undefined;
    }
    let written = [&expected, &actual]
        .into_iter()
        .flat_map(|run| &run.memory.accesses)
        .filter(|access| access.writes && access.reached.always());
    let bytes = written.flat_map(|access| {
        let first = Place::of(access.pointer, 1);
        (0..access.size.known_u64().unwrap_or(0).min(64))
            .map(move |index| Place { address: first.address + first.address.number(index), ..first })
    });
    let requirements = Observer::new(&expected, &actual, 2, bytes.take(MOST_BYTES_COMPARED).collect()).requirements();
    let broken = requirements.into_iter().find(|requirement| !is_set(requirement.holds));
    let is_unfinished = target.outcome == Outcome::OutOfSteps;
    let difference = broken.filter(|_| !is_unfinished).map(|broken| {
        let is_poison = broken.compared.is_some_and(|(_, actual)| is_set(actual.poison));
        let obligation =
            if broken.obligation == Obligation::Value && is_poison { Obligation::Poison } else { broken.obligation };
        target.approximation = target.approximation.or(doubt(&broken, &expected, &actual));
        Counterexample { obligation, inputs: inputs.clone(), source, target }
    });
    Ok(Comparison { difference, chose, chosen_per_read, is_unfinished })
}

/// Why the difference may be one of this model only.
fn doubt<'d, 'i>(
    broken: &Requirement<&'d Concrete<'i>>,
    source: &Run<&'d Concrete<'i>>,
    target: &Run<&'d Concrete<'i>>,
) -> Option<&'static str> {
    let is_byte = broken.obligation == Obligation::Memory;
    if let Some((expected, actual)) = broken.compared {
        let (old, new) = (expected.block(), actual.block());
        let is_other_object = Space::Local.holds(old) & (!new.is(0) | old.is(0).number(is_byte));
        let may_be_null = expected.bits.equals(actual.bits) & new.is(0) & expected.bits.is(0);
        if (!actual.poison & old.differs(new) & (is_other_object | may_be_null)).always() {
            return Some("one object may stand for another");
        }
        if is_byte && (!actual.poison & !old.is(0) & new.is(0) & expected.bits.equals(actual.bits)).always() {
            return Some(
                "LangRef leaves open whether a pointer's bytes keep its provenance when they are copied as a number",
            );
        }
        if is_byte && actual.poison.always() && expected.bits.varies() && old.domain.is_any_byte(expected.bits.raw) {
            return Some("LLVM takes bytes that were never written for poison, though LangRef says undef");
        }
    }
    let [old, new] = [source, target]
        .map(|run| run.calls.iter().filter(|call| call.is_observable).map(|call| &call.recipient.name).collect_vec());
    let is_pure_in_source =
        |name: &&Name| source.calls.iter().any(|call| !call.is_observable && call.recipient.name == **name);
    let is_limited = source.calls.iter().any(|call| call.is_observable && call.is_limited);
    let is_reordered = old != new && old.iter().sorted().eq(new.iter().sorted());
    if new.iter().any(is_pure_in_source) || is_limited && is_reordered {
        return Some("calls may be in another order without harm");
    }
    (old != new && old.iter().any(|name| name.is_empty()) && broken.obligation == Obligation::Defined)
        .then_some("an indirect call is not held to its callee's attributes")
}

pub fn inputs_of(problem: &Problem, setting: &Setting, function: &Function, mut model: Model) -> Inputs {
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
        let block = match setting.exclusive[index as usize] {
            true => Space::Exclusive.block(index),
            false => given.get(&Input::ArgumentBlock(index, lane)).and_then(Bits::to_u64).unwrap_or(0) as u32,
        };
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
