//! Products: constants and signs fold into one, and repeated factors are squared.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::shape::{Family, is_zero};
use super::tree::{Flat, Tree};
use crate::ir::{Constant, Flags, Value};

/// Squaring saves a multiplication only from this many repeated factors on.
const WORTH_SQUARING: u64 = 4;

#[derive(Clone, Default)]
pub struct Monomial {
    /// With their powers.
    pub factors: IndexMap<Value, u64, FxBuildHasher>,
    pub constant: Option<Constant>,
    pub negative: bool,
}

pub fn rebuild(tree: &mut Tree) -> Option<Value> {
    let flat = tree.flatten(tree.root, Family::Product);
    tree.absorb(Family::Product, &flat);
    Some(Monomial::of(tree, &flat)?.build(tree))
}

impl Monomial {
    pub fn of(tree: &mut Tree, flat: &Flat) -> Option<Monomial> {
        let mut monomial = Monomial { negative: flat.negative, ..Monomial::default() };
        flat.leaves.iter().try_for_each(|leaf| monomial.multiply(tree, &leaf.value, 1))?;
        Some(monomial)
    }

    /// `None` if constants cannot be folded. A constant comes with the power one.
    pub fn multiply(&mut self, tree: &mut Tree, value: &Value, power: u64) -> Option<()> {
        match tree.foldable(value) {
            Some(constant) => {
                self.constant = Some(tree.fold(Family::Product, self.constant.take(), constant.clone())?)
            }
            None => *self.factors.entry(value.clone()).or_default() += power,
        }
        Some(())
    }

    pub fn build(mut self, tree: &mut Tree) -> Value {
        if let Some(constant) = self.constant.take() {
            let constant = if std::mem::take(&mut self.negative) { tree.negated_constant(&constant) } else { constant };
            let absorbs = !tree.ty.is_floating() || tree.flags.contains(Flags::NNAN);
            if self.factors.is_empty() {
                return constant.into();
            } else if absorbs && is_zero(&constant.clone().into()) {
                tree.rests_on(Family::Product, "absorbed");
                return constant.into();
            } else if tree.equals(&constant, 1) {
                tree.also_uses(Family::Product, "identity");
            } else if tree.equals(&constant, -1) {
                tree.rests_on(Family::Product, "by-minus-one");
                self.negative = true;
            } else {
                self.constant = Some(constant);
            }
        }
        let factors = self.operands(tree);
        match tree.chain(Family::Product, factors, self.constant) {
            Some(product) if self.negative => tree.negate(product),
            Some(product) => product,
            None => tree.number(if self.negative { -1 } else { 1 }).into(),
        }
    }

    /// The values to multiply. Each bit of the powers, from the highest down, squares what there is so far.
    fn operands(&self, tree: &mut Tree) -> Vec<Value> {
        let repeated: u64 = self.factors.values().filter(|&&power| power > 1).sum();
        if repeated < WORTH_SQUARING {
            return self
                .factors
                .iter()
                .flat_map(|(factor, &power)| std::iter::repeat_n(factor.clone(), power as usize))
                .collect();
        }
        tree.rests_on(Family::Product, "by-squaring");
        (0..=repeated.ilog2()).rev().fold(Vec::new(), |higher, bit| {
            let square =
                tree.chain(Family::Product, higher, None).map(|root| tree.join(Family::Product, root.clone(), root));
            let with_bit = self.factors.iter().filter(|(_, power)| *power >> bit & 1 == 1);
            square.into_iter().chain(with_bit.map(|(factor, _)| factor.clone())).collect()
        })
    }
}
