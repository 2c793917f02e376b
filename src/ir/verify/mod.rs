//! Checks that IR is well formed, in near-linear time.

mod call;
mod operation;
mod structure;

use smallvec::SmallVec;

use super::{Constant, ConstantKind, Function, Inst, Metadata, Module, Op, Span, Type, Value, global_name};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    pub message: String,
    pub span: Span,
}

type Check = Result<(), String>;

/// Returns the formatted message as an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
use ensure;

fn at(span: Span) -> impl Fn(String) -> VerifyError {
    move |message| VerifyError { message, span }
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    verify_globals(module)?;
    module.functions.values().try_for_each(|function| verify_function(module, function))
}

pub fn verify_globals(module: &Module) -> Result<(), VerifyError> {
    module.globals.values().try_for_each(|global| {
        let initializer = global.initializer.as_ref();
        initializer.map_or(Ok(()), |constant| typed_constant(module, constant, &global.ty)).map_err(at(global.span))
    })
}

/// The function need not be one of the module's own.
pub fn verify_function(module: &Module, function: &Function) -> Result<(), VerifyError> {
    call::header(function).map_err(at(function.span))?;
    if function.is_declaration() {
        return Ok(());
    }
    let body = structure::Body::new(function)?;
    let verifier = Verifier { module, function };
    for id in function.inst_ids() {
        verifier.inst(&function[id]).map_err(at(function[id].span))?;
    }
    body.check_flow()
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Verifier<'_> {
    fn inst(&self, inst: &Inst) -> Check {
        let types: SmallVec<[&Type; 4]> = inst.operands.iter().map(|operand| self.function.type_of(operand)).collect();
        ensure!(!types.contains(&&Type::Void), "an operand has no value");
        inst.operands.iter().filter_map(Value::constant).try_for_each(|operand| constant(self.module, operand))?;
        operation::flags(&inst.op, inst.flags, &inst.ty)?;
        match &inst.op {
            Op::Call(call) | Op::Invoke(call) => self.call(call, inst, &types)?,
            Op::Ret => {
                let (found, wanted) = (types.first().copied().unwrap_or(&Type::Void), &self.function.result);
                ensure!(found == wanted && types.len() < 2, "the function returns {wanted}, but this returns {found}");
            }
            Op::LandingPad { .. } | Op::Resume if self.function.personality.is_none() => {
                return Err(format!("`{}` needs a function with a personality", inst.op.keyword()));
            }
            op => operation::types(op, &inst.ty, &types, &|index| inst.operands[index].constant())?,
        }
        inst.metadata.iter().try_for_each(|(kind, node)| self.attachment(inst, kind, node))
    }

    fn attachment(&self, inst: &Inst, kind: &str, node: &Metadata) -> Check {
        let items = self.module.tuple(node);
        let is_number = |item: &Metadata, ty: &Type| matches!(item, Metadata::Value(Value::Const(number)) if number.ty() == ty && number.uniform_bits().is_some());
        let fits = match kind {
            "range" => {
                let bounds = !items.is_empty() && items.len().is_multiple_of(2);
                bounds && inst.ty.int_width().is_some() && items.iter().all(|item| is_number(item, inst.ty.scalar()))
            }
            "nonnull" => inst.ty.is_pointer(),
            "align" | "dereferenceable" | "dereferenceable_or_null" => {
                inst.ty.is_pointer() && matches!(items, [bytes] if is_number(bytes, &Type::Int(64)))
            }
            _ => true,
        };
        ensure!(fits, "this `!{kind}` does not fit a result of type {}", inst.ty);
        Ok(())
    }
}

fn typed_constant(module: &Module, value: &Constant, ty: &Type) -> Check {
    ensure!(value.ty() == ty, "expected a constant of type {ty}, found one of type {}", value.ty());
    constant(module, value)
}

fn constant(module: &Module, value: &Constant) -> Check {
    let ty = value.ty();
    match value.kind() {
        ConstantKind::Bits(bits) => {
            ensure!(!ty.is_vector() && ty.scalar_width() == Some(bits.width()), "{bits:?} is no constant of type {ty}");
        }
        ConstantKind::Aggregate(elements) => {
            ensure!(
                ty.element_count() == Some(elements.len() as u64),
                "{ty} does not have {} elements",
                elements.len()
            );
            let types = (0..).map_while(|index| ty.element(index));
            elements.iter().zip(types).try_for_each(|(element, ty)| typed_constant(module, element, ty))?;
        }
        ConstantKind::Splat(lane) => typed_constant(module, lane, ty.scalar())?,
        ConstantKind::Bytes(bytes) => {
            let fits =
                matches!(ty, Type::Array(length, byte) if *length == bytes.len() as u64 && **byte == Type::Int(8));
            ensure!(fits, "a string of {} bytes is no constant of type {ty}", bytes.len());
        }
        ConstantKind::Global(name) => {
            ensure!(module.defines(name), "{} is not defined", global_name(name));
            let space = module.globals.get(name).map(|global| global.address_space);
            let fits = matches!(ty, Type::Ptr(used) if space.is_none_or(|space| space == *used));
            ensure!(fits, "{} does not have type {ty}", global_name(name));
        }
        ConstantKind::Expr(expr) => {
            expr.operands.iter().try_for_each(|operand| constant(module, operand))?;
            let types: Vec<_> = expr.operands.iter().map(Constant::ty).collect();
            operation::flags(&expr.op, expr.flags, ty)?;
            operation::types(&expr.op, ty, &types, &|index| expr.operands.get(index))?;
        }
        _ => {}
    }
    Ok(())
}
