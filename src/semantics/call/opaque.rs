//! Calls of unknown code, and the instructions that are treated as such.
//!
//! What the code does is an input, keyed by the call's *effect*. A call that may write state beyond its
//! arguments is observable, and its effect is its place in the order of such calls. The effect of any
//! other is a function of its arguments and of the memory that it reads.

use smallvec::smallvec;

use super::promise::Hidden;
use super::{Deed, Invocation};
use crate::ir::{Access, Attr, BlockId, Callee, Inst, Intrinsic, Name, Op, Type};
use crate::num::Sign::Unsigned;
use crate::semantics::memory::{Change, EFFECT_WIDTH, Reach, Space, State};
use crate::semantics::setting::byval_type;
use crate::semantics::value::lane_types;
use crate::semantics::{
    BLOCK_WIDTH, Choice, Domain, Exit, Input, Lane, Lanes, Machine, Role, Site, Unsupported, Word, digest,
};

#[derive(Clone)]
pub struct Called<D: Domain> {
    pub recipient: Recipient<D>,
    pub site: Site,
    pub reached: Word<D>,
    pub effect: Word<D>,
    pub is_observable: bool,
    /// Whether attributes keep it from some of what any call may touch.
    pub is_limited: bool,
    pub arguments: Lanes<D>,
    pub argument_types: Vec<Type>,
    /// Of a call that is not observable: what its effect is a function of, besides memory.
    pub key: Vec<Word<D>>,
    /// What it reads, and in which state.
    pub reads: Reach<D>,
    pub state: State<D>,
}

#[derive(Clone)]
pub struct Recipient<D: Domain> {
    /// The function's name with its sigil, or the words of an instruction. Empty for an indirect call.
    pub name: Name,
    pub address: Option<Word<D>>,
    /// A digest of the types and of how they are passed.
    pub signature: u64,
}

/// Answers whether the unknown code does a thing.
trait Conduct<D: Domain>: FnMut(&mut Machine<D>, Word<D>, Deed) -> Word<D> {}
impl<D: Domain, F: FnMut(&mut Machine<D>, Word<D>, Deed) -> Word<D>> Conduct<D> for F {}

impl<'a, D: Domain> Machine<'a, D> {
    /// Gives the result, and in `unwinds` whether there is none.
    pub(super) fn opaque_call(
        &mut self,
        invocation: &Invocation<'a, D>,
        extra: &[Lanes<D>],
        unwinds: &mut Word<D>,
    ) -> Result<Lanes<D>, Unsupported> {
        self.doubt_call(invocation)?;
        let (mut arguments, mut argument_types, mut pointers) = (Lanes::new(), Vec::new(), Vec::new());
        for (index, (lanes, &ty)) in invocation.arguments.iter().zip(&invocation.types).enumerate() {
            if let Some(copied) = invocation.argument_attributes(index).find_map(byval_type) {
                let bytes = Type::Array(self.layout.alloc_size(copied).unwrap_or(0), Type::Int(8).into());
                self.memory.release_contents(&mut self.state, self.reached.number(1), lanes[0].block());
                arguments.extend(self.load_bytes(lanes[0], self.store_size(&bytes)?)?);
                argument_types.push(bytes);
                continue;
            }
            pointers.extend(lanes.iter().filter(|lane| lane.is_pointer()).map(|&lane| (index, lane)));
            arguments.extend(lanes.iter().copied());
            argument_types.push(ty.clone());
        }
        let (call, bundled) =
            (invocation.call, invocation.call.bundles.iter().map(|bundle| bundle.operand_count).sum());
        for &lane in extra[..bundled].iter().flatten() {
            self.release(self.truth(true), lane.block());
            arguments.push(lane);
        }
        let (name, address) = match &call.callee {
            Callee::Global(name) => {
                let called = invocation.library.unwrap_or(name);
                (format!("@{called}").into(), self.global(name).ok().filter(|_| called == &**name).map(|it| it.bits))
            }
            Callee::Intrinsic(intrinsic) => (format!("@llvm.{intrinsic}").into(), None),
            Callee::Asm(text) => (text.clone(), None),
            Callee::Indirect => {
                let pointer = self.defined(extra[bundled][0], "a call of undef or poison");
                self.undefined_if(pointer.bits.is(0) & self.truth(!self.memory.null_is_valid), "a call of null");
                self.approximate_if(
                    self.truth(pointer.block().known().is_some()) & self.truth(self.setting.has_bodies),
                    "an indirect call is not followed",
                );
                ("".into(), Some(pointer.bits))
            }
        };
        let signature =
            digest((invocation.result, invocation.variadic, &argument_types, &call.convention, &call.bundles));
        let is_observable = invocation.may_write_beyond_arguments();
        let mut called =
            self.begin_call(Recipient { name, address, signature }, is_observable, arguments, argument_types);
        called.is_limited =
            invocation.rules_out(Deed::Accesses(Access::WRITE)) || !invocation.may_access_hidden(Access::WRITE);
        if !is_observable {
            self.derive_effect(&mut called, invocation, &pointers);
        }
        let effect = called.effect;
        let mut conduct = |machine: &mut Machine<D>, when: Word<D>, deed| {
            // A callee that is never undefined keeps its promises.
            let is_possible = !(invocation.has("speculatable") && invocation.rules_out(deed));
            let does = when & machine.truth(is_possible) & machine.input(Input::Does(deed), &[effect], 1);
            let is_ruled_out =
                machine.truth(invocation.rules_out(deed)) | machine.caller_rules_out(deed, &invocation.inst.op);
            machine.undefined_if(does & is_ruled_out, "a call does what its attributes rule out");
            does & !is_ruled_out
        };
        let always = self.truth(true);
        conduct(self, always, Deed::IsUndefined);
        conduct(self, always, Deed::Synchronizes);
        let is_written = |index| !invocation.rules_out(Deed::AccessesArgument(index, Access::WRITE)) && !call.is_tail();
        let given =
            pointers.iter().filter(|(index, _)| is_written(*index)).map(|(_, pointer)| pointer.block()).collect();
        let known = self.affect_memory(called, &pointers, given, &mut conduct);
        let never_returns = conduct(self, always, Deed::NeverReturns)
            | self.truth(invocation.inst.op.intrinsic() == Some(Intrinsic::Trap));
        self.leave_if(Exit::Diverge, never_returns, Lanes::new());
        *unwinds = conduct(self, always, Deed::Unwinds);
        self.state.thrown = unwinds.select(effect, self.state.thrown);
        if invocation.habits.is_some_and(|habits| habits.returns_first()) {
            return Ok(invocation.arguments[0].clone());
        }
        self.returned_by(effect, invocation.result, &known)
    }

