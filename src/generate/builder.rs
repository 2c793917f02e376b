//! The state of one function as it grows, and its leaves.

use super::dice::Dice;
use super::palette::Palette;
use super::shape::Shape;
use super::{Case, Features, Options, Profile};
use crate::ir::{Attr, Attrs, BinaryOp, BlockId, CastOp, Flags, Function, Inst, Module, Op, Param, Type, Value};
use crate::num::{Bits, FloatClass};

/// Parameters past this many come only for a type that has none.
const PARAMS: usize = 4;

/// How far back a leaf looks for a value to use again.
const REUSE_WINDOW: usize = 48;

const PROFILE_SHARES: [(Profile, u32); 9] = [
    (Profile::General, 10),
    (Profile::Logic, 10),
    (Profile::Floats, 8),
    (Profile::Casts, 10),
    (Profile::Associative, 4),
    (Profile::IntegerFloats, 3),
    (Profile::Lanes, 1),
    (Profile::Loops, 1),
    (Profile::Memory, 3),
];

pub struct Builder<'a> {
    pub dice: Dice<'a>,
    pub options: &'a Options,
    pub profile: Profile,
    pub features: Features,
    pub palette: Palette,
    pub weights: Vec<(Shape, u32)>,
    /// How often in a hundred an instruction gets each flag that it may have.
    flag_chance: u32,
    /// Fast-math flags that nearly every float instruction gets, as under one compiler option.
    common_flags: Flags,
    pub module: Module,
    pub function: Function,
    pub block: BlockId,
    /// The instructions that dominate the end of `block`.
    pub visible: Vec<Value>,
    /// The numbers in the constants so far.
    pub numbers: Vec<Bits>,
    pub may_branch: bool,
    /// How many more wide products and quotients there may be. Few folds match many, and each makes a proof harder.
    pub products_left: u32,
    /// The counter of the loop whose body is being built.
    pub counter: Option<Value>,
}

