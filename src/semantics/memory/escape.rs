//! Which private blocks the environment knows of. The answer errs toward more.

use std::rc::Rc;

use super::{Memory, Space, State};
use crate::semantics::{Domain, Word};

/// One block may hold a pointer to another, or with `copied` whatever pointers the other held.
#[derive(Clone, Copy)]
pub(super) struct Holding<D: Domain> {
    when: Word<D>,
    container: Word<D>,
    held: Word<D>,
    copied: bool,
}

impl<D: Domain> Memory<D> {
    pub(super) fn has_escaped(&self, state: &State<D>, object: usize) -> Word<D> {
        state.escaped.get(object).copied().unwrap_or(self.never)
    }

    /// The private blocks that have got out, each under its condition.
    pub fn escaped_blocks(&self, state: &State<D>) -> Vec<(Word<D>, Word<D>)> {
        let all = state.escaped.iter().zip(self.objects.keys());
        all.filter(|(when, _)| !when.never()).map(|(&when, &number)| (when, self.block_word(number))).collect()
    }

    /// Whether the environment can get at the block.
    pub fn is_public(&self, state: &State<D>, block: Word<D>) -> Word<D> {
        let open = Space::Shared.holds(block) | Space::Constant.holds(block);
        self.escaped_blocks(state).into_iter().fold(open, |any, (when, escaped)| any | when & escaped.equals(block))
    }

    /// Lets the block out, and with it all that it points to.
    pub(in crate::semantics) fn release(&self, state: &mut State<D>, when: Word<D>, block: Word<D>) {
        self.mark_escaped(state, when, block);
        self.release_contents(state, when, block);
    }

    /// Lets out all that the block points to.
    pub(in crate::semantics) fn release_contents(&self, state: &mut State<D>, when: Word<D>, block: Word<D>) {
        let (mut pending, mut used) = (vec![(when, block)], vec![0; self.holdings.len()]);
        while let Some((when, block)) = pending.pop() {
            for (holding, uses) in self.holdings.iter().zip(&mut used) {
                let follows = when & holding.when & holding.container.equals(block);
                // A holding that is met a second time is taken to apply whenever it exists, which ends cycles.
                if follows.never() || *uses == 2 {
                    continue;
                }
                *uses += 1;
                let follows = if *uses == 1 { follows } else { holding.when };
                if !holding.copied {
                    self.mark_escaped(state, follows, holding.held);
                }
                pending.push((follows, holding.held));
            }
        }
    }

    fn mark_escaped(&self, state: &mut State<D>, when: Word<D>, block: Word<D>) {
        if when.never() || Space::Shared.holds(block).always() {
            return;
        }
        for (index, (&number, _)) in
            self.objects.iter().enumerate().filter(|(_, (_, object))| object.kind.starts_private())
        {
            let now = when & block.is(number);
            if !now.never() {
                let escaped = Rc::make_mut(&mut state.escaped);
                escaped.resize(escaped.len().max(index + 1), self.never);
                escaped[index] |= now;
            }
        }
    }

    /// Notes that a pointer to `held`, or with `copied` the bytes of `held`, went into `container`.
    pub(in crate::semantics) fn hold(
        &mut self,
        state: &mut State<D>,
        when: Word<D>,
        container: Word<D>,
        held: Word<D>,
        copied: bool,
    ) {
        if (Space::Shared.holds(held) | Space::Constant.holds(held)).always() {
            return;
        }
        let public = self.is_public(state, container);
        if !copied {
            self.mark_escaped(state, public, held);
        }
        self.release_contents(state, public, held);
        if !public.always() {
            self.holdings.push(Holding { when, container, held, copied });
        }
    }

    /// Lets out what the caller's own blocks point to.
    pub(in crate::semantics) fn release_to_caller(&self, state: &mut State<D>) {
        for (&number, _) in self.objects.iter().filter(|(_, object)| object.kind == super::Kind::Parameter) {
            self.release(state, !self.never, self.block_word(number));
        }
    }

    /// Whether a block may seem to have escaped through a pointer that was overwritten.
    pub(in crate::semantics) fn escapes_are_uncertain(&self) -> bool {
        !self.holdings.is_empty()
    }
}
