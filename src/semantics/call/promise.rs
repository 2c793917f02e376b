//! What attributes promise that code does not do. To do it all the same is undefined behaviour.

use super::Invocation;
use crate::ir::{Access, Attr, Attrs, Captured, Intrinsic, MemoryEffects, Op};
use crate::semantics::memory::{Kind, Space};
use crate::semantics::setting::byval_type;
use crate::semantics::{Domain, Lane, Machine, Word};

/// Something that an unknown callee may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    IsUndefined,
    Unwinds,
    NeverReturns,
    Frees,
    Synchronizes,
    TouchesStack,
    /// Memory that the caller can reach, not by way of an argument.
    Accesses(Access),
    /// State that the caller cannot reach.
    AccessesHidden(Hidden, Access),
    AccessesArgument(usize, Access),
    Keeps(usize),
    Returns(usize),
}

/// The kinds of memory that `memory(...)` names and no pointer leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hidden {
    Inaccessible,
    Errno,
    Target(usize),
}

impl Hidden {
    pub const ALL: [Hidden; 4] = [Hidden::Inaccessible, Hidden::Errno, Hidden::Target(0), Hidden::Target(1)];

    fn allowed_by(self, effects: MemoryEffects) -> Access {
        match self {
            Hidden::Inaccessible => effects.inaccessible,
            Hidden::Errno => effects.errno,
            Hidden::Target(index) => effects.target[index],
        }
    }
}

/// What a parameter's attributes allow through it.
fn allowed_through(attrs: &Attrs) -> Access {
    let denials = [("readnone", Access::all()), ("readonly", Access::WRITE), ("writeonly", Access::READ)];
    denials.into_iter().filter(|(keyword, _)| attrs.has(keyword)).fold(Access::all(), |left, (_, denied)| left - denied)
}

fn forbids_capture(attrs: &Attrs, by_return: bool) -> bool {
    attrs.iter().any(|attr| {
        matches!(attr, Attr::Captures(captures)
            if !(captures.otherwise | if by_return { captures.by_return } else { Captured::empty() }).contains(Captured::READ_PROVENANCE))
    })
}

impl<D: Domain> Invocation<'_, D> {
    pub(super) fn may_access_hidden(&self, access: Access) -> bool {
        Hidden::ALL.into_iter().any(|kind| !self.rules_out(Deed::AccessesHidden(kind, access)))
    }

    /// Whether it may write more than what its arguments point to.
    pub(super) fn may_write_beyond_arguments(&self) -> bool {
        !self.rules_out(Deed::Accesses(Access::WRITE)) || self.may_access_hidden(Access::WRITE)
    }

    pub(super) fn rules_out(&self, deed: Deed) -> bool {
        let denies = |part: &dyn Fn(MemoryEffects) -> Access, access| {
            self.function_attributes().any(|attrs| !part(attrs.memory()).contains(access))
        };
        let writes_nothing = || denies(&MemoryEffects::anywhere, Access::WRITE);
        let intrinsic = self.inst.op.intrinsic();
        let only_sets_errno = self.library == Some("errno");
        match deed {
            _ if self.habits.is_some_and(|habits| habits.rules_out(deed)) => true,
            Deed::Unwinds | Deed::NeverReturns | Deed::Frees | Deed::Synchronizes if only_sets_errno => true,
            Deed::IsUndefined => !self.has("speculatable"),
            Deed::Unwinds => self.has("nounwind") || intrinsic.is_some(),
            Deed::NeverReturns => {
                self.has("willreturn")
                    || intrinsic == Some(Intrinsic::SideEffect)
                    || self.has("mustprogress") && writes_nothing()
            }
            Deed::Frees => self.has("nofree") || intrinsic.is_some() || writes_nothing(),
            Deed::Synchronizes => {
                let accesses_nothing = writes_nothing() && denies(&MemoryEffects::anywhere, Access::READ);
                self.has("nosync") || accesses_nothing && !self.has("convergent")
            }
            Deed::TouchesStack => self.call.is_tail(),
            // An operand bundle may read and write whatever the callee's own attributes say.
            Deed::Accesses(access) => {
                intrinsic.is_some() || denies(&|all| all.other, access) && self.call.bundles.is_empty()
            }
            Deed::AccessesHidden(kind, access) => {
                intrinsic.is_some() && kind != Hidden::Inaccessible || denies(&|all| kind.allowed_by(all), access)
            }
            Deed::AccessesArgument(index, access) => {
                denies(&|all| all.argument, access)
                    || self.argument_attributes(index).any(|attrs| !allowed_through(attrs).contains(access))
            }
            Deed::Keeps(index) => {
                writes_nothing() || self.argument_attributes(index).any(|attrs| forbids_capture(attrs, false))
            }
            Deed::Returns(index) => self.argument_attributes(index).any(|attrs| forbids_capture(attrs, true)),
        }
    }
}

