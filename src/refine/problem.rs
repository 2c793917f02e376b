//! Refinement as a formula: for all inputs and choices of the target, some choices of the source match.

use rustc_hash::{FxHashMap, FxHashSet};

use super::obligation::{Obligation, Observer};
use super::surroundings::determinism;
use crate::encode::{Encoded, Reading, Symbolic, Variable, VariableKind};
use crate::semantics::{Input, Lane, Role, Site, Word};
use crate::smt::Term;

pub type Formula<'d> = Word<&'d Symbolic>;

pub struct Problem<'d> {
    pub domain: &'d Symbolic,
    /// The source's run is undefined or not covered, so that nothing is required.
    pub excused: Term,
    /// What is required, in parts that share no choice of the source.
    pub groups: Vec<Term>,
    /// What holds of the inputs.
    pub assumptions: Vec<Term>,
    /// The source's lanes, each with the target's that must refine it.
    pub compared: Vec<(Lane<&'d Symbolic>, Lane<&'d Symbolic>)>,
    pub source_variables: Vec<(Term, Variable)>,
    pub target_variables: Vec<(Term, Variable)>,
    /// The source's choices that are made before the caller reads a result, and cannot depend on that read.
    pub early: FxHashSet<Term>,
    /// By base: what a read of an input that is partly undef may give.
    pub members: FxHashMap<Term, Vec<Term>>,
}

impl<'d> Problem<'d> {
    /// `broken` is undefined behaviour of the target beyond what its run records.
    pub fn new(source: &Encoded<'d>, target: &Encoded<'d>, broken: Formula<'d>) -> Problem<'d> {
        let observe = |reads| Observer::new(&source.run, &target.run, reads, Vec::new()).requirements();
        let mut all = observe(1);
        let (expected, actual): (Vec<_>, Vec<_>) = all.iter().filter_map(|requirement| requirement.compared).unzip();
        if actual.iter().any(|lane: &Lane<_>| lane.varies()) {
            let roots: Vec<Term> =
                expected.iter().flat_map(|lane: &Lane<_>| [lane.bits.raw, lane.poison.raw]).collect();
            if broken
                .domain
                .variables_under(&roots)
                .iter()
                .any(|(_, variable)| !variable.is_open() && !variable.is_settled())
            {
                all = observe(2);
            }
        }
        all.retain(|requirement| !requirement.holds.always());
        let compared = all.iter().filter_map(|requirement| requirement.compared).collect();
        // Undefined behaviour counts even if the run would have gone on.
        let required = all
            .iter()
            .map(|each| if each.obligation == Obligation::Defined { each.holds } else { each.holds | target.cut_off });
        let placed = [source, target].into_iter().flat_map(|side| side.run.memory.placement());
        let assumptions = placed.chain(determinism(&source.run, &target.run)).map(|fact| fact.raw).collect();
        Problem::of(
            source.run.undefined | source.cut_off,
            required.chain([!broken, !(source.overrun | target.overrun)]).collect(),
            compared,
            assumptions,
        )
    }

    pub fn of(
        excused: Formula<'d>,
        required: Vec<Formula<'d>>,
        compared: Vec<(Lane<&'d Symbolic>, Lane<&'d Symbolic>)>,
        assumptions: Vec<Term>,
    ) -> Problem<'d> {
        let domain = excused.domain;
        let required: Vec<Term> = required.into_iter().filter(|holds| !holds.always()).map(|holds| holds.raw).collect();
        let roots = [&required[..], &[excused.raw], &assumptions].concat();
        let (source_variables, target_variables) =
            domain.variables_under(&roots).into_iter().partition(|(_, variable)| variable.site.role == Role::Source);
        let mut problem = Problem {
            domain,
            excused: excused.raw,
            groups: Vec::new(),
            assumptions,
            compared,
            source_variables,
            target_variables,
            early: FxHashSet::default(),
            members: FxHashMap::default(),
        };
        problem.groups = problem.independent_groups(&required);
        problem.find_early_choices();
        problem.describe_input_sets(&roots);
        problem
    }

