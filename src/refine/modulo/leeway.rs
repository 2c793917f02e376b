//! Tells a real difference from one that the rewrite flags may excuse.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Kind, is_reduction};
use super::rewriting::Findings;
use crate::interp::{Datum, Inputs, Scalar, Trace};
use crate::ir::{Cfg, Flags, FloatOp, Function, Inst, InstId, Intrinsic, Op, Value};
use crate::num::{Bits, Format, Rational, float};
use crate::refine::{Counterexample, Obligation};

/// The instructions whose rounding a licensed rewrite could have changed.
pub struct Leeway<'a> {
    sides: [(&'a Function, FxHashSet<InstId>); 2],
    /// The target's instructions that licensed rewrites are known to have made.
    made: FxHashSet<InstId>,
    rounds_constants: bool,
}

fn insts(function: &Function) -> impl Iterator<Item = (InstId, &Inst)> {
    function.inst_ids().map(|id| (id, &function[id]))
}

fn rounds(inst: &Inst) -> bool {
    use Intrinsic::*;
    let is_exact = matches!(
        inst.op.intrinsic(),
        Some(FAbs | CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | Floor | Ceil | Trunc)
    );
    matches!(inst.op, Op::Float(_)) || inst.op.call().is_some() && !is_exact
}

/// The rewrite flags on the operations that round.
pub fn rewrite_flags(function: &Function) -> Flags {
    insts(function)
        .filter(|(_, inst)| inst.flags.intersects(Flags::REWRITE) && rounds(inst))
        .map(|(_, inst)| inst.flags)
        .collect::<Flags>()
        & Flags::REWRITE
}

/// The flags that could license something in this function.
fn usable_flags(function: &Function) -> Flags {
    let has = |flag, ops: &[FloatOp]| {
        insts(function).any(|(_, inst)| inst.flags.contains(flag) && ops.iter().any(|&op| inst.op == Op::Float(op)))
    };
    let fuses = has(Flags::CONTRACT, &[FloatOp::FMul]) && has(Flags::CONTRACT, &[FloatOp::FAdd, FloatOp::FSub]);
    let calls =
        |flag| insts(function).any(|(_, inst)| inst.flags.contains(flag) && inst.op.call().is_some() && rounds(inst));
    let mut flags = rewrite_flags(function) & Flags::REASSOC;
    flags.set(Flags::ARCP, has(Flags::ARCP, &[FloatOp::FDiv]));
    flags.set(Flags::CONTRACT, fuses || calls(Flags::CONTRACT));
    flags.set(Flags::AFN, calls(Flags::AFN));
    flags
}

impl<'a> Leeway<'a> {
    pub fn new(source: &'a Function, target: &'a Function, findings: &Findings) -> Leeway<'a> {
        let calls = insts(source)
            .any(|(_, inst)| inst.flags.intersects(Flags::REWRITE) && inst.op.call().is_some() && rounds(inst));
        // A loop's operations may be regrouped across its trips, and yet all be kept in a remainder.
        let usable = if findings.keeps_all && !calls && !Cfg::new(source).has_cycle() {
            Flags::empty()
        } else {
            usable_flags(source)
        };
        let flagged = |function: &'a Function, denied: &FxHashSet<InstId>| -> FxHashSet<InstId> {
            let flagged = insts(function).filter(|(_, inst)| inst.flags.intersects(usable) && rounds(inst));
            flagged.map(|(id, _)| id).filter(|id| !denied.contains(id)).collect()
        };
        let new = &flagged(target, &findings.denied[1]) | &findings.made;
        let sides = [(source, flagged(source, &findings.denied[0])), (target, new)];
        Leeway { sides, made: findings.made.clone(), rounds_constants: findings.rounds_constants }
    }

    /// Whether this instruction of the target may be one of the source's, with only its operands rewritten.
    fn may_be_kept(&self, id: InstId) -> bool {
        let [source, target] = self.sides.each_ref().map(|side| side.0);
        let own = &target[id];
        let is_alike = |inst: &Inst| (&inst.op, &inst.ty) == (&own.op, &own.ty) && inst.flags.contains(own.flags);
        let count = |function| insts(function).filter(|(_, inst)| is_alike(inst)).count();
        !self.made.contains(&id) && count(target) <= count(source)
    }

    /// Whether the difference may be one of rounding alone.
    pub fn excuses(&self, found: &Counterexample) -> bool {
        let cause = found.target.steps.iter().find_map(|step| Some((step.inst, step.poison_cause?)));
        let is_poison = matches!(found.obligation, Obligation::Poison | Obligation::Defined);
        // No licensed rewrite makes poison of a NaN or an infinity that the source lets pass, but a user of it may.
        let is_own_poison = is_poison && !cause.is_some_and(|(id, _)| self.may_be_kept(id));
        let is_harmless =
            |format, bits: &Bits| is_own_poison && (matches!(cause, Some((_, "ninf"))) || float::is_nan(format, bits));
        let mut runs = self.sides.iter().zip([&found.source, &found.target]);
        self.rounds_constants && !is_poison
            || runs.any(|((function, watched), trace)| {
                !watched.is_empty() && !is_exact(function, watched, &found.inputs, trace, &is_harmless)
            })
    }
}

