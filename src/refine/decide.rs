//! The order in which a pair is tried: from the plainest inputs to the wildest.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::claims::{broken_alias_promises, unchecked_promise};
use super::counterexample::{Comparison, compare, inputs_of};
use super::problem::{Formula, Problem};
use super::search::{Finding, Search};
use super::surroundings::facts;
use super::{Bound, Options, Side, StopReason, Verdict, congruence, loops};
use crate::encode::{Encoded, Failure, Guide, Scope, Symbolic, Visits, encode};
use crate::interp::{Inputs, Limits, Scalar};
use crate::ir::{Cfg, Flags, Op};
use crate::num::Bits;
use crate::semantics::{Input, Role, Setting};
use crate::smt::{Budget, Model, Stop, Terms};

pub const REPLAY: Limits = Limits { steps: 2_000_000, recorded: 500 };

/// A source of fewer instructions is solved at once.
const FEWEST_GUIDED: usize = 40;

pub struct Pair<'a> {
    pub source: Side<'a>,
    pub target: Side<'a>,
    pub options: &'a Options,
    pub setting: Setting,
    pub budget: Budget,
    /// How often each side's loop headers may run.
    pub visits: [Visits; 2],
    /// Whether a run that needs more visits counts as a failure.
    pub covers_every_run: bool,
}

/// What may make a search shorter.
enum Aid<'m> {
    None,
    Guide,
    /// The surroundings in which the pair was seen to fail.
    Likely(&'m Model),
}

impl<'a> Pair<'a> {
    pub fn new(source: Side<'a>, target: Side<'a>, options: &'a Options) -> Self {
        let deadline = Instant::now() + options.timeout.min(Duration::from_secs(u32::MAX.into()));
        let visits = options.unroll.map_or([4, 4], |(source, target)| [source + 1, target + 1]).map(Visits::each);
        Pair {
            source,
            target,
            options,
            setting: Setting::new(source, target),
            budget: Budget { deadline, memory: options.memory },
            visits,
            covers_every_run: false,
        }
    }

    pub fn decide(mut self) -> Verdict {
        let holds_in_parts = self.options.shortcuts && self.options.unroll.is_none() && congruence::holds(&self);
        let mut verdict = match holds_in_parts && self.source_can_be_defined().unwrap_or(false) {
            true => Verdict::Proved(Flags::empty()),
            false => loops::decide(&mut self).unwrap_or_else(Verdict::from),
        };
        // A callee's body matters only if the optimizer looked into it.
        if self.setting.has_bodies && matches!(verdict, Verdict::Unknown(StopReason::Approximation(_))) {
            self.setting = self.setting.following_calls();
            verdict = match loops::decide(&mut self) {
                Err(Failure::Unsupported(_)) => verdict,
                other => other.unwrap_or_else(Verdict::from),
            };
        }
        if !matches!(verdict, Verdict::Proved(_)) {
            return verdict;
        }
        let redefined = self.setting.redefined.map(|name| format!("@{name} is not the same global on both sides"));
        redefined.or_else(|| unchecked_promise(self.source, self.target)).map_or(verdict, Verdict::approximate)
    }

    /// Refutes only by a difference that `is_real` accepts.
    pub fn decide_on(&self, inputs: &Inputs, is_real: &dyn Fn(&super::Counterexample) -> bool) -> Verdict {
        let undecided = || Verdict::approximate("these inputs show no difference");
        match compare(&self.setting, self.source, self.target, inputs, Limits { steps: 1_000_000, ..REPLAY }) {
            Err(unsupported) => Failure::from(unsupported).into(),
            Ok(Comparison { difference: Some(found), .. }) if !is_real(&found) => undecided(),
            Ok(Comparison { difference: Some(found), chose: [false, _], .. }) => self.confirmed(found),
            Ok(Comparison { difference: None, chose: [_, false], .. }) => undecided(),
            Ok(_) => {
                match self.within(pinned(inputs), Aid::Likely(&inputs.environment)).unwrap_or_else(Verdict::from) {
                    Verdict::Refuted(found) if !is_real(&found) => undecided(),
                    verdict => verdict,
                }
            }
        }
    }

