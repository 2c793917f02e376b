//! Undoes the regrouping of a float reduction into lanes.
//!
//! The partial sums or products are equal over the reals to one that takes the lanes in order, which `reassoc`
//! allows. Partial extremes are equal to it exactly. The target that computes that one can be checked bit for bit.

use itertools::Itertools;

use crate::analysis::recurrence::{Analysis, Body, Kind};
use crate::ir::{Constant, DataLayout, Flags, FloatOp, Function, Inst, InstId, Intrinsic, Op, Type, Value};
use crate::num::Bits;
use crate::semantics::Side;

/// A vector of partial results.
struct Part {
    phi: InstId,
    /// All that the phi reaches in its loop, in order. The last is fed back.
    members: Vec<InstId>,
}

/// A call that reduces to one float the partial results of a loop.
struct Regrouped {
    kind: Kind,
    start: Value,
    /// If every link may be skipped: what the joins then do to the start.
    idle: Option<Inst>,
    parts: Vec<Part>,
    /// The instructions after the loop, the call first.
    joins: Vec<InstId>,
    index: usize,
}

/// The target with its reductions in order, and the flags that this leans on; `None` if it has none to undo.
pub fn in_order(source: Side, target: Side) -> Option<(Function, Flags)> {
    let (function, layout) = (target.function, DataLayout::of(target.module));
    let is_root = |&id: &InstId| {
        function[id].op.intrinsic().is_some()
            && matches!(function[id].ty, Type::Float(_))
            && kind_of(&function[id]).is_some()
    };
    let roots = Some(function.inst_ids().filter(is_root).collect_vec()).filter(|roots| !roots.is_empty())?;
    let (analysis, mut ordered, mut flags) = (Analysis::new(function, &layout), function.clone(), None);
    for found in roots.into_iter().filter_map(|root| Regrouped::of(&analysis, root)) {
        let needed = found.parts.iter().flat_map(|part| &part.members).map(|&id| needs(&function[id].op));
        let mut insts = source.function.inst_ids().map(|id| &source.function[id]);
        let is_alike =
            |inst: &Inst| family(&inst.op) == Some(found.kind) && *inst.ty.scalar() == function[found.joins[0]].ty;
        if is_extreme(found.kind) || insts.all(|inst| !is_alike(inst) || inst.flags.contains(needs(&inst.op))) {
            found.serialize(&analysis.body(found.index).ok()?, &mut ordered);
            flags = Some(needed.fold(flags.unwrap_or(Flags::empty()), |all, flags| all | flags));
        }
    }
    Some((ordered, flags?))
}

fn is_extreme(kind: Kind) -> bool {
    kind.intrinsic().is_some()
}

/// The kind of float reduction that this may be a link or a join of.
fn family(op: &Op) -> Option<Kind> {
    use Kind::*;
    Some(match (op.intrinsic(), Kind::of(op)) {
        (Some(Intrinsic::ReduceFAdd), _) | (_, Some((FAdd | FMulAdd, _))) => FAdd,
        (Some(Intrinsic::ReduceFMul), _) => FMul,
        (Some(Intrinsic::ReduceFMin), _) => FMin,
        (Some(Intrinsic::ReduceFMax), _) => FMax,
        (Some(Intrinsic::ReduceFMinimum), _) => Minimum,
        (Some(Intrinsic::ReduceFMaximum), _) => Maximum,
        (_, Some((kind @ (FMul | FMin | FMax | Minimum | Maximum | MinimumNum | MaximumNum), _))) => kind,
        _ => return None,
    })
}

/// As [`family`], if the instruction may be regrouped and promises nothing but by its flags.
fn kind_of(inst: &Inst) -> Option<Kind> {
    let is_bare = inst.op.call().is_none_or(|call| {
        call.bundles.is_empty() && call.attrs.params.iter().chain([&call.attrs.result]).all(|attrs| attrs.0.is_empty())
    });
    family(&inst.op).filter(|_| is_bare && inst.flags.contains(needs(&inst.op)))
}

fn needs(op: &Op) -> Flags {
    match family(op) {
        _ if *op == Op::Float(FloatOp::FDiv) => Flags::REASSOC | Flags::ARCP,
        Some(Kind::FAdd | Kind::FMul) => Flags::REASSOC,
        _ => Flags::empty(),
    }
}

/// The loop of one block that feeds a value back, and the phi that takes it.
type Carrier = (usize, InstId);

fn carrier(analysis: &Analysis, id: InstId) -> Option<Carrier> {
    let bodies = (0..analysis.loops.all.len()).filter_map(|index| Some((index, analysis.body(index).ok()?)));
    let mut bodies = bodies.filter(|(_, body)| body.header == body.latch && body.contains(id));
    bodies.find_map(|(index, body)| Some((index, body.phis().find(|&phi| body.fed_back(phi).inst() == Some(id))?)))
}