    /// Everything that is required of a run that is not excused. What is assumed holds under every choice of the
    /// source, so a choice that breaks it shows that the surroundings are not real.
    pub fn holds(&self) -> Formula<'d> {
        let domain = self.domain;
        let all = self.groups.iter().fold(domain.truth(true), |all, &group| all & domain.word(group));
        let assumed = if self.assumes_of_choices() { &self.assumptions[..] } else { &[] };
        assumed.iter().fold(domain.word(self.excused) | all, |any, &assumption| any | !domain.word(assumption))
    }

    pub fn assumes_of_choices(&self) -> bool {
        !self.source_variables.is_empty()
            && self.domain.variables_under(&self.assumptions).iter().any(|(_, it)| it.site.role == Role::Source)
    }

    /// Whether the target makes a choice anew with each read of undef, and the source one of these only once,
    /// because its terms were seen not to depend on the read.
    pub fn only_target_chooses_anew(&self, sites: &[Site]) -> bool {
        let is_choice = |variable: &Variable| matches!(variable.kind, VariableKind::Choice(_));
        self.target_variables.iter().any(|(_, variable)| is_choice(variable) && variable.is_open())
            && self.source_variables.iter().any(|(_, variable)| !variable.is_open() && sites.contains(&variable.site))
    }

    pub fn probes(&self) -> impl Iterator<Item = Term> {
        self.domain.inputs().into_iter().filter(|(_, input)| matches!(input, Input::Probe(_))).map(|(term, _)| term)
    }

    pub fn has_probe(&self, term: Term) -> bool {
        let terms = self.domain.terms();
        terms.reachable(&[term]).into_iter().any(|term| matches!(self.domain.input_of(term), Some(Input::Probe(_))))
    }

    fn independent_groups(&self, required: &[Term]) -> Vec<Term> {
        // A settled read joins nothing: if two groups wanted it to differ, the source would be undefined.
        let linking = self.source_variables.iter().filter(|(_, variable)| !variable.is_settled());
        let mut class: FxHashMap<Term, usize> = linking.enumerate().map(|(index, (term, _))| (*term, index)).collect();
        let mut parent: Vec<usize> = (0..class.len()).collect();
        fn root(parent: &mut [usize], mut index: usize) -> usize {
            while parent[index] != index {
                parent[index] = parent[parent[index]];
                index = parent[index];
            }
            index
        }
        let terms = self.domain.terms();
        for term in if class.is_empty() { Vec::new() } else { terms.reachable(required) } {
            let joined = terms.node(term).args.iter().filter_map(|arg| class.get(arg).copied()).reduce(|a, b| {
                let (a, b) = (root(&mut parent, a), root(&mut parent, b));
                parent[a] = b;
                b
            });
            class.extend(joined.map(|index| (term, index)));
        }
        drop(terms);
        let mut groups = std::collections::BTreeMap::new();
        for &holds in required {
            let key = class.get(&holds).map(|&index| root(&mut parent, index));
            *groups.entry(key).or_insert(self.domain.truth(true)) &= self.domain.word(holds);
        }
        groups.into_values().map(|group| group.raw).collect()
    }

    fn find_early_choices(&mut self) {
        let once = self.source_variables.iter().filter(|(_, variable)| variable.reading == Reading::Final);
        // A choice that bears only on whether the source is undefined may be made last.
        let observed = self.domain.terms().reachable(&self.groups);
        self.early = once.map(|(term, _)| *term).filter(|term| observed.binary_search(term).is_ok()).collect();
    }

    fn describe_input_sets(&mut self, roots: &[Term]) {
        let (domain, sets) = (self.domain, self.domain.sets());
        if sets.is_empty() {
            return;
        }
        self.members = sets.iter().map(|set| (set.base, Vec::new())).collect();
        for &(term, variable) in &self.target_variables {
            variable
                .set()
                .and_then(|base| self.members.get_mut(&base))
                .into_iter()
                .for_each(|members| members.push(term));
        }
        let used = domain.terms().reachable(roots);
        for set in sets {
            let members = self.members.entry(set.base).or_default();
            let (base, spread) = (domain.word(set.base), domain.word(set.spread));
            if used.binary_search(&set.spread).is_ok() {
                members.push(set.other);
                self.assumptions.extend(members.iter().map(|&read| (spread | domain.word(read).equals(base)).raw));
                self.assumptions.push((!spread | domain.word(set.other).differs(base)).raw);
            }
            members.push(set.base);
        }
    }

    /// Drops the groups in which an input that is partly undef can do nothing that one of its values could not.
    /// They hold if the pair does on plain inputs: the source reads as the target did.
    pub fn drop_what_reads_each_input_once(&mut self) {
        let domain = self.domain;
        let owners: FxHashMap<Term, Term> = self
            .members
            .iter()
            .flat_map(|(&base, members)| members.iter().map(move |&member| (member, base)))
            .collect();
        let spreads: FxHashSet<Term> = domain.sets().iter().map(|set| set.spread).collect();
        let reads_once = |roots: &[Term]| {
            let mut read = FxHashSet::default();
            domain.terms().reachable(roots).into_iter().all(|term| {
                !self.early.contains(&term)
                    && !spreads.contains(&term)
                    && owners.get(&term).is_none_or(|&base| read.insert(base))
            })
        };
        // What is assumed, such as that two calls give one result, may tie a group to the others.
        if !self.assumes_of_choices() {
            self.groups.retain(|&group| !reads_once(&[group]));
        } else if reads_once(&[&self.groups[..], &self.assumptions].concat()) {
            self.groups.clear();
        }
    }
}
