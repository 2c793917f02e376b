//! A pass of your own, tested with irproof's checker on random functions. Run `cargo test` in this folder.

use irproof::ir::{BinaryOp, Constant, Flags, Function, Op};
use irproof::num::Bits;

/// Turns each multiplication by a power of two into a shift, which keeps those of its flags that are in `kept`.
pub fn multiply_to_shift(function: &mut Function, kept: Flags) {
    for inst in function.insts.iter_mut().filter(|inst| inst.op == Op::Binary(BinaryOp::Mul)) {
        let Some(factor) = inst.operands[1].uniform_bits() else { continue };
        let Some(amount) = factor.exact_log2() else { continue };
        inst.op = Op::Binary(BinaryOp::Shl);
        inst.operands[1] = Constant::splat(&inst.ty, Bits::new(factor.width(), amount.into())).into();
        inst.flags &= kept;
    }
}

#[cfg(test)]
mod tests {
    use irproof::generate::{self, Features};
    use irproof::ir::Module;
    use irproof::refine::{self, Side, Verdict};
    use irproof::report::Explanation;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What is wrong with the pass on this function, if anything is.
    fn fault(module: &Module, before: &Function, kept: Flags) -> Option<Explanation> {
        let mut after = before.clone();
        multiply_to_shift(&mut after, kept);
        let [source, target] = [before, &after].map(|function| Side { module, function });
        match refine::check(source, target, &refine::Options::default()) {
            Verdict::Refuted(found) => Some(Explanation::new(source, target, &found)),
            _ => None,
        }
    }

    fn integer_functions() -> impl Strategy<Value = generate::Case> {
        generate::cases(generate::Options { features: Features::PURE - Features::FLOATS, ..Default::default() })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn keeping_nuw_is_never_refuted(case in integer_functions()) {
            if let Some(explanation) = fault(&case.module, case.function(), Flags::NUW) {
                prop_assert!(false, "{explanation}");
            }
        }
    }

    #[test]
    fn keeping_nsw_is_wrong_for_the_sign_bit() {
        let module = irproof::syntax::parse("define i8 @f(i8 %x) { %r = mul nsw i8 %x, -128  ret i8 %r }").unwrap();
        let explanation = fault(&module, &module.functions["f"], Flags::WRAP).unwrap();
        assert_eq!(explanation.target.outcome, "returns i8 poison");
    }
}
