//! The transforms. Each rewrite that one makes is justified by named rules under `proofs/`.

mod casts;
mod context;
mod editor;
mod fault;
mod float2int;
mod fold;
mod lanes;
mod pattern;
mod reassociate;
mod vectorize;
mod window;

use std::sync::Arc;

pub use context::{Context, Step};
pub use editor::Editor;
pub use fault::{Fault, Guard};
pub use pattern::side_conditions;
use strum::IntoEnumIterator;
pub use window::prove_locally;

use crate::ir::{Function, Module};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Pass {
    Casts,
    Reassociate,
    #[strum(serialize = "float2int")]
    Float2Int,
    InterleaveLanes,
    VectorizeReductions,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The lanes of a vectorized loop: a power of two, from 2 to 64.
    pub vector_width: u32,
    /// For tests alone: makes the pass wrong.
    pub fault: Option<Fault>,
}

impl Default for Options {
    fn default() -> Options {
        Options { vector_width: 4, fault: None }
    }
}

/// Transforms a valid function, which need not be one of the module's own. With no steps it is unchanged.
pub fn run(pass: Pass, module: &Module, function: &mut Function, options: &Options) -> Vec<Step> {
    apply(pass, function, Context::new(module, options, None))
}

/// As [`run`], and shows `observe` each step with the function before and after it.
pub fn run_observed(
    pass: Pass,
    module: &Module,
    function: &mut Function,
    options: &Options,
    mut observe: impl FnMut(&Step, [Arc<Function>; 2]),
) -> Vec<Step> {
    let mut current = Arc::new(function.clone());
    let mut observer = |step: &Step, after: Function| {
        let before = std::mem::replace(&mut current, Arc::new(after));
        observe(step, [before, current.clone()]);
    };
    apply(pass, function, Context::new(module, options, Some(&mut observer)))
}

fn apply(pass: Pass, function: &mut Function, mut context: Context) -> Vec<Step> {
    match pass {
        _ if function.is_declaration() => {}
        Pass::Casts => edit(function, &mut context, casts::run),
        Pass::Reassociate => edit(function, &mut context, reassociate::run),
        Pass::Float2Int => edit(function, &mut context, float2int::run),
        Pass::InterleaveLanes => edit(function, &mut context, lanes::run),
        Pass::VectorizeReductions => vectorize::run(function, &mut context),
    }
    context.steps
}

fn edit(function: &mut Function, context: &mut Context, pass: fn(&mut Editor)) {
    let mut editor = Editor::new(function, context);
    pass(&mut editor);
    editor.finish();
}

/// Every side condition of a pass, as a fault to plant in it.
pub fn faults(pass: Pass) -> Vec<Fault> {
    let books: &[_] = match pass {
        Pass::Casts => &casts::BOOKS,
        Pass::Reassociate => &[&reassociate::CONVERSIONS],
        _ => &[],
    };
    let guards = Guard::iter().filter(|guard| guard.pass() == pass).map(Fault::Guard);
    guards.chain(books.iter().flat_map(|book| book.faults())).collect()
}
