//! What a pass is given, and how it reports what it did.

use std::borrow::Cow;

use super::{Fault, Guard, Options};
use crate::ir::{DataLayout, Function, Module, Span};

/// One rewrite, after which the function is whole again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The names of the rules and lemmas under `proofs/` that justify it, each once.
    pub rules: Vec<Cow<'static, str>>,
    /// Of the instruction that was rewritten.
    pub span: Span,
}

/// Is shown each step, and the function as the step left it.
pub type Observer<'a> = &'a mut dyn FnMut(&Step, Function);

pub struct Context<'a> {
    pub module: &'a Module,
    pub layout: DataLayout,
    pub vector_width: u32,
    pub(super) fault: Option<Fault>,
    pub(super) observer: Option<Observer<'a>>,
    pub(super) steps: Vec<Step>,
    cited: Vec<Cow<'static, str>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(module: &'a Module, options: &Options, observer: Option<Observer<'a>>) -> Context<'a> {
        let (layout, Options { vector_width, fault }) = (DataLayout::of(module), *options);
        Context { module, layout, vector_width, fault, observer, steps: Vec::new(), cited: Vec::new() }
    }

    /// Names a rule or lemma that the step under way rests on.
    pub fn cite(&mut self, rule: impl Into<Cow<'static, str>>) {
        let rule = rule.into();
        if !self.cited.contains(&rule) {
            self.cited.push(rule);
        }
    }

    /// Ends a step. The function is asked for only if steps are being checked.
    pub fn end_step(&mut self, span: Span, function: impl FnOnce() -> Function) {
        let step = Step { rules: std::mem::take(&mut self.cited), span };
        if let Some(observer) = &mut self.observer {
            observer(&step, function());
        }
        self.steps.push(step);
    }

    /// Whether a side condition is met. Each goes through here, so that a test can switch it off.
    pub fn meets(&self, guard: Guard, condition: bool) -> bool {
        condition || self.fault == Some(Fault::Guard(guard))
    }
}
