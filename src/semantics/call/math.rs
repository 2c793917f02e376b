//! The C library's math functions, as the intrinsics that they are but for `errno`.

use smallvec::smallvec;

use super::Invocation;
use super::known::{ERRNO_MATH, EXACT_MATH, lists};
use crate::ir::{Flags, FloatOp, Intrinsic, Op, Type};
use crate::num::{FloatClass, Format};
use crate::semantics::{Domain, Lane, Lanes, Machine, Unsupported};

impl<'a, D: Domain> Machine<'a, D> {
    /// `None` if this is no math function, or has not the function's type.
    pub(super) fn math_function(
        &mut self,
        name: &str,
        invocation: &Invocation<'a, D>,
    ) -> Result<Option<Lanes<D>>, Unsupported> {
        let (inst, types, arguments) = (invocation.inst, &invocation.types, &invocation.arguments);
        let Type::Float(format) = inst.ty else { return Ok(None) };
        let stem = match format.width() {
            32 => name.strip_suffix('f'),
            64 => Some(name),
            _ => name.strip_suffix('l'),
        };
        let Some(stem) = stem.filter(|stem| lists(EXACT_MATH, stem) || lists(ERRNO_MATH, stem)) else {
            return Ok(None);
        };
        // C leaves open which of two zeros is the lesser.
        let (intrinsic, flags) = match stem {
            "fmin" => (Some(Intrinsic::MinNum), inst.flags | Flags::NSZ),
            "fmax" => (Some(Intrinsic::MaxNum), inst.flags | Flags::NSZ),
            _ => (stem.parse().ok(), inst.flags),
        };
        let result = match intrinsic {
            Some(intrinsic) if intrinsic.accepts(&invocation.call.ty) => {
                self.intrinsic(intrinsic, flags, &inst.ty, types, arguments)?
            }
            None if types[..] == [&inst.ty; 2] => {
                self.compute(&Op::Float(FloatOp::FRem), flags, &inst.ty, types, arguments)?
            }
            _ => return Ok(None),
        };
        if lists(ERRNO_MATH, stem) && invocation.may_write_beyond_arguments() {
            self.set_errno(stem, format, invocation, result[0])?;
        }
        Ok(Some(result))
    }

    /// An observable event if the result is out of the function's domain or range.
    fn set_errno(
        &mut self,
        stem: &str,
        format: Format,
        invocation: &Invocation<'a, D>,
        result: Lane<D>,
    ) -> Result<(), Unsupported> {
        let floats = invocation.arguments.iter().zip(&invocation.types).filter(|(_, ty)| ty.is_floating());
        let any = |class| floats.clone().fold(self.truth(false), |any, (x, _)| any | x[0].bits.in_class(format, class));
        let out_of_domain = result.bits.is_nan(format) & !any(FloatClass::NAN);
        let mut out_of_range = FloatClass::empty();
        out_of_range.set(FloatClass::INFINITY, !lists("sqrt fmod sin cos tan asin acos atan atan2 tanh", stem));
        out_of_range.set(FloatClass::ZERO | FloatClass::SUBNORMAL, lists("ldexp pow exp exp2 exp10", stem));
        let mut fails = out_of_domain;
        if !out_of_range.is_empty() {
            fails |= result.bits.in_class(format, out_of_range) & !any(FloatClass::INFINITY);
        }
        // Where the result is poison, so is whether there was an error.
        let mut outcome = smallvec![Lane::new(fails, result.poison), Lane::defined(out_of_domain)];
        crate::semantics::reread(self.next_site(), &mut outcome);
        let outcome: Lanes<D> = self.freeze(outcome);
        let (reached, before) = (self.reached, self.state.clone());
        self.reached &= outcome[0].bits;
        let mut event = invocation.clone();
        event.redirect("errno", &[]);
        (event.result, event.declaration) = (&Type::Void, None);
        event.push_argument(&Type::BOOL, outcome[1]);
        self.opaque_call(&event, &[], &mut self.truth(false))?;
        self.state = self.memory.merge(outcome[0].bits, &self.state, &before);
        self.reached = reached;
        Ok(())
    }
}
