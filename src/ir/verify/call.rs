//! Calls, function headers and their attributes.

use super::operation::holds_floats;
use super::{Check, Verifier, ensure};
use crate::ir::{
    Attr, Attrs, Call, CallAttrs, Callee, CastOp, ConstantKind, DataLayout, Function, Inst, Intrinsic, Type, Value,
    global_name,
};

pub(super) fn header(function: &Function) -> Check {
    let is_value = |ty: &Type| !matches!(ty, Type::Void | Type::Function(_) | Type::Label);
    ensure!(function.params.iter().all(|param| is_value(&param.ty)), "a parameter has a type with no values");
    ensure!(function.result == Type::Void || is_value(&function.result), "no function returns {}", function.result);
    ensure!(function.attrs.params.len() == function.params.len(), "each parameter needs a list of attributes");
    signature_attrs(&function.attrs, &function.result, function.params.iter().map(|param| &param.ty))
}

impl Verifier<'_> {
    pub(super) fn call(&self, call: &Call, inst: &Inst, types: &[&Type]) -> Check {
        let (given, fixed) = (call.argument_count(), call.ty.params.len());
        let bundled: usize = call.bundles.iter().map(|bundle| bundle.operand_count).sum();
        let indirect = call.callee == Callee::Indirect;
        ensure!(types.len() == given + bundled + usize::from(indirect), "the call has the wrong number of operands");
        ensure!(given == fixed || given > fixed && call.ty.variadic, "the call takes {fixed} arguments, not {given}");
        for (position, (&found, wanted)) in types.iter().zip(&call.ty.params).enumerate() {
            ensure!(found == wanted, "argument {} has type {found}, but the call takes {wanted}", position + 1);
        }
        ensure!(inst.ty == call.ty.result, "the call returns {}, not {}", call.ty.result, inst.ty);
        match &call.callee {
            Callee::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, call, &inst.operands)?,
            Callee::Global(name) => {
                ensure!(
                    self.module.defines(name) || *name == self.function.name,
                    "{} is not defined",
                    global_name(name)
                );
            }
            Callee::Indirect => {
                ensure!(matches!(types.last(), Some(Type::Ptr(_))), "the callee is not a pointer");
            }
            Callee::Asm(_) => {}
        }
        signature_attrs(&call.attrs, &inst.ty, types.iter().copied())
    }

    fn intrinsic(&self, intrinsic: Intrinsic, call: &Call, arguments: &[Value]) -> Check {
        use Intrinsic::*;
        ensure!(intrinsic.accepts(&call.ty), "`llvm.{intrinsic}` has no overload of type {}", call.ty);
        for (position, argument) in arguments.iter().enumerate() {
            let literal = argument.constant().is_some_and(|constant| matches!(constant.kind(), ConstantKind::Bits(_)));
            let number = position + 1;
            ensure!(
                literal || !intrinsic.is_immediate(position),
                "argument {number} of `llvm.{intrinsic}` must be a literal"
            );
        }
        if let (PtrMask, Type::Ptr(space)) = (intrinsic, call.ty.result.scalar()) {
            let width = DataLayout::of(self.module).index_width(*space);
            ensure!(call.ty.params[1].int_width() == Some(width), "the mask of `llvm.ptrmask` must have {width} bits");
        }
        let width = u64::from(call.ty.result.int_width().unwrap_or(0));
        let (position, limit) = match intrinsic {
            SMulFix | SMulFixSat | SDivFix | SDivFixSat => (2, width),
            UMulFix | UMulFixSat | UDivFix | UDivFixSat => (2, width + 1),
            IsFpClass => (1, 1 << 10),
            _ => return Ok(()),
        };
        let value = arguments[position].uniform_bits().and_then(|bits| bits.to_u64());
        ensure!(value < Some(limit), "the last argument of `llvm.{intrinsic}` must be less than {limit}");
        Ok(())
    }
}

fn signature_attrs<'a>(attrs: &CallAttrs, result: &Type, params: impl Iterator<Item = &'a Type>) -> Check {
    value_attrs(&attrs.result, result)?;
    attrs.params.iter().zip(params).try_for_each(|(attrs, ty)| {
        let returnable = ty == result || CastOp::BitCast.converts(ty, result);
        ensure!(
            !attrs.has("returned") || returnable,
            "a `returned` parameter of type {ty} cannot be returned as {result}"
        );
        value_attrs(attrs, ty)
    })
}

fn value_attrs(attrs: &Attrs, ty: &Type) -> Check {
    for attr in attrs.iter() {
        ensure!(attr.applies_to(ty), "`{attr}` does not apply to type {ty}");
    }
    Ok(())
}

impl Attr {
    /// Whether a parameter or result of this type may have the attribute.
    pub fn applies_to(&self, ty: &Type) -> bool {
        match self {
            Attr::Flag(name) => match &**name {
                "noundef" => *ty != Type::Void,
                "zeroext" | "signext" => ty.int_width().is_some(),
                "nonnull" | "noalias" | "readnone" | "readonly" | "writeonly" | "writable" | "dead_on_unwind"
                | "dead_on_return" | "nest" | "swifterror" => ty.is_pointer(),
                _ => true,
            },
            Attr::Align(bytes) => ty.is_pointer() && bytes.is_power_of_two(),
            Attr::Dereferenceable(_)
            | Attr::DereferenceableOrNull(_)
            | Attr::Captures(_)
            | Attr::Initializes(_)
            | Attr::Typed(..) => ty.is_pointer(),
            Attr::Range(low, high) => {
                ty.int_width() == Some(low.width()) && low.width() == high.width() && (low != high || low.is_zero())
            }
            Attr::NoFpClass(classes) => holds_floats(ty) && !classes.is_empty(),
            Attr::Memory(_) | Attr::AllocSize(..) => false,
            Attr::String(..) | Attr::Other(..) => true,
        }
    }
}