    /// A volatile or atomic access, or a fence: an observable event that may do anything to memory.
    pub(in crate::semantics) fn opaque_access(
        &mut self,
        inst: &Inst,
        types: &[&Type],
        operands: &[Lanes<D>],
    ) -> Result<Lanes<D>, Unsupported> {
        self.approximate_if(self.truth(true), "volatile and atomic accesses are only opaque events");
        let arguments: Lanes<D> = operands.iter().flatten().copied().collect();
        let pointers: Vec<_> = arguments.iter().copied().enumerate().filter(|(_, lane)| lane.is_pointer()).collect();
        let recipient = Recipient {
            name: inst.op.keyword().as_ref().into(),
            address: None,
            signature: digest((&inst.op, &inst.ty, types)),
        };
        let called = self.begin_call(recipient, true, arguments, types.iter().map(|&ty| ty.clone()).collect());
        let (effect, synchronizes) =
            (called.effect, inst.op.memory_access().is_none_or(|access| access.atomic.is_some()));
        let mut conduct = |machine: &mut Machine<D>, when: Word<D>, deed| match deed {
            Deed::Frees | Deed::Accesses(_) if !synchronizes => machine.truth(false),
            Deed::AccessesArgument(_, Access::WRITE) if matches!(inst.op, Op::Load(_)) => machine.truth(false),
            _ => when & machine.input(Input::Does(deed), &[effect], 1),
        };
        let known = self.affect_memory(called, &pointers, Vec::new(), &mut conduct);
        self.returned_by(effect, &inst.ty, &known)
    }

    /// Notes what LLVM may know of the callee and this model does not.
    fn doubt_call(&self, invocation: &Invocation<'a, D>) -> Result<(), Unsupported> {
        if let Some(keyword) = ["returns_twice", "strictfp"].into_iter().find(|keyword| invocation.has(keyword)) {
            return Err(Unsupported::new(format_args!("a call with {keyword}")));
        }
        let inexact = |attr: &Attr| match attr {
            Attr::Flag(keyword) => matches!(&**keyword, "noalias" | "dead_on_unwind" | "dead_on_return"),
            Attr::Other(keyword, _) => &**keyword == "allockind",
            _ => matches!(attr, Attr::AllocSize(..) | Attr::Initializes(_)),
        };
        let arguments = (0..invocation.arguments.len()).flat_map(|index| invocation.argument_attributes(index));
        let mut all =
            invocation.function_attributes().chain(arguments).chain(invocation.attributes(|attrs| Some(&attrs.result)));
        let why = match &invocation.call.callee {
            Callee::Global(name) if name.starts_with("llvm.") => "an intrinsic has no model",
            Callee::Global(name) if super::known::may_be_known(name) => "a library function has no model",
            Callee::Global(_) if invocation.declaration.is_none() => "a call's type is not its callee's",
            Callee::Global(_) if invocation.declaration.is_some_and(|callee| !callee.is_declaration()) => {
                "a call is not followed into its body"
            }
            Callee::Asm(_) => "inline assembly has no model",
            Callee::Intrinsic(intrinsic) if super::moves_bytes(*intrinsic) => {
                "volatile and atomic accesses are only opaque events"
            }
            _ if all.any(|attrs| attrs.iter().any(inexact)) => "an attribute of a call has no model",
            _ if ["noalias", "tbaa", "callees"].iter().any(|kind| invocation.inst.attachment(kind).is_some()) => {
                "the metadata of a call has no model"
            }
            _ if !invocation.call.bundles.is_empty() => "an operand bundle has no model",
            _ => return Ok(()),
        };
        self.approximate_if(self.truth(true), why);
        Ok(())
    }

