//! Decides a [`Problem`] by adding witnesses until none is lacking, or an input defeats every choice.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obligation::refines;
use super::problem::{Formula, Problem};
use super::witness::{Strategy, Witness};
use crate::encode::{Variable, VariableKind};
use crate::num::{Bits, Format, Sign};
use crate::semantics::{Choice, Domain, Input, Role, Site, Word, digest};
use crate::smt::{self, Answer, Budget, Kind, Model, Stop, Term};

/// After this many witnesses that are mere constants, the quantifier goes to Z3.
const MOST_CONSTANT_WITNESSES: u32 = 10;

/// How many small changes to the first witness are tried before a solver looks for a better one.
const MOST_VARIATIONS: usize = 96;

const MOST_FACTS_AT_ONCE: usize = 40;

pub enum Finding {
    Holds,
    /// Under every choice of the source; the model shows the likeliest.
    Fails(Model),
    /// The source may have to choose before it can know how.
    Undecided,
}

pub struct Search<'p, 'd> {
    problem: &'p Problem<'d>,
    /// Gives what holds of every environment, but is assumed only once a model breaks it.
    list_facts: &'p dyn Fn() -> Vec<Formula<'d>>,
    unassumed: Option<Vec<Term>>,
    /// What a run of the source must meet, at every probe so far.
    holds: Formula<'d>,
    budget: Budget,
    witnesses: Vec<Witness>,
    assumed: Formula<'d>,
    /// By group: it fails under every witness so far.
    failures: Vec<Formula<'d>>,
    constant_witnesses: u32,
    /// Whether a witness was used that is fit to find a counterexample, but not for a proof.
    tainted: bool,
    /// A model to try before the solver is asked for one.
    pub likely: Option<Model>,
}

fn satisfy(goal: Formula, budget: &Budget) -> Result<Option<Model>, Stop> {
    if let Some(folder) = &goal.domain.scope().dump {
        let text = goal.domain.terms().to_smtlib(goal.raw);
        let file = folder.join(format!("{:016x}.smt2", digest(&text)));
        std::fs::write(&file, text).map_err(|error| Stop::Failure(format!("{}: {error}", file.display())))?;
    }
    if goal.never() {
        return Ok(None);
    }
    answer(smt::solve(&mut goal.domain.terms_mut(), goal.raw, budget))
}

fn answer(answer: Answer) -> Result<Option<Model>, Stop> {
    match answer {
        Answer::Sat(model) => Ok(Some(model)),
        Answer::Unsat => Ok(None),
        Answer::Unknown(stop) => Err(stop),
    }
}

impl<'p, 'd> Search<'p, 'd> {
    pub fn new(problem: &'p Problem<'d>, list_facts: &'p dyn Fn() -> Vec<Formula<'d>>, budget: Budget) -> Self {
        let always = problem.domain.truth(true);
        let failures = vec![always; problem.groups.len()];
        let mut search = Search {
            problem,
            list_facts,
            unassumed: None,
            holds: problem.holds(),
            budget,
            witnesses: Vec::new(),
            assumed: always,
            failures,
            constant_witnesses: 0,
            tainted: false,
            likely: None,
        };
        search.add(Witness::guess(problem, Strategy::Imitate));
        search
    }

    /// Looks only where the condition holds, from here on.
    pub fn restrict(&mut self, condition: Formula<'d>) {
        self.assumed &= condition.with(self.witnesses[0].apply(self.problem, &[condition.raw])[0]);
    }

    /// Whether some input that is covered leaves the source defined.
    pub fn source_can_be_defined(&self) -> Result<bool, Stop> {
        Ok(self.assumed.always() || satisfy(self.assumed, &self.budget)?.is_some())
    }

    fn add(&mut self, witness: Witness) {
        let problem = self.problem;
        let roots = [&problem.groups[..], &[problem.excused], &problem.assumptions].concat();
        let roots = self.with_own_probes(&witness, roots);
        let mut instances = witness.apply(problem, &roots).into_iter().map(|term| problem.domain.word(term));
        self.failures.iter_mut().zip(&mut instances).for_each(|(failure, holds)| *failure &= !holds);
        self.assumed &= !instances.next().expect("the excuse follows the groups");
        self.assumed = instances.fold(self.assumed, |all, assumption| all & assumption);
        self.witnesses.push(witness);
    }

