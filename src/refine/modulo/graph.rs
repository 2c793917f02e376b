//! A function's float arithmetic as a graph over single lanes, with hashes that find each node's like in another.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Constant, Flags, FloatOp, Function, Inst, InstId, Intrinsic, Op, Type, Value};
use crate::num::{Bits, Format, float};
use crate::semantics::digest;

pub type NodeId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Anything that is no arithmetic.
    Leaf,
    /// A finite number.
    Constant(Bits),
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `fma` or `fmuladd`.
    Fused(Intrinsic),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hashes {
    /// Blind to flags. Equal shapes in two functions are only a guess that their values are equal.
    pub shape: u64,
    /// Within one function, values with equal identities can stand for each other.
    pub identity: u64,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub operands: SmallVec<[NodeId; 3]>,
    pub flags: Flags,
    pub format: Format,
    pub hashes: Hashes,
    /// Its value where each leaf has a number that follows from its shape.
    pub estimate: f64,
    /// What the estimate's size would be if nothing cancelled. Rounding can move it in proportion to this.
    pub bulk: f64,
    /// The value and lane that hold it; none inside a reduction.
    pub place: Option<(Value, u32)>,
    /// The instruction of the function as written that computes it.
    pub inst: Option<InstId>,
}

#[derive(Default)]
pub struct Graph {
    /// Operands come first.
    pub nodes: Vec<Node>,
    lanes: FxHashMap<Value, Vec<NodeId>>,
    /// Of the instructions that give no float.
    others: FxHashMap<InstId, Hashes>,
    /// By shape: the places where an instruction that is not pure ran.
    occurrences: FxHashMap<u64, Vec<(BlockId, usize)>>,
    effects: usize,
}

impl Node {
    /// The share by which a few rounded constants may move it.
    pub fn error(&self) -> f64 {
        0.5f64.powi(self.format.precision().min(48) as i32 - 5)
    }
}

impl Kind {
    pub fn of(op: &Op) -> Option<Kind> {
        Some(match (op, op.intrinsic()) {
            (Op::FNeg, _) => Kind::Negate,
            (Op::Float(FloatOp::FAdd), _) | (_, Some(Intrinsic::ReduceFAdd)) => Kind::Add,
            (Op::Float(FloatOp::FSub), _) => Kind::Subtract,
            (Op::Float(FloatOp::FMul), _) | (_, Some(Intrinsic::ReduceFMul)) => Kind::Multiply,
            (Op::Float(FloatOp::FDiv), _) => Kind::Divide,
            (_, Some(fused @ (Intrinsic::Fma | Intrinsic::FMulAdd))) => Kind::Fused(fused),
            _ => return None,
        })
    }

    /// The scalar operation.
    pub fn op(&self, ty: &Type) -> Op {
        match self {
            Kind::Negate => Op::FNeg,
            Kind::Add => Op::Float(FloatOp::FAdd),
            Kind::Subtract => Op::Float(FloatOp::FSub),
            Kind::Multiply => Op::Float(FloatOp::FMul),
            Kind::Divide => Op::Float(FloatOp::FDiv),
            Kind::Fused(intrinsic) => Op::call_intrinsic(*intrinsic, ty.clone(), vec![ty.clone(); 3]),
            Kind::Leaf | Kind::Constant(_) => unreachable!("it has no operands to compute it from"),
        }
    }
}

pub fn is_reduction(op: &Op) -> bool {
    matches!(op.intrinsic(), Some(Intrinsic::ReduceFAdd | Intrinsic::ReduceFMul))
}

fn follows_from_operands(inst: &Inst) -> bool {
    use Op::*;
    let is_over_floats =
        || inst.ty.is_floating() && inst.op.call().is_some_and(|call| !call.ty.params.iter().any(Type::is_pointer));
    matches!(
        inst.op,
        Binary(_)
            | Float(_)
            | FNeg
            | ICmp(_)
            | FCmp(_)
            | Cast(_)
            | Select
            | GetElementPtr(_)
            | ExtractElement
            | InsertElement
            | Shuffle(_)
            | ExtractValue(_)
            | InsertValue(_)
    ) || inst.op.intrinsic().is_some() && is_over_floats()
}

