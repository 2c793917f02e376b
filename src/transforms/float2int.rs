//! Turns float arithmetic on provably small integers into integer arithmetic.

use rustc_hash::FxHashMap;

use super::fold::sign_of;
use super::{Editor, Guard};
use crate::analysis::facts::Interval;
use crate::ir::{
    BinaryOp, CastOp, Constant, Flags, FloatOp, FloatPredicate, Inst, InstId, IntPredicate, Op, Type, Value,
};
use crate::num::{Bits, Format, Sign, float};

const MAX_WIDTH: u32 = 64;

/// The part that an instruction plays in a group.
#[derive(Clone, Copy)]
enum Role {
    Leaf(CastOp),
    Arithmetic(BinaryOp),
    Negation,
    Conversion(CastOp),
    Compare(IntPredicate),
}

impl Role {
    fn of(editor: &Editor, id: InstId) -> Option<Role> {
        let inst = &editor[editor.definition(&id.into())?];
        Some(match inst.op {
            _ if inst.ty.is_vector() => return None,
            Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp)) => Role::Leaf(op),
            Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi)) => Role::Conversion(op),
            Op::Float(FloatOp::FAdd) => Role::Arithmetic(BinaryOp::Add),
            Op::Float(FloatOp::FSub) => Role::Arithmetic(BinaryOp::Sub),
            Op::Float(FloatOp::FMul) => Role::Arithmetic(BinaryOp::Mul),
            Op::FNeg => Role::Negation,
            Op::FCmp(predicate) => Role::Compare(integer_predicate(predicate)?),
            _ => return None,
        })
    }

    fn is_root(self) -> bool {
        matches!(self, Role::Conversion(_) | Role::Compare(_))
    }
}

/// No NaN arises in a group, so ordered and unordered compares agree.
fn integer_predicate(predicate: FloatPredicate) -> Option<IntPredicate> {
    use FloatPredicate::*;
    Some(match predicate {
        Oeq | Ueq => IntPredicate::Eq,
        One | Une => IntPredicate::Ne,
        Ogt | Ugt => IntPredicate::Sgt,
        Oge | Uge => IntPredicate::Sge,
        Olt | Ult => IntPredicate::Slt,
        Ole | Ule => IntPredicate::Sle,
        Ord | Uno | True | False => return None,
    })
}

/// Connected instructions, each after its operands.
type Group = Vec<(InstId, Role)>;

pub fn run(editor: &mut Editor) {
    let order = editor.order();
    let mut position = vec![0; editor.function().insts.len()];
    order.iter().enumerate().for_each(|(index, id)| position[id.index()] = index);
    let mut seen = vec![false; position.len()];
    for root in order {
        if seen[root.index()] || !Role::of(editor, root).is_some_and(Role::is_root) {
            continue;
        }
        let Some(format) = editor.type_of(&editor[root].operands[0]).format() else { continue };
        let Some(mut group) = gather(editor, root, &mut seen) else { continue };
        group.sort_unstable_by_key(|(id, _)| position[id.index()]);
        if let Some(ty) = range_of(editor, &group, format).and_then(|range| integer_type(editor, range, format)) {
            convert(editor, &group, format, &ty);
            editor.end_step(editor[root].span);
        }
    }
}

/// Follows float operands and the users of floats. A spoiled group is walked to its end all the same, so that
/// its other roots do not walk it again.
fn gather(editor: &Editor, root: InstId, seen: &mut [bool]) -> Option<Group> {
    let (mut group, mut pending, mut spoiled) = (Vec::new(), vec![root], false);
    while let Some(id) = pending.pop() {
        let Some(role) = Role::of(editor, id) else {
            spoiled = true;
            continue;
        };
        if std::mem::replace(&mut seen[id.index()], true) {
            continue;
        }
        group.push((id, role));
        if !matches!(role, Role::Leaf(_)) {
            pending.extend(editor[id].operands.iter().filter_map(Value::inst));
        }
        if !role.is_root() {
            pending.extend(editor.uses(id).iter().map(|used| used.user));
        }
    }
    (!spoiled).then_some(group)
}

