//! Guesses at what holds whenever the two sides stand at a pair of headers. Most are wrong, and are dropped.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::alignment::Relation;
use super::cell::{self, Cell};
use super::cut::{Carried, Cut, Half, LaneId, Point, Variables};
use super::round::{Attempt, Survey};
use super::view::View;
use super::{Formula, Lane, Substitution};
use crate::analysis::loops::Loops;
use crate::encode::{Encoded, Reading};
use crate::ir::{Cfg, ConstantKind, DataLayout, Function, Op, Type, Value};
use crate::num::{Bits, Sign};
use crate::semantics::{Input, Role, digest};
use crate::smt::Term;

const MOST_GUESSES: usize = 800;
const MOST_CELLS: usize = 24;
const SIGNS: [Sign; 2] = [Sign::Signed, Sign::Unsigned];

pub struct Guess<'d> {
    /// The same for this guess in every domain.
    pub key: u64,
    pub cut: u64,
    /// Over the variables of the header, and those that had their value before.
    pub claim: Formula<'d>,
    /// The bases of the sets for each member of which it is claimed.
    pub over: Vec<Term>,
    /// The keys of the guesses that each imply this one.
    pub implied_by: Vec<u64>,
    /// A variable, and what it equals wherever the claim holds.
    pub defines: Option<(Term, Formula<'d>)>,
    /// Where it relates a lane of the source to the target: that lane, the view that says the same, and its value.
    pub relates: Option<(LaneId, View, Lane<'d>)>,
}

#[derive(Default)]
pub struct Guesses<'d> {
    pub invariants: Vec<Guess<'d>>,
    /// By cut: numbers that may fall with each stride.
    pub ranks: Vec<(u64, Formula<'d>)>,
}

/// A lane that has variables of its own.
#[derive(Clone, Copy)]
struct Free<'s, 'd> {
    carried: &'s Carried<'d>,
    /// Among the lanes of its half.
    position: usize,
    variables: Variables<'d>,
    /// Its bits on entry, and what each stride adds to them if that is always the same.
    start: Formula<'d>,
    step: Option<Formula<'d>>,
}

struct Guesser<'s, 'd> {
    survey: &'s Survey<'d>,
    cut: &'s Cut<'d>,
    /// How many cuts were begun before.
    age: usize,
    own: FxHashSet<Term>,
    multiplies: bool,
    found: Vec<Guess<'d>>,
    ranks: Vec<Formula<'d>>,
}

pub fn guess<'d>(attempt: &Attempt, survey: &Survey<'d>) -> Guesses<'d> {
    let mut all = Guesses::default();
    if attempt.plan.relation == Relation::Twins {
        return all;
    }
    let loops = attempt.sides.map(|side| Loops::new(&Cfg::new(side.function)));
    for (age, cut) in survey.round.cuts.iter().enumerate() {
        let own = cut.assignment(Point::Entry).iter().map(|pair| pair.0).collect();
        let multiplies = attempt.plan.relation == Relation::Thorough || cut.target.is_none() || cut.stride > 1;
        let mut guesser = Guesser { survey, cut, age, own, multiplies, found: Vec::new(), ranks: Vec::new() };
        let source = guesser.free_lanes(&cut.source);
        let target = cut.target.as_ref().map(|half| guesser.free_lanes(half)).unwrap_or_default();
        let lanes = [&source[..], &target].concat();
        // Of two definitions of a variable, the earlier is used.
        lanes.iter().for_each(|lane| guesser.constancy(lane));
        [false, true].into_iter().for_each(|is_weak| guesser.relations(&source, &target, is_weak));
        guesser.cells(&target, DataLayout::of(attempt.sides[0].module).big_endian);
        guesser.closed_forms(&lanes);
        lanes.iter().for_each(|lane| guesser.monotony(lane));
        for (role, half) in cut.halves().enumerate() {
            let encoded = [&survey.round.source, &survey.round.target][role];
            guesser.limits(attempt.sides[role].function, &loops[role], encoded, half, &lanes);
        }
        guesser.found_indices(&target);
        all.invariants.extend(guesser.found.into_iter().take(MOST_GUESSES));
        all.ranks.extend(guesser.ranks.into_iter().unique_by(|rank| rank.raw).map(|rank| (cut.key, rank)));
    }
    all
}

