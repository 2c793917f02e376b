//! What must hold at a header, whatever is guessed, for the arbitrary state there to stand for the real one.

use itertools::Itertools;

use super::cut::{Cut, Half, Point};
use super::round::Round;
use super::{Formula, Lane, Substitution};
use crate::encode::Symbolic;
use crate::ir::{Function, Op};
use crate::refine::obligation::{probe, refines};
use crate::semantics::memory::{Access, Changes, Place};
use crate::semantics::{Domain, Input, Role, Run, Site, digest, reread};

pub struct Demands<'d> {
    pub required: Vec<Formula<'d>>,
    /// The source's lanes, each with the target's that must refine it.
    pub compared: Vec<(Lane<'d>, Lane<'d>)>,
    /// Whether the target may bring undef to the header in memory.
    pub has_undef_bytes: bool,
}

type Runs<'r, 'd> = [&'r Run<&'d Symbolic>; 2];

/// `arriving` gives the header's variables their values at the point.
pub fn demands<'d>(
    round: &Round<'d>,
    cut: &Cut<'d>,
    point: Point,
    changes: &Changes,
    arriving: &Substitution<'d>,
) -> Demands<'d> {
    let runs = [&round.source.run, &round.target.run];
    let required = vec![cut.source.reached[point as usize]];
    let mut demands = Demands { required, compared: Vec::new(), has_undef_bytes: false };
    if changes.lives && point == Point::Back {
        demands.lives(runs, cut);
    }
    if let Some(target) = &cut.target {
        demands.views(cut, point, arriving);
        demands.events(runs, [&cut.source, target], point, changes);
        demands.bytes(runs, [&cut.source, target], point, changes);
    }
    demands
}

impl<'d> Demands<'d> {
    fn compare(&mut self, when: Formula<'d>, expected: Lane<'d>, actual: Lane<'d>) {
        self.required.push(!when | refines(expected, actual));
        self.compared.push((expected, actual));
    }

    fn views(&mut self, cut: &Cut<'d>, point: Point, arriving: &Substitution<'d>) {
        let (domain, assignment) = (arriving.domain, cut.assignment(point));
        for viewed in cut.source.lanes.iter().filter(|lane| lane.variables.is_none()) {
            let (mut arriving, value, mut seen) = (arriving.clone(), viewed.value, Vec::new());
            for (read, variable) in domain.variables_under(&[value.bits.raw, value.poison.raw]) {
                let Some(&(base, bits)) = assignment.iter().find(|pair| Some(pair.0) == variable.set()) else {
                    continue;
                };
                let mut lanes = [Lane::defined(bits)];
                if seen.contains(&base) {
                    reread(variable.site.at(point as u64), &mut lanes);
                }
                seen.push(base);
                arriving.define(read, lanes[0].bits);
            }
            let (expected, actual) = (viewed.arriving[point as usize], arriving.lane(value));
            self.compare(domain.truth(true), expected, actual);
            self.required.push(expected.poison | expected.tag().equals(actual.tag()));
        }
    }

