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
use crate::smt::Term;

/// Gives a value to each choice under the formulas that the source makes before its last cut has ended.
pub fn extend<'d>(
    choices: &mut Substitution<'d>,
    ages: &Ages,
    formulas: &[Formula<'d>],
    compared: Vec<(Lane<'d>, Lane<'d>)>,
) {
    let domain = choices.domain;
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