    pub fn for_all_inputs(&self) -> Result<Verdict, Failure> {
        let (no_poison, dump) = (!self.options.poison_inputs, self.options.dump_smt.clone());
        let plain = Scope { no_poison, dump, ..Scope::default() };
        let guided = self.is_worth_guiding().then(|| self.within(plain.clone(), Aid::Guide)).transpose()?;
        // The guide may leave the target less defined than it is, so only a proof counts.
        let verdict = match guided {
            Some(verdict @ (Verdict::Proved(_) | Verdict::Vacuous)) => verdict,
            _ => self.within(plain.clone(), Aid::None)?,
        };
        if !matches!(verdict, Verdict::Proved(_) | Verdict::Bounded(_)) || !self.options.undef_inputs {
            return Ok(verdict);
        }
        let undef_arguments: Vec<bool> =
            self.source.function.attrs.params.iter().map(|it| !it.has("noundef")).collect();
        match self.with_undef(Scope { undef_arguments, ..plain }) {
            Err(Failure::Stopped(stop @ (Stop::Timeout | Stop::Memory))) if matches!(verdict, Verdict::Proved(_)) => {
                Ok(Verdict::Unknown(StopReason::OnUndef(if stop == Stop::Timeout { "time" } else { "memory" })))
            }
            found => Ok(found?.unwrap_or(verdict)),
        }
    }

    /// Whether the source is defined on some input, within the visits that are encoded.
    fn source_can_be_defined(&self) -> Result<bool, Failure> {
        let domain = self.domain(Scope::default());
        let source = self.encode(&domain, Role::Source)?;
        let placed = source.run.memory.placement().into_iter().map(|fact| fact.raw).collect();
        let problem = Problem::of(source.run.undefined, Vec::new(), Vec::new(), placed);
        Search::new(&problem, &Vec::new, self.budget).source_can_be_defined().map_err(Failure::Stopped)
    }

    fn domain(&self, scope: Scope) -> Symbolic {
        Symbolic::new(if self.options.shortcuts { Terms::new() } else { Terms::without_shortcuts() }, scope)
    }

    pub fn encode<'d>(&self, domain: &'d Symbolic, role: Role) -> Result<Encoded<'d>, Failure> {
        let side = if role == Role::Source { self.source } else { self.target };
        let mut encoded = encode(domain, &self.setting, role, side, &mut &self.visits[role as usize], &self.budget)?;
        if self.covers_every_run {
            std::mem::swap(&mut encoded.cut_off, &mut encoded.overrun);
        }
        Ok(encoded)
    }

    fn is_worth_guiding(&self) -> bool {
        let function = self.source.function;
        let acts =
            function.inst_ids().filter(|&id| matches!(function[id].op, Op::Store(_) | Op::Call(_) | Op::Invoke(_)));
        self.options.shortcuts
            && function.insts.len() >= FEWEST_GUIDED
            && acts.count() > 1
            && !Cfg::new(function).has_cycle()
    }

    fn within(&self, scope: Scope, aid: Aid) -> Result<Verdict, Failure> {
        let domain = self.domain(scope);
        domain.guide.replace(matches!(aid, Aid::Guide).then(|| Guide::new(self.budget)));
        let source = self.encode(&domain, Role::Source)?;
        domain.guide.borrow_mut().iter_mut().for_each(Guide::follow);
        let target = self.encode(&domain, Role::Target)?;
        let broken = broken_alias_promises([self.source.function, self.target.function], &source.run, &target.run);
        let (problem, facts) = (Problem::new(&source, &target, broken), || facts(&source.run, &target.run));
        let mut search = Search::new(&problem, &facts, self.budget);
        if let Aid::Likely(model) = aid {
            search.likely = Some(model.clone());
        }
        if let Some(verdict) = self.objection(&problem, &mut search)? {
            return Ok(verdict);
        }
        if !(source.cut_off | target.cut_off).never() {
            return Ok(Verdict::Bounded(Bound { trips: self.visits[0].usual - 1, unreached: Vec::new() }));
        }
        Ok(if search.source_can_be_defined().unwrap_or(true) {
            Verdict::Proved(Flags::empty())
        } else {
            Verdict::Vacuous
        })
    }

    /// What undef inputs change about a pair that holds without them, if anything.
    fn with_undef(&self, mut scope: Scope) -> Result<Option<Verdict>, Failure> {
        if !scope.undef_arguments.contains(&true) && !scope.undef_memory {
            return Ok(None);
        }
        let domain = self.domain(scope.clone());
        let source = self.encode(&domain, Role::Source)?;
        if exclude_arguments_that_must_be_defined(&mut scope, &domain, &source) {
            return self.with_undef(scope);
        }
        let target = self.encode(&domain, Role::Target)?;
        let (mut problem, facts) =
            (Problem::new(&source, &target, domain.truth(false)), || facts(&source.run, &target.run));
        if self.options.shortcuts {
            problem.drop_what_reads_each_input_once();
        }
        if problem.groups.is_empty() {
            return Ok(None);
        }
        self.objection(&problem, &mut Search::new(&problem, &facts, self.budget))
    }

    /// The verdict, unless the problem holds.
    fn objection<'d>(&self, problem: &Problem<'d>, search: &mut Search<'_, 'd>) -> Result<Option<Verdict>, Failure> {
        let (mut doubt, mut ways_to_be_inexact) = (None, None);
        loop {
            let verdict = match search.run().map_err(Failure::Stopped)? {
                Finding::Holds => return Ok(doubt),
                Finding::Undecided => {
                    Verdict::approximate("the source may need to know how undef is read before it chooses")
                }
                Finding::Fails(model) => {
                    let is_inexact = search.may_choose_inexactly(&model).map_err(Failure::Stopped)?;
                    let inputs = inputs_of(problem, &self.setting, self.source.function, model);
                    let replayed = compare(&self.setting, self.source, self.target, &inputs, REPLAY)?;
                    let is_inexact = is_inexact || problem.only_target_chooses_anew(&replayed.chosen_per_read);
                    match replayed.difference {
                        Some(found) if is_inexact && found.source.approximation.is_none() => {
                            Verdict::approximate("the source may choose a run that has no exact model")
                        }
                        Some(found) => self.confirmed(found),
                        None if !problem.domain.approximations().is_empty() => {
                            Verdict::approximate("the functions differ only where the model is not exact")
                        }
                        None => Verdict::Unknown(StopReason::Failure("a counterexample did not replay".to_owned())),
                    }
                }
            };
            if matches!(verdict, Verdict::Refuted(_)) {
                return Ok(Some(verdict));
            }
            // A real difference may still lie where the model is exact.
            doubt.get_or_insert(verdict);
            let Some(conditions) = ways_to_be_inexact.get_or_insert_with(|| inexact(problem)).next() else {
                return Ok(doubt);
            };
            conditions.into_iter().for_each(|condition| search.restrict(!condition));
        }
    }

    pub fn confirmed(&self, found: super::Counterexample) -> Verdict {
        match found.source.approximation.or(found.target.approximation) {
            Some(why) => Verdict::approximate(format!("{why}; it may be that {}", found.obligation)),
            None => Verdict::Refuted(Box::new(found)),
        }
    }
}