impl Hashes {
    pub fn of(value: impl std::hash::Hash) -> Hashes {
        let hash = digest(value);
        Hashes { shape: hash, identity: hash }
    }

    fn over(shape: u64, identity: u64, operands: &[Hashes], commuting: usize) -> Hashes {
        let combine = |head: u64, part: fn(&Hashes) -> u64| {
            let mut parts: SmallVec<[u64; 3]> = operands.iter().map(part).collect();
            parts[..commuting].sort_unstable();
            digest((head, parts))
        };
        Hashes { shape: combine(shape, |each| each.shape), identity: combine(identity, |each| each.identity) }
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    /// Adds an instruction, after its operands. Gives the lanes of arithmetic that it computes.
    pub fn add(&mut self, function: &Function, block: BlockId, id: InstId) -> Vec<NodeId> {
        let inst = &function[id];
        let Some(format) = inst.ty.format() else {
            let hashes = self.opaque(function, block, id);
            self.others.insert(id, hashes);
            return Vec::new();
        };
        let Some(kind) = Kind::of(&inst.op) else {
            let lanes = self.moved(function, inst).unwrap_or_else(|| {
                let hashes = self.opaque(function, block, id);
                self.leaves(&id.into(), &inst.ty, format, |lane| Hashes::over(lane.into(), lane.into(), &[hashes], 0))
            });
            self.set_lanes(id, lanes);
            return Vec::new();
        };
        let count = inst.op.call().map_or(inst.operands.len(), |call| call.argument_count());
        let operands: Vec<_> = inst.operands[..count].iter().map(|operand| self.lanes(function, operand)).collect();
        let mut compute = |operands: &[NodeId]| self.operation(kind.clone(), inst.flags, operands, Some(id));
        let lanes: Vec<NodeId> = if is_reduction(&inst.op) {
            vec![operands[1].iter().fold(operands[0][0], |sum, &lane| compute(&[sum, lane]))]
        } else {
            let across = |lane: usize| operands.iter().map(|lanes| lanes[lane]).collect::<Vec<_>>();
            (0..operands[0].len()).map(|lane| compute(&across(lane))).collect()
        };
        (0..).zip(&lanes).for_each(|(lane, &node)| self.nodes[node].place = Some((id.into(), lane)));
        self.set_lanes(id, lanes.clone());
        lanes
    }

    pub fn set_lanes(&mut self, id: InstId, lanes: Vec<NodeId>) {
        self.lanes.insert(id.into(), lanes);
    }

    pub fn operation(&mut self, kind: Kind, flags: Flags, operands: &[NodeId], inst: Option<InstId>) -> NodeId {
        let x = |position: usize| self[operands[position]].estimate;
        let size = |position: usize| self[operands[position]].bulk;
        let (estimate, bulk, commuting) = match kind {
            Kind::Negate => (-x(0), size(0), 0),
            Kind::Add => (x(0) + x(1), size(0) + size(1), 2),
            Kind::Subtract => (x(0) - x(1), size(0) + size(1), 0),
            Kind::Multiply => (x(0) * x(1), size(0) * size(1), 2),
            Kind::Divide => (x(0) / x(1), size(0) / x(1).abs(), 0),
            _ => (x(0) * x(1) + x(2), size(0) * size(1) + size(2), 2),
        };
        let below: SmallVec<[Hashes; 3]> = operands.iter().map(|&operand| self[operand].hashes).collect();
        let hashes = Hashes::over(digest(&kind), digest((&kind, flags)), &below, commuting);
        let format = self[operands[0]].format;
        self.push(Node { kind, operands: operands.into(), flags, format, hashes, estimate, bulk, place: None, inst })
    }

    pub fn constant(&mut self, format: Format, bits: Bits) -> NodeId {
        let (hashes, estimate) = (Hashes::of((format, &bits)), float::to_f64(format, &bits));
        let place = Some((Constant::splat(&Type::Float(format), bits.clone()).into(), 0));
        let (kind, operands, flags) = (Kind::Constant(bits), SmallVec::new(), Flags::empty());
        self.push(Node { kind, operands, flags, format, hashes, estimate, bulk: estimate.abs(), place, inst: None })
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn leaves(&mut self, value: &Value, ty: &Type, format: Format, hashes: impl Fn(u32) -> Hashes) -> Vec<NodeId> {
        let leaf = |lane: u32| {
            let constant = value
                .constant()
                .and_then(|whole| ty.lanes().map_or(Some(whole.clone()), |_| whole.element(lane.into())));
            let bits = constant.as_ref().and_then(Constant::uniform_bits);
            if let Some(bits) = bits.filter(|bits| float::to_rational(format, bits).is_some()) {
                return self.constant(format, bits);
            }
            let hashes = constant.map_or_else(|| hashes(lane), Hashes::of);
            // Near one, so that long products stay in range.
            let estimate = 0.7 + 0.7 * (hashes.shape as f64 / u64::MAX as f64);
            let (operands, flags, place) = (SmallVec::new(), Flags::empty(), Some((value.clone(), lane)));
            self.push(Node {
                kind: Kind::Leaf,
                operands,
                flags,
                format,
                hashes,
                estimate,
                bulk: estimate,
                place,
                inst: None,
            })
        };
        (0..ty.lanes().unwrap_or(1)).map(leaf).collect()
    }

    fn lanes(&mut self, function: &Function, value: &Value) -> Vec<NodeId> {
        if !self.lanes.contains_key(value) {
            let ty = function.type_of(value);
            let lanes = self.leaves(value, ty, ty.format().expect("it is a float"), |lane| Hashes::of((value, lane)));
            self.lanes.insert(value.clone(), lanes);
        }
        self.lanes[value].clone()
    }

    /// The lanes of an instruction that only moves them.
    fn moved(&mut self, function: &Function, inst: &Inst) -> Option<Vec<NodeId>> {
        let index = |position: usize| usize::try_from(inst.operands[position].uniform_bits()?.to_u64()?).ok();
        match &inst.op {
            Op::ExtractElement => Some(vec![*self.lanes(function, &inst.operands[0]).get(index(1)?)?]),
            Op::InsertElement => {
                let mut lanes = self.lanes(function, &inst.operands[0]);
                *lanes.get_mut(index(2)?)? = self.lanes(function, &inst.operands[1])[0];
                Some(lanes)
            }
            Op::Shuffle(mask) => {
                let both = [0, 1].map(|position| self.lanes(function, &inst.operands[position])).concat();
                let poison = self.lanes(function, &Constant::poison(inst.ty.scalar()).into())[0];
                Some(mask.iter().map(|lane| lane.map_or(poison, |lane| both[lane as usize])).collect())
            }
            _ => None,
        }
    }

    fn hashes(&mut self, function: &Function, value: &Value) -> Hashes {
        if function.type_of(value).format().is_none() {
            return value.inst().and_then(|id| self.others.get(&id).copied()).unwrap_or_else(|| Hashes::of(value));
        }
        let lanes: Vec<Hashes> = self.lanes(function, value).into_iter().map(|lane| self[lane].hashes).collect();
        Hashes::over(0, 0, &lanes, 0)
    }

    fn opaque(&mut self, function: &Function, block: BlockId, id: InstId) -> Hashes {
        let inst = &function[id];
        let operands = if inst.op == Op::Phi { &[][..] } else { &inst.operands };
        let operands: Vec<Hashes> = operands.iter().map(|operand| self.hashes(function, operand)).collect();
        let is_plain_load = matches!(&inst.op, Op::Load(access) if access.is_plain());
        let shape = match inst.op.call() {
            Some(call) => digest((&call.callee, &inst.ty)),
            None if is_plain_load => digest(&inst.ty),
            None => digest((&inst.op, &inst.ty)),
        };
        let annotated = (!inst.metadata.iter().all(|(kind, _)| matches!(&**kind, "dbg" | "tbaa"))).then_some(id);
        let hashes = Hashes::over(shape, digest((&inst.op, &inst.ty, inst.flags, annotated)), &operands, 0);
        if follows_from_operands(inst) {
            return hashes;
        }
        // Two loads are alike only if nothing but loads and arithmetic runs between them.
        self.effects += usize::from(!is_plain_load);
        let (here, earlier) = ((block, self.effects), self.occurrences.entry(hashes.shape).or_default());
        if earlier.last() != Some(&here) {
            earlier.push(here);
        }
        Hashes::over(earlier.len() as u64, digest(here), &[hashes], 0)
    }
}
