//! Turns a counterexample to a rule into the plainest pair of functions that shows it.

use super::instance::{Argument, Fixed, Goal, Instance};
use super::{Kind, Rule, Typing};
use crate::ir::{Constant, Module};
use crate::refine::{self, Counterexample, Obligation, Verdict};

#[derive(Clone, Debug)]
pub struct Refutation {
    /// What goes wrong, and in which value.
    pub reason: String,
    /// The smallest typing found wrong; empty if every type is written.
    pub typing: String,
    /// The value of each symbolic constant.
    pub constants: Vec<(String, Constant)>,
    /// The instance, as `@src` and `@tgt`.
    pub pair: Module,
    /// Of that pair.
    pub counterexample: Counterexample,
}

impl Refutation {
    pub(super) fn new(
        rule: &Rule,
        typing: &Typing,
        description: String,
        goal: Goal,
        example: &Counterexample,
        options: &refine::Options,
    ) -> Refutation {
        let generic = Instance::new(rule, typing, goal, &Fixed::default());
        let fixed = constants(rule, &generic, example);
        let is_about_a_value = goal == Goal::Rewrite && example.obligation != Obligation::Defined;
        let values = (0..rule.replaced.len()).rev().map(Goal::Value).filter(|_| goal == Goal::Rewrite);
        let plainer = values.chain([goal]).find_map(|goal| {
            let instance = Instance::new(rule, typing, goal, &fixed);
            let Verdict::Refuted(example) = instance.check(options) else { return None };
            Some((goal, instance, *example))
        });
        let (goal, instance, counterexample) = plainer.unwrap_or_else(|| (goal, generic, example.clone()));
        let reason = match goal {
            Goal::Constants => "a constant expression of the target is undefined where the precondition holds".into(),
            Goal::Value(position) if is_about_a_value => {
                format!("{}, for {}", counterexample.obligation, rule.label(rule.replaced[position].0))
            }
            _ => counterexample.obligation.to_string(),
        };
        let symbols = rule.node_ids().filter_map(|id| Some((rule.label(id), fixed.get(&Argument::Leaf(id))?.clone())));
        Refutation {
            reason,
            typing: description,
            constants: symbols.collect(),
            pair: instance.into_module(),
            counterexample,
        }
    }
}

/// The counterexample's value for each argument that is no input of the rule.
fn constants(rule: &Rule, instance: &Instance, example: &Counterexample) -> Fixed {
    let [source, _] = instance.sides();
    let values = example.inputs.arguments.iter().zip(&source.function.params);
    let known = instance.arguments.iter().zip(values).filter_map(|(&argument, (datum, param))| match argument {
        Argument::Leaf(node) if rule[node].kind == Kind::Input => None,
        _ => Some((argument, datum.to_constant(&param.ty)?)),
    });
    known.collect()
}
