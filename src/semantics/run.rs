//! What a function did, as far as anything outside it can tell.

use super::memory::{Memory, State};
use super::{Called, Domain, Lanes, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Return,
    Unwind,
    /// A call never returns.
    Diverge,
}

impl Exit {
    pub const ALL: [Exit; 3] = [Exit::Return, Exit::Unwind, Exit::Diverge];
}

/// All the paths that leave a function in one way.
#[derive(Clone)]
pub struct Ending<D: Domain> {
    pub reached: Word<D>,
    /// What is returned or thrown.
    pub result: Lanes<D>,
    pub state: State<D>,
}

pub struct Run<D: Domain> {
    pub arguments: Vec<Lanes<D>>,

    pub undefined: Word<D>,
    /// By [`Exit`].
    pub endings: [Option<Ending<D>>; 3],
    pub calls: Vec<Called<D>>,
    pub memory: Memory<D>,
    /// The blocks whose bytes the caller does not look at after this exit.
    pub discarded: Vec<(Exit, Word<D>)>,
}

impl<D: Domain> Run<D> {
    pub fn ending(&self, exit: Exit) -> Option<&Ending<D>> {
        self.endings[exit as usize].as_ref()
    }

    pub fn leaves_by(&self, exit: Exit) -> Word<D> {
        self.ending(exit).map_or(self.undefined.number(0), |ending| ending.reached)
    }
}
