//! One encoding of the pair under a plan, and when each of its variables gets its value.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::Plan;
use super::cut::{Cut, Cutter, Half, LaneId, Point, Unknowns, Visit};
use super::progress::Ranked;
use super::view::{Joined, View, Views, lagging};
use super::{Formula, Substitution};
use crate::analysis::loops::Loops;
use crate::encode::{Encoded, Symbolic, encode};
use crate::ir::{BlockId, Cfg, Function, InstId};
use crate::refine::Options;
use crate::semantics::{Role, Setting, Side};
use crate::smt::{Budget, Kind, Term};

/// What stays the same through an attempt at induction.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    /// By [`Role`].
    pub sides: [Side<'a>; 2],
    pub setting: &'a Setting,
    pub plan: &'a Plan,
    pub ranked: Ranked,
    pub options: &'a Options,
    pub budget: Budget,
}

pub struct Round<'d> {
    pub source: Encoded<'d>,
    pub target: Encoded<'d>,
    pub cuts: Vec<Cut<'d>>,
    pub visits: Vec<Visit<'d>>,
}

/// Tells from a variable's index how many cuts the source must have begun before it has a value.
///
/// What is claimed of a cut, or chosen before it, may not depend on a variable that changes from trip to trip of it.
pub struct Ages {
    target: Range<usize>,
    /// Inner cuts after outer ones.
    target_cuts: Vec<(Range<usize>, Option<usize>)>,
    source: Range<usize>,
    source_cuts: Vec<Range<usize>>,
}

/// The first round in a domain, in which every variable of a header is its own.
pub struct Survey<'d> {
    pub round: Round<'d>,
    pub ages: Ages,
    pub joined: Joined<'d>,
}

impl Ages {
    fn of(&self, variable: Term) -> Option<usize> {
        let index = variable.index();
        if self.target.contains(&index) {
            return self.target_cuts.iter().rfind(|(terms, _)| terms.contains(&index)).map_or(Some(0), |cut| cut.1);
        }
        self.source.contains(&index).then(|| self.source_cuts.partition_point(|terms| terms.start <= index))
    }

    /// How many cuts a choice of the source may know of; `None` if it is made after the last has ended.
    pub fn of_choice(&self, choice: Term) -> Option<usize> {
        let is_late = self.source_cuts.iter().all(|terms| terms.end <= choice.index());
        (!is_late || !self.source.contains(&choice.index())).then(|| self.of(choice).unwrap_or(0))
    }

    /// The variables under the formula that have no value yet when so many cuts were begun.
    pub fn unborn(&self, formula: Formula, cuts: usize) -> Vec<Term> {
        let terms = formula.domain.terms();
        let is_variable =
            |&term: &Term| matches!(terms.node(term).kind, Kind::Symbol(_)) && terms.node(term).args.is_empty();
        let variables = terms.reachable(&[formula.raw]).into_iter().filter(is_variable);
        variables.filter(|&variable| self.of(variable).is_none_or(|age| age > cuts)).collect()
    }
}