/// The word, with the base of its set for each read of undef.
fn steady(word: Formula) -> Formula {
    let (domain, mut bases) = (word.domain, Substitution::new(word.domain));
    for (read, variable) in domain.variables_under(&[word.raw]) {
        if variable.reading != Reading::Final {
            bases.define(read, variable.set().map_or(domain.word(read).number(0), |base| domain.word(base)));
        }
    }
    bases.apply(word)
}

impl Free<'_, '_> {
    fn is_counted(&self) -> bool {
        !matches!(self.carried.ty, Type::Float(_)) && self.start.width() > 1
    }
}

impl<'s, 'd> Guesser<'s, 'd> {
    fn free_lanes(&self, half: &'s Half<'d>) -> Vec<Free<'s, 'd>> {
        let free = |(position, carried): (usize, &'s Carried<'d>)| {
            let variables = carried.variables?;
            let step = steady(carried.arriving[1].bits) - variables.bits;
            let step = Some(step).filter(|&step| self.is_invariant(step) && !matches!(carried.ty, Type::Float(_)));
            Some(Free { carried, position, variables, start: steady(carried.arriving[0].bits), step })
        };
        half.lanes.iter().enumerate().filter_map(free).collect()
    }

    fn is_invariant(&self, word: Formula<'d>) -> bool {
        self.survey.ages.unborn(word, self.age).is_empty()
    }

    fn is_known_at_header(&self, word: Formula<'d>) -> bool {
        let (unborn, effect) = (self.survey.ages.unborn(word, self.age), cell::effect(&self.survey.round, self.cut));
        unborn
            .iter()
            .all(|variable| self.own.contains(variable) || *variable == effect && cell::only_reads(word, effect))
    }

    /// Whether it is known at the header, and only memory can change it.
    fn is_invariant_but_for_memory(&self, word: Formula<'d>) -> bool {
        self.is_known_at_header(word) && !self.own.iter().any(|&variable| mentions(word, variable))
    }

    fn add(&mut self, key: impl Hash, claim: Formula<'d>) -> Option<&mut Guess<'d>> {
        let (claim, domain) = (steady(claim), claim.domain);
        if claim.known().is_some() || !self.is_known_at_header(claim) {
            return None;
        }
        let mut over = Vec::new();
        for set in domain.sets() {
            let base = domain.word(set.base);
            let is_fixed =
                || self.survey.ages.unborn(base, 0).is_empty() && domain.variables_under(&[base.raw]).is_empty();
            if mentions(claim, set.base) && (matches!(set.input, Input::Carried(_)) || is_fixed()) {
                over.push(set.base);
            }
        }
        self.found.push(Guess {
            key: digest((self.cut.key, key)),
            cut: self.cut.key,
            claim,
            over,
            implied_by: Vec::new(),
            defines: None,
            relates: None,
        });
        self.found.last_mut()
    }

    /// That the variable has the value, unless the condition holds.
    fn define(
        &mut self,
        key: impl Hash,
        variable: Formula<'d>,
        value: Formula<'d>,
        unless: Option<Formula<'d>>,
    ) -> Option<&mut Guess<'d>> {
        let unless = unless.unwrap_or(variable.domain.truth(false));
        let value = steady(value);
        let is_at_hand = self.is_known_at_header(value);
        let guess = self.add(key, unless | variable.equals(value))?;
        let is_plain = guess.over.is_empty() && variable.domain.sets().iter().all(|set| !mentions(value, set.base));
        guess.defines = (is_plain && is_at_hand).then(|| (variable.raw, unless.select(variable, value)));
        Some(guess)
    }

    /// Each order in which two numbers may stand, unless the condition holds.
    fn add_orders(&mut self, key: impl Hash, unless: Formula<'d>, a: Formula<'d>, b: Formula<'d>) {
        let mut strict = Vec::new();
        for (sign, (low, high, way)) in SIGNS.into_iter().cartesian_product([(a, b, "below"), (b, a, "above")]) {
            let stronger = self.add((&key, sign, way), unless | low.less(sign, high)).map(|guess| guess.key);
            if let Some(guess) = self.add((&key, sign, way, "or equal"), unless | !high.less(sign, low)) {
                guess.implied_by.extend(stronger);
            }
            strict.extend(stronger);
        }
        if let Some(guess) = self.add(key, unless | a.differs(b)) {
            guess.implied_by = strict;
        }
    }

