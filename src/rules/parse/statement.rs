//! Instructions.

use super::body::{Parsed, Parser, typed};
use super::types::scalar_type;
use crate::ir::{Flags, Intrinsic, Op, Span, Type};
use crate::num::Format;
use crate::rules::signature::Signature;
use crate::rules::unify::Term;
use crate::rules::vocabulary::lookup;
use crate::rules::{Kind, Literal, NodeId, Opcode, Problem};

const MEMORY_AND_CONTROL: [&str; 18] = [
    "alloca",
    "load",
    "store",
    "getelementptr",
    "gep",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "addrspacecast",
    "malloc",
    "calloc",
    "free",
    "br",
    "switch",
    "ret",
    "phi",
    "unreachable",
    "skip",
];

impl Parser<'_> {
    pub fn statement(&mut self) -> Parsed<NodeId> {
        let span = self.cursor.span();
        let name = self.cursor.register();
        if name.is_some() {
            self.cursor.expect("=")?;
        }
        let start = self.cursor;
        let id = match self.opcode()? {
            Some((opcode, flags, result)) => self.instruction(opcode, flags, result, span)?,
            None if name.is_some() => {
                let operand = self.operand()?;
                self.add(Kind::Instruction(Opcode::Copy, Flags::empty()), vec![operand], span)?
            }
            None => return Err(start.expected("`%name = ...`, `=>` or a header")),
        };
        self.cursor.expect_end()?;
        match (name, matches!(self.kind(id), Kind::Instruction(Opcode::Intrinsic(Intrinsic::Assume), _))) {
            (Some(name), false) => self.define_register(name, id)?,
            (None, true) => {
                let void = self.unifier.void();
                self.annotate(id, void)?;
            }
            (Some(_), true) => return Err(Problem::invalid(span, "`assume` has no result to name")),
            (None, false) => return Err(start.expected("`%name =` before the instruction")),
        }
        Ok(id)
    }

    /// The opcode with its flags, and the result's type if that stands first. `None` before a plain operand.
    fn opcode(&mut self) -> Parsed<Option<(Opcode, Flags, Option<Term>)>> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        if MEMORY_AND_CONTROL.contains(&word) {
            return Err(Problem::unsupported(start.span(), format!("`{word}` in a rule")));
        } else if word == "call" {
            return self.call_opcode().map(Some);
        } else if self.cursor.at_call() && lookup(word).is_some() {
            return Ok(None);
        }
        let opcode = match word {
            "icmp" | "fcmp" => None,
            _ => match named_opcode(word) {
                None => return self.reject_unknown_opcode().map(|()| None),
                opcode => opcode,
            },
        };
        self.cursor.word();
        let flags = self.flags();
        let compare = |predicate: &str| match word {
            "icmp" => predicate.parse().ok().map(Op::ICmp),
            _ => predicate.parse().ok().map(Op::FCmp),
        };
        let opcode = opcode.or_else(|| self.cursor.word_as(compare).map(Opcode::Plain));
        Ok(Some((opcode.ok_or_else(|| self.cursor.expected("a predicate"))?, flags, self.leading_result_type()?)))
    }

    /// A word in lower case with more after it is meant as an opcode, unless it is a type.
    fn reject_unknown_opcode(&mut self) -> Parsed<()> {
        let start = self.cursor;
        let is_type = self.optional_type()?.is_some();
        self.cursor = start;
        let (word, mut after) = (start.peek_word(), start);
        after.word();
        let is_value = start.at_call() || matches!(word, "lane" | "inf" | "nan") || after.rest().is_empty();
        match word.starts_with(char::is_lowercase) && !is_type && !is_value {
            true => Err(Problem::invalid(start.span(), format!("there is no instruction `{word}`"))),
            false => Ok(()),
        }
    }

    /// Reads `call FLAGS TYPE @llvm.NAME.SUFFIXES`.
    fn call_opcode(&mut self) -> Parsed<(Opcode, Flags, Option<Term>)> {
        self.cursor.word();
        let flags = self.flags();
        let result = if self.cursor.eat("void") { None } else { self.optional_type()? };
        let span = self.cursor.span();
        self.cursor.expect("@")?;
        let callee = self.cursor.word();
        let intrinsic = Intrinsic::from_name(callee).filter(|&found| Signature::of(found).is_some());
        let intrinsic =
            intrinsic.ok_or_else(|| Problem::unsupported(span, format!("a call of @{callee} in a rule")))?;
        Ok((Opcode::Intrinsic(intrinsic), flags, result))
    }

    fn flags(&mut self) -> Flags {
        let flag = |word: &str| match word {
            "fast" => Some(Flags::FAST),
            _ => Flags::from_name(&word.to_uppercase()).filter(|_| !word.contains(char::is_uppercase)),
        };
        std::iter::from_fn(|| self.cursor.word_as(flag)).collect()
    }

    /// The first of two types in a row, as in `scmp i2 i8 %a, %b`.
    fn leading_result_type(&mut self) -> Parsed<Option<Term>> {
        let start = self.cursor;
        let (first, between) = (self.optional_type()?, self.cursor);
        let result = if self.optional_type()?.is_some() { first } else { None };
        self.cursor = if result.is_some() { between } else { start };
        Ok(result)
    }

    fn instruction(&mut self, mut opcode: Opcode, flags: Flags, result: Option<Term>, span: Span) -> Parsed<NodeId> {
        if let Some(flag) = flags.difference(allowed_flags(&opcode)).keywords().next() {
            return Err(Problem::invalid(span, format!("this instruction cannot have `{flag}`")));
        }
        let (mut operands, mask_has_type) = self.operands(&opcode)?;
        let result = if self.cursor.eat("to") { Some(self.required_type()?) } else { result };
        let count = arity(&opcode);
        match &mut opcode {
            Opcode::Plain(Op::ExtractValue(path) | Op::InsertValue(path)) if operands.len() > count => {
                *path = operands.drain(count..).map(|index| self.field_index(index)).collect::<Parsed<_>>()?;
            }
            Opcode::Plain(Op::ExtractValue(_) | Op::InsertValue(_)) => return Err(self.cursor.expected("an index")),
            Opcode::Shuffle if operands.len() >= count => {
                self.settle_mask(&mut operands, mask_has_type || result.is_some())?
            }
            _ => {}
        }
        self.check_operands(&opcode, &operands, span)?;
        let id = self.add(Kind::Instruction(opcode, flags), operands, span)?;
        result.map_or(Ok(id), |ty| self.annotate(id, ty).map(|()| id))
    }

    /// The operands, and whether the last has a written type.
    fn operands(&mut self, opcode: &Opcode) -> Parsed<(Vec<NodeId>, bool)> {
        let mut ahead = self.cursor;
        let is_call = matches!(opcode, Opcode::Intrinsic(_)) && ahead.eat("(") && closes_at_end(ahead.rest());
        self.cursor = if is_call { ahead } else { self.cursor };
        if *opcode == Opcode::Plain(Op::Select) {
            self.skip_type_of_comparison()?;
        }
        let mut last_has_type = false;
        let operands = self.list(|parser| {
            let start = parser.cursor;
            last_has_type = parser.optional_type()?.is_some();
            parser.cursor = start;
            parser.operand()
        })?;
        if is_call {
            self.cursor.expect(")")?;
        }
        Ok((operands, last_has_type))
    }

    /// Alive2's own rules write the type of a `select` before a condition that a comparison defines.
    fn skip_type_of_comparison(&mut self) -> Parsed<()> {
        let start = self.cursor;
        let is_wide = matches!(scalar_type(self.cursor.word()), Some(Type::Int(2..)));
        let (span, name) = (self.cursor.span(), self.cursor.clone().register().filter(|_| is_wide));
        let condition = name.map(|name| self.use_register(name, span)).transpose()?.map(|id| self.kind(id));
        if !matches!(condition, Some(Kind::Instruction(Opcode::Plain(Op::ICmp(_) | Op::FCmp(_)), _))) {
            self.cursor = start;
        }
        Ok(())
    }

    fn check_operands(&self, opcode: &Opcode, operands: &[NodeId], span: Span) -> Parsed<()> {
        let count = arity(opcode);
        if operands.len() != count {
            return Err(Problem::invalid(span, format!("expected {count} operands, found {}", operands.len())));
        }
        let last = &self.nodes[operands[count - 1].index()];
        let needs_literal =
            matches!(opcode, Opcode::Intrinsic(called) if Signature::of(*called).is_some_and(Signature::has_immediate));
        if needs_literal && !matches!(last.kind, Kind::Literal(_) | Kind::Poison) {
            return Err(Problem::invalid(span, "the last operand has to be a literal"));
        } else if *opcode == Opcode::Shuffle && last.kind.is_register() {
            return Err(Problem::invalid(span, "the mask has to be a constant"));
        }
        Ok(())
    }

    fn field_index(&self, id: NodeId) -> Parsed<u32> {
        let index = if let Kind::Literal(Literal::Decimal(index)) = self.kind(id) { index.to_u32() } else { None };
        index.ok_or_else(|| Problem::invalid(self.nodes[id.index()].span, "expected the index of a field"))
    }

    /// Gathers a mask written as bare numbers. Any other mask of no stated length is as long as the operands.
    fn settle_mask(&mut self, operands: &mut Vec<NodeId>, has_length: bool) -> Parsed<()> {
        let span = self.nodes[operands[2].index()].span;
        if operands.len() > 3 || !has_length && matches!(self.kind(operands[2]), Kind::Literal(_)) {
            let mask = self.aggregate(">", operands.split_off(2), span)?;
            operands.push(mask);
        } else if !has_length && *self.kind(operands[2]) != Kind::Aggregate {
            typed(self.unifier.same_lanes(self.types[operands[0].index()], self.types[operands[2].index()]), span)?;
        }
        Ok(())
    }
}

