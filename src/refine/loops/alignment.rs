//! Plans for an induction: which loops of the two sides keep step, and how many trips to one.
//!
//! A plan is only a suggestion. The induction checks that the two runs follow it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::recurrence::{Analysis, Induction, Recurrence, Step};
use crate::ir::{BlockId, Callee, DataLayout, Function, Name, Op};
use crate::semantics::{Role, Side, digest};

/// The most trips of the source that one of the target may stand for.
const WIDEST_STRIDE: u64 = 64;
/// How often a loop that only the source has is unrolled, where it is.
const LONGEST_UNROLLED: u32 = 33;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// By [`Role`] and loop: whether it can take a second trip at all.
    pub repeats: [Vec<bool>; 2],
    /// By loop of the source, in order.
    pub partners: Vec<Vec<Partner>>,
    /// By [`Role`]: the trips of each loop that come before the induction starts.
    pub peeled: [u32; 2],
    /// Whether the source may take a stride more after the target has left, as it does where a loop was rotated.
    pub lags: bool,
    /// The visits to a source loop with no partner, unless it gets an induction of its own.
    pub unrolled: Option<u32>,
    pub relation: Relation,
}

/// A loop of the target, each trip of which stands for `stride` trips of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partner {
    pub index: usize,
    pub stride: u32,
}

/// How much is guessed of the states at the headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// Each phi is its twin.
    Twins,
    Linear,
    /// Also closed forms that multiply two unknowns, and what follows from the bounds of blocks.
    Thorough,
}

/// What aligning needs to know of one side's loop.
struct Outline {
    index: usize,
    depth: usize,
    /// How often each opcode, callee and name occurs.
    features: FxHashMap<u64, u32>,
    /// The sizes of the constant steps of its inductions.
    steps: Vec<u64>,
    /// Its loads and stores, by the lane.
    accesses: u64,
    size: usize,
}

impl Plan {
    /// For the source by itself.
    pub fn alone(side: Side) -> Plan {
        let layout = DataLayout::of(side.module);
        let repeats = repeating(&Analysis::new(side.function, &layout));
        Plan {
            partners: vec![Vec::new(); repeats.len()],
            repeats: [repeats.clone(), vec![false; repeats.len()]],
            peeled: [0, 0],
            lags: false,
            unrolled: None,
            relation: Relation::Linear,
        }
    }

    pub fn widest_stride(&self) -> u32 {
        self.partners.iter().flatten().map(|partner| partner.stride).max().unwrap_or(1)
    }

    fn has_lone_loop(&self) -> bool {
        self.partners.iter().zip(&self.repeats[0]).any(|(partners, &repeats)| repeats && partners.is_empty())
    }
}

/// The likeliest first. There is none if the target has a loop and the source has not.
pub fn plans(source: Side, target: Side) -> Vec<Plan> {
    let layout = DataLayout::of(source.module);
    let analyses = [source, target].map(|side| Analysis::new(side.function, &layout));
    let repeats = analyses.each_ref().map(repeating);
    let [old, new] = [Role::Source, Role::Target].map(|role| {
        let indices = repeats[role as usize].iter().positions(|&repeats| repeats);
        indices.map(|index| Outline::new(&analyses[role as usize], index, &repeats[role as usize])).collect_vec()
    });
    let Some(owners) = owners(&old, &new) else { return Vec::new() };
    let with_strides = |rank: usize| {
        let mut partners = vec![Vec::new(); repeats[0].len()];
        for (outline, &owner) in new.iter().zip(&owners) {
            let strides = old[owner].strides_of(outline);
            let stride = strides[rank.min(strides.len() - 1)];
            partners[old[owner].index].push(Partner { index: outline.index, stride });
        }
        let (repeats, relation) = (repeats.clone(), Relation::Linear);
        Plan { repeats, partners, peeled: [0, 0], lags: true, unrolled: None, relation }
    };
    let (usual, mut plans) = (with_strides(0), Vec::new());
    if !usual.has_lone_loop() && usual.widest_stride() == 1 {
        plans.push(Plan { lags: false, relation: Relation::Twins, ..usual.clone() });
    }
    plans.extend([usual.clone(), with_strides(1)]);
    if usual.has_lone_loop() && !new.is_empty() {
        plans.push(Plan { unrolled: Some(LONGEST_UNROLLED), ..usual.clone() });
    }
    plans.push(Plan { peeled: [1, u32::from(usual.widest_stride() == 1)], ..usual.clone() });
    plans.push(Plan { relation: Relation::Thorough, ..usual.clone() });
    plans.extend((!new.is_empty()).then_some(Plan { peeled: [1, 0], ..usual }));
    let is_first = |&(position, plan): &(usize, &Plan)| !plans[..position].contains(plan);
    plans.iter().enumerate().filter(is_first).map(|(_, plan)| plan.clone()).collect()
}

