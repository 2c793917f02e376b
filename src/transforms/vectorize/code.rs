//! Appends instructions to the new blocks of one loop.

use rustc_hash::FxHashMap;

use crate::ir::{
    BinaryOp, BlockId, CastOp, Constant, ConstantKind, Flags, Function, Inst, InstId, IntPredicate, Intrinsic, Op,
    Span, Type, Value,
};
use crate::num::{Bits, Sign};
use crate::transforms::fold::{combined, converted, extension};

pub struct Code<'a> {
    pub function: &'a mut Function,
    /// Where the next instruction goes.
    pub block: BlockId,
    pub lanes: u32,
    pub span: Span,
    /// What stands for each value of an earlier loop.
    pub renamed: &'a FxHashMap<InstId, Value>,
}

pub fn number(width: u32, value: impl Into<i128>) -> Value {
    Constant::int(Bits::from_i128(width, value.into())).into()
}

impl Code<'_> {
    pub fn type_of(&self, value: &Value) -> Type {
        self.function.type_of(value).clone()
    }

    pub fn vector_of(&self, scalar: &Type) -> Type {
        Type::vector(self.lanes, scalar.clone())
    }

    pub fn add_block(&mut self, name: &str) -> BlockId {
        self.function.add_block(Some(name.into()))
    }

    fn rename(&self, value: Value) -> Value {
        value.inst().and_then(|id| self.renamed.get(&id)).cloned().unwrap_or(value)
    }

    pub fn append(&mut self, mut inst: Inst) -> Value {
        inst.operands = inst.operands.into_iter().map(|operand| self.rename(operand)).collect();
        self.function.append(self.block, Inst { span: self.span, ..inst }).into()
    }

    pub fn emit<const N: usize>(&mut self, op: Op, ty: Type, operands: [Value; N]) -> Value {
        self.append(Inst::new(op, ty, operands))
    }

    /// Names a value that has no name yet.
    pub fn named(&mut self, name: &str, value: Value) -> Value {
        if let Some(id) = value.inst().filter(|&id| self.function[self.block].insts.last() == Some(&id)) {
            self.function[id].name.get_or_insert_with(|| name.into());
        }
        value
    }

    /// Goes before all that is no phi.
    pub fn phi(&mut self, block: BlockId, name: &str, incoming: Vec<(Value, BlockId)>) -> InstId {
        let (values, blocks): (Vec<_>, Vec<_>) =
            incoming.into_iter().map(|(value, from)| (self.rename(value), from)).unzip();
        let phi = Inst::new(Op::Phi, self.type_of(&values[0]), values).with_blocks(blocks);
        let id = self.function.create(Inst { name: Some(name.into()), span: self.span, ..phi });
        let position = self.function[block].insts.iter().take_while(|&&id| self.function[id].op == Op::Phi).count();
        self.function[block].insts.insert(position, id);
        id
    }

    pub fn feed(&mut self, phi: InstId, value: Value, from: BlockId) {
        self.function[phi].operands.push(value);
        self.function[phi].blocks.push(from);
    }

    pub fn branch(&mut self, condition: Option<Value>, targets: &[BlockId]) {
        self.append(Inst::new(Op::Br, Type::Void, condition).with_blocks(targets.iter().copied()));
    }

    /// Folds constants, and leaves out adding zero and multiplying by one.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let is = |value: &Value, test: fn(&Bits) -> bool| value.uniform_bits().is_some_and(|bits| test(&bits));
        match (op, a.constant().zip(b.constant()).and_then(|(a, b)| combined(&Op::Binary(op), a, b))) {
            (_, Some(folded)) => folded.into(),
            (BinaryOp::Add | BinaryOp::Sub, _) if is(&b, Bits::is_zero) => a,
            (BinaryOp::Mul | BinaryOp::UDiv, _) if is(&b, Bits::is_one) => a,
            (BinaryOp::Add, _) if is(&a, Bits::is_zero) => b,
            _ => self.emit(Op::Binary(op), self.type_of(&a), [a, b]),
        }
    }

    pub fn not(&mut self, truth: Value) -> Value {
        let ones = Constant::splat(&self.type_of(&truth), Bits::from_bool(true));
        self.binary(BinaryOp::Xor, truth, ones.into())
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.emit(Op::ICmp(predicate), Type::BOOL, [a, b])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select, self.type_of(&then), [condition, then, otherwise])
    }

    pub fn call(&mut self, intrinsic: Intrinsic, flags: Flags, ty: Type, operands: Vec<Value>) -> Value {
        let op =
            Op::call_intrinsic(intrinsic, ty.clone(), operands.iter().map(|operand| self.type_of(operand)).collect());
        self.append(Inst::new(op, ty, operands).with_flags(flags))
    }

    pub fn resize(&mut self, value: Value, width: u32, sign: Sign) -> Value {
        let from = self.type_of(&value);
        let cast = match from.int_width() {
            Some(own) if own == width => return value,
            Some(own) => {
                if own < width {
                    extension(sign)
                } else {
                    CastOp::Trunc
                }
            }
            None => CastOp::PtrToInt,
        };
        let ty = from.with_scalar(Type::Int(width));
        match value.constant().filter(|_| cast != CastOp::PtrToInt).and_then(|constant| converted(cast, constant, &ty))
        {
            Some(folded) => folded.into(),
            None => self.emit(Op::Cast(cast), ty, [value]),
        }
    }

    /// A value that is neither undef nor poison.
    pub fn freeze(&mut self, value: Value) -> Value {
        let is_defined = match &value {
            Value::Const(constant) => {
                matches!(constant.kind(), ConstantKind::Bits(_) | ConstantKind::Zero | ConstantKind::Global(_))
            }
            Value::Param(index) => self.function.attrs.params[*index as usize].has("noundef"),
            Value::Inst(id) => self.function[*id].op == Op::Freeze,
        };
        if is_defined { value } else { self.emit(Op::Freeze, self.type_of(&value), [value]) }
    }

    pub fn extract(&mut self, vector: Value, lane: u32) -> Value {
        self.emit(Op::ExtractElement, self.type_of(&vector).scalar().clone(), [vector, number(32, lane)])
    }

    pub fn insert(&mut self, vector: Value, scalar: Value, lane: u32) -> Value {
        let ty = self.type_of(&vector);
        let Some((whole, part)) = vector.constant().zip(scalar.constant()) else {
            return self.emit(Op::InsertElement, ty, [vector, scalar, number(32, lane)]);
        };
        let element =
            |index: u32| if index == lane { part.clone() } else { whole.element(index.into()).expect("a lane") };
        Constant::new(ty, ConstantKind::Aggregate((0..self.lanes).map(element).collect())).into()
    }

    /// A vector that is poison but for one lane.
    pub fn alone(&mut self, scalar: Value, lane: u32) -> Value {
        self.insert(Constant::poison(&self.vector_of(&self.type_of(&scalar))).into(), scalar, lane)
    }

    pub fn shuffle(&mut self, first: Value, second: Option<Value>, mask: impl Iterator<Item = u32>) -> Value {
        let ty = self.type_of(&first);
        let second = second.unwrap_or_else(|| Constant::poison(&ty).into());
        self.emit(Op::Shuffle(mask.map(Some).collect()), ty, [first, second])
    }

    pub fn splat(&mut self, scalar: Value) -> Value {
        if let Some(constant) = scalar.constant() {
            let lanes = vec![constant.clone(); self.lanes as usize];
            return Constant::new(self.vector_of(constant.ty()), ConstantKind::Aggregate(lanes)).into();
        }
        let first = self.alone(scalar, 0);
        let splat = self.shuffle(first, None, std::iter::repeat_n(0, self.lanes as usize));
        self.named("broadcast.splat", splat)
    }
}
