//! Stopping a run at a loop's header, and taking it up there after any number of trips.

use super::memory::{Changes, EFFECT_WIDTH, State};
use super::{Domain, Exit, Input, Lanes, Machine, Site, Word};

impl<D: Domain> Machine<'_, D> {
    /// Ends these paths as runs that go on forever, of which only the calls so far can be seen.
    pub fn suspend(&mut self, reached: Word<D>, state: State<D>) {
        (self.reached, self.state) = (reached, state);
        self.leave_if(Exit::Diverge, self.truth(true), Lanes::new());
    }

    /// Makes all that `changes` lists arbitrary. With one `key`, both sides get the same in its place.
    pub fn forget(&mut self, state: &mut State<D>, changes: &Changes, key: u64) {
        self.memory.forget(state, changes, key);
        if changes.writes() {
            state.version = self.input(Input::Version(Site::new(self.role()).at(6).at(key)), &[], EFFECT_WIDTH);
        }
    }
}