/// By loop: whether a back edge is left once branches on constants are decided.
fn repeating(analysis: &Analysis) -> Vec<bool> {
    let function = analysis.function;
    let onward = |block: BlockId| {
        let branch = &function[function.terminator(block)];
        match branch.operands.first().filter(|_| branch.op == Op::Br).and_then(|tested| tested.uniform_bits()) {
            Some(bits) => std::slice::from_ref(&branch.blocks[usize::from(bits.is_zero())]),
            None => &branch.blocks[..],
        }
    };
    let mut is_reached = vec![false; function.blocks.len()];
    is_reached[0] = true;
    for &block in analysis.cfg.order() {
        if is_reached[block.index()] {
            onward(block).iter().for_each(|next| is_reached[next.index()] = true);
        }
    }
    let loops = analysis.loops.all.iter();
    loops.map(|it| it.latches.iter().any(|&at| is_reached[at.index()] && onward(at).contains(&it.header))).collect()
}

/// For each loop of the target, the position of the source's that it came from.
fn owners(old: &[Outline], new: &[Outline]) -> Option<Vec<usize>> {
    let level = |(a, b): &(usize, usize)| old[*a].depth == new[*b].depth;
    let pairs = (0..old.len()).cartesian_product(0..new.len()).filter(level);
    let ranked = pairs.sorted_by_cached_key(|&(a, b)| (std::cmp::Reverse(old[a].likeness(&new[b])), a.abs_diff(b)));
    let ranked = ranked.collect_vec();
    let mut owners = vec![None; new.len()];
    for &(a, b) in &ranked {
        if owners[b].is_none() && !owners.contains(&Some(a)) {
            owners[b] = Some(a);
        }
    }
    // A vector loop comes just before its remainder; any other copy resembles its original.
    for b in (0..new.len()).rev() {
        let next = owners.get(b + 1).copied().flatten();
        let next = next.filter(|&a| level(&(a, b)) && old[a].strides_of(&new[b])[0] > 1);
        owners[b] = owners[b].or(next).or(ranked.iter().find(|pair| pair.1 == b).map(|pair| pair.0));
    }
    owners.into_iter().collect()
}

impl Outline {
    fn new(analysis: &Analysis, index: usize, repeats: &[bool]) -> Outline {
        let (function, found) = (analysis.function, &analysis.loops.all[index]);
        let depth = analysis.loops.around(found.header).filter(|&around| repeats[around]).count();
        let mut outline =
            Outline { index, depth, features: FxHashMap::default(), steps: Vec::new(), accesses: 0, size: 0 };
        for &block in &found.blocks {
            outline.add_block(function, block);
        }
        let recurrences = analysis.body(index).map(|body| body.classify()).unwrap_or_default();
        for (_, recurrence) in recurrences {
            if let Recurrence::Induction(Induction { step: Step::Integer(step) | Step::Pointer(step), .. }) = recurrence
            {
                outline.steps.extend(step.as_number().and_then(|step| step.abs().to_u64()));
            }
        }
        outline
    }

    fn add_block(&mut self, function: &Function, block: BlockId) {
        let is_telling = |name: &&Name| !name.starts_with(|first: char| first.is_ascii_digit());
        let mut features = Vec::from_iter(function[block].name.as_ref().filter(is_telling).map(digest));
        for inst in function[block].insts.iter().map(|&id| &function[id]) {
            features.push(digest((std::mem::discriminant(&inst.op), inst.ty.scalar())));
            features.extend(inst.name.as_ref().filter(is_telling).map(digest));
            features.extend(inst.operands.iter().filter_map(|operand| operand.constant()).map(digest));
            let accessed = match &inst.op {
                Op::Load(_) => Some(&inst.ty),
                Op::Store(_) => Some(function.type_of(&inst.operands[0])),
                op => {
                    let callee = op.call().map(|call| &call.callee);
                    features.extend(callee.filter(|callee| matches!(callee, Callee::Global(_))).map(digest));
                    None
                }
            };
            self.accesses += accessed.map_or(0, |ty| ty.lanes().unwrap_or(1).into());
            self.size += inst.ty.lanes().unwrap_or(1) as usize;
        }
        features.into_iter().for_each(|feature| *self.features.entry(feature).or_default() += 1);
    }

    /// The share of their features that both have, in thousandths.
    fn likeness(&self, other: &Outline) -> u32 {
        let common =
            self.features.iter().map(|(feature, &count)| count.min(*other.features.get(feature).unwrap_or(&0)));
        2000 * common.sum::<u32>() / (self.features.values().sum::<u32>() + other.features.values().sum::<u32>())
    }

    /// How many of this loop's trips one of the other's may stand for, the likeliest first.
    fn strides_of(&self, other: &Outline) -> Vec<u32> {
        let ratio = |(&old, &new): (&u64, &u64)| new.checked_rem(old).filter(|&rest| rest == 0).map(|_| new / old);
        let by_steps = self.steps.iter().chain(&[1]).cartesian_product(&other.steps).filter_map(ratio);
        let by_accesses = ratio((&self.accesses, &other.accesses));
        let mut strides = by_steps.filter(|stride| (2..=WIDEST_STRIDE).contains(stride)).unique().collect_vec();
        let is_unchanged = self.steps.iter().any(|step| other.steps.contains(step)) && other.size < 2 * self.size;
        strides.insert(if is_unchanged || other.size <= self.size { 0 } else { strides.len() }, 1);
        strides.sort_by_key(|&stride| Some(stride) != by_accesses);
        strides.into_iter().map(|stride| stride as u32).collect()
    }
}
