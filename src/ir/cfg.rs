//! The control-flow graph and its dominators.

use super::{BlockId, Function};

/// Edges, order and dominators of the blocks that the entry reaches.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: Vec<BlockId>,
    position: Vec<Option<u32>>,
    predecessors: Vec<Vec<BlockId>>,
    parent: Vec<BlockId>,
    /// Each block's first number and size in a preorder of the dominator tree.
    subtree: Vec<(u32, u32)>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let order = reverse_postorder(function);
        let mut position = vec![None; count];
        let mut predecessors = vec![Vec::new(); count];
        for (index, &block) in order.iter().enumerate() {
            position[block.index()] = Some(index as u32);
            for successor in function.successors(block) {
                let known: &mut Vec<BlockId> = &mut predecessors[successor.index()];
                if known.last() != Some(&block) {
                    known.push(block);
                }
            }
        }
        let mut cfg = Cfg { order, position, predecessors, parent: Vec::new(), subtree: vec![(0, 1); count] };
        cfg.parent = cfg.find_dominators();
        cfg.number_dominator_tree();
        cfg
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// Where the block stands in [`Cfg::order`]; `None` if it is unreachable.
    pub fn position(&self, block: BlockId) -> Option<u32> {
        self.position[block.index()]
    }

    /// The reachable predecessors, each once.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    pub fn has_cycle(&self) -> bool {
        self.order
            .iter()
            .any(|&block| self.predecessors(block).iter().any(|&from| self.position(from) >= self.position(block)))
    }

    /// Every block dominates itself, and every block that is unreachable.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let ((first, size), (number, _)) = (self.subtree[above.index()], self.subtree[below.index()]);
        self.position(below).is_none() || self.position(above).is_some() && (first..first + size).contains(&number)
    }

    /// Cooper, Harvey and Kennedy's iteration.
    fn find_dominators(&self) -> Vec<BlockId> {
        let mut parent = vec![None; self.position.len()];
        parent[0] = Some(BlockId::ENTRY);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.order[1..] {
                let placed =
                    self.predecessors(block).iter().rev().copied().filter(|from| parent[from.index()].is_some());
                let common = placed.reduce(|mut a, mut b| {
                    while a != b {
                        let later = if self.position(a) > self.position(b) { &mut a } else { &mut b };
                        *later = parent[later.index()].expect("a placed block has a placed parent");
                    }
                    a
                });
                changed |= std::mem::replace(&mut parent[block.index()], common) != common;
            }
        }
        parent.into_iter().map(|block| block.unwrap_or(BlockId::ENTRY)).collect()
    }

    fn number_dominator_tree(&mut self) {
        for block in self.order[1..].iter().rev() {
            self.subtree[self.parent[block.index()].index()].1 += self.subtree[block.index()].1;
        }
        let mut next_free = vec![1; self.parent.len()];
        for block in &self.order[1..] {
            let free = &mut next_free[self.parent[block.index()].index()];
            let first = *free;
            *free += self.subtree[block.index()].1;
            self.subtree[block.index()].0 = first;
            next_free[block.index()] = first + 1;
        }
    }
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut stack = vec![(BlockId::ENTRY, function.successors(BlockId::ENTRY).iter())];
    seen[0] = true;
    while let Some((block, successors)) = stack.last_mut() {
        match successors.find(|next| !seen[next.index()]) {
            Some(&next) => {
                seen[next.index()] = true;
                stack.push((next, function.successors(next).iter()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
