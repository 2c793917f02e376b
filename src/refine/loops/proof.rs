//! Finds the guesses that are inductive together, by dropping each that the solver can break.
//!
//! A guess is checked where a path comes to its header, given the guesses of the cuts that were begun before, and of
//! its own cut on the way back. Choices of the source get one witness for all these checks, which cannot look ahead.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::Relation;
use super::cut::{Cut, LaneId, Point, Unknowns, Visit};
use super::demand::demands;
use super::guess::{Guess, Guesses, guess, mentions};
use super::hoisting::hoisted;
use super::lightening::without_bounds;
use super::progress::Progress;
use super::round::{Attempt, Round, Survey};
use super::view::View;
use super::{Formula, Lane, Substitution, cell, choices, share, variation};
use crate::encode::Symbolic;
use crate::refine::problem::Problem;
use crate::refine::search::{Finding, Search};
use crate::refine::surroundings::determinism;
use crate::semantics::{Domain, Role, Site, digest};
use crate::smt::{Budget, Model, Term};

/// The most instances of one guess about sets that are assumed.
const MOST_INSTANCES: usize = 64;

/// What one proof passes on to the next of the same plan.
#[derive(Default)]
pub struct Lessons {
    pub views: FxHashMap<LaneId, View>,
    dropped: FxHashSet<u64>,
}

pub enum Setback {
    /// More has to be arbitrary than was.
    Widened,
    NoProof,
    /// No other plan is likely to fare better.
    TooHard,
}

pub struct Proof<'p, 'd> {
    attempt: &'p Attempt<'p>,
    domain: &'d Symbolic,
    survey: Survey<'d>,
    guesses: Guesses<'d>,
    lessons: &'p mut Lessons,
    /// The round with definitions, unless there are none.
    defined: Option<Round<'d>>,
    /// The witness for the source's choices.
    choices: Substitution<'d>,
    /// By cut of the round: the positions of its guesses, each with what it claims at the header.
    claims: Vec<Vec<(usize, Formula<'d>)>>,
    /// Each requirement that was shown, with a digest of what was assumed.
    shown: FxHashSet<(u64, Term)>,
}

/// What is asked at one visit to a header.
struct Check<'d> {
    excused: Formula<'d>,
    required: Vec<Formula<'d>>,
    guessed: Vec<(usize, Formula<'d>)>,
    compared: Vec<(Lane<'d>, Lane<'d>)>,
}

/// What is given in one question to the solver.
pub struct Premises<'q, 'd> {
    pub excused: Formula<'d>,
    pub compared: Vec<(Lane<'d>, Lane<'d>)>,
    pub assumptions: Vec<Formula<'d>>,
    /// How many cuts' guesses hold.
    pub cuts: usize,
    pub facts: &'q dyn Fn() -> Vec<Formula<'d>>,
}

pub enum Answer<'d> {
    Holds,
    /// With what another model must meet to count as well, which is false if the source had choices left.
    Fails(Model, Formula<'d>),
    Open,
}

impl<'p, 'd> Proof<'p, 'd> {
    /// On success the guesses that are left hold at every header of every run on which the source is defined.
    pub fn establish(
        attempt: &'p Attempt<'p>,
        domain: &'d Symbolic,
        unknowns: &mut Unknowns,
        lessons: &'p mut Lessons,
    ) -> Result<Self, Setback> {
        let before = unknowns.clone();
        let survey = attempt.survey(domain, &lessons.views, unknowns);
        let survey = if *unknowns == before { survey.ok_or(Setback::NoProof)? } else { Err(Setback::Widened)? };
        let (guesses, choices) = (guess(attempt, &survey), Substitution::new(domain));
        let (defined, claims, shown) = Default::default();
        let mut proof = Proof { attempt, domain, survey, guesses, lessons, defined, choices, claims, shown };
        proof.drop_false_starts();
        loop {
            let mut definitions = proof.definitions();
            if !proof.guesses.invariants.is_empty() {
                let round = attempt.round(&proof.survey, &proof.lessons.views, unknowns, &mut definitions);
                proof.defined = Some(round.ok_or(Setback::NoProof)?);
            }
            let checks = proof.checks(unknowns, definitions);
            if *unknowns != before {
                return Err(Setback::Widened);
            }
            if proof.pass(&checks)? {
                return Ok(proof);
            }
        }
    }

