//! Whether the flags of the source license replacing one of its nodes by one of the target's.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Hashes, Kind, Node, NodeId};
use super::region::{Region, SignOfZero, is_negation};
use crate::ir::Flags;
use crate::num::float;

/// Two regions that are equal over the reals.
pub struct Rewrite<'g> {
    pub old: Region<'g>,
    pub new: Region<'g>,
    /// Whether the new one is the old one's negation.
    pub is_negated: bool,
    pub rounds_constants: bool,
    /// Whether the old one divides by anything but constants, and by anything that the new one does not.
    divides: bool,
    cancels_divisor: bool,
}

pub enum Licence<'g> {
    /// With the rewrite flags that it leans on.
    Granted(Rewrite<'g>, Flags),
    /// A rewritten instruction lacks a flag, or a new one gains one.
    Denied(Rewrite<'g>),
    /// Several smaller rewrites may each be exact or licensed.
    Doubtful {
        rounds_constants: bool,
    },
    None,
}

/// How the target's nodes are recognized as the leaves of the source's region.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Shape,
    /// By value but for the sign, which sees through exact rewrites. It is only good for raising a doubt.
    Size,
}

/// Says which nodes a region takes as given.
type Cut<'g> = Box<dyn Fn(&Node) -> bool + 'g>;

/// The smallest regions first, as they ask flags of the fewest instructions.
fn cuts<'g>(source: &'g Graph, old: NodeId, shared: &'g FxHashSet<u64>) -> Vec<Cut<'g>> {
    let is_shared = |node: &Node| shared.contains(&node.hashes.shape) && !is_negation(source, node);
    let lacks = |node: &Node, flags: Flags| !node.flags.contains(flags) && !is_negation(source, node);
    let is_strict = |node: &Node| !node.flags.intersects(Flags::REWRITE) && !is_negation(source, node);
    let mut cuts: Vec<Cut> = vec![
        Box::new(move |node| is_shared(node) || is_strict(node)),
        Box::new(move |node| lacks(node, Flags::REASSOC)),
        Box::new(is_shared),
        Box::new(|_| false),
    ];
    let own = source[old].flags & (Flags::REWRITE | Flags::NSZ);
    let sets = Region::whole(source, old).operations().map(|node| node.flags & own).unique().collect_vec();
    for &flags in sets.iter().filter(|flags| sets.len() > 1 && flags.contains(Flags::REASSOC)) {
        cuts.push(Box::new(move |node| is_shared(node) || lacks(node, flags)));
        cuts.push(Box::new(move |node| lacks(node, flags)));
    }
    cuts
}

pub fn licence<'g>(source: &'g Graph, old: NodeId, target: &'g Graph, new: NodeId) -> Licence<'g> {
    let shared = Region::whole(target, new).inner.iter().map(|&id| target[id].hashes.shape).collect();
    let cuts = cuts(source, old, &shared);
    let rewrites =
        |likeness| cuts.iter().filter_map(move |cut| Rewrite::between((source, old), (target, new), cut, likeness));
    let mut denied = None;
    for rewrite in rewrites(Likeness::Shape) {
        let common = rewrite.old.common_flags();
        let gains = rewrite
            .new
            .operations()
            .any(|node| !(common | rewrite.kept_flags(node)).contains(node.flags & Flags::REWRITE));
        let options = rewrite.sufficient_flags();
        match options.iter().find(|&&flags| common.contains(flags)) {
            Some(&flags) if !gains && rewrite.keeps_special_values(flags) => return Licence::Granted(rewrite, flags),
            Some(_) if gains => denied = denied.or(Some(rewrite)),
            None if !common.contains(Flags::REASSOC) => denied = denied.or(Some(rewrite)),
            _ => {}
        }
    }
    let is_doubtful = |rewrite: &Rewrite| rewrite.may_keep_strict_operations() || rewrite.may_be_licensed_in_parts();
    let doubtful = denied.take_if(|rewrite| is_doubtful(rewrite));
    match doubtful.or_else(|| rewrites(Likeness::Size).find(Rewrite::may_be_licensed_in_parts)) {
        Some(rewrite) => Licence::Doubtful { rounds_constants: rewrite.rounds_constants },
        None => denied.map_or(Licence::None, Licence::Denied),
    }
}

