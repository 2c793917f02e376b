//! Blocks, edges, phis and dominance.

use itertools::Itertools;

use super::{Check, VerifyError, at, ensure};
use crate::ir::{BlockId, Cfg, Function, Inst, InstId, Op, Printer, Value};

/// A function whose ids are all in range and whose blocks are well formed.
pub(super) struct Body<'a> {
    function: &'a Function,
    /// Each instruction's block and position in it.
    places: Vec<Option<(BlockId, u32)>>,
}

impl<'a> Body<'a> {
    pub(super) fn new(function: &'a Function) -> Result<Body<'a>, VerifyError> {
        let mut body = Body { function, places: vec![None; function.insts.len()] };
        function.block_ids().try_for_each(|block| body.place(block)).map_err(at(function.span))?;
        for block in &function.blocks {
            for (position, &id) in block.insts.iter().enumerate() {
                body.check_position(&block.insts, position).map_err(at(function[id].span))?;
                body.check_references(&function[id]).map_err(at(function[id].span))?;
            }
        }
        Ok(body)
    }

    fn place(&mut self, block: BlockId) -> Check {
        ensure!(!self.function[block].insts.is_empty(), "a block is empty");
        for (position, id) in self.function[block].insts.iter().enumerate() {
            ensure!(self.places.get(id.index()) == Some(&None), "an instruction is missing or listed twice");
            self.places[id.index()] = Some((block, position as u32));
        }
        Ok(())
    }

    fn check_position(&self, insts: &[InstId], position: usize) -> Check {
        let op = &self.function[insts[position]].op;
        ensure!(op.is_terminator() == (position + 1 == insts.len()), "a block must end at its only terminator");
        let leads = position == 0 || matches!(self.function[insts[position - 1]].op, Op::Phi);
        ensure!(
            leads || !matches!(op, Op::Phi | Op::LandingPad { .. }),
            "only phis may stand before a `{}`",
            op.keyword()
        );
        Ok(())
    }

    fn check_references(&self, inst: &Inst) -> Check {
        let exists = |operand: &Value| match operand {
            Value::Param(index) => (*index as usize) < self.function.params.len(),
            Value::Inst(id) => self.places.get(id.index()).is_some_and(Option::is_some),
            Value::Const(_) => true,
        };
        ensure!(inst.operands.iter().all(exists), "an operand is not part of the function");
        ensure!(inst.blocks.iter().all(|block| block.index() < self.function.blocks.len()), "a block does not exist");
        let blocks = match &inst.op {
            Op::Phi => inst.operands.len(),
            Op::Br => inst.operands.len() + 1,
            Op::Switch(cases) => {
                ensure!(cases.iter().all_unique(), "the `switch` has a case twice");
                cases.len() + 1
            }
            Op::Invoke(_) => 2,
            Op::Other(_) => inst.blocks.len(),
            _ => 0,
        };
        ensure!(inst.blocks.len() == blocks, "this `{}` must name {blocks} blocks", inst.op.keyword());
        ensure!(inst.op == Op::Phi || !inst.blocks.contains(&BlockId::ENTRY), "nothing may branch to the entry block");
        Ok(())
    }

    pub(super) fn check_flow(&self) -> Result<(), VerifyError> {
        let function = self.function;
        let cfg = (function.blocks.len() > 1).then(|| Cfg::new(function));
        let mut incoming = vec![Vec::new(); function.blocks.len()];
        for block in function.block_ids() {
            function.successors(block).iter().for_each(|successor| incoming[successor.index()].push(block));
        }
        for block in function.block_ids() {
            for (position, &id) in function[block].insts.iter().enumerate() {
                let inst = &function[id];
                let checked = match inst.op {
                    Op::Phi => self.check_phi(cfg.as_ref(), inst, block, &incoming[block.index()]),
                    _ => inst.operands.iter().try_for_each(|used| self.check_use(cfg.as_ref(), used, block, position)),
                };
                checked.map_err(at(inst.span))?;
            }
        }
        Ok(())
    }

    /// `edges` is sorted, with one entry for each edge.
    fn check_phi(&self, cfg: Option<&Cfg>, phi: &Inst, block: BlockId, edges: &[BlockId]) -> Check {
        let entries: Vec<_> = phi.blocks.iter().zip(&phi.operands).sorted_by_key(|(from, _)| **from).collect();
        ensure!(entries.iter().map(|entry| entry.0).eq(edges), "a phi needs one entry for each edge into its block");
        let consistent = entries.iter().tuple_windows().all(|(a, b)| a.0 != b.0 || same_value(a.1, b.1));
        ensure!(consistent, "the phi has different values for one predecessor");
        entries.into_iter().try_for_each(|(&from, value)| {
            let terminator = self.function.terminator(from);
            let along_normal_edge = value.inst() == Some(terminator) && self.function[terminator].blocks[0] == block;
            if along_normal_edge { Ok(()) } else { self.check_use(cfg, value, from, usize::MAX) }
        })
    }

    /// With no `cfg`, the function has one block.
    fn check_use(&self, cfg: Option<&Cfg>, value: &Value, block: BlockId, position: usize) -> Check {
        let Some((id, (home, defined))) = value.inst().and_then(|id| Some((id, self.places[id.index()]?))) else {
            return Ok(());
        };
        let dominates = |above| cfg.is_some_and(|cfg| cfg.dominates(above, block));
        let available = match &self.function[id].op {
            Op::Invoke(_) => dominates(home) && dominates(self.function[id].blocks[0]),
            _ if home == block => (defined as usize) < position || cfg.is_some_and(|cfg| cfg.position(block).is_none()),
            _ => dominates(home),
        };
        ensure!(available, "the definition of {} does not dominate this use", Printer::new(self.function).value(value));
        Ok(())
    }
}

/// `zeroinitializer` and a vector of zeros are one value.
fn same_value(a: &Value, b: &Value) -> bool {
    a == b || a.uniform_bits().is_some_and(|bits| b.uniform_bits() == Some(bits))
}
