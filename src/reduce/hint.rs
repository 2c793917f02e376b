//! Finds the flag without which a refuted target is right.

use itertools::Itertools;

use super::Deadline;
use crate::ir::{Flags, InstId};
use crate::refine::{self, Counterexample, Options, Side, Verdict};

/// The pair is proved once these instructions of the target lose these flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub flags: Flags,
    pub insts: Vec<InstId>,
}

/// One flag on one instruction, else one flag everywhere, else all the flags of one instruction.
pub(super) fn find([source, target]: [Side; 2], found: &Counterexample, deadline: &Deadline) -> Option<Hint> {
    let function = target.function;
    let flagged = function.inst_ids().filter(|&id| !function[id].flags.is_empty()).collect_vec();
    let singles =
        flagged.iter().flat_map(|&id| function[id].flags.iter().map(move |flags| Hint { flags, insts: vec![id] }));
    let everywhere = Flags::all().iter().map(|flags| Hint {
        flags,
        insts: flagged.iter().copied().filter(|&id| function[id].flags.contains(flags)).collect(),
    });
    let whole = flagged.iter().map(|&id| Hint { flags: function[id].flags, insts: vec![id] });
    let hints = singles
        .chain(everywhere.filter(|hint| hint.insts.len() > 1))
        .chain(whole.filter(|hint| hint.flags.iter().count() > 1));
    hints.take_while(|_| !deadline.has_passed()).find(|hint| {
        let mut function = function.clone();
        hint.insts.iter().for_each(|&id| function[id].flags -= hint.flags);
        let target = Side { module: target.module, function: &function };
        let options = Options { timeout: deadline.left(), ..Options::default() };
        refine::replay(source, target, &found.inputs).is_none()
            && matches!(refine::check(source, target, &options), Verdict::Proved(_))
    })
}