    /// A choice is made before a probe is placed, so a witness that chooses otherwise needs probes of its own.
    fn with_own_probes(&mut self, witness: &Witness, roots: Vec<Term>) -> Vec<Term> {
        let (problem, domain) = (self.problem, self.problem.domain);
        let Some(first) = self.witnesses.first() else { return roots };
        let mut choices =
            problem.source_variables.iter().filter(|(_, variable)| !variable.is_open() && !variable.is_settled());
        if choices.all(|(choice, _)| first.0[choice] == witness.0[choice]) {
            return roots;
        }
        let own = domain
            .inputs()
            .into_iter()
            .filter(|(_, input)| matches!(input, Input::Probe(_) | Input::Version(Site { role: Role::Source, .. })));
        let fresh = |(term, input)| {
            (term, domain.input(Input::Arbitrary(digest((input, self.witnesses.len()))), &[], domain.width(term)))
        };
        let mut renaming = own.map(fresh).collect();
        let holds = problem.holds().raw;
        let mut renamed = domain.terms_mut().substitute(&[&roots[..], &[holds]].concat(), &mut renaming);
        self.holds &= domain.word(renamed.pop().expect("it was the last root"));
        renamed
    }

    /// Assumes the facts that the model breaks. Says whether there were any.
    fn assume_broken_facts(&mut self, model: &Model) -> bool {
        let problem = self.problem;
        let is_first = self.unassumed.is_none();
        let facts = self
            .unassumed
            .take()
            .unwrap_or_else(|| self.witnesses[0].apply(problem, &Word::raws(&(self.list_facts)())));
        let values = model.evaluate(&problem.domain.terms(), &facts);
        let any_broken = values.iter().any(Bits::is_zero);
        // To add a few at a time could take as many rounds as there are facts.
        let takes_all = any_broken && !is_first && facts.len() <= MOST_FACTS_AT_ONCE;
        let (assumed, rest): (Vec<_>, Vec<_>) =
            facts.into_iter().zip(values).partition(|(_, value)| takes_all || value.is_zero());
        assumed.into_iter().for_each(|(fact, _)| self.assumed &= problem.domain.word(fact));
        self.unassumed = Some(rest.into_iter().map(|(fact, _)| fact).collect());
        any_broken
    }

    pub fn run(&mut self) -> Result<Finding, Stop> {
        loop {
            let some_failure =
                self.failures.iter().fold(self.problem.domain.truth(false), |any, &failure| any | failure);
            let quantified = self.constant_witnesses >= MOST_CONSTANT_WITNESSES;
            let goal = self.assumed & some_failure;
            let found = match self.likely.take() {
                Some(model) if self.value(&model, goal.raw).is_one() => Some(model),
                _ if quantified => self.ask_z3()?,
                _ => satisfy(goal, &self.budget)?,
            };
            let Some(mut model) = found else {
                return Ok(if self.tainted { Finding::Undecided } else { Finding::Holds });
            };
            if self.assume_broken_facts(&model) {
                continue;
            }
            match self.better_witness(&mut model)? {
                Some(_) if quantified => return Ok(Finding::Undecided),
                Some(witness) => self.add(witness),
                None => {
                    self.choose_best(&mut model);
                    return Ok(Finding::Fails(model));
                }
            }
        }
    }

    /// Whether on these inputs some choice takes the source to where the model is not exact.
    pub fn may_choose_inexactly(&self, model: &Model) -> Result<bool, Stop> {
        let domain = self.problem.domain;
        let is_chosen =
            |&condition: &Term| domain.variables_under(&[condition]).iter().any(|(_, it)| it.site.role == Role::Source);
        let conditions = domain.approximations().into_iter().filter(is_chosen);
        let any = conditions.fold(domain.truth(false), |any, condition| any | domain.word(condition));
        Ok(!any.never() && satisfy(self.with_inputs_of(model, self.within_sets() & any), &self.budget)?.is_some())
    }