/// Whether the parenthesis just opened is closed by the last character.
fn closes_at_end(text: &str) -> bool {
    let mut depth = 1;
    let close = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    close.is_some_and(|position| position + 1 == text.len())
}

fn named_opcode(word: &str) -> Option<Opcode> {
    let plain = match word {
        "shufflevector" => return Some(Opcode::Shuffle),
        "ZExtOrTrunc" => return Some(Opcode::ZExtOrTrunc),
        "SExtOrTrunc" => return Some(Opcode::SExtOrTrunc),
        "ffs" => return Some(Opcode::FindFirstSet),
        "copy" => return Some(Opcode::Copy),
        "fneg" => Some(Op::FNeg),
        "select" => Some(Op::Select),
        "freeze" => Some(Op::Freeze),
        "extractelement" => Some(Op::ExtractElement),
        "insertelement" => Some(Op::InsertElement),
        "extractvalue" => Some(Op::ExtractValue([].into())),
        "insertvalue" => Some(Op::InsertValue([].into())),
        _ => word.parse().map(Op::Binary).or(word.parse().map(Op::Float)).or(word.parse().map(Op::Cast)).ok(),
    };
    plain.map(Opcode::Plain).or_else(|| named_intrinsic(word).map(Opcode::Intrinsic))
}