/// Whether the watched instructions gave the results of real arithmetic.
fn is_exact(
    function: &Function,
    watched: &FxHashSet<InstId>,
    inputs: &Inputs,
    trace: &Trace,
    is_harmless: &dyn Fn(Format, &Bits) -> bool,
) -> bool {
    let mut values: FxHashMap<InstId, &Datum> = FxHashMap::default();
    trace.omitted == 0
        && trace.steps.iter().all(|step| {
            let datum = |value: &Value| match value {
                Value::Param(index) => inputs.arguments.get(*index as usize).cloned(),
                Value::Inst(id) => values.get(id).copied().cloned(),
                Value::Const(constant) => Datum::of(constant),
            };
            let inst = &function[step.inst];
            let is_exact = !watched.contains(&step.inst)
                || (inst.operands.iter().map(datum).collect::<Option<Vec<_>>>())
                    .is_some_and(|operands| computes_exactly(inst, &operands, is_harmless));
            values.insert(step.inst, &step.value);
            is_exact
        })
}

fn computes_exactly(inst: &Inst, operands: &[Datum], is_harmless: &dyn Fn(Format, &Bits) -> bool) -> bool {
    let Some(format) = inst.ty.format() else { return false };
    let lanes: Vec<Vec<&Scalar>> = match is_reduction(&inst.op) {
        true => vec![operands.iter().flat_map(|operand| &operand.0).collect()],
        false => (0..inst.ty.lanes().unwrap_or(1) as usize)
            .map(|lane| operands.iter().filter_map(|operand| operand.0.get(lane)).collect())
            .collect(),
    };
    lanes.iter().filter(|scalars| !scalars.contains(&&Scalar::Poison)).all(|scalars| {
        let number = |scalar: &&Scalar| match scalar {
            Scalar::Number(bits) if bits.width() == format.width() => Some(bits.clone()),
            _ => None,
        };
        let Some(numbers) = scalars.iter().map(number).collect::<Option<Vec<Bits>>>() else { return false };
        let (reals, others): (Vec<Rational>, Vec<&Bits>) =
            numbers.iter().map(|bits| float::to_rational(format, bits).ok_or(bits)).partition_result();
        if others.is_empty() {
            fits(inst, format, &reals)
        } else {
            others.into_iter().all(|bits| is_harmless(format, bits))
        }
    })
}

fn fits(inst: &Inst, format: Format, x: &[Rational]) -> bool {
    let fitting = |exact: Rational| {
        float::to_rational(format, &float::from_rational(format, &exact)).filter(|near| *near == exact)
    };
    let fold = |step: fn(Rational, &Rational) -> Rational| {
        x[1..].iter().try_fold(x[0].clone(), |sum, next| fitting(step(sum, next)))
    };
    let result = match Kind::of(&inst.op) {
        Some(Kind::Add) => fold(|a, b| a + b),
        Some(Kind::Subtract) => fold(|a, b| a - b),
        Some(Kind::Multiply) => fold(|a, b| a * b),
        Some(Kind::Divide) if x[1] != 0 => fold(|a, b| a / b),
        Some(Kind::Fused(_)) => fitting(x[0].clone() * &x[1]).and_then(|product| fitting(product + &x[2])),
        None if inst.op.intrinsic() == Some(Intrinsic::Sqrt) && !inst.flags.contains(Flags::AFN) => {
            let root = float::to_rational(format, &float::sqrt(format, &float::from_rational(format, &x[0])));
            root.filter(|root| root.clone().square() == x[0])
        }
        _ => None,
    };
    result.is_some()
}
