//! Tells one bug from another by what is left of it after reduction.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::interp::Scalar;
use crate::ir::{BinaryOp, CastOp, Constant, ConstantKind, Flags, Function, Inst, Intrinsic, Op, Value};
use crate::reduce::{Blame, Breakdown, Reduced};
use crate::refine::Obligation;

/// Types, constants and the choice among like operations are left out: one bug shows under many of those.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    /// What goes wrong.
    kind: String,
    /// What it takes.
    ingredients: BTreeSet<String>,
}

impl Cause {
    pub fn of_pair(reduced: &Reduced, blame: Option<&Blame>) -> Cause {
        let function = reduced.source().function;
        let mut lanes = reduced.counterexample.inputs.arguments.iter().flat_map(|datum| &datum.0);
        let needs_undef =
            lanes.any(|lane| matches!(lane, Scalar::Undef | Scalar::OneOf(_))) || mentions_undef(function);
        let symptom = match (&reduced.hint, reduced.counterexample.obligation) {
            _ if needs_undef => "undef".into(),
            _ if function.attrs.function.string("denormal-fp-math").is_some() => "denormal".into(),
            (Some(hint), _) if Flags::REWRITE.contains(hint.flags) => "rewrite-flag".into(),
            (Some(hint), _) => hint.flags.keywords().join("-"),
            (None, Obligation::Defined) => "undefined".into(),
            (None, Obligation::Poison) => "poison".into(),
            (None, Obligation::Value) => "value".into(),
            (None, Obligation::Memory) => "memory".into(),
            (None, Obligation::Calls | Obligation::Exit) => "calls".into(),
        };
        let ingredients = match blame {
            Some(Blame { rules, .. }) if !rules.is_empty() => rules.iter().map(|rule| slug(rule)).collect(),
            _ => function.inst_ids().filter_map(|id| family(&function[id])).collect(),
        };
        Cause { kind: blame.map(|blame| slug(&blame.pass)).into_iter().chain([symptom]).join("-"), ingredients }
    }

    pub fn of_breakdown(breakdown: &Breakdown) -> Cause {
        Cause { kind: breakdown.kind.to_string(), ingredients: [slug(&breakdown.signature)].into() }
    }

    /// Whether `other` is this cause with something more around it.
    pub fn explains(&self, other: &Cause) -> bool {
        // One operation is in too many bugs to explain them all.
        let telling = self.ingredients.len() > 1 || self.ingredients == other.ingredients;
        self.kind == other.kind && telling && self.ingredients.is_subset(&other.ingredients)
    }

    /// The start of a file's name.
    pub fn slug(&self) -> String {
        slug(&self.to_string()).chars().take(72).collect()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.ingredients.iter().join(" "))
    }
}

impl FromStr for Cause {
    type Err = ();

    fn from_str(text: &str) -> Result<Cause, ()> {
        let (kind, ingredients) = text.split_once(':').ok_or(())?;
        Ok(Cause { kind: kind.into(), ingredients: ingredients.split_whitespace().map(String::from).collect() })
    }
}

fn slug(text: &str) -> String {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.join("-").to_ascii_lowercase()
}

fn mentions_undef(function: &Function) -> bool {
    fn is_undef(constant: &Constant) -> bool {
        match constant.kind() {
            ConstantKind::Aggregate(lanes) => lanes.iter().any(is_undef),
            kind => *kind == ConstantKind::Undef,
        }
    }
    function.inst_ids().flat_map(|id| &function[id].operands).filter_map(Value::constant).any(is_undef)
}

/// One name for the operations that an optimizer tends to treat in one place.
fn family(inst: &Inst) -> Option<String> {
    use BinaryOp::*;
    let name = match &inst.op {
        Op::Ret => return None,
        Op::Binary(Add | Sub | Mul) => "arith",
        Op::Binary(UDiv | SDiv | URem | SRem) => "div",
        Op::Binary(Shl | LShr | AShr) => "shift",
        Op::Binary(And | Or | Xor) => "logic",
        Op::Float(_) => "farith",
        Op::Cast(CastOp::ZExt | CastOp::SExt) => "ext",
        Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => "itofp",
        Op::Cast(CastOp::FpToUi | CastOp::FpToSi) => "fptoi",
        Op::Br | Op::Switch(_) | Op::Phi => "branch",
        op => return Some(op.intrinsic().map_or_else(|| op.keyword().to_string(), intrinsic_family)),
    };
    Some(name.into())
}

fn intrinsic_family(intrinsic: Intrinsic) -> String {
    let first = match intrinsic {
        Intrinsic::MemMove => Intrinsic::MemCpy,
        _ => *crate::generate::family(intrinsic).first().unwrap_or(&intrinsic),
    };
    slug(&first.to_string())
}