    pub fn round(&self) -> &Round<'d> {
        self.defined.as_ref().unwrap_or(&self.survey.round)
    }

    fn is_alive(&self, guess: &Guess) -> bool {
        !self.lessons.dropped.contains(&guess.key)
    }

    fn alive(&self) -> impl Iterator<Item = (usize, &Guess<'d>)> {
        self.guesses.invariants.iter().enumerate().filter(|(_, guess)| self.is_alive(guess))
    }

    /// Keeps the relations that held as views, for a proof in which their lanes may hold undef.
    pub fn pass_on_views(&mut self) {
        let views = self.alive().filter_map(|(_, guess)| guess.relates).map(|(id, view, _)| (id, view)).collect_vec();
        self.lessons.views.extend(views.into_iter().rev());
    }

    fn drop_false_starts(&mut self) {
        for cut in &self.survey.round.cuts {
            let mut entering = arriving(cut, Point::Entry, Substitution::new(self.domain));
            let own = self.guesses.invariants.iter().filter(|guess| guess.cut == cut.key);
            let claims = own.clone().map(|guess| guess.claim).collect_vec();
            cell::read_on_arrival(&self.survey.round, cut, Point::Entry, &claims, &mut entering);
            self.lessons.dropped.extend(own.filter(|guess| entering.apply(guess.claim).never()).map(|guess| guess.key));
        }
    }

