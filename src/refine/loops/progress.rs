//! Which loops are undefined if they never end.

use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Cfg, Metadata};
use crate::semantics::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    None,
    /// To end or to keep making observable calls.
    Progress,
    Return,
}

/// What a loop promises, by the narrowest and the widest reading of its metadata.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub surely: Promise,
    pub perhaps: Promise,
}

impl Progress {
    /// By loop.
    pub fn of(Side { module, function }: Side) -> Vec<Progress> {
        let (attrs, loops) = (&function.attrs.function, Loops::new(&Cfg::new(function)));
        let promise = |is_marked: bool| match attrs.has("willreturn") {
            true => Promise::Return,
            false if is_marked || attrs.has("mustprogress") => Promise::Progress,
            false => Promise::None,
        };
        let is_marked = |&latch: &BlockId| {
            let hints =
                function[function.terminator(latch)].attachment("llvm.loop").map_or(&[][..], |node| module.tuple(node));
            hints.iter().any(
                |hint| matches!(module.tuple(hint), [Metadata::String(name)] if &**name == "llvm.loop.mustprogress"),
            )
        };
        let progress = loops.all.iter().map(|own| Progress {
            surely: promise(own.latches.iter().all(is_marked)),
            perhaps: promise(loops.around(own.header).flat_map(|index| &loops.all[index].latches).any(is_marked)),
        });
        progress.collect()
    }
}

/// Which of the source's loops have to be shown to end.
#[derive(Clone, Copy, Debug)]
pub enum Ranked {
    None,
    /// Those that the target leaves out though they may run forever, and those of which it promises more.
    ForRefinement,
    All,
}

impl Ranked {
    /// `target` is of the loop that keeps step with the source's.
    pub fn includes(self, source: Progress, target: Option<Progress>) -> bool {
        match (self, target) {
            (Ranked::ForRefinement, None) => source.surely == Promise::None,
            (Ranked::ForRefinement, Some(target)) => target.surely > source.surely || target.perhaps > source.perhaps,
            _ => matches!(self, Ranked::All),
        }
    }
}
