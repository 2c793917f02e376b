//! Instructions.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::Printer;
use super::attribute::flags;
use super::text::{commas, each, global_name, quoted, when};
use crate::ir::{
    Atomic, Attr, Attrs, BlockId, Call, Callee, Inst, Intrinsic, MemoryAccess, Op, OtherInst, Piece, Type, Value,
};

impl Op {
    /// The word that starts the instruction.
    pub fn keyword(&self) -> Cow<'_, str> {
        Cow::Borrowed(match self {
            Op::Binary(op) => return op.to_string().into(),
            Op::Float(op) => return op.to_string().into(),
            Op::Cast(op) => return op.to_string().into(),
            Op::FNeg => "fneg",
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Select => "select",
            Op::Freeze => "freeze",
            Op::Phi => "phi",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::Shuffle(_) => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::GetElementPtr(_) => "getelementptr",
            Op::AtomicRmw(..) => "atomicrmw",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::Fence(_) => "fence",
            Op::Call(_) => "call",
            Op::Invoke(_) => "invoke",
            Op::LandingPad { .. } => "landingpad",
            Op::Resume => "resume",
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch(_) => "switch",
            Op::Unreachable => "unreachable",
            Op::Other(other) => &other.keyword,
        })
    }
}

/// What stands before the operands, in instructions and constant expressions alike.
pub(super) fn head(op: &Op, flags: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{}{flags}", op.keyword())?;
        match op {
            Op::ICmp(predicate) => write!(f, " {predicate}"),
            Op::FCmp(predicate) => write!(f, " {predicate}"),
            Op::Load(access) | Op::Store(access) => {
                write!(f, "{}{}", when(access.atomic.is_some(), " atomic"), when(access.volatile, " volatile"))
            }
            Op::AtomicRmw(operation, access) => write!(f, "{} {operation}", when(access.volatile, " volatile")),
            Op::CmpXchg { access, weak, .. } => {
                write!(f, "{}{}", when(*weak, " weak"), when(access.volatile, " volatile"))
            }
            _ => Ok(()),
        }
    })
}

/// What stands after the operands.
pub(super) fn tail(op: &Op, ty: &Type) -> impl Display {
    let aligned = |access: &MemoryAccess| each(", align ", access.align, "");
    fmt::from_fn(move |f| match op {
        Op::Cast(_) => write!(f, " to {ty}"),
        Op::Shuffle(mask) => shuffle_mask(f, mask, ty),
        Op::ExtractValue(path) | Op::InsertValue(path) => each(", ", &path[..], "").fmt(f),
        Op::Alloca { align, .. } => {
            each(", align ", align, "").fmt(f)?;
            if let Type::Ptr(space @ 1..) = ty { write!(f, ", addrspace({space})") } else { Ok(()) }
        }
        Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => {
            write!(f, "{}{}", each(" ", &access.atomic, ""), aligned(access))
        }
        Op::CmpXchg { access, failure_ordering, .. } => {
            write!(f, "{} {failure_ordering}{}", each(" ", &access.atomic, ""), aligned(access))
        }
        Op::Fence(atomic) => write!(f, " {atomic}"),
        _ => Ok(()),
    })
}

fn shuffle_mask(f: &mut Formatter, mask: &[Option<u32>], result: &Type) -> fmt::Result {
    write!(f, ", {} ", result.with_scalar(Type::Int(32)))?;
    if mask.iter().all(|lane| *lane == Some(0)) {
        return f.write_str("zeroinitializer");
    }
    if mask.iter().all(Option::is_none) {
        return f.write_str("poison");
    }
    let lane = |lane: &Option<u32>| lane.map_or("i32 poison".to_owned(), |index| format!("i32 {index}"));
    write!(f, "<{}>", commas(mask.iter().map(lane)))
}

impl Display for Atomic {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", each("syncscope(", self.scope.iter().map(|scope| quoted(scope)), ") "), self.ordering)
    }
}

/// The argument that LLVM 22 dropped from this intrinsic, and still reads: its position, type and value.
pub(super) fn retired_argument(call: &Call) -> Option<(usize, Type, i64)> {
    let Callee::Intrinsic(intrinsic) = call.callee else { return None };
    let alignment = |pointer: usize| {
        let written = call.attrs.params.get(pointer)?.align().unwrap_or(1);
        Some((pointer + 1, Type::Int(32), i32::try_from(written).ok()?.into()))
    };
    match intrinsic {
        Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => Some((0, Type::Int(64), -1)),
        Intrinsic::MaskedLoad => alignment(0),
        Intrinsic::MaskedStore => alignment(1),
        _ => None,
    }
}

