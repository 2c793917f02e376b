//! Runs widened vector computations in evens-then-odds order, which Arm MVE widens and narrows cheaply.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Editor, Guard};
use crate::ir::{BinaryOp, CastOp, Constant, Flags, FloatOp, Inst, InstId, Intrinsic, Op, Type, Value};

/// The bits of an MVE register.
const BLOCK_BITS: u32 = 128;

type Mask = Arc<[Option<u32>]>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Entry,
    Interior,
    Truncation,
    Reduction,
    Broadcast,
}

impl Role {
    fn of(editor: &Editor, id: InstId) -> Option<Role> {
        use {BinaryOp::*, Intrinsic::*};
        let inst = &editor[editor.definition(&id.into())?];
        Some(match &inst.op {
            Op::Cast(CastOp::SExt | CastOp::ZExt | CastOp::FpExt) => Role::Entry,
            Op::Cast(CastOp::Trunc | CastOp::FpTrunc) => Role::Truncation,
            Op::Binary(Add | Sub | Mul | Shl | LShr | AShr) | Op::Float(FloatOp::FAdd | FloatOp::FMul) => {
                Role::Interior
            }
            Op::ICmp(_) | Op::FCmp(_) | Op::Select => Role::Interior,
            Op::Shuffle(mask) => {
                let (full, from_first) =
                    (mask.iter().all(Option::is_some), mask.iter().flatten().all(|&lane| lane == 0));
                let context = &editor.context;
                let broadcasts =
                    context.meets(Guard::BroadcastIsFull, full) && context.meets(Guard::ShuffleIsBroadcast, from_first);
                return broadcasts.then_some(Role::Broadcast);
            }
            Op::Call(call) if call.bundles.is_empty() => match inst.op.intrinsic()? {
                Abs | SMin | SMax | UMin | UMax | SAddSat | UAddSat | SSubSat | USubSat => Role::Interior,
                MinNum | MaxNum | FAbs | Fma | Ceil | Floor | Rint | Round | Trunc => Role::Interior,
                ReduceAdd => Role::Reduction,
                _ => return None,
            },
            _ => return None,
        })
    }
}

struct Group {
    members: Vec<(InstId, Role)>,
    /// The operands that are vector arguments or constants.
    leaves: Vec<(InstId, usize)>,
    abandoned: bool,
}

pub fn run(editor: &mut Editor) {
    let mut visited = FxHashSet::default();
    for start in editor.order().into_iter().rev() {
        let is_exit = matches!(Role::of(editor, start), Some(Role::Truncation | Role::Reduction));
        if !is_exit || visited.contains(&start) {
            continue;
        }
        let Some(wide) = editor[start].operands[0].inst().filter(|&id| editor[id].ty.lanes().is_some()) else {
            continue;
        };
        let group = Group::grow(editor, start, wide);
        visited.extend(group.members.iter().map(|&(id, _)| id));
        if let Some(narrow) = group.narrow_type(editor, &editor[wide].ty).filter(|_| group.profits(editor)) {
            group.interleave(editor, &narrow);
            editor.end_step(editor[start].span);
        }
    }
}

