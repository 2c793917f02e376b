//! Trees of `and`, `or` or `xor`.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::shape::{Family, Shape, complemented};
use super::tree::Tree;
use crate::ir::{BinaryOp, Constant, Value};
use crate::num::Bits;

type Leaves = IndexSet<Value, FxBuildHasher>;

pub fn rebuild(tree: &mut Tree, op: BinaryOp) -> Option<Value> {
    let family = Family::Logic(op);
    let flat = tree.flatten(tree.root, family);
    tree.absorb(family, &flat);
    let identity = tree.number(if op == BinaryOp::And { -1 } else { 0 });
    let (mut leaves, mut constant) = (Leaves::default(), None);
    for leaf in flat.leaves {
        if let Some(next) = tree.foldable(&leaf.value) {
            constant = Some(tree.fold(family, constant, next.clone())?);
        } else if let (index, false) = leaves.insert_full(leaf.value) {
            tree.rests_on(family, "of-repeats");
            if op == BinaryOp::Xor {
                leaves.swap_remove_index(index);
            }
        }
    }
    let leaves = if op == BinaryOp::Xor {
        merge_masked(tree, leaves, &mut constant)
    } else if let Some(absorbing) = absorbed(tree, op, &leaves, constant.as_ref()) {
        return Some(absorbing.into());
    } else {
        Vec::from_iter(leaves)
    };
    if constant.take_if(|constant| constant.uniform_bits() == identity.uniform_bits()).is_some() {
        tree.also_uses(family, "identity");
    }
    Some(tree.chain(family, leaves, constant).unwrap_or(identity.into()))
}

fn absorbed(tree: &mut Tree, op: BinaryOp, leaves: &Leaves, constant: Option<&Constant>) -> Option<Constant> {
    let absorbing = if op == BinaryOp::And { 0 } else { -1 };
    if leaves.iter().any(|leaf| complemented(tree.editor, leaf).is_some_and(|operand| leaves.contains(operand))) {
        tree.rests_on(Family::Logic(op), "of-complements");
    } else if !tree.equals(constant?, absorbing) {
        return None;
    }
    tree.rests_on(Family::Logic(op), "absorbed");
    Some(tree.number(absorbing))
}

/// A leaf of a `xor`, read as `(x & mask) ^ flipped`.
struct Masked {
    leaf: Value,
    mask: Bits,
    flipped: Bits,
    /// Whether an instruction goes when the leaf does.
    is_inner: bool,
}

fn as_masked(tree: &Tree, leaf: Value, width: u32) -> (Value, Masked) {
    let is_inner = Shape::of_inner(tree.editor, &leaf).is_some();
    if let Some(Shape::Logic(op @ (BinaryOp::And | BinaryOp::Or), x, constant)) =
        leaf.inst().and_then(|id| Shape::of(tree.editor, id))
        && let Some(bits) = constant.uniform_bits()
    {
        let (mask, flipped) = if op == BinaryOp::And { (bits, Bits::zero(width)) } else { (bits.not(), bits) };
        return (x, Masked { leaf, mask, flipped, is_inner });
    }
    (leaf.clone(), Masked { leaf, mask: Bits::ones(width), flipped: Bits::zero(width), is_inner: false })
}

/// Merges the leaves `x`, `x & c` and `x | c` of each `x` into one mask, where the code does not grow.
fn merge_masked(tree: &mut Tree, leaves: Leaves, constant: &mut Option<Constant>) -> Vec<Value> {
    let width = tree.ty.int_width().expect("a bitwise tree holds integers");
    let Some(mut total) = constant.as_ref().map_or(Some(Bits::zero(width)), Constant::uniform_bits) else {
        return Vec::from_iter(leaves);
    };
    let mut groups: IndexMap<Value, Vec<Masked>, FxBuildHasher> = IndexMap::default();
    for (x, masked) in leaves.into_iter().map(|leaf| as_masked(tree, leaf, width)) {
        groups.entry(x).or_default().push(masked);
    }
    let mut merged = Vec::new();
    for (x, group) in groups {
        let mask = group.iter().fold(Bits::zero(width), |mask, part| mask.xor(&part.mask));
        let new_total = group.iter().fold(total.clone(), |total, part| total.xor(&part.flipped));
        let before = group.len() + group.iter().filter(|part| part.is_inner).count() + usize::from(!total.is_zero());
        let for_mask = if mask.is_zero() { 0 } else { 1 + usize::from(!mask.is_ones()) };
        let after = for_mask + usize::from(!new_total.is_zero());
        if after > before || after == before && group.len() == 1 || group.len() == 1 && group[0].flipped.is_zero() {
            merged.extend(group.into_iter().map(|part| part.leaf));
            continue;
        }
        tree.rests_on(Family::Logic(BinaryOp::Xor), "of-masks");
        tree.rests_on(Family::Logic(BinaryOp::Or), "as-masked-xor");
        total = new_total;
        *constant = Some(Constant::splat(&tree.ty, total.clone()));
        if mask.is_ones() {
            merged.push(x);
        } else if !mask.is_zero() {
            merged.push(tree.join(Family::Logic(BinaryOp::And), x, Constant::splat(&tree.ty, mask).into()));
        }
    }
    merged
}