impl<D: Domain> Machine<'_, D> {
    /// Whether the function that is being checked rules out what a callee does, and so does it too.
    pub(super) fn caller_rules_out(&self, deed: Deed, call: &Op) -> Word<D> {
        let attrs = &self.root.attrs.function;
        let own = attrs.memory();
        let knows_nothing_private = || {
            self.memory.escaped_blocks(&self.state).into_iter().fold(self.truth(true), |none, (when, _)| none & !when)
        };
        match deed {
            Deed::Unwinds => self.truth(attrs.has("nounwind") && !matches!(call, Op::Invoke(_))),
            Deed::NeverReturns => self.truth(attrs.has("willreturn")),
            Deed::Frees => self.truth(attrs.has("nofree")) & knows_nothing_private(),
            Deed::Synchronizes => self.truth(attrs.has("nosync")),
            Deed::AccessesHidden(kind, access) => self.truth(!kind.allowed_by(own).contains(access)),
            Deed::Accesses(access) if !own.other.contains(access) => knows_nothing_private(),
            _ => self.truth(false),
        }
    }

    /// Whether the pointer is based on a parameter for whose attributes this holds.
    fn is_based_on(&self, pointer: Lane<D>, wanted: impl Fn(&Attrs) -> bool) -> Word<D> {
        let params = (1..=u8::MAX).zip(&self.root.attrs.params).filter(|(_, attrs)| wanted(attrs));
        params.fold(self.truth(false), |any, (tag, _)| any | pointer.tag().is(tag))
    }

    /// Holds an access to the attributes of the function that is being checked.
    pub(in crate::semantics) fn require_permission(&mut self, when: Word<D>, pointer: Lane<D>, access: Access) {
        let own = self.root.attrs.function.memory();
        let mut forbidden = self.is_based_on(pointer, |attrs| {
            !allowed_through(attrs).contains(access) || !own.argument.contains(access) && byval_type(attrs).is_none()
        });
        if !own.other.contains(access) {
            // A pointer that came back from a call or from memory has lost its tag, but may be an argument's.
            let block = pointer.block();
            let arguments = self
                .root_arguments()
                .iter()
                .flatten()
                .filter(|lane| lane.is_pointer() && own.argument.contains(access));
            let is_arguments = arguments.fold(self.truth(false), |any, argument| any | argument.block().equals(block));
            forbidden |= pointer.tag().is(0) & Space::Shared.holds(block) & !is_arguments;
        }
        self.undefined_if(when & forbidden, "an access that the function's attributes rule out");
    }

    /// Holds a pointer that outlasts the function to its parameter's `captures`.
    pub(in crate::semantics) fn capture_if(&mut self, when: Word<D>, pointer: Lane<D>, by_return: bool) {
        let forbidden = self.is_based_on(pointer, |attrs| forbids_capture(attrs, by_return));
        self.undefined_if(
            when & forbidden & !pointer.poison,
            "a pointer is captured though its attributes rule that out",
        );
    }

    pub(in crate::semantics) fn is_on_stack(&self, block: Word<D>) -> Word<D> {
        self.memory.is_kind(block, |kind| matches!(kind, Kind::Stack | Kind::Copy))
    }
}