impl Group {
    /// An abandoned group is walked to its end all the same, so that its other exits do not walk it again.
    fn grow(editor: &Editor, start: InstId, wide: InstId) -> Group {
        let mut group = Group { members: Vec::new(), leaves: Vec::new(), abandoned: false };
        let mut seen = FxHashSet::default();
        let mut pending = vec![(start, true), (wide, false)];
        while let Some((id, is_user)) = pending.pop() {
            let context = &editor.context;
            let role = Role::of(editor, id).filter(|role| match role {
                Role::Entry => context.meets(Guard::EntryIsOutside, !is_user),
                Role::Truncation => context.meets(Guard::TruncationIsLast, is_user),
                _ => true,
            });
            let Some(role) = role else {
                group.abandoned |= !(is_user && context.meets(Guard::ObservedThroughExits, false));
                continue;
            };
            if !seen.insert(id) {
                continue;
            }
            group.members.push((id, role));
            if matches!(role, Role::Entry | Role::Interior) {
                pending.extend(editor.uses(id).iter().map(|used| (used.user, true)));
            }
            for (index, operand) in editor[id].operands.iter().enumerate() {
                match operand {
                    _ if role != Role::Interior || !editor.type_of(operand).is_vector() => {}
                    Value::Inst(id) => pending.push((*id, false)),
                    _ => group.leaves.push((id, index)),
                }
            }
        }
        group
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = InstId> {
        self.members.iter().filter(move |member| member.1 == role).map(|member| member.0)
    }

    /// The one type that entries widen and truncations give, if the group is legal.
    fn narrow_type(&self, editor: &Editor, wide: &Type) -> Option<Type> {
        let sources = self.with_role(Role::Entry).map(|id| editor.type_of(&editor[id].operands[0]));
        let mut types = sources.chain(self.with_role(Role::Truncation).map(|id| &editor[id].ty));
        let narrow = types.next()?;
        let width = narrow.scalar_width().filter(|width| [8, 16].contains(width))?;
        let has_input = self.with_role(Role::Entry).next().is_some() || !self.leaves.is_empty();
        let whole_blocks = narrow.lanes()?.is_multiple_of(BLOCK_BITS / width);
        let legal = !self.abandoned && has_input && whole_blocks && wide.scalar_width() == Some(2 * width);
        (legal && types.all(|ty| ty == narrow)).then(|| narrow.clone())
    }

    fn profits(&self, editor: &Editor) -> bool {
        const MUL: Op = Op::Binary(BinaryOp::Mul);
        let only_user = |id| editor.only_user(id).map(|user| &editor[user].op);
        let fits_dot_product = |id: InstId| matches!(editor[id].op, MUL | Op::Select | Op::ICmp(_));
        if self.with_role(Role::Reduction).next().is_some() && self.with_role(Role::Interior).all(fits_dot_product) {
            return false;
        }
        let folds_into_load = |id: InstId| {
            let loaded = editor[id].operands[0].inst().is_some_and(|source| matches!(editor[source].op, Op::Load(_)));
            loaded && editor[id].op != Op::Cast(CastOp::FpExt)
        };
        let needs_no_store = |id| only_user(id).is_some_and(|op| !matches!(op, Op::Store(_)));
        !self.with_role(Role::Entry).all(folds_into_load)
            || self.with_role(Role::Truncation).any(needs_no_store)
            || self.with_role(Role::Entry).all(|id| only_user(id) == Some(&MUL))
    }

    fn interleave(&self, editor: &mut Editor, narrow: &Type) {
        let (lanes, width) = narrow.lanes().zip(narrow.scalar_width()).expect("the group is legal");
        let block = BLOCK_BITS / width;
        let mask = |source: &dyn Fn(u32) -> u32| -> Mask {
            (0..lanes).map(|lane| Some(lane - lane % block + source(lane % block))).collect()
        };
        let split = mask(&|lane| 2 * lane % block + 2 * lane / block);
        let join = mask(&|lane| lane / 2 + lane % 2 * block / 2);
        self.permute_leaves(editor, &split);
        for &(id, role) in &self.members {
            let Inst { op, flags, ty, operands, .. } = editor[id].clone();
            editor.context.cite(lemma(&op, role));
            match role {
                Role::Entry => {
                    let permuted = shuffle(editor, id, operands[0].clone(), &split);
                    editor.set_operand(id, 0, permuted);
                    editor.set_flags(id, Flags::empty());
                }
                Role::Truncation => {
                    let narrowed = editor.insert_before(id, Inst::new(op, ty, operands).with_flags(flags));
                    let restored = shuffle(editor, id, narrowed.into(), &join);
                    editor.replace(id, restored);
                    editor.context.cite("join-undoes-split");
                }
                Role::Broadcast => editor.context.cite("split-keeps-lane-zero"),
                Role::Interior | Role::Reduction => {}
            }
        }
    }

    fn permute_leaves(&self, editor: &mut Editor, split: &Mask) {
        let mut permuted = FxHashMap::default();
        for &(user, index) in &self.leaves {
            let leaf = editor[user].operands[index].clone();
            if leaf.uniform_bits().is_none() {
                let value =
                    permuted.entry(leaf.clone()).or_insert_with(|| shuffle(editor, editor.entry(), leaf, split));
                editor.set_operand(user, index, value.clone());
            }
        }
    }
}

fn lemma(op: &Op, role: Role) -> String {
    let name = op.intrinsic().map_or_else(|| op.keyword().into_owned(), |intrinsic| format!("llvm.{intrinsic}"));
    match role {
        Role::Broadcast => "split-keeps-broadcast".into(),
        Role::Reduction => "sum-ignores-split".into(),
        _ => format!("split-commutes-with-{name}"),
    }
}

fn shuffle(editor: &mut Editor, place: InstId, value: Value, mask: &Mask) -> Value {
    let ty = editor.type_of(&value).clone();
    let unused = Constant::poison(&ty).into();
    editor.build(place, Inst::new(Op::Shuffle(mask.clone()), ty, [value, unused]))
}