impl<'a> Builder<'a> {
    pub fn new(bytes: &'a [u8], options: &'a Options) -> Builder<'a> {
        let mut dice = Dice::new(bytes);
        let allowed = options.readable_features();
        let shares =
            PROFILE_SHARES.map(|(profile, share)| (profile, if allowed.contains(profile.needs()) { share } else { 0 }));
        let profile = options.profile.or_else(|| dice.weighted(&shares)).unwrap_or(Profile::General);
        let drawn: Features = allowed.iter().filter(|&feature| dice.percent(chance_of(feature, profile))).collect();
        let features = drawn | profile.needs();
        let licensed = Flags::REASSOC | Flags::NSZ;
        let common_flags = match profile {
            Profile::Associative | Profile::Loops => dice.pick(&[licensed, Flags::FAST, licensed, Flags::empty()]),
            _ => dice.pick(&[Flags::empty(), Flags::empty(), Flags::empty(), licensed, Flags::NNAN, Flags::FAST]),
        };
        let mut builder = Builder {
            palette: Palette::draw(&mut dice, profile, features),
            flag_chance: dice.pick(&[20, 10, 35, 70]),
            common_flags,
            dice,
            options,
            profile,
            features,
            weights: Vec::new(),
            module: Module::default(),
            function: Function::new(Case::NAME.into(), Type::Void, Vec::new()),
            block: BlockId::ENTRY,
            visible: Vec::new(),
            numbers: Vec::new(),
            may_branch: true,
            products_left: 2 + options.size.end() / 12 + u32::from(profile == Profile::Associative),
            counter: None,
        };
        builder.weights = builder.draw_weights();
        builder
    }

    pub fn build(mut self) -> Case {
        self.function.add_block(None);
        let size = self.dice.within(self.options.size.clone()).max(1);
        let (shape, ty) = self.draw_root(size);
        self.function.result = ty.clone();
        let result = self.produce(shape, &ty, size - 1);
        self.place(Inst::new(Op::Ret, Type::Void, [result]));
        if self.has(Features::ATTRIBUTES) && self.dice.percent(15) {
            self.function.attrs.result.0 = self.value_attribute(&ty).into_iter().collect();
        }
        if self.has(Features::FLOATS | Features::DENORMAL_MODES) {
            let mode =
                self.dice.pick(&["preserve-sign,preserve-sign", "positive-zero,positive-zero", "ieee,preserve-sign"]);
            self.function.attrs.function.0.push(Attr::String("denormal-fp-math".into(), Some(mode.into())));
        }
        self.module.insert(self.function);
        Case { module: self.module }
    }

    fn draw_root(&mut self, size: u32) -> (Shape, Type) {
        let mut scalars = self.palette.scalars.clone();
        if matches!(self.profile, Profile::Floats | Profile::Casts | Profile::Associative) {
            scalars.extend(self.palette.floats(&Type::BOOL));
        }
        if !matches!(self.profile, Profile::Associative | Profile::Lanes) {
            scalars.push(Type::BOOL);
        }
        let lanes = self.palette.lanes;
        let vectors = lanes.iter().flat_map(|&lanes| scalars.iter().map(move |ty| Type::vector(lanes, ty.clone())));
        let types: Vec<Type> = scalars.iter().cloned().chain(vectors).collect();
        if let Some(exit) = self.dice.pick_from(self.profile.exits().iter().copied()) {
            let scalar_only = self.profile == Profile::IntegerFloats;
            let vector_only = self.profile == Profile::Lanes && exit == Shape::Truncate;
            let shaped = types.iter().filter(|ty| if ty.lanes().is_some() { !scalar_only } else { !vector_only });
            let fitting: Vec<_> = shaped.filter(|ty| self.fits(exit, ty, size)).collect();
            if let Some(ty) = self.dice.pick_from(fitting) {
                return (exit, ty.clone());
            }
        }
        let ty = self.dice.pick(&types);
        (self.draw_shape(&ty, size), ty)
    }

    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Whether LLVM of this version is enough to read the function.
    pub fn since(&self, llvm: u32) -> bool {
        self.options.llvm >= llvm
    }

    /// A value that is no constant, computed by at least `size` new instructions.
    pub fn value(&mut self, ty: &Type, size: u32) -> Value {
        if size == 0 {
            return self.leaf(ty);
        }
        let shape = self.draw_shape(ty, size);
        self.produce(shape, ty, size - 1)
    }

    /// Like [`Builder::value`], but often a constant if it has no instructions to spend.
    pub fn operand(&mut self, ty: &Type, size: u32) -> Value {
        let chance = if *ty.scalar() == Type::BOOL { 15 } else { 50 };
        if size == 0 && self.dice.percent(chance) { self.constant(ty).into() } else { self.value(ty, size) }
    }

    /// Divides `size` between a main operand and the rest, which often get none of it.
    pub fn split(&mut self, size: u32) -> (u32, u32) {
        let rest = if self.dice.percent(55) { self.dice.within(0..=size) } else { 0 };
        (size - rest, rest)
    }

    /// Operands of one type, of which one at least is no constant.
    pub fn operands<const N: usize>(&mut self, ty: &Type, mut size: u32) -> [Value; N] {
        let mut operands = std::array::from_fn(|index| {
            let (own, rest) = if index + 1 == N { (size, 0) } else { self.split(size) };
            size = rest;
            if index == 0 { self.value(ty, own) } else { self.operand(ty, own) }
        });
        if self.dice.percent(25) {
            operands.rotate_right(1);
        }
        operands
    }

    fn leaf(&mut self, ty: &Type) -> Value {
        if self.counter.is_some()
            && self.dice.percent(60)
            && let Some(value) = self.varying_leaf(ty)
        {
            return value;
        }
        if self.dice.percent(35)
            && let Some(value) = self.earlier(ty)
        {
            return if self.dice.percent(30) { self.sibling(value) } else { value };
        }
        let (entries, chance) = self.profile.entries();
        let fitting = self.entries_for(entries, ty);
        match self.dice.pick_from(fitting) {
            Some(Shape::Truncate) if ty.int_width() > Some(1) && self.dice.percent(25) => self.field(ty),
            Some(shape) if self.dice.percent(chance) => self.produce(shape, ty, 0),
            _ => self.param(ty),
        }
    }

    /// Many folds move a cast back to where its inverse stands, so that one comes first.
    fn entries_for(&self, entries: &[Shape], ty: &Type) -> Vec<Shape> {
        if entries.contains(&Shape::Truncate) && self.wider(ty).contains(&self.function.result) {
            return vec![Shape::Truncate];
        }
        entries.iter().copied().filter(|&shape| self.fits(shape, ty, 1)).collect()
    }

    pub fn earlier(&mut self, ty: &Type) -> Option<Value> {
        let recent = self.visible.iter().rev().take(REUSE_WINDOW);
        self.dice.pick_from(recent.filter(|value| self.function.type_of(value) == ty)).cloned()
    }

    pub fn param(&mut self, ty: &Type) -> Value {
        let count = self.function.params.len();
        let same = (0..count).filter(|&index| self.function.params[index].ty == *ty);
        match self.dice.pick_from(same) {
            Some(index) if count >= PARAMS || !self.dice.percent(45) => Value::Param(index as u32),
            _ => {
                let attrs = self.param_attrs(ty);
                self.function.params.push(Param { ty: ty.clone(), name: None });
                self.function.attrs.params.push(attrs);
                Value::Param(count as u32)
            }
        }
    }

    fn param_attrs(&mut self, ty: &Type) -> Attrs {
        let mut attrs = Vec::new();
        if !self.has(Features::UNDEF_ARGUMENTS) || self.dice.percent(15) {
            attrs.push(Attr::Flag("noundef".into()));
        }
        if self.has(Features::ATTRIBUTES) && self.dice.percent(40) {
            attrs.extend(self.value_attribute(ty));
        }
        Attrs(attrs)
    }

    /// An attribute that rules out some values of this type.
    pub fn value_attribute(&mut self, ty: &Type) -> Option<Attr> {
        match *ty.scalar() {
            Type::Int(width) if width > 1 && self.since(19) => {
                let (low, high) = (self.int_bits(width), self.int_bits(width));
                (low != high).then_some(Attr::Range(low, high))
            }
            Type::Float(_) if self.since(17) => {
                let any = FloatClass::from_bits_truncate(self.dice.within(1..=1022) as u16);
                let classes = [FloatClass::NAN, FloatClass::INFINITY, FloatClass::ZERO, FloatClass::NEG_ZERO, any];
                Some(Attr::NoFpClass(self.dice.pick(&classes)))
            }
            Type::Ptr(_) => Some(self.pointer_attribute()),
            _ => None,
        }
    }

    /// Appends the instruction as it is, and keeps it from the leaves.
    pub fn place(&mut self, inst: Inst) -> Value {
        self.function.append(self.block, inst).into()
    }

    /// Appends an instruction with random flags, and keeps it from the leaves.
    pub fn private(&mut self, op: Op, ty: &Type, operands: impl IntoIterator<Item = Value>) -> Value {
        let inst = Inst::new(op, ty.clone(), operands);
        let flags = self.draw_flags(&inst);
        self.place(inst.with_flags(flags))
    }

    /// Appends an instruction with random flags, for later leaves to use as well.
    pub fn emit(&mut self, op: Op, ty: &Type, operands: impl IntoIterator<Item = Value>) -> Value {
        let value = self.private(op, ty, operands);
        self.visible.push(value.clone());
        value
    }

    pub fn draw_flags(&mut self, inst: &Inst) -> Flags {
        let possible = self.readable_flags(inst) & self.features.flags();
        let common = if self.dice.percent(8) { Flags::empty() } else { self.common_flags };
        possible.iter().filter(|&flag| common.contains(flag) || self.dice.percent(self.flag_chance)).collect()
    }

    /// The flags that the LLVM in use reads on this instruction.
    pub fn readable_flags(&self, inst: &Inst) -> Flags {
        let (llvm, before) = match inst.op {
            Op::Cast(CastOp::ZExt) | Op::Binary(BinaryOp::Or) => (18, Flags::empty()),
            Op::Cast(CastOp::Trunc | CastOp::UiToFp) => (19, Flags::empty()),
            Op::GetElementPtr(_) => (19, Flags::INBOUNDS),
            Op::ICmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => (20, Flags::empty()),
            _ => (0, Flags::empty()),
        };
        if self.since(llvm) { inst.op.allowed_flags(&inst.ty) } else { before }
    }

    pub fn type_of(&self, value: &Value) -> Type {
        self.function.type_of(value).clone()
    }
}

/// How often in a hundred a case has a feature that the options allow.
fn chance_of(feature: Features, profile: Profile) -> u32 {
    match (feature, profile) {
        (Features::MEMORY, Profile::Loops) => 70,
        (Features::SHARED_MEMORY, _) => 90,
        (Features::CALLS, Profile::Memory) | (Features::BRANCHES, Profile::Memory | Profile::Loops) => 45,
        (Features::VECTORS, Profile::Casts) => 45,
        (Features::FAST_MATH | Features::REWRITE_FLAGS, Profile::Associative | Profile::Loops) => 85,
        (Features::FLOATS, Profile::Casts) => 50,
        (Features::FLAGS | Features::INTRINSICS | Features::HALF | Features::BFLOAT, _) => 70,
        (Features::FAST_MATH | Features::DIVISION, _) => 50,
        (Features::UNDEF | Features::TRANSCENDENTALS, _) => 8,
        (Features::DENORMAL_MODES, _) => 3,
        (Features::ASSUME | Features::CALLS | Features::LOOPS | Features::REWRITE_FLAGS, _) => 15,
        _ => 30,
    }
}