    fn begin_call(
        &mut self,
        recipient: Recipient<D>,
        is_observable: bool,
        arguments: Lanes<D>,
        argument_types: Vec<Type>,
    ) -> Called<D> {
        let mut count = Lane::defined(self.state.calls);
        self.align(&mut count);
        self.state.calls = count.poison.select(self.state.calls, count.bits);
        if is_observable {
            self.state.calls = self.state.calls + self.state.calls.number(1);
        }
        let (effect, never) = (self.state.calls, self.truth(false));
        let reads = Reach { effect, shared: never, blocks: Vec::new(), known: Vec::new() };
        Called {
            recipient,
            site: self.site_of_instruction(),
            reached: self.reached,
            effect,
            is_observable,
            is_limited: false,
            arguments,
            argument_types,
            key: Vec::new(),
            reads,
            state: self.state.clone(),
        }
    }

    /// The effect of a call that is not observable.
    fn derive_effect(&mut self, called: &mut Called<D>, invocation: &Invocation<'a, D>, pointers: &[(usize, Lane<D>)]) {
        for &lane in &called.arguments {
            self.approximate_if(self.truth(lane.varies()), "a callee sees all that undef may be, not one read of it");
            // The source may pass any value in place of poison, since the callee then does no more than it would.
            let (mut poison, mut stand_in) = (lane.poison, lane.bits.number(0));
            if self.role() == Role::Source {
                poison &= !self.choose(Choice::Variant, 1);
                stand_in = self.choose(Choice::Frozen, stand_in.width());
            }
            called.key.extend([poison, lane.poison.select(stand_in, lane.bits)]);
            called.key.extend(
                lane.is_pointer().then(|| (lane.poison | lane.bits.is(0)).select(lane.block().number(0), lane.block())),
            );
        }
        called.key.extend(called.recipient.address.filter(|_| called.recipient.name.is_empty()));
        let may = |deed| !invocation.rules_out(deed);
        called.key.extend(invocation.may_access_hidden(Access::READ).then_some(self.state.calls));
        let reads = may(Deed::Accesses(Access::READ))
            || pointers.iter().any(|&(index, _)| may(Deed::AccessesArgument(index, Access::READ)));
        let key = [&called.key[..], &[self.state.version][..usize::from(reads)]].concat();
        let function = Input::Function(digest((&called.recipient.name, called.recipient.signature)));
        // The top bit keeps it from the effects of observable calls.
        called.effect = self.truth(true).above(self.input(function, &key, EFFECT_WIDTH - 1));
    }

