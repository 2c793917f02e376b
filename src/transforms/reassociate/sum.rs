//! Sums: subtractions break up into signed terms, which cancel, repeat and share factors.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::product::Monomial;
use super::shape::{Family, Shape, complemented, is_zero};
use super::tree::{Flat, Term, Tree};
use crate::ir::{Constant, Value};

/// How often each value is added.
type Counts = IndexMap<Value, i64, FxBuildHasher>;

pub fn rebuild(tree: &mut Tree) -> Option<Value> {
    let flat = tree.flatten(tree.root, Family::Sum);
    if matches!(flat.nodes[..], [(Shape::Difference(..) | Shape::Negation(_), _)]) {
        return None;
    }
    tree.absorb(Family::Sum, &flat);
    let (mut terms, variables): (Vec<Term>, Vec<Term>) =
        flat.leaves.into_iter().partition(|leaf| tree.foldable(&leaf.value).is_some());
    let mut counts = count(tree, variables);
    cancel_opposites(tree, &mut counts, &mut terms);
    counts.retain(|_, count| *count != 0);
    let repeats = counts.values().any(|count| count.abs() > 1);
    for (value, count) in counts {
        terms.push(if count.abs() == 1 { Term { value, negative: count < 0 } } else { multiple(tree, &value, count)? });
    }
    // The next sweep sees a repeated product as one, with its count among its factors.
    let terms = if repeats { terms } else { factor(tree, terms)? };
    add_up(tree, terms)
}

fn count(tree: &mut Tree, terms: Vec<Term>) -> Counts {
    let mut counts = Counts::default();
    for Term { value, negative } in terms {
        add_to(tree, counts.entry(value).or_default(), if negative { -1 } else { 1 });
    }
    counts
}

fn add_to(tree: &mut Tree, count: &mut i64, more: i64) {
    if count.signum() == -more.signum() {
        tree.rests_on(Family::Sum, "of-opposites");
    }
    *count += more;
}

/// Cancels a value against its complement, or against a negation that has other uses.
fn cancel_opposites(tree: &mut Tree, counts: &mut Counts, constants: &mut Vec<Term>) {
    for index in 0..counts.len() {
        let (value, &count) = counts.get_index(index).expect("no entry is removed");
        let shape = value.inst().and_then(|id| Shape::of(tree.editor, id));
        let negated = if let Some(Shape::Negation(operand)) = &shape { Some(operand) } else { None };
        let opposite =
            negated.or_else(|| complemented(tree.editor, value)).and_then(|operand| counts.get_index_of(operand));
        let Some(opposite) = opposite.filter(|&opposite| count != 0 && counts[opposite].signum() == count.signum())
        else {
            continue;
        };
        if negated.is_some() {
            tree.flags &= tree.editor[value.inst().expect("it has a shape")].flags;
        } else {
            tree.rests_on(Family::Sum, "of-complements");
            constants.push(Term { value: tree.number(count).into(), negative: true });
        }
        counts[index] = 0;
        add_to(tree, &mut counts[opposite], -count);
    }
}

fn multiple(tree: &mut Tree, value: &Value, count: i64) -> Option<Term> {
    tree.rests_on(Family::Sum, "of-repeats");
    let mut product =
        Monomial { constant: Some(tree.foldable(&tree.number(count).into())?.clone()), ..Monomial::default() };
    product.multiply(tree, value, 1)?;
    Some(Term { value: product.build(tree), negative: false })
}

/// A single-use product among the terms, taken apart.
struct Product {
    flat: Flat,
    /// With the term's sign, and with the magnitude of its constant among the factors.
    monomial: Monomial,
}

fn as_product(tree: &mut Tree, term: &Term) -> Option<Product> {
    let Shape::Product(..) = Shape::of_inner(tree.editor, &term.value)? else { return None };
    let flat = tree.flatten(term.value.inst()?, Family::Product);
    let mut monomial = Monomial::of(tree, &flat)?;
    monomial.negative ^= term.negative;
    if let Some(constant) = monomial.constant.take() {
        let is_negative = constant.uniform_bits().is_some_and(|bits| bits.is_negative());
        monomial.negative ^= is_negative;
        monomial.factors.insert(if is_negative { tree.negated_constant(&constant) } else { constant }.into(), 1);
    }
    Some(Product { flat, monomial })
}