impl<'g> Rewrite<'g> {
    fn between(
        (source, old): (&'g Graph, NodeId),
        (target, new): (&'g Graph, NodeId),
        cut: &Cut,
        likeness: Likeness,
    ) -> Option<Self> {
        let names = |node: &Node| match likeness {
            Likeness::Shape => node.hashes,
            Likeness::Size => Hashes::of((node.estimate.abs() as f32).to_bits()),
        };
        let is_given =
            |id| id != old && source[id].place.is_some() && (source[id].kind == Kind::Leaf || cut(&source[id]));
        let old = Region::under(source, old, |id| is_given(id).then(|| names(&source[id]).identity))?;
        let given = old.leaves.keys().map(|&id| &source[id]).into_group_map_by(|leaf| names(leaf).shape);
        // An operation with other flags only looks like a leaf; the rewrite made it.
        let leaf = |node: &Node| {
            let alike =
                given.get(&names(node).shape)?.iter().filter(|it| it.flags.contains(node.flags & Flags::REWRITE));
            alike.max_by_key(|it| (it.hashes.identity == node.hashes.identity, it.flags == node.flags))
        };
        let new = Region::under(target, new, |id| Some(names(leaf(&target[id])?).identity))?;
        let is_negated = |leaf: &Node| likeness == Likeness::Size && leaf.estimate < 0.0;
        let (before, after) = (old.polynomial(is_negated)?, new.polynomial(is_negated)?);
        let (divides, cancels_divisor) = (!before.divisors.is_empty(), before.divisors != after.divisors);
        if !after.divisors.is_subset(&before.divisors) {
            return None;
        }
        let is_negated = !before.folds_to(&after);
        let rounds_constants = before.is_rounded();
        (!is_negated || before.folds_to(&after.negated())).then_some(Rewrite {
            old,
            new,
            is_negated,
            rounds_constants,
            divides,
            cancels_divisor,
        })
    }

    /// Each of these sets of flags would license it, the least first.
    fn sufficient_flags(&self) -> Vec<Flags> {
        let (fused_before, fused_after) = (self.old.fused_count(), self.new.fused_count());
        let mut options = Vec::new();
        if fused_after > fused_before && self.old.grouping(false) == self.new.grouping(false) {
            options.push(Flags::CONTRACT);
        }
        let has_division = self.old.operations().any(|node| node.kind == Kind::Divide);
        if has_division && self.old.grouping(true) == self.new.grouping(true) {
            options.push(Flags::ARCP);
        }
        let mut general = Flags::REASSOC;
        general.set(Flags::CONTRACT, fused_after > fused_before);
        general.set(Flags::ARCP, has_division && self.old.operations().count() == 1 && !self.cancels_divisor);
        options.push(general);
        options
    }

    /// The flags of an old operation that this new one is, with operands that are only rewritten.
    pub fn kept_flags(&self, new: &Node) -> Flags {
        let estimates = |region: &Region, node: &Node| {
            let mut estimates: Vec<f64> = node.operands.iter().map(|&operand| region.graph[operand].estimate).collect();
            if matches!(node.kind, Kind::Add | Kind::Multiply) {
                estimates.sort_by(f64::total_cmp);
            }
            estimates
        };
        if (new.flags - self.old.common_flags()).is_empty() {
            return Flags::empty();
        }
        let ours = estimates(&self.new, new);
        let is_same = |old: &&Node| {
            old.kind == new.kind && estimates(&self.old, old).iter().zip(&ours).all(|(&a, &b)| is_near(a, b))
        };
        self.old.operations().find(is_same).map_or(Flags::empty(), |old| old.flags)
    }

    /// Whether the old root frees the sign of every zero that could show.
    pub fn frees_zeros(&self) -> bool {
        let root = &self.old.graph[self.old.root];
        self.old.common_flags().contains(Flags::NSZ) || root.flags.contains(Flags::NSZ) && !self.divides
    }

    /// The reals have no negative zero, and no quotient by zero.
    fn keeps_special_values(&self, flags: Flags) -> bool {
        let keeps_zeros = || {
            let signs = [&self.old, &self.new].map(Region::sign_of_zero);
            let is_alike = signs[0].is_some() && signs[0] == signs[1];
            // Fusing and reciprocals leave each sum with the addends that it had, unless a negation moved.
            let keeps_sums = !flags.contains(Flags::REASSOC) && self.old.sums() == self.new.sums();
            is_alike && signs[0] == Some(SignOfZero::OfProduct) || (is_alike || keeps_sums) && !self.is_negated
        };
        (self.frees_zeros() || keeps_zeros())
            && (!self.cancels_divisor || self.old.graph[self.old.root].flags.contains(Flags::NNAN))
    }

    /// Whether no flag is lacking or gained, leaving aside the operations that both sides have but for signs.
    fn may_be_licensed_in_parts(&self) -> bool {
        let common = self.changed(&self.old, &self.new).fold(Flags::FAST, |flags, node| flags & node.flags);
        let is_sufficient =
            common.contains(Flags::REASSOC) || self.sufficient_flags().into_iter().any(|flags| common.contains(flags));
        // Rewrites one after another may each pass on flags that not all of the operations had.
        let is_one_step = self.old.operations().count() <= 2;
        let had = if is_one_step { common } else { self.old.operations().map(|node| node.flags).collect() };
        is_sufficient && self.changed(&self.new, &self.old).all(|node| had.contains(node.flags & Flags::REWRITE))
    }

    /// The operations of one region that the other lacks, whatever the signs and the order of their operands.
    fn changed<'r>(&'r self, region: &'r Region, other: &'r Region) -> impl Iterator<Item = &'r Node> {
        let sizes = |region: &Region, node: &Node| {
            let operands = node.operands.iter().map(|&operand| region.graph[operand].estimate.abs());
            operands.sorted_by(f64::total_cmp).chain([node.estimate.abs()]).collect_vec()
        };
        region.operations().filter(move |node| {
            let (ours, slack) =
                (sizes(region, node), if self.rounds_constants { node.bulk * node.error() } else { 0.0 });
            let is_alike = |(&a, b): (&f64, f64)| is_near(a, b) || (a - b).abs() <= slack;
            !other.operations().any(|theirs| ours.iter().zip(sizes(other, theirs)).all(is_alike))
        })
    }

    /// Whether the operations without flags may all have been rewritten exactly, so that no flag is lacking.
    fn may_keep_strict_operations(&self) -> bool {
        let graph = self.old.graph;
        let is_exact_operand = |&operand: &NodeId| match &graph[operand].kind {
            Kind::Constant(bits) => float::bit_span(graph[operand].format, bits).is_none_or(|(top, low)| low == top),
            _ => false,
        };
        let survives = |node: &Node| {
            let mut operands = node.operands.iter().map(|&operand| graph[operand].hashes.shape);
            let is_scaling = node.kind != Kind::Add && node.kind != Kind::Subtract;
            let is_trivial =
                |operand: &NodeId| is_exact_operand(operand) && (is_scaling || graph[*operand].estimate == 0.0);
            node.operands.iter().any(is_trivial)
                || !is_scaling && operands.next() == operands.next()
                || self.new.operations().any(|new| is_near(new.estimate.abs(), node.estimate.abs()))
        };
        let mut strict =
            self.old.operations().filter(|node| !node.flags.intersects(Flags::REASSOC | Flags::ARCP)).peekable();
        strict.peek().is_some() && strict.all(survives)
    }
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(1e-3)
}