    /// Records the call and lets it write. Gives the private blocks that its result may point to.
    fn affect_memory(
        &mut self,
        mut called: Called<D>,
        pointers: &[(usize, Lane<D>)],
        given: Vec<Word<D>>,
        conduct: &mut impl Conduct<D>,
    ) -> Vec<(Word<D>, Word<D>)> {
        let (effect, always) = (called.effect, self.truth(true));
        let mut returnable = Vec::new();
        for &(index, pointer) in pointers {
            let keeps = conduct(self, always, Deed::Keeps(index));
            self.capture_if(keeps, pointer, false);
            self.release(keeps, pointer.block());
            self.memory.release_contents(&mut self.state, always, pointer.block());
            returnable.push((conduct(self, always, Deed::Returns(index)), pointer.block()));
        }
        let escaped = self.memory.escaped_blocks(&self.state);
        self.approximate_if(
            self.truth(!escaped.is_empty() && self.memory.escapes_are_uncertain()),
            "a local object may not really have escaped",
        );
        let in_sight = escaped.iter().copied().chain(pointers.iter().map(|(_, pointer)| (always, pointer.block())));
        let sees_stack = in_sight.fold(self.truth(false), |any, (when, block)| any | when & self.is_on_stack(block));
        let touches_stack = conduct(self, sees_stack, Deed::TouchesStack);
        let [reads, writes] = [Access::READ, Access::WRITE].map(|access| {
            Hidden::ALL.into_iter().for_each(|kind| _ = conduct(self, always, Deed::AccessesHidden(kind, access)));
            let shared = conduct(self, always, Deed::Accesses(access));
            let mut blocks: Vec<_> = escaped.iter().map(|&(when, block)| (when & shared, block)).collect();
            for &(index, pointer) in pointers {
                let does = conduct(self, always, Deed::AccessesArgument(index, access));
                self.require_permission(does & !pointer.poison, pointer, access);
                blocks.push((does & (!pointer.bits.is(0) | self.truth(self.memory.null_is_valid)), pointer.block()));
            }
            blocks.iter_mut().for_each(|(when, block)| *when &= touches_stack | !self.is_on_stack(*block));
            blocks.retain(|(when, _)| !when.never());
            Reach { effect, shared, blocks, known: escaped.clone() }
        });
        called.reads = reads;
        self.calls.push(called);
        let frees = conduct(self, always, Deed::Frees);
        if !writes.shared.never() || !writes.blocks.is_empty() {
            let blocks = writes.blocks.iter().map(|&(when, block)| (when & frees, block)).collect();
            self.memory.let_free(&mut self.state, Reach { shared: writes.shared & frees, blocks, ..writes.clone() });
            self.change(|before| Change::Clobber { before, reach: writes, given });
        }
        returnable.retain(|(when, block)| !(*when & !Space::Shared.holds(*block)).never());
        [escaped, returnable].concat()
    }

    fn returned_by(
        &mut self,
        effect: Word<D>,
        ty: &Type,
        known: &[(Word<D>, Word<D>)],
    ) -> Result<Lanes<D>, Unsupported> {
        let lane = |(index, ty): (u32, &Type)| {
            let bits = self.read_input(Input::Returned(index), &[effect], self.width_of(ty));
            let lane = Lane::new(bits, self.input(Input::ReturnedPoison(index), &[effect], 1));
            if !ty.is_pointer() {
                return lane;
            }
            lane.with_origin(
                self.memory.outside_origin(self.input(Input::ReturnedBlock(index), &[effect], BLOCK_WIDTH), known),
            )
        };
        Ok((0..).zip(lane_types(ty)?).map(lane).collect())
    }

    fn exception(&self) -> Lane<D> {
        let part = |name: &str, width| self.input(Input::Arbitrary(digest(name)), &[self.state.thrown], width);
        let origin = self.memory.outside_origin(part("exception block", BLOCK_WIDTH), &[]);
        Lane::defined(part("exception", self.memory.address_width)).with_origin(origin)
    }

    pub(super) fn unwind_if(&mut self, unwinds: Word<D>) {
        if !unwinds.never() {
            self.leave_if(Exit::Unwind, unwinds, smallvec![self.exception()]);
        }
    }

    /// What the personality function makes of the exception in flight, given a landing pad's clauses.
    fn selector(&self, pad: &Inst, question: &str, width: u32) -> Word<D> {
        self.approximate_if(self.truth(!pad.operands.is_empty()), "the clauses of a landingpad have no model");
        self.input(
            Input::Function(digest((question, &pad.operands, &self.frame.function.personality))),
            &[self.state.thrown],
            width,
        )
    }

    pub(super) fn is_caught(&self, block: BlockId) -> Word<D> {
        let function = self.frame.function;
        match function[block].insts.iter().map(|&id| &function[id]).find(|inst| inst.op != Op::Phi) {
            Some(pad @ Inst { op: Op::LandingPad { cleanup: false }, .. }) => self.selector(pad, "catches", 1),
            _ => self.truth(true),
        }
    }

    pub(in crate::semantics) fn landing_pad(&self, pad: &Inst) -> Result<Lanes<D>, Unsupported> {
        match lane_types(&pad.ty)?[..] {
            [Type::Ptr(_), &Type::Int(width)] => Ok(smallvec![
                self.exception(),
                Lane::defined(self.selector(pad, "selector", 32).resize(Unsigned, width))
            ]),
            _ => Err(Unsupported::new(format_args!("a landingpad of type {}", pad.ty))),
        }
    }

    pub(in crate::semantics) fn resume(&mut self, exception: &[Lane<D>]) -> Result<(), Unsupported> {
        let pointer = exception
            .first()
            .filter(|lane| lane.is_pointer())
            .ok_or_else(|| Unsupported::new("resuming what is no pointer"))?;
        self.leave_if(Exit::Unwind, self.truth(true), smallvec![*pointer]);
        Ok(())
    }
}