/// Groups the products by their commonest factors.
fn factor(tree: &mut Tree, terms: Vec<Term>) -> Option<Vec<Term>> {
    let mut products: Vec<Option<Product>> = terms.iter().map(|term| as_product(tree, term)).collect();
    let mut holders: IndexMap<Value, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for (index, product) in products.iter().enumerate() {
        for factor in product.iter().flat_map(|product| product.monomial.factors.keys()) {
            holders.entry(factor.clone()).or_default().push(index);
        }
    }
    holders.sort_by_cached_key(|_, holders| std::cmp::Reverse(holders.len()));
    let mut terms: Vec<Option<Term>> = terms.into_iter().map(Some).collect();
    for mut group in holders.into_values() {
        group.retain(|&index| products[index].is_some());
        if group.len() > 1 {
            group.iter().for_each(|&index| terms[index] = None);
            terms[group[0]] = Some(factored(tree, group.iter().filter_map(|&index| products[index].take()).collect())?);
        }
    }
    Some(terms.into_iter().flatten().collect())
}

/// All that the products share, times the sum of what is left of each.
fn factored(tree: &mut Tree, products: Vec<Product>) -> Option<Term> {
    tree.rests_on(Family::Product, "distributes");
    let mut shared = products[0].monomial.factors.clone();
    for Product { flat, monomial } in &products {
        tree.absorb(Family::Product, flat);
        shared.retain(|factor, power| {
            *power = monomial.factors.get(factor).map_or(0, |own| *own.min(power));
            *power > 0
        });
    }
    let mut rests = Vec::new();
    for Product { monomial, .. } in products {
        let powers = monomial.factors.iter().map(|(factor, power)| (factor, power - shared.get(factor).unwrap_or(&0)));
        rests.push(Term { value: product_of(tree, powers)?, negative: monomial.negative });
    }
    let sum = add_up(tree, rests)?;
    let value = product_of(tree, shared.iter().map(|(factor, &power)| (factor, power)).chain([(&sum, 1)]))?;
    Some(Term { value, negative: false })
}

fn product_of<'v>(tree: &mut Tree, powers: impl Iterator<Item = (&'v Value, u64)>) -> Option<Value> {
    let mut product = Monomial::default();
    powers.filter(|&(_, power)| power > 0).try_for_each(|(factor, power)| product.multiply(tree, factor, power))?;
    Some(product.build(tree))
}

/// Folds the constants and adds the terms by rank. A negative term is subtracted, which spares its negation.
fn add_up(tree: &mut Tree, all: Vec<Term>) -> Option<Value> {
    let (mut terms, mut constant) = (Vec::new(), None);
    for term in all {
        match tree.foldable(&term.value) {
            Some(next) => {
                let next = if term.negative { tree.negated_constant(next) } else { next.clone() };
                constant = Some(tree.fold(Family::Sum, constant, next)?);
            }
            None => terms.push(term),
        }
    }
    if constant.take_if(|constant| !terms.is_empty() && is_zero(&constant.clone().into())).is_some() {
        tree.also_uses(Family::Sum, "identity");
    }
    terms.sort_by_key(|term| tree.ranks.key(&term.value));
    if let Some(constant) = constant {
        terms.insert(terms.len().min(1), Term { value: constant.into(), negative: false });
    }
    let Some(first) =
        terms.iter().position(|term| !term.negative).or_else(|| move_sign_into_constant(tree, &mut terms))
    else {
        let magnitude = tree.chain(Family::Sum, terms.into_iter().map(|term| term.value).collect(), None);
        return Some(magnitude.map_or(Constant::zero(&tree.ty).into(), |magnitude| tree.negate(magnitude)));
    };
    let first = terms.remove(first).value;
    Some(terms.into_iter().fold(first, |sum, Term { value, negative }| {
        if negative { tree.subtract(sum, value) } else { tree.join(Family::Sum, sum, value) }
    }))
}

/// Makes one term of several negative ones positive for free, and gives its index.
fn move_sign_into_constant(tree: &mut Tree, terms: &mut [Term]) -> Option<usize> {
    terms.iter_mut().position(|term| {
        let Some(Shape::Product(..)) = Shape::of_inner(tree.editor, &term.value) else { return false };
        let flat = tree.flatten(term.value.inst().expect("it has a shape"), Family::Product);
        let Some(product) = Monomial::of(tree, &flat).filter(|product| product.constant.is_some()) else {
            return false;
        };
        tree.absorb(Family::Product, &flat);
        tree.rests_on(Family::Product, "takes-negation");
        *term = Term { value: Monomial { negative: !product.negative, ..product }.build(tree), negative: false };
        true
    })
}
