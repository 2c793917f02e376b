//! Calls: of intrinsics, of the C library, of functions that the module defines, and of unknown ones.

mod known;
mod library;
mod literal;
mod math;
mod opaque;
mod output;
mod promise;
mod string;

pub use library::allocates;
pub use opaque::{Called, Recipient};
pub use promise::Deed;
use smallvec::smallvec;

use super::setting::is_interposable;
use super::{Domain, Exit, Flow, Frame, Lane, Lanes, Machine, Unsupported, digest};
use crate::ir::{Attrs, Call, Callee, Flags, Function, Inst, InstId, Intrinsic, Op, Type, Value};
use crate::num::Sign;

/// How deep calls of defined functions are followed.
const DEEPEST_CALL: usize = 6;

/// A call, with what its operands evaluated to.
#[derive(Clone)]
pub(super) struct Invocation<'a, D: Domain> {
    id: InstId,
    inst: &'a Inst,
    call: &'a Call,
    declaration: Option<&'a Function>,
    /// The C library's function that it calls, which may be a simpler one than it names.
    library: Option<&'a str>,
    habits: Option<known::Habits>,
    types: Vec<&'a Type>,
    arguments: Vec<Lanes<D>>,
    /// By argument: its place among the instruction's operands, if it has one.
    positions: Vec<Option<usize>>,
    /// How many arguments go to an ellipsis, if there is one.
    variadic: Option<usize>,
    result: &'a Type,
}

impl<'a, D: Domain> Invocation<'a, D> {
    /// Those of the call, and those of the callee.
    fn attributes<T: 'a>(
        &self,
        part: impl Fn(&'a crate::ir::CallAttrs) -> Option<&'a T>,
    ) -> impl Iterator<Item = &'a T> + Clone {
        [part(&self.call.attrs), self.declaration.and_then(|callee| part(&callee.attrs))].into_iter().flatten()
    }

    fn function_attributes(&self) -> impl Iterator<Item = &'a Attrs> + Clone {
        self.attributes(|attrs| Some(&attrs.function))
    }

    fn argument_attributes(&self, index: usize) -> impl Iterator<Item = &'a Attrs> + Clone {
        let position = self.positions.get(index).copied().flatten();
        self.attributes(move |attrs| attrs.params.get(position?))
    }

    fn operand(&self, index: usize) -> Option<&'a Value> {
        self.inst.operands.get((*self.positions.get(index)?)?)
    }

    /// Makes it a call of another function of the C library, with these of its arguments.
    fn redirect(&mut self, name: &'a str, kept: &[usize]) {
        self.variadic = self.variadic.filter(|_| name.ends_with("printf"));
        self.library = Some(name);
        self.types = kept.iter().map(|&index| self.types[index]).collect();
        self.arguments = kept.iter().map(|&index| self.arguments[index].clone()).collect();
        self.positions = kept.iter().map(|&index| self.positions[index]).collect();
        self.habits = self.find_habits();
    }

    fn push_argument(&mut self, ty: &'a Type, lane: Lane<D>) {
        self.types.push(ty);
        self.arguments.push(smallvec![lane]);
        self.positions.push(None);
    }

    fn has(&self, keyword: &str) -> bool {
        self.function_attributes().any(|attrs| attrs.has(keyword))
    }

    fn scalar(&self, index: usize) -> Lane<D> {
        self.arguments[index][0]
    }

    fn align(&self, index: usize) -> u64 {
        self.call.attrs.params[index].align().unwrap_or(1)
    }
}

/// Whether the call only carries a hint.
pub(super) fn is_hint(call: &Call) -> bool {
    let hints = ["llvm.experimental.noalias.scope.decl", "llvm.prefetch", "llvm.var.annotation", "llvm.pseudoprobe"];
    matches!(&call.callee, Callee::Global(name) if hints.iter().any(|hint| name.starts_with(hint)))
}