    fn events(&mut self, runs: Runs<'_, 'd>, halves: [&Half<'d>; 2], point: Point, changes: &Changes) {
        let [old, new] = halves.map(|half| &half.states[point as usize]);
        if changes.calls {
            self.required.extend([old.calls.equals(new.calls), old.thrown.equals(new.thrown)]);
        }
        for block in changes.escapes.iter().map(|&number| runs[0].memory.block_word(number)) {
            if point == Point::Back && halves.iter().all(|half| half.has_block(block)) {
                self.required.push(runs[0].memory.is_public(old, block).equals(runs[1].memory.is_public(new, block)));
            }
        }
    }

    /// Both sides go on with the target's bytes.
    fn bytes(&mut self, runs: Runs<'_, 'd>, halves: [&Half<'d>; 2], point: Point, changes: &Changes) {
        let (anywhere, states) = (probe(runs[0], 0), halves.map(|half| &half.states[point as usize]));
        let named = changes.blocks.iter().map(|&number| Place { block: runs[0].memory.block_word(number), ..anywhere });
        for place in named.chain(changes.shared.then_some(anywhere)).filter(|place| halves[1].has_block(place.block)) {
            let read = |role: Role| {
                let site = Site::new(role).at(8).at(digest(place.block.known()));
                runs[role as usize].memory.read(states[role as usize], site, place, 1, 1)[0]
            };
            let actual = read(Role::Target);
            self.has_undef_bytes |= actual.varies();
            if halves[0].has_block(place.block) {
                let matters = !place.block.is(0) & runs[0].memory.is_alive(states[0], place.block);
                self.compare(matters, read(Role::Source), actual);
            }
        }
    }

    /// A stride only frees, and frees the same on both sides.
    fn lives(&mut self, runs: Runs<'_, 'd>, cut: &Cut<'d>) {
        let private = cut.halves().flat_map(|half| half.private_blocks.iter().copied()).unique_by(|block| block.raw);
        for block in private.chain([probe(runs[0], 0).block]) {
            let mut left = Vec::new();
            for (half, run) in cut.halves().zip(runs).filter(|(half, _)| half.has_block(block)) {
                let [before, after] = [&half.state, &half.states[1]].map(|state| run.memory.is_alive(state, block));
                let may_be_freed = run.memory.may_be_freed(block);
                self.required.push(before.equals(after) | may_be_freed & !after);
                left.push((may_be_freed, after));
            }
            if let [old, new] = left[..] {
                self.required.push(!old.0 & !new.0 | old.1.equals(new.1));
            }
        }
    }
}

/// Whether the target claims of an access what the source does not, where another trip could contradict that.
pub fn new_alias_claims<'d>(round: &Round<'d>) -> Formula<'d> {
    let (accesses, domain) = (&round.target.run.memory.accesses, round.target.cut_off.domain);
    let is_repeated = |index| round.cuts.iter().flat_map(|cut| &cut.target).any(|half| half.accesses.contains(&index));
    let claiming = accesses.iter().enumerate().filter(|(_, access)| !access.claims.is_empty());
    let claiming = claiming.map(|(index, access)| (access, is_repeated(index))).collect_vec();
    let mut any = domain.truth(false);
    for &(access, repeats) in &claiming {
        let alike = round
            .source
            .run
            .memory
            .accesses
            .iter()
            .filter(|old| old.claims == access.claims && (old.writes || !access.writes));
        let is_kept = |old: &Access<_>| {
            let words = |it: &Access<&Symbolic>| {
                [it.reached, it.pointer.bits, it.pointer.block(), it.size].map(|word| word.raw)
            };
            words(old) == words(access)
        };
        let may_conflict =
            || claiming.iter().any(|&(other, too)| (repeats || too) && access.contradicts(other).is_some());
        if alike.clone().any(is_kept) || !may_conflict() {
            continue;
        }
        let offset = domain.word(domain.input(Input::Probe(digest("offset in an access")), &[], access.size.width()));
        let covers = |old: &Access<&'d Symbolic>| {
            let within = (access.pointer.bits + offset - old.pointer.bits).below(old.size);
            old.reached & old.pointer.block().equals(access.pointer.block()) & within
        };
        any |= alike.fold(access.reached & offset.below(access.size), |uncovered, old| uncovered & !covers(old));
    }
    any
}

/// Whether the target makes a promise that only a whole run could break, and not one stride.
pub fn promises_across_trips(source: &Function, target: &Function) -> bool {
    let params = source.attrs.params.iter().zip(&target.attrs.params);
    let gained = params
        .flat_map(|(old, new)| new.iter().filter(|attr| !old.iter().contains(attr)))
        .map(ToString::to_string)
        .collect_vec();
    // Memory at a header does not say which parameter a pointer in it is based on.
    let is_about_use = |attr: &String| ["read", "write", "captures"].iter().any(|word| attr.starts_with(word));
    let stores_pointers = || {
        let mut stores = target.inst_ids().map(|id| &target[id]).filter(|inst| matches!(inst.op, Op::Store(_)));
        stores.any(|store| target.type_of(&store.operands[0]).scalar_width().is_none())
    };
    let scopes = |function: &Function| {
        let insts = function.inst_ids().map(|id| &function[id]);
        let scopes = insts.map(|inst| ["alias.scope", "noalias"].map(|kind| inst.attachment(kind).cloned()));
        scopes.filter(|scopes| scopes[1].is_some()).unique().count()
    };
    gained.iter().any(|attr| attr == "noalias")
        || gained.iter().any(is_about_use) && stores_pointers()
        || scopes(target) > scopes(source)
}
