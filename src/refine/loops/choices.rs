//! One witness for the source's choices, shared by all the checks of an induction.
//!
//! Were each check to choose for itself, a value frozen before a loop could differ from trip to trip.

use itertools::Itertools;

use super::round::Ages;
use super::{Formula, Lane, Substitution};
use crate::encode::{Reading, Variable};
use crate::refine::problem::Problem;
use crate::refine::witness::{Strategy, Witness};
use crate::semantics::Role;
use crate::smt::{Kind, Op, Term};

/// Gives a value to each choice under the formulas that the source makes before its last cut has ended.
pub fn extend<'d>(
    choices: &mut Substitution<'d>,
    ages: &Ages,
    formulas: &[Formula<'d>],
    compared: Vec<(Lane<'d>, Lane<'d>)>,
) {
    let domain = choices.domain;
    split_where_the_target_does(choices, formulas);
    let formulas = Formula::raws(&formulas.iter().map(|&formula| choices.apply(formula)).collect_vec()).to_vec();
    let made = domain.variables_under(&formulas).into_iter().filter(|(_, variable)| is_made_once(variable));
    let made = made.filter_map(|(choice, variable)| Some((choice, variable, ages.of_choice(choice)?))).collect_vec();
    if made.is_empty() {
        return;
    }
    let compared = compared.into_iter().map(|(a, b)| (choices.lane(a), choices.lane(b))).collect();
    // Each formula is kept whole, lest one that contradicts another take both away.
    let mut problem = Problem::of(domain.truth(false), Vec::new(), compared, formulas.clone());
    problem.groups = formulas;
    let witness = Witness::guess(&problem, Strategy::Imitate);
    for (choice, variable, age) in made {
        let is_at_hand = |value: &Formula| {
            let is_fixed = |(_, under): &(Term, Variable)| under.site.role == Role::Target && !under.is_open();
            ages.unborn(*value, age).is_empty() && domain.variables_under(&[value.raw]).iter().all(is_fixed)
        };
        let guessed = witness.0.get(&choice).map(|&value| domain.word(value)).filter(is_at_hand);
        let plain = variable.set().map_or(domain.word(choice).number(0), |base| domain.word(base));
        choices.define(choice, guessed.unwrap_or(plain));
    }
}

fn is_made_once(variable: &Variable) -> bool {
    variable.site.role == Role::Source && variable.reading == Reading::Final
}

/// Makes each `fmuladd` round twice, unless the target has one of the same factors.
fn split_where_the_target_does<'d>(choices: &mut Substitution<'d>, formulas: &[Formula<'d>]) {
    let (domain, terms) = (choices.domain, choices.domain.terms());
    let mut calls = Vec::new();
    for node in terms.reachable(&Formula::raws(formulas)).into_iter().map(|term| terms.node(term)) {
        let is_fused = |&position: &usize| matches!(terms.node(node.args[position]).kind, Kind::Op(Op::Fma(_)));
        if node.kind == Kind::Op(Op::Ite)
            && let Some(variable) = domain.variable(node.args[0])
            && let Some(fused) = (1..3).find(is_fused)
        {
            calls.push((node.args[0], variable, fused, terms.node(node.args[fused]).args[..2].to_vec()));
        }
    }
    drop(terms);
    for (choice, variable, fused, factors) in &calls {
        let has_twin = calls.iter().any(|other| other.1.site.role == Role::Target && other.3 == *factors);
        if is_made_once(variable) && !has_twin && !choices.has(*choice) {
            choices.define(*choice, domain.truth(*fused == 2));
        }
    }
}