    fn definitions(&self) -> Substitution<'d> {
        let mut definitions = Substitution::new(self.domain);
        for (variable, value) in self.alive().filter_map(|(_, guess)| guess.defines) {
            if !definitions.has(variable) {
                let defined = definitions.apply(value);
                if defined.raw != variable && (mentions(value, variable) || !mentions(defined, variable)) {
                    definitions.define_last(variable, defined);
                }
            }
        }
        definitions
    }

    /// One for each visit of the round.
    fn checks(&mut self, unknowns: &mut Unknowns, mut definitions: Substitution<'d>) -> Vec<Check<'d>> {
        let round = self.round();
        let claims_of = |cut: &Cut| {
            let own = self.alive().filter(|(_, guess)| guess.cut == cut.key);
            own.map(|(position, guess)| (position, definitions.apply(guess.claim))).collect_vec()
        };
        let claims = round.cuts.iter().map(claims_of).collect_vec();
        let mut checks = round.visits.iter().map(|visit| self.check(visit, unknowns, &definitions)).collect_vec();
        (self.claims, self.choices) = (claims, Substitution::new(self.domain));
        let claimed = self.claims.iter().flatten().map(|claim| claim.1);
        let guards = self.round().cuts.iter().map(|cut| cut.reached(Point::Entry));
        let asked = checks.iter().flat_map(|check| {
            check.guessed.iter().map(|guess| guess.1).chain(check.required.iter().copied()).chain([check.excused])
        });
        let asked = asked.chain(claimed).chain(guards).collect_vec();
        self.choose(&asked, checks.iter().flat_map(|check| check.compared.iter().copied()).collect());
        let choices = &mut self.choices;
        for check in &mut checks {
            let guessed = check.guessed.iter_mut().map(|guess| &mut guess.1);
            guessed.chain(&mut check.required).chain([&mut check.excused]).for_each(|it| *it = choices.apply(*it));
            check.compared.iter_mut().for_each(|pair| *pair = (choices.lane(pair.0), choices.lane(pair.1)));
        }
        self.claims.iter_mut().flatten().for_each(|claim| claim.1 = choices.apply(claim.1));
        checks
    }

    fn check(&self, visit: &Visit<'d>, unknowns: &mut Unknowns, definitions: &Substitution<'d>) -> Check<'d> {
        let (round, domain) = (self.round(), self.domain);
        let cut = &round.cuts[visit.cut];
        let mut arriving = arriving(cut, visit.point, definitions.clone());
        let demands = demands(round, cut, visit.point, &unknowns.changes[&cut.key], &arriving);
        unknowns.undef_memory |= demands.has_undef_bytes;
        let own = self.alive().filter(|(_, guess)| guess.cut == cut.key).collect_vec();
        let quantified: FxHashSet<Term> = own.iter().flat_map(|(_, guess)| guess.over.iter().copied()).collect();
        let carried = cut.assignment(visit.point);
        let mut any_member = arriving.clone();
        for set in domain.sets().into_iter().filter(|set| quantified.contains(&set.base)) {
            if carried.iter().all(|pair| pair.0 != set.base) {
                let (site, node) =
                    (Site::new(Role::Target).at(9).at(set.base.index() as u64), domain.terms().node(set.base).clone());
                any_member.define(set.base, domain.word(domain.read_input(site, set.input, &node.args, node.width)));
            }
        }
        cell::read_on_arrival(
            round,
            cut,
            visit.point,
            &own.iter().map(|(_, guess)| guess.claim).collect_vec(),
            &mut any_member,
        );
        let mut compared = demands.compared;
        for (id, _, value) in own.iter().filter_map(|(_, guess)| guess.relates) {
            let lane = cut.source.lanes.iter().find(|lane| lane.id == id);
            compared.extend(lane.map(|lane| (lane.arriving[visit.point as usize], arriving.lane(value))));
        }
        let guessed = own.iter().map(|&(position, guess)| (position, any_member.apply(guess.claim))).collect();
        Check { excused: visit.excused | !cut.reached(visit.point), required: demands.required, guessed, compared }
    }

    /// Extends the witness to the choices under the formulas.
    pub fn choose(&mut self, formulas: &[Formula<'d>], compared: Vec<(Lane<'d>, Lane<'d>)>) {
        choices::extend(&mut self.choices, &self.survey.ages, formulas, compared);
    }

    pub fn chosen(&mut self, formula: Formula<'d>) -> Formula<'d> {
        self.choices.apply(formula)
    }

    pub fn chosen_lane(&mut self, lane: Lane<'d>) -> Lane<'d> {
        self.choices.lane(lane)
    }

    /// Whether every run is excused, if that is quick to tell.
    pub fn rules_out(&self, premises: &Premises<'_, 'd>) -> bool {
        let without_facts = Premises { compared: Vec::new(), assumptions: Vec::new(), facts: &Vec::new, ..*premises };
        matches!(
            self.ask(&without_facts, vec![self.domain.truth(false)], share(self.attempt.budget, 50)),
            Answer::Holds
        )
    }

    /// Runs the checks until one drops a definition. Says whether all held and nothing was dropped.
    fn pass(&mut self, checks: &[Check<'d>]) -> Result<bool, Setback> {
        let defining = |proof: &Self| proof.alive().filter(|(_, guess)| guess.defines.is_some()).count();
        let definitions = defining(self);
        loop {
            let dropped = self.lessons.dropped.len();
            for (position, check) in checks.iter().enumerate() {
                // What holds under a false definition is often hard to prove, and of no use. But where the source
                // chooses, the next round has another witness, which may be worse.
                while !self.holds(position, check)? && (defining(self) == definitions || !self.choices.is_empty()) {}
                if defining(self) != definitions {
                    return Ok(false);
                }
            }
            if self.lessons.dropped.len() == dropped {
                return self.ends(checks).then_some(true).ok_or(Setback::NoProof);
            }
        }
    }

    /// Asks with the premises of a visit.
    fn ask_at(
        &self,
        position: usize,
        check: &Check<'d>,
        excused: Formula<'d>,
        required: Vec<Formula<'d>>,
        budget: Budget,
    ) -> Answer<'d> {
        let (run, visit) = (&self.round().source.run, &self.round().visits[position]);
        // What the source does later may rest on the very guesses that are checked here.
        let facts = || {
            let claiming = run.memory.accesses[..visit.accesses].iter().filter(|access| !access.claims.is_empty());
            let apart = claiming.tuple_combinations().filter_map(|(a, b)| a.contradicts(b));
            apart.map(|contradiction| !contradiction).chain(run.memory.facts()).collect()
        };
        let calls = determinism(run, &self.round().target.run);
        let assumptions = run.memory.placement().into_iter().chain(calls).collect();
        let premises =
            Premises { excused, compared: check.compared.clone(), assumptions, cuts: visit.cuts, facts: &facts };
        self.ask(&premises, required, budget)
    }

    /// Asks what was not shown yet from the same premises.
    fn ask_anew(
        &mut self,
        position: usize,
        check: &Check<'d>,
        excused: Formula<'d>,
        mut formulas: Vec<Formula<'d>>,
        parts: u32,
    ) -> Answer<'d> {
        let assumed = self.assumed(self.round().visits[position].cuts);
        let assumed = assumed.map(|(cut, _, claim)| (self.round().cuts[cut].reached(Point::Entry).raw, claim.raw));
        let given = digest((check.excused.raw, assumed.collect_vec()));
        formulas.retain(|formula| !formula.always() && !self.shown.contains(&(given, formula.raw)));
        if formulas.is_empty() || excused.always() {
            return Answer::Holds;
        }
        let answer = self.ask_at(position, check, excused, formulas.clone(), share(self.attempt.budget, parts));
        if matches!(answer, Answer::Holds) {
            self.shown.extend(formulas.iter().map(|formula| (given, formula.raw)));
        }
        answer
    }

    /// Whether the check holds. If not, it drops some guess or there is no proof.
    fn holds(&mut self, position: usize, check: &Check<'d>) -> Result<bool, Setback> {
        let light = without_bounds(check.excused);
        let excused = if self.attempt.plan.relation == Relation::Thorough { check.excused } else { light };
        let broken = self.broken_guesses(position, check, excused)?;
        self.lessons.dropped.extend(broken.iter().map(|&position| self.guesses.invariants[position].key));
        if !broken.is_empty() {
            return Ok(false);
        }
        if light.raw != check.excused.raw
            && matches!(self.ask_anew(position, check, light, check.required.clone(), 4), Answer::Holds)
        {
            return Ok(true);
        }
        match self.ask_anew(position, check, check.excused, check.required.clone(), 1) {
            Answer::Holds => Ok(true),
            Answer::Fails(..) => Err(Setback::NoProof),
            Answer::Open => Err(Setback::TooHard),
        }
    }

    /// The positions of some guesses that fail the check; none only if all pass it.
    fn broken_guesses(
        &mut self,
        position: usize,
        check: &Check<'d>,
        excused: Formula<'d>,
    ) -> Result<Vec<usize>, Setback> {
        let guess = |position: usize| &self.guesses.invariants[position];
        let guessed = check.guessed.iter().copied().filter(|it| self.is_alive(guess(it.0))).collect_vec();
        let strongest = guessed.iter().filter(|it| !self.is_implied(guess(it.0))).map(|it| it.1);
        let strongest = strongest.unique_by(|formula| formula.raw).collect_vec();
        let fails = match self.ask_anew(position, check, excused, strongest.clone(), 3) {
            Answer::Holds => return Ok(Vec::new()),
            Answer::Fails(model, premise) => {
                let fails = variation::broken(&model, premise, &guessed.iter().map(|it| it.1.raw).collect_vec());
                Some(fails).filter(|fails| fails.contains(&true)).ok_or(Setback::NoProof)?
            }
            Answer::Open => {
                // One guess that is hard may be of no use.
                let is_open = |&formula: &Formula<'d>| {
                    !matches!(self.ask_anew(position, check, excused, vec![formula], 10), Answer::Holds)
                };
                let open = strongest.into_iter().filter(is_open).map(|formula| formula.raw).collect_vec();
                guessed.iter().map(|it| open.contains(&it.1.raw)).collect()
            }
        };
        let broken = guessed.iter().zip(fails).filter(|(_, fails)| *fails).map(|(guess, _)| guess.0);
        if self.attempt.budget.is_over() { Err(Setback::TooHard) } else { Ok(broken.collect()) }
    }

    /// Whether a guess that is still believed says more.
    fn is_implied(&self, guess: &Guess) -> bool {
        guess.implied_by.iter().any(|stronger| !self.lessons.dropped.contains(stronger))
    }

    /// Whether each loop that must be shown to end has a rank that falls with every stride.
    fn ends(&self, checks: &[Check<'d>]) -> bool {
        let (round, progress) = (self.round(), self.attempt.sides.map(Progress::of));
        let mut ways_back = round.visits.iter().enumerate().filter(|(_, visit)| visit.point == Point::Back);
        ways_back.all(|(position, visit)| {
            let cut = &round.cuts[visit.cut];
            let partner = cut.target.as_ref().map(|half| progress[1][half.index]);
            if !self.attempt.ranked.includes(progress[0][cut.source.index], partner)
                || checks[position].excused.always()
            {
                return true;
            }
            let (mut before, mut choices) = (self.definitions(), self.choices.clone());
            let mut after = arriving(cut, Point::Back, before.clone());
            self.guesses.ranks.iter().filter(|(key, _)| *key == cut.key).any(|&(_, rank)| {
                let falls = choices.apply(after.apply(rank).below(before.apply(rank)));
                matches!(
                    self.ask_at(
                        position,
                        &checks[position],
                        checks[position].excused,
                        vec![falls],
                        share(self.attempt.budget, 4)
                    ),
                    Answer::Holds
                )
            })
        })
    }

    /// The guesses of the first cuts: each with its cut's position, and what it claims.
    fn assumed(&self, cuts: usize) -> impl Iterator<Item = (usize, &Guess<'d>, Formula<'d>)> {
        let claims =
            self.claims[..cuts].iter().enumerate().flat_map(|(cut, claims)| claims.iter().map(move |it| (cut, it)));
        let claims = claims.map(|(cut, &(position, claim))| (cut, &self.guesses.invariants[position], claim));
        claims.filter(|(_, guess, claim)| self.is_alive(guess) && !self.is_implied(guess) && !claim.always())
    }

    /// Whether the source can meet the requirements, by the choices that have no witness yet.
    pub fn ask(&self, premises: &Premises<'_, 'd>, required: Vec<Formula<'d>>, budget: Budget) -> Answer<'d> {
        let (domain, mut choices) = (self.domain, self.choices.clone());
        let unless = self.round().cuts[..premises.cuts].iter().map(|cut| {
            let is_skipped = choices.apply(!cut.reached(Point::Entry));
            if (is_skipped & !premises.excused).never() { domain.truth(false) } else { is_skipped }
        });
        let unless = unless.collect_vec();
        let assumed = self.assumed(premises.cuts).map(|(cut, _, claim)| unless[cut] | claim);
        let assumptions =
            premises.assumptions.iter().map(|&fact| choices.apply(fact)).chain(assumed).map(|fact| fact.raw).collect();
        let required = if self.attempt.plan.widest_stride() > 1 { hoisted(required) } else { required };
        let mut problem = Problem::of(premises.excused, required, premises.compared.clone(), assumptions);
        for (cut, guess, claim) in self.assumed(premises.cuts).filter(|(_, guess, _)| !guess.over.is_empty()) {
            let members = guess.over.iter().map(|base| problem.members[base].iter().copied()).multi_cartesian_product();
            for members in members.take(MOST_INSTANCES).collect_vec() {
                let mut instance = Substitution::new(domain);
                guess.over.iter().zip(members).for_each(|(&base, member)| instance.define(base, domain.word(member)));
                problem.assumptions.push((unless[cut] | instance.apply(claim)).raw);
            }
        }
        let facts = || {
            let mut choices = self.choices.clone();
            (premises.facts)().into_iter().map(|fact| choices.apply(fact)).collect()
        };
        match Search::new(&problem, &facts, budget).run() {
            Ok(Finding::Holds) => Answer::Holds,
            Ok(Finding::Fails(model)) => {
                let premise = !premises.excused & domain.truth(problem.source_variables.is_empty());
                Answer::Fails(model, problem.assumptions.iter().fold(premise, |all, &fact| all & domain.word(fact)))
            }
            Ok(Finding::Undecided) | Err(_) => Answer::Open,
        }
    }
}

/// The definitions, but with the cut's own variables as they are on arrival.
fn arriving<'d>(cut: &Cut<'d>, point: Point, mut definitions: Substitution<'d>) -> Substitution<'d> {
    let (counter, mut assignment) = (cut.counter(), cut.assignment(point));
    assignment.iter_mut().filter(|pair| pair.0 == counter.raw).for_each(|pair| pair.1 = definitions.apply(pair.1));
    assignment.into_iter().for_each(|(variable, value)| definitions.define(variable, value));
    definitions
}