    fn constancy(&mut self, lane: &Free<'s, 'd>) {
        let (id, poison, was_poison) =
            (lane.carried.id, lane.variables.poison, steady(lane.carried.arriving[0].poison));
        self.define((id, "never poison"), poison, poison.number(0), None);
        self.define((id, "unchanged"), lane.variables.bits, lane.start, None);
        if !was_poison.never() {
            self.define((id, "poison as on entry"), poison, was_poison, None);
            self.add((id, "stays poison"), !was_poison | poison);
        }
    }

    /// That a lane of the source is one of the target's, extended or not, or what the target makes of several.
    /// A weak relation holds unless the source's lane is poison.
    fn relations(&mut self, source: &[Free<'s, 'd>], target: &[Free<'s, 'd>], is_weak: bool) {
        let joined = self.survey.joined.get(&self.cut.key).map_or(&[][..], Vec::as_slice);
        for old in source {
            let (id, Variables { bits, poison, .. }) = (old.carried.id, old.variables);
            let unless = is_weak.then_some(poison);
            for new in target.iter().filter(|new| new.carried.id.lane == id.lane) {
                let (wide, key) = (new.variables.bits, (id, new.position, is_weak));
                let (views, is_int) = (
                    SIGNS.map(|sign| (sign, View::Narrowed(new.position, sign))),
                    matches!(old.carried.ty, Type::Int(_)),
                );
                let views = match (&old.carried.ty, &new.carried.ty) {
                    (a, b) if a == b => &[(Sign::Signed, View::Twin(new.position))][..],
                    (_, Type::Int(width)) if is_int && *width > bits.width() => &views,
                    _ => continue,
                };
                for &(sign, view) in views {
                    let value = Lane::new(wide.extract(0, bits.width()), new.variables.poison);
                    if let Some(guess) = self.define((key, sign), wide, bits.resize(sign, wide.width()), unless) {
                        guess.relates = Some((id, view, value));
                    }
                }
                self.define(
                    (key, "poison"),
                    new.variables.poison,
                    if is_weak { poison.number(0) } else { poison },
                    unless,
                );
                // A reduction that was narrowed passes only its low bits on to the remainder.
                for width in self.narrow_widths(old, new) {
                    let low = wide.extract(width, wide.width() - width).above(bits.extract(0, width));
                    self.define((key, "low bits", width), wide, low, unless);
                }
                if let (Some(a), Some(b)) = (old.variables.origin, new.variables.origin) {
                    self.define((key, "origin"), b, a, unless);
                }
            }
            for &(inst, value) in joined.iter().filter(|(_, value)| value.bits.width() <= bits.width()) {
                let (key, width) = ((id, inst, is_weak), value.bits.width());
                let whole = if width < bits.width() {
                    bits.extract(width, bits.width() - width).above(value.bits)
                } else {
                    value.bits
                };
                if let Some(guess) = self.define(key, bits, whole, unless).filter(|_| width == bits.width()) {
                    guess.relates = Some((id, View::Joined(inst), Lane::new(steady(value.bits), steady(value.poison))));
                }
                self.define((key, "poison"), poison, if is_weak { poison | value.poison } else { value.poison }, None);
            }
        }
    }

    /// The widths below these two lanes' at which the target's other loops carry vectors.
    fn narrow_widths(&self, old: &Free, new: &Free) -> Vec<u32> {
        let wide = self.survey.round.cuts.iter().filter(|cut| cut.stride > 1 && cut.key != self.cut.key);
        let lanes = wide.flat_map(|cut| &cut.target).flat_map(|half| &half.lanes).filter(|lane| lane.id.lane == 1);
        let is_narrower = |&width: &u32| {
            old.step.is_none() && old.carried.ty == new.carried.ty && Some(width) < old.carried.ty.int_width()
        };
        lanes.map(|lane| lane.value.bits.width()).filter(is_narrower).unique().collect()
    }

