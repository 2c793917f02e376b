//! Which inputs of a rule need not be tried as undef.
//!
//! If the target reads an input once, a counterexample in which it is undef is still one when it is the value
//! that the target read, as that only takes behaviours from the source. This fails after a `freeze`, whose choice
//! outlasts the reads, and with vectors, of which one instruction may read a lane many times.

use super::{Kind, Opcode, Rule};
use crate::ir::Op;

impl Rule {
    /// For each node, whether its value may be undef in a counterexample that has no more undef than it needs.
    pub(super) fn needs_undef(&self) -> Vec<bool> {
        let freezes =
            self.source.iter().any(|&id| matches!(self[id].kind, Kind::Instruction(Opcode::Plain(Op::Freeze), _)));
        let mut needs = Vec::with_capacity(self.nodes.len());
        for (node, reads) in self.nodes.iter().zip(self.target_reads()) {
            needs.push(match node.kind {
                Kind::Input => freezes || reads > 1 || reads > 0 && !self.is_lanewise(),
                Kind::Undef => true,
                Kind::Estimate(_) | Kind::Instruction(Opcode::Plain(Op::Freeze), _) => false,
                _ => node.arguments().iter().any(|operand| needs[operand.index()]),
            });
        }
        needs
    }

    /// How often the target reads each node, counted along every path.
    fn target_reads(&self) -> Vec<u32> {
        let mut reads = vec![0u32; self.nodes.len()];
        self.replaced.iter().for_each(|(_, new)| reads[new.index()] += 1);
        for id in self.node_ids().rev().filter(|&id| self[id].kind.is_register()) {
            let own = reads[id.index()].max(self.target.contains(&id).into());
            // Each field of an aggregate may be computed from a read of its own.
            let own = if self.scheme.element_of(id).is_none() && self[id].name.is_some() {
                own.saturating_mul(2)
            } else {
                own
            };
            for &operand in &self[id].operands {
                reads[operand.index()] = reads[operand.index()].saturating_add(own);
            }
        }
        reads
    }
}