    fn ask_z3(&mut self) -> Result<Option<Model>, Stop> {
        let (problem, domain) = (self.problem, self.problem.domain);
        self.tainted |= !problem.early.is_empty() && problem.compared.iter().any(|(_, actual)| actual.varies());
        self.tainted |= !problem.early.is_empty() && problem.has_probe(problem.holds().raw);
        let goal = self.assumed & !(self.within_sets() & self.holds);
        let bound: Vec<Term> = problem.source_variables.iter().map(|(term, _)| *term).collect();
        answer(smt::solve_forall(&mut domain.terms_mut(), goal.raw, &bound, &self.budget))
    }

    /// That each of the source's reads of an input gives one of its members.
    fn within_sets(&self) -> Formula<'d> {
        let domain = self.problem.domain;
        let reads = self.problem.source_variables.iter().filter_map(|(term, variable)| Some((*term, variable.set()?)));
        reads.fold(domain.truth(true), |all, (read, base)| {
            let members =
                self.problem.members[&base].iter().map(|&member| domain.word(read).equals(domain.word(member)));
            all & members.fold(domain.truth(false), |any, equal| any | equal)
        })
    }

    fn value(&self, model: &Model, term: Term) -> Bits {
        model.evaluate(&self.problem.domain.terms(), &[term]).remove(0)
    }

    fn assign(&self, model: &mut Model, (choice, variable): (Term, Variable), value: Bits) {
        model.set(variable.site.symbol(self.problem.domain.word(choice).width()), &[], value);
    }

    /// Makes the source choose as the witness says.
    fn choose(&self, model: &mut Model, witness: &Witness) {
        let terms: Vec<Term> = self.problem.source_variables.iter().map(|(term, _)| witness.0[term]).collect();
        let values = model.evaluate(&self.problem.domain.terms(), &terms);
        self.problem.source_variables.iter().zip(values).for_each(|(&choice, value)| self.assign(model, choice, value));
    }

    /// Makes the source choose as well as it is known to, so that what is left shows the real difference.
    fn choose_best(&self, model: &mut Model) {
        let misses = self.problem.compared.iter().map(|&(expected, actual)| (!refines(expected, actual)).raw);
        let misses: Vec<Term> = misses.collect();
        let pursuit = Witness::guess(self.problem, Strategy::Pursue);
        let count = |witness: &&Witness| {
            self.choose(model, witness);
            model.evaluate(&self.problem.domain.terms(), &misses).into_iter().filter(Bits::is_one).count()
        };
        let best = self.witnesses.iter().chain([&pursuit]).min_by_key(count).expect("there is a first witness");
        self.choose(model, best);
    }

    /// A witness that answers this model, which the others do not; `None` if no choice does.
    fn better_witness(&mut self, model: &mut Model) -> Result<Option<Witness>, Stop> {
        let problem = self.problem;
        if problem.source_variables.is_empty() {
            return Ok(None);
        }
        let pursuit = Witness::guess(problem, Strategy::Pursue);
        self.choose(model, &pursuit);
        if !self.witnesses.contains(&pursuit) && self.value(model, self.holds.raw).is_one() {
            return Ok(Some(pursuit));
        }
        for witness in self.witnesses[0].variations(problem).take(MOST_VARIATIONS) {
            self.choose(model, &witness);
            if self.value(model, self.holds.raw).is_one() && !self.witnesses.contains(&witness) {
                return Ok(Some(witness));
            }
        }
        let Some(answer) = satisfy(self.with_inputs_of(model, self.within_sets() & self.holds), &self.budget)? else {
            return Ok(None);
        };
        for &choice in &problem.source_variables {
            self.assign(model, choice, self.value(&answer, choice.0));
        }
        self.generalize(model, &pursuit).map(Some)
    }

    /// The formula with everything but the source's choices fixed.
    fn with_inputs_of(&self, model: &Model, formula: Formula<'d>) -> Formula<'d> {
        let domain = self.problem.domain;
        let mut chosen: FxHashSet<Term> = self.problem.source_variables.iter().map(|(term, _)| *term).collect();
        let (mut fixed, mut functions) = (Vec::new(), Vec::new());
        for term in domain.terms().reachable(&[formula.raw]) {
            let node = domain.terms().node(term).clone();
            let depends = node.args.iter().any(|arg| chosen.contains(arg));
            match node.kind {
                Kind::Symbol(symbol) if depends => functions.push((symbol, node.width)),
                Kind::Symbol(_) if !chosen.contains(&term) => fixed.push(term),
                _ => {}
            }
            if depends {
                chosen.insert(term);
            }
        }
        let values = model.evaluate(&domain.terms(), &fixed);
        let mut map: FxHashMap<Term, Term> =
            fixed.into_iter().zip(values).map(|(term, value)| (term, formula.literal(value).raw)).collect();
        let mut result = formula.with(domain.terms_mut().substitute(&[formula.raw], &mut map)[0]);
        // Where the model is silent the source may pick the function's value too, which can only excuse the target.
        for (symbol, width) in functions.into_iter().unique() {
            for (arguments, value) in model.entries(symbol) {
                let arguments: Vec<Term> = arguments.iter().map(|bits| formula.literal(bits.clone()).raw).collect();
                let applied = domain.terms_mut().symbol(symbol, &arguments, width);
                result &= formula.with(applied).equals(formula.literal(value.clone()));
            }
        }
        result
    }

    /// Turns the choices in the model, which answer it, into terms that will answer others too.
    fn generalize(&mut self, model: &mut Model, pursuit: &Witness) -> Result<Witness, Stop> {
        let problem = self.problem;
        let (holds, mut witness, mut has_constant) = (self.holds.raw, Witness::default(), false);
        for &(choice, variable) in &problem.source_variables {
            if std::time::Instant::now() > self.budget.deadline {
                return Err(Stop::Timeout);
            }
            let needed = self.value(model, choice);
            let mut candidates = vec![self.witnesses[0].0[&choice], pursuit.0[&choice]];
            candidates.extend(self.candidates(choice, variable));
            candidates.sort_by_key(|&term| !Witness::admits(problem, choice, term));
            let values = model.evaluate(&problem.domain.terms(), &candidates);
            let mut tried = FxHashSet::default();
            let fitting = candidates.into_iter().zip(values).find(|(_, value)| {
                self.assign(model, (choice, variable), value.clone());
                *value == needed || tried.insert(value.clone()) && self.value(model, holds).is_one()
            });
            let term = fitting.map_or_else(
                || {
                    has_constant = true;
                    self.assign(model, (choice, variable), needed.clone());
                    problem.domain.word(choice).literal(needed).raw
                },
                |(term, _)| term,
            );
            self.tainted |= !Witness::admits(problem, choice, term);
            witness.0.insert(choice, term);
        }
        self.constant_witnesses += u32::from(has_constant || self.witnesses.contains(&witness));
        Ok(witness)
    }

    fn candidates(&self, choice: Term, variable: Variable) -> Vec<Term> {
        let (problem, word) = (self.problem, self.problem.domain.word(choice));
        if let Some(base) = variable.set() {
            return problem.members[&base].clone();
        }
        let width = word.width();
        let mut constants = vec![Bits::zero(width), Bits::ones(width), Bits::one(width)];
        constants.extend([Bits::min_value(width, Sign::Signed), Bits::max_value(width, Sign::Signed)]);
        for format in [Format::HALF, Format::BFLOAT, Format::FLOAT, Format::DOUBLE, Format::QUAD] {
            let wanted = format.width() == width && (variable.kind != VariableKind::Choice(Choice::Variant));
            let signaling = format.infinity().or(&Bits::one(format.width()));
            let specials = [format.nan(), signaling, format.infinity(), format.one()].into_iter().filter(|_| wanted);
            constants.extend(specials.flat_map(|bits| [bits.or(&format.sign_mask()), bits]));
        }
        let results = problem.compared.iter().map(|(_, actual)| actual.bits.raw);
        let inputs = problem
            .domain
            .inputs()
            .into_iter()
            .map(|(term, _)| term)
            .filter(|&term| problem.domain.terms().node(term).args.is_empty());
        let terms = problem.target_variables.iter().map(|(term, _)| *term).chain(results).chain(inputs);
        let terms = terms.filter(|&term| word.with(term).width() == width && Witness::admits(problem, choice, term));
        constants.into_iter().map(|bits| word.literal(bits).raw).chain(terms.take(32)).collect()
    }
}
