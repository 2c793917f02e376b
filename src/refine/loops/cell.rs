//! Memory at a header, as something that a guess may speak of.
//!
//! There a byte that the loop may write is an input, keyed by the cut. It stands for the target's byte, or for the
//! source's where only the source has the block.

use super::cut::{Cut, Half, Point};
use super::round::Round;
use super::{Formula, Lane, Substitution};
use crate::semantics::memory::{Access, Place, Space};
use crate::semantics::{Input, Role, Site, digest, reread};
use crate::smt::Term;

/// The most bytes of an access that is guessed about.
const LARGEST_CELL: u64 = 16;

/// What the place of one of the source's accesses holds at the header.
pub struct Cell<'d> {
    /// Among the accesses of the stride.
    pub position: usize,
    /// As a pointer, whether it is one or not.
    pub value: Lane<'d>,
}

pub fn effect<'d>(round: &Round<'d>, cut: &Cut<'d>) -> Term {
    round.source.run.memory.forgotten(cut.key).raw
}

pub fn cells<'d>(round: &Round<'d>, cut: &Cut<'d>, big_endian: bool) -> Vec<Cell<'d>> {
    let memory = &round.source.run.memory;
    let cell = |(position, access): (usize, &Access<_>)| {
        let size = access.size.known_u64().filter(|size| (1..=LARGEST_CELL).contains(size))?;
        let site = Site::new(Role::Source).at(10).at(digest((cut.key, position)));
        let bytes: Vec<Lane> = memory.read(&cut.source.state, site, Place::of(access.pointer, 1), size as usize, 1);
        let join = |low: Formula<'d>, high: Formula<'d>| if big_endian { low.above(high) } else { high.above(low) };
        let bits = bytes.iter().map(|byte| byte.bits).reduce(join)?;
        Some(Cell { position, value: Lane::of(bits, &bytes).with_origin(bytes[0].origin()) })
    };
    memory.accesses[cut.source.accesses.clone()].iter().enumerate().filter_map(cell).collect()
}

/// The terms under the formulas that take the effect, each with its input; operands first.
fn uses(formulas: &[Formula], effect: Term) -> Vec<(Term, Option<Input>)> {
    let Some(domain) = formulas.first().map(|formula| formula.domain) else { return Vec::new() };
    let terms = domain.terms();
    let users =
        terms.reachable(&Formula::raws(formulas)).into_iter().filter(|&term| terms.node(term).args.contains(&effect));
    users.map(|term| (term, domain.input_of(term))).collect()
}

/// Whether the formula uses the effect only to read bytes, each in a block of which it is clear who has it.
pub fn only_reads(formula: Formula, effect: Term) -> bool {
    let is_read = |&(term, input): &(Term, Option<Input>)| {
        let arguments = formula.domain.terms().node(term).args.clone();
        let is_clear = |block: Formula| block.known().is_some() || Space::Shared.holds(block).always();
        matches!(input, Some(Input::Byte | Input::BytePoison | Input::ByteBlock))
            && !arguments[1..].contains(&effect)
            && is_clear(formula.with(arguments[1]))
    };
    formula.raw != effect && uses(&[formula], effect).iter().all(is_read)
}

/// Adds to `arriving` the bytes that the formulas read at the header, as they are at the point.
pub fn read_on_arrival<'d>(
    round: &Round<'d>,
    cut: &Cut<'d>,
    point: Point,
    formulas: &[Formula<'d>],
    arriving: &mut Substitution<'d>,
) {
    let domain = arriving.domain;
    for (term, input) in uses(formulas, effect(round, cut)) {
        let node = domain.terms().node(term).clone();
        let [block, address] = [1, 2].map(|position| domain.word(node.args[position]));
        let owner: Option<&Half> = cut.target.as_ref().filter(|half| half.has_block(block));
        let place = Place { block: arriving.apply(block), address: arriving.apply(address), align: 1 };
        let (run, half) = owner.map_or((&round.source.run, &cut.source), |half| (&round.target.run, half));
        // A read of undef is the target's, so that the claim must hold whatever it gives.
        let site = Site::new(Role::Target).at(11).at(digest((place.block.raw, place.address.raw)));
        let mut byte = run.memory.read(&half.states[point as usize], site, place, 1, 1);
        reread(site, &mut byte);
        let value = match input {
            Some(Input::Byte) => byte[0].bits,
            Some(Input::BytePoison) => byte[0].poison,
            _ => byte[0].block(),
        };
        arriving.define(term, value);
    }
}
