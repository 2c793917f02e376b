//! What a loop's trips change of a [`State`], and the state after any number of them.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Change, EFFECT_WIDTH, Memory, Reach, Space, State};
use crate::num::Bits;
use crate::semantics::{Domain, Input, Word, digest};

/// The bits of the count of calls that are arbitrary after a loop.
const COUNT_WIDTH: u32 = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Whether observable calls are made.
    pub calls: bool,
    /// Whether anything is freed, or starts or ends its life.
    pub lives: bool,
    /// Whether any shared block may be written.
    pub shared: bool,
    /// The other blocks that may be written.
    pub blocks: BTreeSet<u32>,
    /// The objects whose address may get out.
    pub escapes: BTreeSet<u32>,
}

impl Changes {
    pub fn writes(&self) -> bool {
        self.shared || !self.blocks.is_empty()
    }
}

impl<D: Domain> Memory<D> {
    /// Grows whenever something is recorded that no [`State`] holds, and that [`Changes`] cannot list.
    pub fn footprint(&self) -> usize {
        self.objects.len() + self.holdings.len()
    }

    /// Adds what may have changed between a state and a later one.
    pub fn note_changes(&self, from: &State<D>, to: &State<D>, changes: &mut Changes) {
        changes.calls |= from.calls.raw != to.calls.raw || from.thrown.raw != to.thrown.raw;
        changes.lives |= from.lives != to.lives;
        let has_changed = |index| self.has_escaped(from, index).raw != self.has_escaped(to, index).raw;
        changes.escapes.extend(self.objects.keys().enumerate().filter(|&(index, _)| has_changed(index)).map(|it| it.1));
        let (mut pending, mut seen) = (vec![to.contents], FxHashSet::from_iter([from.contents]));
        while let Some(position) = pending.pop() {
            match &self.log[position] {
                _ if !seen.insert(position) => {}
                Change::Store { before, at, .. } | Change::Fill { before, at, .. } => {
                    self.note_write(at.block, changes);
                    pending.push(*before);
                }
                Change::Clobber { before, reach, .. } | Change::Forget { before, reach } => {
                    changes.shared |= !reach.shared.never();
                    reach.blocks.iter().for_each(|&(_, block)| self.note_write(block, changes));
                    pending.push(*before);
                }
                &Change::Either(_, then, otherwise) => pending.extend([then, otherwise]),
                Change::Start | Change::Life { .. } | Change::Frees { .. } => {
                    unreachable!("the later state comes from the earlier")
                }
            }
        }
    }

    fn note_write(&self, block: Word<D>, changes: &mut Changes) {
        let is_shared = Space::Shared.holds(block);
        match block.known_u64() {
            Some(number) => changes.blocks.extend((!Space::Constant.holds(block).always()).then_some(number as u32)),
            None if is_shared.always() => changes.shared = true,
            None => {
                changes.shared |= !is_shared.never();
                let possible = self.private_blocks().filter(|&(private, _)| !block.equals(private).never());
                changes.blocks.extend(possible.filter_map(|(private, _)| Some(private.known_u64()? as u32)));
            }
        }
    }

    pub(in crate::semantics) fn forget(&mut self, state: &mut State<D>, changes: &Changes, key: u64) {
        let arbitrary =
            |part: &str, index: u32, width| self.input(Input::Arbitrary(digest((key, part, index))), &[], width);
        if changes.calls {
            // The count only names what the calls do. One from a range of its own names no other call by chance.
            let range = self.never.literal(Bits::new(EFFECT_WIDTH - COUNT_WIDTH, u128::from(key % 1023 + 1) << 1));
            state.calls = range.above(arbitrary("calls", 0, COUNT_WIDTH));
            state.thrown = arbitrary("thrown", 0, EFFECT_WIDTH);
        }
        for (index, &number) in self.objects.keys().enumerate().filter(|(_, number)| changes.escapes.contains(number)) {
            let escaped = Rc::make_mut(&mut state.escaped);
            escaped.resize(escaped.len().max(index + 1), self.never);
            escaped[index] |= arbitrary("escaped", number, 1);
        }
        let (effect, always) = (self.forgotten(key), !self.never);
        let private: Vec<_> = self.private_blocks().map(|(block, _)| (always, block)).collect();
        if changes.writes() {
            let blocks = changes.blocks.iter().map(|&number| (always, self.block_word(number))).collect();
            let known = if self.holdings.is_empty() { self.escaped_blocks(state) } else { private.clone() };
            let reach = Reach { effect, shared: always.number(changes.shared), blocks, known };
            self.change(state, |before| Change::Forget { before, reach });
        }
        if changes.lives {
            self.let_free(state, Reach { effect, shared: always, blocks: private, known: Vec::new() });
        }
    }

    /// The effect that has left what was forgotten with this key.
    pub fn forgotten(&self, key: u64) -> Word<D> {
        self.input(Input::Arbitrary(digest((key, "effect"))), &[], EFFECT_WIDTH)
    }

    /// Whether forgetting what is alive may free the block.
    pub fn may_be_freed(&self, block: Word<D>) -> Word<D> {
        self.lasting.iter().fold(self.is_on_heap(block), |may, &lasting| may & lasting.differs(block))
    }
}