/// An interval that holds every float of the group, if all are integers.
fn range_of(editor: &Editor, group: &Group, format: Format) -> Option<Interval> {
    let mut ranges: FxHashMap<InstId, Interval> = FxHashMap::default();
    let mut whole = Interval::point(0);
    for &(id, role) in group {
        let inst = &editor[id];
        let mut operand = |index: usize| {
            let range = match &inst.operands[index] {
                Value::Inst(id) => ranges[id],
                other => Interval::point(integer_constant(editor, format, other, inst.flags)?),
            };
            whole = whole.union(range);
            Some(range)
        };
        let range = match role {
            Role::Leaf(op) => leaf_range(editor, op, &inst.operands[0])?,
            Role::Arithmetic(BinaryOp::Add) => operand(0)?.plus(operand(1)?)?,
            Role::Arithmetic(BinaryOp::Sub) => operand(0)?.minus(operand(1)?)?,
            Role::Arithmetic(_) => operand(0)?.times(operand(1)?)?,
            Role::Negation => Interval::point(0).minus(operand(0)?)?,
            Role::Conversion(_) => operand(0)?,
            Role::Compare(_) => operand(0)?.union(operand(1)?),
        };
        whole = whole.union(range);
        ranges.insert(id, range);
    }
    Some(whole)
}

fn leaf_range(editor: &Editor, op: CastOp, source: &Value) -> Option<Interval> {
    Interval::of_type(editor.type_of(source).int_width()?, sign_of(op))
}

fn integer_constant(editor: &Editor, format: Format, value: &Value, user: Flags) -> Option<i128> {
    let bits = value.uniform_bits().filter(|bits| *bits != format.sign_mask() || user.contains(Flags::NSZ))?;
    let integer = float::to_int(format, &bits, Sign::Signed, i128::BITS)?;
    let integral = float::compare(format, &float::from_int(format, &integer, Sign::Signed), &bits)?.is_eq();
    integer.to_i128().filter(|_| editor.context.meets(Guard::ConstantIsIntegral, integral))
}

fn integer_type(editor: &Editor, range: Interval, format: Format) -> Option<Type> {
    let (context, width) = (&editor.context, range.signed_width() + 1);
    if width > MAX_WIDTH || !context.meets(Guard::RangeIsExact, width < format.precision()) {
        return None;
    }
    let holds_range = |candidate: &u32| context.meets(Guard::TypeHoldsRange, *candidate >= width);
    let legal = context.layout.legal_widths().iter().copied().filter(holds_range).min();
    legal.or_else(|| [32, 64].into_iter().find(holds_range)).map(Type::Int)
}

fn convert(editor: &mut Editor, group: &Group, format: Format, ty: &Type) {
    let width = ty.int_width().expect("the type is an integer");
    let mut integers: FxHashMap<InstId, Value> = FxHashMap::default();
    for &(id, role) in group {
        let Inst { op, operands, ty: result, .. } = editor[id].clone();
        let operand = |index: usize| match &operands[index] {
            Value::Inst(id) => integers[id].clone(),
            constant => {
                let value = integer_constant(editor, format, constant, Flags::NSZ).expect("the range is known");
                Constant::int(Bits::from_i128(width, value)).into()
            }
        };
        let integer = match role {
            Role::Leaf(op) => editor.resize(id, operands[0].clone(), ty, sign_of(op)),
            Role::Arithmetic(op) => editor.binary(id, Op::Binary(op), operand(0), operand(1)),
            Role::Negation => editor.binary(id, Op::Binary(BinaryOp::Sub), Constant::zero(ty).into(), operand(0)),
            Role::Conversion(op) => editor.resize(id, operand(0), &result, sign_of(op)),
            Role::Compare(predicate) => {
                editor.build(id, Inst::new(Op::ICmp(predicate), result, [operand(0), operand(1)]))
            }
        };
        cite_lemmas(editor, role, &op);
        integers.insert(id, integer);
    }
    // A root may feed a leaf of its own group. Users go first, so that its uses are all in place by its turn.
    for &(id, role) in group.iter().rev() {
        if role.is_root() && !editor.is_erased(id) {
            editor.replace(id, integers[&id].clone());
        }
        editor.erase_if_unused(id);
    }
}

fn cite_lemmas(editor: &mut Editor, role: Role, op: &Op) {
    let name = match op {
        Op::FCmp(predicate) => format!("fcmp-{predicate}"),
        _ => op.keyword().into_owned(),
    };
    editor.context.cite(format!("integer-{name}"));
    match role {
        Role::Leaf(_) => return,
        Role::Arithmetic(op) => editor.context.cite(format!("{op}-cannot-wrap")),
        Role::Negation => editor.context.cite("sub-cannot-wrap"),
        Role::Conversion(_) | Role::Compare(_) => {}
    }
    editor.context.cite(format!("{name}-ignores-zero-sign"));
}