/// The instructions that join the lanes of some loop's values into the root, and the carriers of those values.
fn joins_under(analysis: &Analysis, root: InstId, kind: Kind) -> Option<(Vec<InstId>, Vec<Carrier>)> {
    let function = analysis.function;
    let (mut joins, mut carriers, mut extracted, mut pending) = (Vec::new(), Vec::new(), Vec::new(), vec![root]);
    let mut reductions = 0;
    while let Some(id) = pending.pop() {
        let inst = &function[id];
        let operands = match (&inst.op, carrier(analysis, id)) {
            (_, Some(carrier)) if inst.ty.is_vector() => {
                carriers.push(carrier);
                continue;
            }
            _ if joins.contains(&id) && is_extreme(kind) => continue,
            _ if joins.contains(&id) => return None,
            (Op::Phi, _) if inst.operands.len() == 1 => &inst.operands[..],
            (Op::ExtractElement, _) if is_extreme(kind) => {
                extracted.push((&inst.operands[0], inst.operands[1].uniform_bits()?.to_u64()?));
                &inst.operands[..1]
            }
            _ if kind_of(inst) != Some(kind) => return None,
            (op, _) if Kind::of(op).is_none() => {
                reductions += 1;
                inst.operands.last().filter(|_| id == root).map(std::slice::from_ref)?
            }
            (op, _) if is_extreme(kind) || kind.operator().as_ref() == Some(op) => &inst.operands[..],
            _ => return None,
        };
        joins.push(id);
        pending.extend(operands.iter().map(Value::inst).collect::<Option<Vec<_>>>()?);
    }
    let takes_every_lane = reductions == 1 || {
        let vector = extracted.iter().map(|it| it.0).all_equal_value().ok()?;
        extracted.iter().map(|it| it.1).sorted().eq(0..function.type_of(vector).element_count()?)
    };
    takes_every_lane.then_some((joins, carriers))
}

impl Regrouped {
    fn of(analysis: &Analysis, root: InstId) -> Option<Regrouped> {
        let function = analysis.function;
        let kind = kind_of(&function[root])?;
        let (joins, carriers) = joins_under(analysis, root, kind)?;
        let index = carriers.iter().map(|carrier| carrier.0).all_equal_value().ok()?;
        let body = analysis.body(index).ok()?;
        let parts = body.phis().filter(|&phi| carriers.contains(&(index, phi)));
        let parts = parts.map(|phi| Part::of(&body, phi, kind, &joins)).collect::<Option<Vec<_>>>()?;
        let links = parts.iter().flat_map(|part| &part.members).filter(|&&id| function[id].op != Op::Select);
        let common = links.fold(Flags::FAST, |common, &id| common & function[id].flags);
        let are_joins_plain = joins.iter().all(|&id| common.contains(function[id].flags) && !body.contains(id))
            && joins[1..].iter().all(|&id| body.users(id).iter().all(|user| joins.contains(user)));
        let mut idle = None;
        let start = if is_extreme(kind) {
            // A signaling NaN makes the order of `minnum` matter, and only `nsz` on every link frees the last zero.
            let is_ordered = matches!(kind, Kind::FMin | Kind::FMax) && !common.contains(Flags::NNAN);
            let members = parts.iter().flat_map(|part| &part.members);
            let are_alike =
                members.into_iter().all(|&id| function[id].op != Op::Select && function[id].flags == common);
            let start = parts.iter().map(|part| body.start(part.phi)).all_equal_value().ok()?;
            splat_of(function, start).filter(|_| are_alike && !is_ordered)?
        } else {
            let identity = kind.identity(&function[root].ty)?;
            let may_be_plus_zero = kind == Kind::FAdd && common.contains(Flags::NSZ);
            let is_identity =
                |bits: Option<Bits>| bits.is_some_and(|bits| bits == identity || may_be_plus_zero && bits.is_zero());
            let (start, rest) = first_lane(function, body.start(parts[0].phi))?;
            let others = parts[1..].iter().map(|part| body.start(part.phi)).chain([&function[root].operands[0]]);
            let others = rest.into_iter().chain(others.map(Value::uniform_bits)).collect_vec();
            if parts.iter().flat_map(|part| &part.members).any(|&id| function[id].op == Op::Select) {
                let flags = joins.iter().fold(Flags::empty(), |all, &id| all | function[id].flags);
                let neutral = others.iter().flatten().find(|&bits| *bits != identity).unwrap_or(&identity);
                let operands = [start.clone(), Constant::splat(&function[root].ty, neutral.clone()).into()];
                idle = Some(Inst::new(kind.operator()?, function[root].ty.clone(), operands).with_flags(flags));
            }
            (others.into_iter().all(is_identity) && parts.len() == carriers.len()).then_some(start)?
        };
        are_joins_plain.then_some(Regrouped { kind, start, idle, parts, joins, index })
    }