impl Attempt<'_> {
    pub fn survey<'d>(
        &self,
        domain: &'d Symbolic,
        known: &FxHashMap<LaneId, View>,
        unknowns: &mut Unknowns,
    ) -> Option<Survey<'d>> {
        let (mut definitions, nothing) = (Substitution::new(domain), Joined::default());
        let views = Views { target: self.sides[1].function, known, joined: &nothing };
        let (mut lagging_unknowns, mut cutter) =
            (unknowns.clone(), Cutter::new(self.plan, views, unknowns, &mut definitions));
        let target = encode(domain, self.setting, Role::Target, self.sides[1], &mut cutter, &self.budget).ok()?;
        let target_terms = 0..domain.terms().len();
        let halves = cutter.unclaimed.iter().map(|half| (half.instance, half.terms.clone())).collect_vec();
        let joined = self.joined(domain, views, &mut lagging_unknowns, &cutter.unclaimed).unwrap_or_default();
        cutter.views.joined = &joined;
        let first = domain.terms().len();
        let round = self.finish(domain, cutter, target)?;
        let age = |key| round.cuts.iter().position(|cut| cut.key == key).map(|position| position + 1);
        let ages = Ages {
            target: target_terms,
            target_cuts: halves.into_iter().map(|(key, terms)| (terms, age(key))).collect(),
            source: first..domain.terms().len(),
            source_cuts: round.cuts.iter().map(|cut| cut.source.terms.clone()).collect(),
        };
        let is_in_time = |(position, cut): (usize, &Cut)| {
            let own: FxHashSet<Term> = cut.assignment(Point::Entry).iter().map(|pair| pair.0).collect();
            let views = cut.source.lanes.iter().filter(|lane| lane.variables.is_none());
            let mut unborn = views
                .flat_map(|lane| [lane.value.bits, lane.value.poison])
                .flat_map(|word| ages.unborn(word, position));
            unborn.all(|term| own.contains(&term) || domain.variable(term).is_some_and(|read| read.is_open()))
        };
        let is_sound =
            round.cuts.iter().enumerate().all(is_in_time) && is_in_order(self.sides[1].function, &round.cuts);
        is_sound.then_some(Survey { round, ages, joined })
    }

    /// The round in which the variables of the headers are as defined.
    pub fn round<'d>(
        &self,
        survey: &Survey<'d>,
        known: &FxHashMap<LaneId, View>,
        unknowns: &mut Unknowns,
        definitions: &mut Substitution<'d>,
    ) -> Option<Round<'d>> {
        let (domain, views) =
            (definitions.domain, Views { target: self.sides[1].function, known, joined: &survey.joined });
        let mut cutter = Cutter::new(self.plan, views, unknowns, definitions);
        let target = encode(domain, self.setting, Role::Target, self.sides[1], &mut cutter, &self.budget).ok()?;
        let round = self.finish(domain, cutter, target)?;
        // Definitions may rule a loop out, but must not make loops pair otherwise.
        let mut surveyed = survey.round.cuts.iter();
        let is_surveyed =
            |cut: &Cut| surveyed.any(|old| (old.key, old.source.instance) == (cut.key, cut.source.instance));
        round.cuts.iter().all(is_surveyed).then_some(round)
    }

    fn finish<'d>(
        &self,
        domain: &'d Symbolic,
        mut cutter: Cutter<'_, 'd>,
        mut target: Encoded<'d>,
    ) -> Option<Round<'d>> {
        cutter.role = Role::Source;
        let mut source = encode(domain, self.setting, Role::Source, self.sides[0], &mut cutter, &self.budget).ok()?;
        source.overrun = std::mem::replace(&mut source.cut_off, cutter.goes_on_alone);
        target.overrun = std::mem::replace(&mut target.cut_off, domain.truth(false));
        cutter.unclaimed.iter().for_each(|half| target.overrun |= half.reached[0]);
        Some(Round { source, target, cuts: cutter.cuts.into_iter().flatten().collect(), visits: cutter.visits })
    }

    /// What follows each of the target's wide loops, as a function of the state at its header.
    fn joined<'d>(
        &self,
        domain: &'d Symbolic,
        views: Views<'_, 'd>,
        unknowns: &mut Unknowns,
        halves: &[Half<'d>],
    ) -> Option<Joined<'d>> {
        let is_wide =
            |half: &&Half| self.plan.partners.iter().flatten().any(|it| it.index == half.index && it.stride > 1);
        let mut all = Joined::default();
        for half in halves.iter().filter(is_wide) {
            let Some((function, following)) = lagging(self.sides[1], half.index) else { continue };
            let (side, mut definitions) = (Side { function: &function, ..self.sides[1] }, Substitution::new(domain));
            let mut cutter = Cutter::new(self.plan, views, unknowns, &mut definitions);
            let values = encode(domain, self.setting, Role::Target, side, &mut cutter, &self.budget).ok()?.values;
            let lane = |&id: &InstId| {
                let lane = *values[id.index()].first()?;
                // A choice after the loop is no part of its state. It matters only where a lane is poison.
                let mut steady = Substitution::new(domain);
                for (choice, variable) in domain.variables_under(&[lane.bits.raw, lane.poison.raw]) {
                    if !variable.is_open() && choice.index() >= half.terms.start {
                        steady.define(
                            choice,
                            variable.set().map_or(domain.word(choice).number(0), |base| domain.word(base)),
                        );
                    }
                }
                Some((id, steady.lane(lane)))
            };
            all.insert(half.instance, following.iter().filter_map(lane).collect());
        }
        Some(all)
    }
}

/// Whether no run of the target can begin two cuts in another order than the source.
fn is_in_order(target: &Function, cuts: &[Cut]) -> bool {
    let halves = cuts.iter().filter_map(|cut| cut.target.as_ref());
    let mut swapped =
        halves.tuple_combinations().filter(|(a, b): &(&Half, &Half)| b.terms.start < a.terms.start).peekable();
    if swapped.peek().is_none() {
        return true;
    }
    let cfg = Cfg::new(target);
    let loops = Loops::new(&cfg);
    let leads_to = |from: BlockId, to: BlockId| {
        let mut reached = FxHashSet::from_iter([from]);
        for &block in cfg.order() {
            if reached.contains(&block) {
                reached
                    .extend(target.successors(block).iter().filter(|&&next| cfg.position(next) > cfg.position(block)));
            }
        }
        reached.contains(&to)
    };
    swapped.all(|(a, b)| {
        let on_one_trip = a.around.iter().all(|&(index, trip)| b.around.iter().all(|it| it.0 != index || it.1 == trip));
        let is_nested = loops.contains(a.index, loops.all[b.index].header);
        on_one_trip && !is_nested && !leads_to(loops.all[b.index].header, loops.all[a.index].header)
    })
}
