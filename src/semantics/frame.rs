//! One activation of a function: its values, and where in its loops it stands.

use std::rc::Rc;

use super::{Domain, Ending, Lanes, Site, Unsupported};
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Cfg, Function, InstId, Intrinsic, Op, Value};

/// An instruction and the position of one of its operands.
type Use = (InstId, usize);

pub struct Shape {
    pub cfg: Cfg,
    pub loops: Loops,
    /// The allocas that a `lifetime.start` names.
    pub(super) scoped: Vec<InstId>,
    /// For each parameter, then each instruction: the use that may keep the reads of undef that its
    /// definition made. Every other use reads anew.
    first_use: Vec<Option<Use>>,
}

pub struct Frame<'a, D: Domain> {
    pub function: &'a Function,
    pub shape: Rc<Shape>,
    pub arguments: Vec<Lanes<D>>,
    /// By instruction.
    pub values: Vec<Lanes<D>>,
    /// By loop: the back edges taken since it was entered.
    pub trips: Vec<u32>,
    /// By [`Exit`](super::Exit).
    pub(super) endings: [Option<Ending<D>>; 3],
    /// For other formats, and for `float`.
    pub(super) denormal_modes: [Option<&'a str>; 2],
    /// The blocks of its allocas.
    pub(super) stack: Vec<u32>,
    site: Site,
}

impl Shape {
    fn new(function: &Function) -> Shape {
        let cfg = Cfg::new(function);
        let loops = Loops::new(&cfg);
        let slots = function.params.len() + function.insts.len();
        let (mut home, mut first_use) = (vec![None; slots], vec![None; slots]);
        let placed = || cfg.order().iter().flat_map(|&block| function[block].insts.iter().map(move |&id| (block, id)));
        for (block, id) in placed() {
            home[function.params.len() + id.index()] = loops.innermost(block);
        }
        for (block, id) in placed() {
            let inst = &function[id];
            for (position, operand) in inst.operands.iter().enumerate() {
                let used_in = if inst.op == Op::Phi { inst.blocks[position] } else { block };
                if let Some(slot) = slot(function, operand).filter(|&slot| home[slot] == loops.innermost(used_in)) {
                    first_use[slot].get_or_insert((id, position));
                }
            }
        }
        let markers =
            placed().map(|(_, id)| &function[id]).filter(|inst| inst.op.intrinsic() == Some(Intrinsic::LifetimeStart));
        let scoped = markers.filter_map(|marker| marker.operands[0].inst()).collect();
        Shape { cfg, loops, scoped, first_use }
    }
}

fn slot(function: &Function, value: &Value) -> Option<usize> {
    match value {
        Value::Param(index) => Some(*index as usize),
        Value::Inst(id) => Some(function.params.len() + id.index()),
        Value::Const(_) => None,
    }
}

impl<'a, D: Domain> Frame<'a, D> {
    pub(super) fn new(function: &'a Function, site: Site) -> Result<Self, Unsupported> {
        let shape = Rc::new(Shape::new(function));
        if let Some(block) = shape.loops.irreducible {
            return Err(Unsupported::new("a cycle with two entries").at(function[function[block].insts[0]].span));
        }
        let mode = |key| function.attrs.function.string(key);
        Ok(Frame {
            function,
            arguments: Vec::new(),
            values: vec![Lanes::new(); function.insts.len()],
            trips: vec![0; shape.loops.all.len()],
            endings: Default::default(),
            denormal_modes: [mode("denormal-fp-math"), mode("denormal-fp-math-f32").or(mode("denormal-fp-math"))],
            stack: Vec::new(),
            shape,
            site,
        })
    }

    /// The site of this visit to the block.
    pub(super) fn site_of(&self, block: BlockId) -> Site {
        self.shape.loops.around(block).fold(self.site, |site, index| site.at(self.trips[index].into()))
    }

    pub(super) fn is_first_use(&self, value: &Value, at: Use) -> bool {
        slot(self.function, value).is_none_or(|slot| self.shape.first_use[slot] == Some(at))
    }
}
