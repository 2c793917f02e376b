//! Instructions and their operands.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    BinaryOp, BlockId, CallAttrs, CastOp, Constant, DebugRecord, Flags, FloatOp, FloatPredicate, FunctionType, InstId,
    IntPredicate, Intrinsic, Metadata, Name, Span, Type,
};
use crate::num::Bits;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Param(u32),
    Inst(InstId),
    Const(Constant),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    /// Of the result.
    pub ty: Type,
    /// In the order of the text, unless the [`Op`] says otherwise.
    pub operands: SmallVec<[Value; 2]>,
    /// A terminator's successors in the order of the text, or the block of each of a phi's operands.
    pub blocks: SmallVec<[BlockId; 2]>,
    /// As written, numbers too. The printer numbers what has none and keeps names unique.
    pub name: Option<Name>,
    /// Attachments such as `!range`, by kind.
    pub metadata: Vec<(Name, Metadata)>,
    /// The debug records that stand before it. They are no uses of the values that they name.
    pub debug: Vec<DebugRecord>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    Float(FloatOp),
    FNeg,
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Cast(CastOp),
    Select,
    Freeze,
    Phi,
    ExtractElement,
    InsertElement,
    /// Two operands and this mask, in which `None` is a poison lane.
    Shuffle(Arc<[Option<u32>]>),
    ExtractValue(Arc<[u32]>),
    InsertValue(Arc<[u32]>),
    /// The count is the only operand, if it is written.
    Alloca {
        element: Type,
        align: Option<u64>,
        inalloca: bool,
        swifterror: bool,
    },
    Load(MemoryAccess),
    /// Value, pointer.
    Store(MemoryAccess),
    /// Over this source element type.
    GetElementPtr(Type),
    /// The operation's keyword. Pointer, value.
    AtomicRmw(Name, MemoryAccess),
    /// Pointer, expected value, new value.
    CmpXchg {
        access: MemoryAccess,
        failure_ordering: Name,
        weak: bool,
    },
    Fence(Arc<Atomic>),
    /// The arguments, then each bundle's operands, then the pointer of an indirect callee.
    Call(Arc<Call>),
    /// Operands as for a call. Blocks: normal, unwind.
    Invoke(Arc<Call>),
    /// The operands are the clauses: a filter if of array type, else a catch.
    LandingPad {
        cleanup: bool,
    },
    Resume,
    Ret,
    /// No operand and one block, or a condition and two.
    Br,
    /// The operand is the value tested. Blocks: the default, then one for each of these cases.
    Switch(Arc<[Bits]>),
    Unreachable,
    Other(Arc<OtherInst>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    /// `None` is the type's ABI alignment.
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: Option<Arc<Atomic>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Name,
    pub scope: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Callee,
    pub ty: Arc<FunctionType>,
    /// With attribute groups expanded, and one entry in `params` for each argument.
    pub attrs: CallAttrs,
    /// `tail`, `musttail` or `notail`.
    pub tail: Option<Name>,
    /// As written; `None` is C's.
    pub convention: Option<Name>,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// The printer mangles its name from the call's type, and declares it if the module does not.
    Intrinsic(Intrinsic),
    /// A function by name, or an intrinsic that [`Intrinsic`] does not list.
    Global(Name),
    Indirect,
    /// Inline assembly, as written.
    Asm(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Name,
    pub operand_count: usize,
}

/// An instruction with no model: `va_arg`, `indirectbr`, `callbr`, and the funclet family.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OtherInst {
    pub keyword: Name,
    pub terminator: bool,
    /// The text after the keyword.
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(Name),
    Type(Type),
    /// The next operand, without its type.
    Operand,
    /// The next block, with `label`.
    Block,
    /// A call that takes all the operands.
    Call(Arc<Call>),
}

impl Inst {
    pub fn new(op: Op, ty: Type, operands: impl IntoIterator<Item = Value>) -> Inst {
        Inst {
            op,
            flags: Flags::empty(),
            ty,
            operands: operands.into_iter().collect(),
            blocks: SmallVec::new(),
            name: None,
            metadata: Vec::new(),
            debug: Vec::new(),
            span: Span::default(),
        }
    }

    pub fn with_flags(self, flags: Flags) -> Inst {
        Inst { flags, ..self }
    }

    pub fn with_blocks(self, blocks: impl IntoIterator<Item = BlockId>) -> Inst {
        Inst { blocks: blocks.into_iter().collect(), ..self }
    }

    pub fn attachment(&self, kind: &str) -> Option<&Metadata> {
        self.metadata.iter().find(|(name, _)| &**name == kind).map(|(_, node)| node)
    }
}

impl Op {
    /// A call of an intrinsic, with no attributes.
    pub fn call_intrinsic(intrinsic: Intrinsic, result: Type, params: Vec<Type>) -> Op {
        let attrs = CallAttrs { params: vec![Default::default(); params.len()], ..Default::default() };
        let ty = Arc::new(FunctionType { result, params, variadic: false });
        let callee = Callee::Intrinsic(intrinsic);
        Op::Call(Arc::new(Call { callee, ty, attrs, tail: None, convention: None, bundles: Vec::new() }))
    }

    /// The call that a `call` or an `invoke` makes.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke(call) => Some(call),
            _ => None,
        }
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match self.call()?.callee {
            Callee::Intrinsic(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Ret | Op::Br | Op::Switch(_) | Op::Unreachable | Op::Invoke(_) | Op::Resume => true,
            Op::Other(other) => other.terminator,
            _ => false,
        }
    }
}

impl Call {
    pub fn argument_count(&self) -> usize {
        self.attrs.params.len()
    }
}

impl Value {
    pub fn inst(&self) -> Option<InstId> {
        match self {
            Value::Inst(id) => Some(*id),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<&Constant> {
        match self {
            Value::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The bits of a constant number, or of a constant vector of one number.
    pub fn uniform_bits(&self) -> Option<Bits> {
        self.constant()?.uniform_bits()
    }
}

impl From<InstId> for Value {
    fn from(id: InstId) -> Value {
        Value::Inst(id)
    }
}

impl From<Constant> for Value {
    fn from(constant: Constant) -> Value {
        Value::Const(constant)
    }
}