    /// That what the source keeps in memory stays as it was, or is what the target keeps in a phi.
    fn cells(&mut self, target: &[Free<'s, 'd>], big_endian: bool) {
        let (round, cut) = (&self.survey.round, self.cut);
        let cells = cell::cells(round, cut, big_endian).into_iter().unique_by(|cell| cell.value.bits.raw);
        for Cell { position, value } in cells.take(MOST_CELLS) {
            let parts = [value.bits, value.poison, value.block()].map(steady);
            if !parts[..2].iter().all(|&part| self.is_known_at_header(part)) {
                continue;
            }
            let [bits, poison, block] = parts;
            let parts = parts.into_iter().filter(|&part| self.is_known_at_header(part)).collect_vec();
            if self.is_invariant_but_for_memory(bits) {
                let mut entering = Substitution::new(bits.domain);
                cell::read_on_arrival(round, cut, Point::Entry, &parts, &mut entering);
                for (which, part) in parts.into_iter().enumerate() {
                    self.add(("cell", position, which), part.equals(entering.apply(part)));
                }
            }
            for lane in target.iter().filter(|lane| lane.start.width() == bits.width() && cut.stride == 1) {
                let key = ("cell", position, lane.position);
                for unless in [None, Some(poison)] {
                    self.define((key, unless.is_some()), lane.variables.bits, bits, unless);
                }
                self.define((key, "poison"), lane.variables.poison, poison.number(0), Some(poison));
                if lane.carried.value.is_pointer() {
                    self.add((key, "block"), poison | lane.carried.value.block().equals(block));
                }
            }
        }
    }

    /// Each lane that steps by an invariant, or by such a lane, in terms of the count of strides.
    fn closed_forms(&mut self, lanes: &[Free<'s, 'd>]) {
        let (counter, mut linear) = (self.cut.counter(), Substitution::new(self.cut.counter().domain));
        // Where a lane counts the strides already, the others are given in terms of it.
        let unit = |lane: &Free<'s, 'd>| lane.step.filter(|step| step.known().is_some_and(|step| step.abs().is_one()));
        if let Some(lane) = lanes
            .iter()
            .rev()
            .filter(|lane| unit(lane).is_some() && !lane.variables.is_set)
            .max_by_key(|lane| (lane.carried.id.role == Role::Source, lane.start.width()))
        {
            let strides = (lane.variables.bits - lane.start) * unit(lane).expect("it was chosen for its step");
            self.define("counted", counter, strides.resize(Sign::Unsigned, counter.width()), None);
        }
        for lane in lanes {
            let Some(step) = lane.step.filter(|step| self.multiplies || step.known().is_some()) else { continue };
            let value = lane.start + step * counter.extract(0, step.width());
            self.define((lane.carried.id, "linear"), lane.variables.bits, value, None);
            linear.define(lane.variables.bits.raw, value);
        }
        // So few that a narrow lane has not wrapped.
        let room = |lane: &Free| lane.start.width().checked_sub(lane.step?.known()?.abs().exact_log2().unwrap_or(0));
        let widths = lanes.iter().filter(|lane| lane.start.width() < counter.width()).filter_map(room);
        for width in widths.filter(|&width| width > 1).sorted().dedup() {
            self.define(
                ("few strides", width),
                counter,
                counter.extract(0, width).resize(Sign::Unsigned, counter.width()),
                None,
            );
        }
        for lane in lanes.iter().filter(|lane| self.cut.target.is_none() && lane.step.is_none() && lane.is_counted()) {
            let (step, width) =
                (linear.apply(steady(lane.carried.arriving[1].bits) - lane.variables.bits), lane.start.width());
            let [first, second] =
                [0, 1].map(|strides| Substitution::of(counter.raw, counter.number(strides)).apply(step));
            let strides = counter.resize(Sign::Unsigned, width + 1);
            let pairs = (strides * (strides - strides.number(1))).extract(1, width);
            if self.is_invariant(first) {
                let value = lane.start + first * strides.extract(0, width) + (second - first) * pairs;
                self.define((lane.carried.id, "quadratic"), lane.variables.bits, value, None);
            }
        }
    }

    fn monotony(&mut self, lane: &Free<'s, 'd>) {
        let (id, Variables { bits, poison, is_set, .. }) = (lane.carried.id, lane.variables);
        if !lane.is_counted() || lane.step.is_none() && self.cut.stride > 1 {
            return;
        }
        for sign in SIGNS {
            self.add((id, "rises", sign), poison | !bits.less(sign, lane.start));
            self.add((id, "falls", sign), poison | !lane.start.less(sign, bits));
        }
        self.add((id, "not negative"), poison | !bits.negative());
        let viewed = self.cut.source.lanes.iter().map(|viewed| viewed.value.bits.width());
        for (width, sign) in viewed.filter(|&width| is_set && width < bits.width()).unique().cartesian_product(SIGNS) {
            self.add((id, "fits", width, sign), poison | bits.fits(sign, width));
        }
        let signed = bits ^ bits.min_value(Sign::Signed);
        self.ranks.extend([bits, !bits, signed, !signed]);
    }

