//! No pass recurses on the depth of a chain.

use irproof::ir::verify_function;

use crate::chains;
use crate::inputs::Input;

#[test]
fn long_chains_fit_a_small_stack() {
    for chain in &chains::ALL {
        let input = Input::parse(&chain.text(20_000));
        let small_stack = std::thread::Builder::new().stack_size(256 << 10);
        let (after, steps) = std::thread::scope(|scope| {
            small_stack.spawn_scoped(scope, || input.after(chain.pass)).unwrap().join().unwrap()
        });
        assert!(!steps.is_empty(), "{}", chain.name);
        verify_function(&input.module, &after).unwrap();
    }
}