impl Printer<'_> {
    pub(super) fn operation(&self, f: &mut Formatter, inst: &Inst) -> fmt::Result {
        if let Some(marker) = inst.op.call().and_then(|call| call.tail.as_ref()) {
            write!(f, "{marker} ")?;
        }
        head(&inst.op, flags(inst.flags)).fmt(f)?;
        self.operands(f, inst)?;
        tail(&inst.op, &inst.ty).fmt(f)
    }

    fn target(&self, block: BlockId) -> impl Display {
        fmt::from_fn(move |f| write!(f, "label %{}", self.label(block)))
    }

    fn operands(&self, f: &mut Formatter, inst: &Inst) -> fmt::Result {
        let typed = || inst.operands.iter().map(|operand| self.typed(operand));
        let targets = || inst.blocks.iter().map(|&block| self.target(block));
        match (&inst.op, &inst.operands[..]) {
            (Op::Binary(_) | Op::Float(_) | Op::ICmp(_) | Op::FCmp(_), [left, right]) => {
                write!(f, " {}, {}", self.typed(left), self.value(right))
            }
            (Op::Phi, _) => {
                let entries = inst.operands.iter().zip(&inst.blocks).map(|(value, &block)| {
                    fmt::from_fn(move |f| write!(f, " [ {}, %{} ]", self.value(value), self.label(block)))
                });
                write!(f, " {}{}", inst.ty, entries.format(","))
            }
            (Op::Alloca { element, inalloca, swifterror, .. }, _) => {
                let markers = [when(*inalloca, " inalloca"), when(*swifterror, " swifterror")];
                write!(f, "{} {element}{}", markers.concat(), each(", ", typed(), ""))
            }
            (Op::Load(_), _) => write!(f, " {}{}", inst.ty, each(", ", typed(), "")),
            (Op::GetElementPtr(element), _) => write!(f, " {element}{}", each(", ", typed(), "")),
            (Op::Call(call), operands) => self.call(f, call, operands),
            (Op::Invoke(call), operands) => {
                self.call(f, call, operands)?;
                targets().zip(["to", "unwind"]).try_for_each(|(target, word)| write!(f, " {word} {target}"))
            }
            (Op::LandingPad { cleanup }, clauses) => {
                write!(f, " {}{}", inst.ty, when(*cleanup, " cleanup"))?;
                clauses.iter().try_for_each(|clause| {
                    let filter = matches!(self.function.type_of(clause), Type::Array(..));
                    write!(f, " {} {}", if filter { "filter" } else { "catch" }, self.typed(clause))
                })
            }
            (Op::Br, _) => write!(f, " {}{}", each("", typed(), ", "), commas(targets())),
            (Op::Switch(cases), _) => {
                write!(f, " {}, {} [", commas(typed()), commas(targets().take(1)))?;
                for (case, target) in cases.iter().zip(targets().skip(1)) {
                    write!(f, " i{} {case}, {target}", case.width())?;
                }
                f.write_str(" ]")
            }
            (Op::Other(other), _) => self.other(f, other, inst),
            (Op::Ret, []) => f.write_str(" void"),
            (_, []) => Ok(()),
            _ => write!(f, " {}", commas(typed())),
        }
    }

    fn call(&self, f: &mut Formatter, call: &Call, operands: &[Value]) -> fmt::Result {
        write!(f, "{}{} ", each(" ", &call.convention, ""), each(" ", &call.attrs.result.0, ""))?;
        if call.ty.variadic { write!(f, "{} ", call.ty) } else { write!(f, "{} ", call.ty.result) }?;
        match &call.callee {
            Callee::Intrinsic(intrinsic) => write!(f, "@{}", intrinsic.mangled(&call.ty)),
            Callee::Global(name) => global_name(name).fmt(f),
            Callee::Indirect => commas(operands.last().map(|pointer| self.value(pointer).to_string())).fmt(f),
            Callee::Asm(text) => f.write_str(text),
        }?;
        write!(f, "({}){}", self.arguments(call, operands).join(", "), each(" ", &call.attrs.function.0, ""))?;
        let mut rest = operands.iter().skip(call.argument_count()).map(|operand| self.typed(operand));
        for (index, bundle) in call.bundles.iter().enumerate() {
            let inputs = rest.by_ref().take(bundle.operand_count).format(", ");
            write!(f, "{}{}({inputs})", if index == 0 { " [ " } else { ", " }, quoted(&bundle.tag))?;
        }
        f.write_str(when(!call.bundles.is_empty(), " ]"))
    }

    fn arguments(&self, call: &Call, operands: &[Value]) -> Vec<String> {
        let retired = retired_argument(call);
        let is_masked = matches!(retired, Some((1.., ..)));
        let argument = |(value, attrs): (&Value, &Attrs)| {
            let shown = attrs.0.iter().filter(|attr| !(is_masked && matches!(attr, Attr::Align(_))));
            format!("{}{} {}", self.function.type_of(value), each(" ", shown, ""), self.value(value))
        };
        let mut arguments: Vec<_> = operands.iter().zip(&call.attrs.params).map(argument).collect();
        if let Some((position, ty, value)) = retired {
            arguments.insert(position.min(arguments.len()), format!("{ty} {value}"));
        }
        let forwards_the_rest = self.function.variadic && call.tail.as_deref() == Some("musttail");
        arguments.extend(forwards_the_rest.then(|| "...".to_owned()));
        arguments
    }

    fn other(&self, f: &mut Formatter, other: &OtherInst, inst: &Inst) -> fmt::Result {
        let (mut operands, mut blocks) = (inst.operands.iter(), inst.blocks.iter());
        other.pieces.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Type(ty) => ty.fmt(f),
            Piece::Operand => operands.next().map_or(Ok(()), |operand| self.value(operand).fmt(f)),
            Piece::Block => blocks.next().map_or(Ok(()), |&block| self.target(block).fmt(f)),
            Piece::Call(call) => self.call(f, call, &inst.operands),
        })
    }
}
