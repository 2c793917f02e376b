//! Natural loops and their nesting.

use crate::ir::{BlockId, Cfg};

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: BlockId,
    /// The blocks that branch back to the header.
    pub latches: Vec<BlockId>,
    /// Those of inner loops too, in reverse postorder.
    pub blocks: Vec<BlockId>,
    /// The index of the enclosing loop.
    pub parent: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Loops {
    /// Outer loops before the loops inside them.
    pub all: Vec<Loop>,
    /// A block at which a cycle that is no natural loop is entered.
    pub irreducible: Option<BlockId>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Loops {
        let count = cfg.order().iter().map(|block| block.index() + 1).max().unwrap_or(0);
        let mut loops = Loops { all: Vec::new(), irreducible: None, innermost: vec![None; count] };
        for &header in cfg.order() {
            let backward = cfg.predecessors(header).iter().filter(|&&from| cfg.position(from) >= cfg.position(header));
            let (latches, others): (Vec<BlockId>, Vec<BlockId>) =
                backward.partition(|&&from| cfg.dominates(header, from));
            if !others.is_empty() {
                loops.irreducible = Some(header);
            }
            if !latches.is_empty() {
                loops.add(cfg, header, latches);
            }
        }
        loops
    }

    fn add(&mut self, cfg: &Cfg, header: BlockId, latches: Vec<BlockId>) {
        let this = Some(self.all.len());
        let parent = std::mem::replace(&mut self.innermost[header.index()], this);
        let (mut blocks, mut pending) = (vec![header], latches.clone());
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut self.innermost[block.index()], this) != this {
                blocks.push(block);
                pending.extend(cfg.predecessors(block));
            }
        }
        blocks.sort_by_key(|&block| cfg.position(block));
        self.all.push(Loop { header, latches, blocks, parent });
    }

    /// The index of the innermost loop around the block.
    pub fn innermost(&self, block: BlockId) -> Option<usize> {
        *self.innermost.get(block.index())?
    }

    /// The indices of the loops around the block, the innermost first.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost(block), |&index| self.all[index].parent)
    }

    pub fn contains(&self, index: usize, block: BlockId) -> bool {
        self.around(block).any(|around| around == index)
    }
}