/// When the runs leave the exact model, and then when two pointers differ in provenance.
fn inexact<'d>(problem: &Problem<'d>) -> impl Iterator<Item = Vec<Formula<'d>>> + use<'d> {
    let noted = problem.domain.approximations().into_iter().map(|condition| problem.domain.word(condition));
    let pointers = problem.compared.iter().filter(|(expected, _)| expected.is_pointer());
    let differ = pointers.map(|(expected, actual)| !actual.poison & expected.block().differs(actual.block()));
    [noted.collect(), differ.collect()].into_iter().filter(|conditions: &Vec<_>| !conditions.is_empty())
}

/// Drops from the scope each argument that makes the source undefined if it is undef. Says whether any was.
pub fn exclude_arguments_that_must_be_defined(scope: &mut Scope, domain: &Symbolic, source: &Encoded) -> bool {
    let undefined = source.run.undefined;
    let (mut needed, asked) = (vec![false; scope.undef_arguments.len()], domain.terms().reachable(&[undefined.raw]));
    for set in domain.sets() {
        let Input::Argument(index, _) = set.input else { continue };
        let mut spread = FxHashMap::from_iter([(set.spread, domain.truth(true).raw)]);
        let is_fatal = asked.binary_search(&set.spread).is_ok() && {
            let then = domain.terms_mut().substitute(&[undefined.raw], &mut spread)[0];
            domain.word(then).always()
        };
        needed[index as usize] |= !is_fatal;
    }
    std::mem::replace(&mut scope.undef_arguments, needed) != scope.undef_arguments
}

/// The scope of just these arguments; but one that is undef may be anything.
pub fn pinned(inputs: &Inputs) -> Scope {
    let mut scope = Scope::default();
    for (index, argument) in (0..).zip(&inputs.arguments) {
        scope.undef_arguments.push(argument.0.iter().any(|scalar| matches!(scalar, Scalar::Undef | Scalar::OneOf(_))));
        for (lane, scalar) in (0..).zip(&argument.0) {
            scope.pinned.insert(Input::ArgumentPoison(index, lane), Bits::from_bool(*scalar == Scalar::Poison));
            if let Scalar::Number(bits) = scalar {
                scope.pinned.insert(Input::Argument(index, lane), bits.clone());
            }
        }
    }
    scope
}