    /// How what the loop compares stands to the invariant that it is compared with.
    fn limits(
        &mut self,
        function: &Function,
        loops: &Loops,
        encoded: &Encoded<'d>,
        half: &Half<'d>,
        lanes: &[Free<'s, 'd>],
    ) {
        let domain = encoded.cut_off.domain;
        let lane_of = |value: &Value| match value {
            Value::Param(index) => encoded.run.arguments[*index as usize].first().copied(),
            Value::Inst(id) => half.values[id.index()].first().copied(),
            Value::Const(null) if *null.kind() == ConstantKind::Zero && null.ty().is_pointer() => {
                Some(Lane::defined(Formula::constant(domain, Bits::zero(encoded.run.memory.address_width))))
            }
            Value::Const(constant) => Some(Lane::defined(Formula::constant(domain, constant.uniform_bits()?))),
        };
        let mut earlier = Substitution::new(domain);
        for (bits, step) in lanes.iter().filter_map(|lane| Some((lane.variables.bits, lane.step?))) {
            earlier.define(bits.raw, bits - step);
        }
        let insts = loops.all[half.index].blocks.iter().flat_map(|&block| &function[block].insts);
        for &id in insts.filter(|&&id| matches!(function[id].op, Op::ICmp(_))) {
            let Some((a, b)) = function[id].operands.iter().filter_map(lane_of).collect_tuple() else { continue };
            for (side, (moving, limit)) in [(a, b), (b, a)].into_iter().enumerate() {
                let (moving, is_void, limit) = (steady(moving.bits), steady(limit.poison), steady(limit.bits));
                let used = lanes.iter().filter(|lane| mentions(moving, lane.variables.bits.raw)).collect_vec();
                if self.is_invariant(moving)
                    || !self.is_known_at_header(moving)
                    || !self.is_invariant_but_for_memory(limit)
                {
                    continue;
                }
                let is_void = used.iter().fold(is_void, |any, lane| any | lane.variables.poison);
                let alone = used.iter().map(|lane| lane.variables.bits).filter(|bits| bits.width() == limit.width());
                let subjects = [moving, earlier.apply(moving)].into_iter().chain(alone).enumerate();
                for (which, subject) in subjects.unique_by(|(_, subject)| subject.raw) {
                    self.add_orders((half.instance, id, side, which), is_void, subject, limit);
                }
                if !mentions(limit - moving, cell::effect(&self.survey.round, self.cut)) {
                    self.ranks.splice(0..0, [limit - moving, moving - limit]);
                }
            }
        }
    }

    /// That a lane which picks indices holds its start, or an index that lies behind the loop.
    fn found_indices(&mut self, target: &[Free<'s, 'd>]) {
        let pickers = target.iter().filter(|lane| self.cut.stride > 1 && lane.step.is_none() && lane.is_counted());
        let extremes = |lane: &&Free| {
            let ends = SIGNS.into_iter().flat_map(|sign| [lane.start.min_value(sign), lane.start.max_value(sign)]);
            ends.map(|end| end.raw).contains(&lane.start.raw)
        };
        let indices = target.iter().filter(|lane| lane.step.is_some() && lane.carried.id.lane == 0);
        for (picker, index) in pickers.filter(extremes).cartesian_product(indices).collect_vec() {
            let (picked, unless) = (picker.variables.bits, picker.variables.poison | index.variables.poison);
            if picker.carried.ty == index.carried.ty && mentions_any(picker.carried.arriving[1].bits, target, index) {
                self.add_orders(
                    (picker.carried.id, index.position),
                    unless | picked.equals(picker.start),
                    picked,
                    index.variables.bits,
                );
            }
        }
    }
}

pub fn mentions(word: Formula, part: Term) -> bool {
    word.domain.terms().reachable(&[word.raw]).binary_search(&part).is_ok()
}

/// Whether the word depends on any lane of the phi that `lane` is one of.
fn mentions_any(word: Formula, lanes: &[Free], lane: &Free) -> bool {
    lanes.iter().any(|other| other.carried.id.phi == lane.carried.id.phi && mentions(word, other.variables.bits.raw))
}