impl<'a, D: Domain> Machine<'a, D> {
    fn invocation(&self, id: InstId, arguments: Vec<Lanes<D>>) -> Invocation<'a, D> {
        let function = self.frame.function;
        let inst = &function[id];
        let call = inst.op.call().expect("the instruction is a call");
        let declaration = self.module.callee(call);
        let types = inst.operands[..call.argument_count()].iter().map(|operand| function.type_of(operand)).collect();
        let mut invocation = Invocation {
            id,
            inst,
            call,
            declaration: declaration.filter(|callee| callee.ty() == *call.ty),
            library: None,
            habits: None,
            types,
            arguments,
            positions: (0..call.argument_count()).map(Some).collect(),
            variadic: call.ty.variadic.then(|| call.argument_count() - call.ty.params.len()),
            result: &inst.ty,
        };
        invocation.library = self.library_name(&invocation);
        invocation.habits = invocation.find_habits();
        invocation
    }

    pub(super) fn call(&mut self, id: InstId, operands: Vec<Lanes<D>>) -> Result<Flow<'a, D>, Unsupported> {
        let mut invocation = self.invocation(id, operands);
        let call = invocation.call;
        let extra = invocation.arguments.split_off(call.argument_count());
        for index in 0..invocation.arguments.len() {
            for attrs in invocation.argument_attributes(index).collect::<Vec<_>>() {
                self.apply_attributes(attrs, invocation.types[index], &mut invocation.arguments[index])?;
            }
        }
        if invocation.declaration.is_some_and(|callee| callee.convention != call.convention) {
            self.approximate_if(self.truth(true), "the calling conventions of a call and its callee differ");
        }
        if call.is_tail() && matches!(call.callee, Callee::Intrinsic(intrinsic) if moves_bytes(intrinsic)) {
            let on_stack =
                self.is_on_stack(invocation.scalar(0).block()) | self.is_on_stack(invocation.scalar(1).block());
            self.undefined_if(on_stack & !invocation.scalar(2).bits.is(0), "a tail call accesses its caller's stack");
        }
        let mut unwinds = self.truth(false);
        let result = match &call.callee {
            Callee::Intrinsic(Intrinsic::Assume) => {
                self.assume_bundles(call, &extra)?;
                self.known_intrinsic(Intrinsic::Assume, &invocation)?
            }
            Callee::Intrinsic(intrinsic) if call.bundles.is_empty() => self.known_intrinsic(*intrinsic, &invocation)?,
            Callee::Global(name) if name.starts_with("llvm.") => self.unlisted_intrinsic(name, &invocation),
            _ => self.library_call(&mut invocation)?,
        };
        let result = match (result, invocation.declaration) {
            (Some(result), _) => result,
            (None, Some(callee)) if self.follows(callee, &invocation) => {
                return Ok(Flow::Enter(callee, invocation.arguments));
            }
            (None, _) => {
                self.require_accessible(&mut invocation);
                let mut result = self.opaque_call(&invocation, &extra, &mut unwinds)?;
                self.settle_trivial_scan(&invocation, &mut result)?;
                self.under_fast_math_flags(&invocation, result)?
            }
        };
        let Op::Invoke(_) = invocation.inst.op else {
            self.unwind_if(unwinds);
            return self.accept_result(&invocation, result).map(|()| Flow::Next);
        };
        let reached = self.reached;
        self.reached &= !unwinds;
        self.accept_result(&invocation, result)?;
        self.reached = reached;
        let (normal, pad) = (invocation.inst.blocks[0], invocation.inst.blocks[1]);
        let caught = self.is_caught(pad);
        self.unwind_if(unwinds & !caught);
        Ok(Flow::Branch(smallvec![(!unwinds, normal), (unwinds, pad)]))
    }

    fn under_fast_math_flags(
        &mut self,
        invocation: &Invocation<'a, D>,
        result: Lanes<D>,
    ) -> Result<Lanes<D>, Unsupported> {
        let flags = invocation.inst.flags;
        self.approximate_if(
            self.truth(flags.intersects(Flags::REWRITE | Flags::NSZ)),
            "fast-math flags on a call have no model",
        );
        let mut result = self.passed_through(flags, &invocation.inst.ty, result)?;
        for (format, floats) in
            invocation.types.iter().zip(&invocation.arguments).filter_map(|(ty, lanes)| Some((ty.format()?, lanes)))
        {
            result.iter_mut().for_each(|lane| *lane = self.excluding_classes(flags, format, *lane, floats));
        }
        Ok(result)
    }

    fn accept_result(&mut self, invocation: &Invocation<'a, D>, mut result: Lanes<D>) -> Result<(), Unsupported> {
        self.undefined_if(self.truth(invocation.has("noreturn")), "a noreturn call returns");
        let returned = (0..invocation.arguments.len())
            .find(|&index| invocation.argument_attributes(index).any(|attrs| attrs.has("returned")));
        if let Some(index) = returned.filter(|&index| *invocation.types[index] == invocation.inst.ty) {
            let mut argument = invocation.arguments[index].clone();
            super::reread(self.next_site(), &mut argument);
            self.require_returned(&argument, &result);
            result = argument;
        }
        self.apply_metadata(invocation.inst, &mut result)?;
        for attrs in invocation.attributes(|attrs| Some(&attrs.result)) {
            self.apply_attributes(attrs, &invocation.inst.ty, &mut result)?;
        }
        self.frame.values[invocation.id.index()] = result;
        Ok(())
    }

    /// `None` for one that is as opaque as any call.
    fn known_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        invocation: &Invocation<'a, D>,
    ) -> Result<Option<Lanes<D>>, Unsupported> {
        use Intrinsic::*;
        let (inst, arguments, x) = (invocation.inst, &invocation.arguments, |index| invocation.scalar(index));
        match intrinsic {
            Trap | SideEffect => return Ok(None),
            _ if moves_bytes(intrinsic) && !x(3).bits.never() => return Ok(None),
            MemSet | MemSetInline => self.memset(x(0), x(1), x(2), invocation.align(0)),
            MemCpy | MemCpyInline | MemMove => {
                self.memcpy([x(0), x(1), x(2)], [invocation.align(0), invocation.align(1)], intrinsic == MemMove)?
            }
            LifetimeStart | LifetimeEnd => self.lifetime(x(0), intrinsic == LifetimeStart),
            MaskedLoad => {
                return self.masked(inst, &inst.ty, x(0), &arguments[1], &arguments[2], invocation.align(0)).map(Some);
            }
            MaskedStore => {
                return self
                    .masked(inst, invocation.types[0], x(1), &arguments[2], &arguments[0], invocation.align(1))
                    .map(Some);
            }
            ObjectSize => return Ok(Some(smallvec![self.object_size(x(0), x(1).bits, self.width_of(&inst.ty))])),
            PtrMask => {
                let masked = |x: &[Lane<D>]| {
                    Lane::of(x[0].bits & x[1].bits.resize(Sign::Unsigned, x[0].bits.width()), x)
                        .with_origin(x[0].origin())
                };
                return Ok(Some(self.each_lane(arguments, |_, x| masked(x))));
            }
            _ => return self.intrinsic(intrinsic, inst.flags, &inst.ty, &invocation.types, arguments).map(Some),
        }
        Ok(Some(Lanes::new()))
    }

    /// `None` for one that is as opaque as any call.
    fn unlisted_intrinsic(&mut self, name: &str, invocation: &Invocation<'a, D>) -> Option<Lanes<D>> {
        let is = |stem: &str, arity| {
            name["llvm.".len()..].starts_with(stem) && invocation.types == vec![invocation.result; arity]
        };
        if is("launder.invariant.group", 1) || is("strip.invariant.group", 1) || is("ssa.copy", 1) {
            return Some(invocation.arguments[0].clone());
        }
        let carryless_product = |x: &[Lane<D>]| {
            let (a, b) = (x[0].bits, x[1].bits);
            let shifted = (0..a.width()).map(|bit| b.extract(bit, 1).select(a << a.number(bit), a.number(0)));
            Lane::of(shifted.fold(a.number(0), |sum, next| sum ^ next), x)
        };
        (is("clmul.", 2) && invocation.result.int_width().is_some())
            .then(|| self.each_lane(&invocation.arguments, |_, x| carryless_product(x)))
    }

    fn assume_bundles(&mut self, call: &Call, mut operands: &[Lanes<D>]) -> Result<(), Unsupported> {
        for bundle in &call.bundles {
            let own = operands.split_off(..bundle.operand_count).expect("the call has its bundles' operands");
            if matches!(&*bundle.tag, "ignore" | "cold") {
                continue;
            }
            let mut lanes: Lanes<D> = own.iter().flatten().copied().collect();
            self.require_defined(&mut lanes, "an assumption about undef or poison");
            let number = |index: usize| lanes[index].bits.resize(Sign::Unsigned, self.memory.address_width);
            let holds = match (&*bundle.tag, lanes.len()) {
                ("noundef", _) => self.truth(true),
                ("nonnull", 1) => !lanes[0].bits.is(0),
                ("align", 2 | 3) => {
                    let (address, below) = (
                        if lanes.len() == 3 { number(0) - number(2) } else { number(0) },
                        number(1) - number(1).number(1),
                    );
                    // Only null is aligned to what is no power of two.
                    ((below & number(1)).is(0) & (address & below).is(0)) | address.is(0)
                }
                ("dereferenceable", 2) => number(1).is(0) | self.is_dereferenceable(lanes[0], number(1)),
                ("separate_storage", 2) => lanes[0].block().differs(lanes[1].block()),
                (tag, _) => return Err(Unsupported::new(format_args!("the assume bundle \"{tag}\""))),
            };
            self.undefined_if(!holds, "an assumption is false");
        }
        Ok(())
    }

    /// Whether the call runs the callee's body.
    fn follows(&self, callee: &Function, invocation: &Invocation<'a, D>) -> bool {
        let is_active = |frame: &Frame<D>| std::ptr::eq(frame.function, callee);
        let copies = (0..callee.params.len()).any(|index| {
            invocation.argument_attributes(index).any(|attrs| super::setting::byval_type(attrs).is_some())
        });
        self.setting.inlines
            && !(callee.is_declaration() || callee.variadic || copies || is_interposable(&callee.linkage))
            && matches!(invocation.inst.op, Op::Call(_))
            && self.callers.len() < DEEPEST_CALL
            && !self.callers.iter().map(|(frame, _)| frame).chain([&self.frame]).any(is_active)
    }

    /// Starts the body that [`Flow::Enter`] named.
    pub fn enter(&mut self, callee: &'a Function, arguments: Vec<Lanes<D>>) -> Result<(), Unsupported> {
        let frame = Frame::new(callee, self.site_of_instruction().at(digest("body")))?;
        let position = (self.block, self.current.expect("a call is being executed"));
        self.callers.push((std::mem::replace(&mut self.frame, frame), position));
        self.frame.arguments = arguments;
        Ok(())
    }

    /// Goes on after the call whose body has been run.
    pub fn leave(&mut self) -> Result<(), Unsupported> {
        let (caller, (block, id)) = self.callers.pop().expect("a body was entered");
        let callee = std::mem::replace(&mut self.frame, caller);
        self.return_to(block, id);
        let invocation = self.invocation(id, callee.arguments);
        let [returned, unwound, diverged] = callee.endings;
        for (exit, ending, promise) in [(Exit::Unwind, unwound, "nounwind"), (Exit::Diverge, diverged, "willreturn")] {
            let Some(ending) = ending else { continue };
            (self.reached, self.state) = (ending.reached, ending.state);
            self.undefined_if(self.truth(invocation.has(promise)), "a call does what its attributes rule out");
            self.leave_if(exit, self.truth(true), ending.result);
        }
        self.reached = self.truth(false);
        let Some(ending) = returned else { return Ok(()) };
        (self.reached, self.state) = (ending.reached, ending.state);
        for number in callee.stack {
            self.set_alive(self.memory.block_word(number), false);
        }
        let result = self.under_fast_math_flags(&invocation, ending.result)?;
        self.accept_result(&invocation, result)
    }
}

impl Call {
    /// Whether it promises not to access its caller's stack.
    fn is_tail(&self) -> bool {
        self.tail.as_deref().is_some_and(|marker| marker != "notail")
    }
}

fn moves_bytes(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, MemSet | MemSetInline | MemCpy | MemCpyInline | MemMove)
}