    fn serialize(&self, body: &Body, function: &mut Function) {
        let (ty, block) = (body[self.joins[0]].ty.clone(), body.header);
        let branch = function[block].insts.pop().expect("a block ends in a terminator");
        let phi = function.create(Inst::new(Op::Phi, ty.clone(), []));
        let mut running = Value::from(phi);
        for part in &self.parts {
            for lane in 0..body[part.phi].ty.lanes().expect("a part is a vector") {
                running = part.on_lane(function, body, lane, running);
            }
        }
        let start = self.idle.clone().map_or(self.start.clone(), |idle| {
            let (id, end) = (function.create(idle), function[body.entry].insts.len() - 1);
            function[body.entry].insts.insert(end, id);
            id.into()
        });
        function[phi].operands.extend([start, running.clone()]);
        function[phi].blocks.extend([body.entry, block]);
        function[block].insts.insert(0, phi);
        function[block].insts.push(branch);
        let uses = function.insts.iter_mut().flat_map(|inst| &mut inst.operands);
        uses.filter(|operand| operand.inst() == Some(self.joins[0])).for_each(|operand| *operand = running.clone());
        let is_replaced = |id: &InstId| {
            self.joins.contains(id) || self.parts.iter().any(|part| part.phi == *id || part.members.contains(id))
        };
        function.blocks.iter_mut().for_each(|block| block.insts.retain(|id| !is_replaced(id)));
    }
}

/// The first lane of a vector, and the bits of the others where they are constant.
fn first_lane(function: &Function, vector: &Value) -> Option<(Value, Vec<Option<Bits>>)> {
    let (first, base) = match vector.inst().map(|id| &function[id]) {
        Some(inst) if inst.op == Op::InsertElement && inst.operands[2].uniform_bits()?.is_zero() => {
            (inst.operands[1].clone(), inst.operands[0].constant()?)
        }
        _ => (vector.constant()?.element(0)?.into(), vector.constant()?),
    };
    Some((first, (1..base.ty().element_count()?).map(|lane| base.element(lane)?.uniform_bits()).collect()))
}

/// The scalar in every lane of a vector.
fn splat_of(function: &Function, vector: &Value) -> Option<Value> {
    let Some(inst) = vector.inst().map(|id| &function[id]) else {
        return vector.uniform_bits().and(vector.constant()?.element(0)).map(Value::from);
    };
    matches!(&inst.op, Op::Shuffle(mask) if mask.iter().all(|&lane| lane == Some(0))).then_some(())?;
    Some(first_lane(function, &inst.operands[0])?.0)
}

impl Part {
    fn of(body: &Body, phi: InstId, kind: Kind, joins: &[InstId]) -> Option<Part> {
        let mut members = Vec::new();
        for id in body.insts().filter(|&id| id != phi) {
            let is_running =
                |operand: &Value| operand.inst().is_some_and(|used| used == phi || members.contains(&used));
            let (inst, running) = (&body[id], body[id].operands.iter().positions(is_running).collect_vec());
            let is_member = match (&running[..], Kind::of(&inst.op)) {
                ([], _) => continue,
                ([position], Some((_, positions))) => positions.contains(position) && kind_of(inst) == Some(kind),
                (running, _) => inst.op == Op::Select && running == [1, 2],
            };
            is_member.then_some(())?;
            members.push(id);
        }
        let last = *members.last().filter(|&&last| body.fed_back(phi).inst() == Some(last))?;
        let stays = |id: &InstId| body.users(*id).iter().all(|user| members.contains(user));
        let only_joins = body.users(last).iter().all(|user| *user == phi || joins.contains(user));
        let is_closed = members.iter().chain([&phi]).filter(|&&id| id != last).all(stays);
        (is_closed && only_joins && body[phi].flags.is_empty()).then_some(Part { phi, members })
    }

    /// Appends what the part does to one lane, but to the running value. Gives the result.
    fn on_lane(&self, function: &mut Function, body: &Body, lane: u32, running: Value) -> Value {
        let mut scalars = vec![(self.phi, running)];
        for &id in &self.members {
            let inst = &body[id];
            let scalar = |operand: &Value| {
                let ty = body.function().type_of(operand);
                let extract = Inst::new(
                    Op::ExtractElement,
                    ty.scalar().clone(),
                    [operand.clone(), Constant::int(Bits::new(32, lane.into())).into()],
                );
                match scalars.iter().find(|(member, _)| operand.inst() == Some(*member)) {
                    Some((_, scalar)) => scalar.clone(),
                    None if ty.is_vector() => function.append(body.header, extract).into(),
                    None => operand.clone(),
                }
            };
            let (operands, ty): (Vec<Value>, Type) =
                (inst.operands.iter().map(scalar).collect(), inst.ty.scalar().clone());
            let op = inst.op.intrinsic().map_or(inst.op.clone(), |called| {
                Op::call_intrinsic(called, ty.clone(), vec![ty.clone(); operands.len()])
            });
            let copy = Inst { span: inst.span, ..Inst::new(op, ty, operands).with_flags(inst.flags) };
            scalars.push((id, function.append(body.header, copy).into()));
        }
        scalars.pop().expect("a part has members").1
    }
}
