//! Functions and their blocks.

use std::ops::{Index, IndexMut};

use super::{CallAttrs, Constant, FunctionType, Inst, Metadata, Name, Span, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

impl InstId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A definition, or with no blocks a declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Name,
    pub result: Type,
    pub params: Vec<Param>,
    pub variadic: bool,
    /// With attribute groups expanded, and one entry in `params` for each parameter.
    pub attrs: CallAttrs,
    /// Linkage, preemption, visibility and DLL storage, as written.
    pub linkage: Vec<Name>,
    /// As written; `None` is C's.
    pub convention: Option<Name>,
    /// `unnamed_addr`, `addrspace`, `section`, `comdat`, `align`, `gc`, `prefix` and the like, each as written.
    pub properties: Vec<Name>,
    pub personality: Option<Constant>,
    pub metadata: Vec<(Name, Metadata)>,
    /// In the order of the text, the entry first.
    pub blocks: Vec<Block>,
    /// An instruction that no block lists is not part of the function.
    pub insts: Vec<Inst>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub ty: Type,
    pub name: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub name: Option<Name>,
    /// Phis first, the terminator last.
    pub insts: Vec<InstId>,
}

impl Function {
    /// A declaration with no attributes.
    pub fn new(name: Name, result: Type, params: Vec<Param>) -> Function {
        Function {
            name,
            result,
            attrs: CallAttrs { params: vec![Default::default(); params.len()], ..Default::default() },
            params,
            variadic: false,
            linkage: Vec::new(),
            convention: None,
            properties: Vec::new(),
            personality: None,
            metadata: Vec::new(),
            blocks: Vec::new(),
            insts: Vec::new(),
            span: Span::default(),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn ty(&self) -> FunctionType {
        let params = self.params.iter().map(|param| param.ty.clone()).collect();
        FunctionType { result: self.result.clone(), params, variadic: self.variadic }
    }

    pub fn type_of<'a>(&'a self, value: &'a Value) -> &'a Type {
        match value {
            Value::Param(index) => &self.params[*index as usize].ty,
            Value::Inst(id) => &self[*id].ty,
            Value::Const(constant) => constant.ty(),
        }
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// Every instruction, in the order of the text.
    pub fn inst_ids(&self) -> impl DoubleEndedIterator<Item = InstId> {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    pub fn terminator(&self, block: BlockId) -> InstId {
        *self[block].insts.last().expect("a block ends in a terminator")
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self[self.terminator(block)].blocks
    }

    pub fn add_block(&mut self, name: Option<Name>) -> BlockId {
        self.blocks.push(Block { name, insts: Vec::new() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Gives the instruction an id without placing it in a block.
    pub fn create(&mut self, inst: Inst) -> InstId {
        self.insts.push(inst);
        InstId(self.insts.len() as u32 - 1)
    }

    pub fn append(&mut self, block: BlockId, inst: Inst) -> InstId {
        let id = self.create(inst);
        self[block].insts.push(id);
        id
    }
}

macro_rules! indexed_by {
    ($id:ty, $item:ty, $field:ident) => {
        impl Index<$id> for Function {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Function {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    };
}

indexed_by!(InstId, Inst, insts);
indexed_by!(BlockId, Block, blocks);