/// By LLVM's name, with dots or underscores, or by Alive2's.
fn named_intrinsic(word: &str) -> Option<Intrinsic> {
    let name = word.strip_prefix("llvm.").unwrap_or(word).replace('_', ".");
    let name = match name.as_str() {
        "fmax" => "maxnum".into(),
        "fmin" => "minnum".into(),
        "fmaximum" | "fminimum" | "fmaximumnum" | "fminimumnum" | "ftrunc" => name[1..].into(),
        _ if name.starts_with("reduce.") => format!("vector.{name}"),
        _ if !name.contains(".with.") => name.replace(".overflow", ".with.overflow"),
        _ => name,
    };
    name.parse().ok().filter(|&intrinsic| Signature::of(intrinsic).is_some())
}

fn arity(opcode: &Opcode) -> usize {
    match opcode {
        Opcode::Plain(
            Op::Binary(_) | Op::Float(_) | Op::ICmp(_) | Op::FCmp(_) | Op::ExtractElement | Op::InsertValue(_),
        ) => 2,
        Opcode::Plain(Op::Select | Op::InsertElement) | Opcode::Shuffle => 3,
        Opcode::Intrinsic(intrinsic) => Signature::of(*intrinsic).map_or(0, Signature::arity),
        _ => 1,
    }
}

/// Inference makes a `select` with flags one of floats.
fn allowed_flags(opcode: &Opcode) -> Flags {
    match opcode {
        Opcode::Plain(op) => op.allowed_flags(&Type::Float(Format::FLOAT)),
        Opcode::Intrinsic(called) if Signature::of(*called).is_some_and(Signature::returns_float) => Flags::FAST,
        _ => Flags::empty(),
    }
}
