//! Operands, constant expressions and conditions.

use super::body::{Parsed, Parser, Part, typed};
use super::types::{MAX_LENGTH, is_symbol};
use crate::ir::{BinaryOp, IntPredicate, Span, Type};
use crate::num::Integer;
use crate::rules::scheme::{Element, Lanes};
use crate::rules::vocabulary::lookup;
use crate::rules::{Function, Kind, Literal, NodeId, Problem};

const COMPARISON: u8 = 3;

/// Each operator's spellings and precedence. A spelling stands before any that starts it.
const OPERATORS: [(&[&str], u8, Kind); 25] = [
    (&["||"], 1, Kind::Or),
    (&["&&"], 2, Kind::And),
    (&["u>>", ">>u"], 7, Kind::Operator(BinaryOp::LShr)),
    (&["s>>", ">>"], 7, Kind::Operator(BinaryOp::AShr)),
    (&["<<"], 7, Kind::Operator(BinaryOp::Shl)),
    (&["=="], COMPARISON, Kind::Compare(IntPredicate::Eq)),
    (&["!="], COMPARISON, Kind::Compare(IntPredicate::Ne)),
    (&["u<=", "<=u"], COMPARISON, Kind::Compare(IntPredicate::Ule)),
    (&["u>=", ">=u"], COMPARISON, Kind::Compare(IntPredicate::Uge)),
    (&["u<", "<u"], COMPARISON, Kind::Compare(IntPredicate::Ult)),
    (&["u>", ">u"], COMPARISON, Kind::Compare(IntPredicate::Ugt)),
    (&["s<=", "<=s", "<="], COMPARISON, Kind::Compare(IntPredicate::Sle)),
    (&["s>=", ">=s", ">="], COMPARISON, Kind::Compare(IntPredicate::Sge)),
    (&["s<", "<s", "<"], COMPARISON, Kind::Compare(IntPredicate::Slt)),
    (&["s>", ">s", ">"], COMPARISON, Kind::Compare(IntPredicate::Sgt)),
    (&["|"], 4, Kind::Operator(BinaryOp::Or)),
    (&["^"], 5, Kind::Operator(BinaryOp::Xor)),
    (&["&"], 6, Kind::Operator(BinaryOp::And)),
    (&["+"], 8, Kind::Operator(BinaryOp::Add)),
    (&["-"], 8, Kind::Operator(BinaryOp::Sub)),
    (&["*"], 9, Kind::Operator(BinaryOp::Mul)),
    (&["/u", "u/"], 9, Kind::Operator(BinaryOp::UDiv)),
    (&["%u", "u%"], 9, Kind::Operator(BinaryOp::URem)),
    (&["/"], 9, Kind::Operator(BinaryOp::SDiv)),
    (&["%"], 9, Kind::Operator(BinaryOp::SRem)),
];

impl Parser<'_> {
    pub fn condition(&mut self) -> Parsed<NodeId> {
        let id = self.binary(1)?;
        self.as_condition(id)
    }

    /// A value, with its type before it if that is written.
    pub fn operand(&mut self) -> Parsed<NodeId> {
        self.typed_value(|parser| parser.binary(COMPARISON + 1))
    }

    fn typed_value(&mut self, value: impl FnOnce(&mut Self) -> Parsed<NodeId>) -> Parsed<NodeId> {
        let (span, ty) = (self.cursor.span(), self.optional_type()?);
        // Alive2's own rules write any integer type before `true` and `false`.
        let ty = ty.filter(|_| !matches!(self.cursor.peek_word(), "true" | "false"));
        let id = value(self)?;
        if self.kind(id).is_condition() {
            return Err(Problem::invalid(span, "expected a value, found a condition"));
        }
        ty.map_or(Ok(id), |ty| typed(self.unifier.same(self.types[id.index()], ty), span).map(|()| id))
    }

    /// `true` and `false` are conditions too.
    fn as_condition(&mut self, id: NodeId) -> Parsed<NodeId> {
        let span = self.nodes[id.index()].span;
        match self.kind(id) {
            kind if kind.is_condition() => Ok(id),
            Kind::Literal(Literal::Decimal(_)) => {
                let truth = self.truth(true, span)?;
                self.add(Kind::Compare(IntPredicate::Eq), vec![id, truth], span)
            }
            _ => Err(Problem::invalid(span, "expected a condition, found a value")),
        }
    }

    /// Fails unless the node is a number or a vector that can be computed with.
    fn as_number(&self, id: NodeId) -> Parsed<NodeId> {
        let node = &self.nodes[id.index()];
        let found = match node.kind {
            Kind::Undef | Kind::Poison => "undef or poison",
            Kind::Type => "a type",
            Kind::Aggregate => {
                return node.operands.iter().try_for_each(|&lane| self.as_number(lane).map(drop)).map(|()| id);
            }
            _ if node.kind.is_condition() => "a condition",
            _ => return Ok(id),
        };
        Err(Problem::invalid(node.span, format!("expected a number, found {found}")))
    }

    fn binary(&mut self, weakest: u8) -> Parsed<NodeId> {
        let mut left = self.nested(Self::unary)?;
        loop {
            let (before, span) = (self.cursor, self.cursor.span());
            let found =
                OPERATORS.into_iter().find(|(spellings, ..)| spellings.iter().any(|text| self.cursor.eat(text)));
            let is_register = before.rest().starts_with('%') && before.rest()[1..].starts_with(char::is_lowercase);
            let Some((_, precedence, kind)) = found.filter(|(_, precedence, kind)| {
                *precedence >= weakest && !(is_register && *kind == Kind::Operator(BinaryOp::SRem))
            }) else {
                self.cursor = before;
                return Ok(left);
            };
            let sides = [left, self.binary(precedence + 1)?];
            let checked =
                sides.map(|side| if precedence < COMPARISON { self.as_condition(side) } else { self.as_number(side) });
            left = self.add(kind, checked.into_iter().collect::<Parsed<_>>()?, span)?;
        }
    }

    fn unary(&mut self) -> Parsed<NodeId> {
        let span = self.cursor.span();
        if let Some(literal) = self.literal()? {
            return self.add(Kind::Literal(literal), Vec::new(), span);
        }
        let prefixes = [("!", Kind::Not), ("-", Kind::Function(Function::Neg)), ("~", Kind::Function(Function::Not))];
        let Some((_, kind)) = prefixes.into_iter().find(|(text, _)| self.cursor.eat(text)) else {
            return self.primary(span);
        };
        let operand = self.nested(Self::unary)?;
        let operand = if kind == Kind::Not { self.as_condition(operand)? } else { self.as_number(operand)? };
        self.add(kind, vec![operand], span)
    }

    fn literal(&mut self) -> Parsed<Option<Literal>> {
        let rest = self.cursor.rest();
        let unsigned = rest.strip_prefix(['-', '+']).unwrap_or(rest);
        let word = unsigned.split(|c| !super::cursor::is_word(c)).next().unwrap_or("");
        if !word.starts_with(|c: char| c.is_ascii_digit()) && !matches!(word, "inf" | "nan") {
            return Ok(None);
        }
        let mut length = rest.len() - unsigned.len() + word.len();
        let hex = word.strip_prefix("0x");
        if hex.is_none() && word.ends_with(['e', 'E']) && rest[length..].starts_with(['-', '+']) {
            length += 1 + rest[length + 1..].bytes().take_while(u8::is_ascii_digit).count();
        }
        let text = &rest[..length];
        let literal = match hex.map(|digits| digits.trim_start_matches(['H', 'R'])) {
            Some(digits) => Integer::from_str_radix(digits, 16).ok().map(|value| match text.starts_with('-') {
                true => Literal::Decimal(-value),
                false => Literal::Hex { value, digits: digits.len() },
            }),
            None => text.parse().map(Literal::Decimal).ok().or_else(|| text.parse().map(Literal::Float).ok()),
        };
        let literal = literal.ok_or_else(|| self.cursor.expected("a number"))?;
        self.cursor.advance(length);
        Ok(Some(literal))
    }

    fn truth(&mut self, value: bool, span: Span) -> Parsed<NodeId> {
        let id = self.add(Kind::Literal(Literal::Decimal(value.into())), Vec::new(), span)?;
        typed(self.unifier.restrict(self.types[id.index()], Element::exactly(Type::BOOL)), span).map(|()| id)
    }

    fn primary(&mut self, span: Span) -> Parsed<NodeId> {
        if let Some(name) = self.cursor.register() {
            return self.use_register(name, span);
        } else if self.cursor.eat("(") {
            let inner = self.binary(if self.part == Part::Precondition { 1 } else { COMPARISON + 1 })?;
            return self.cursor.expect(")").map(|()| inner);
        } else if let Some((_, close)) =
            [("<", ">"), ("{", "}"), ("[", "]")].into_iter().find(|(open, _)| self.cursor.eat(open))
        {
            let elements = self.list(|parser| parser.typed_value(|parser| parser.nested(Self::unary)))?;
            self.cursor.expect(close)?;
            return self.aggregate(close, elements, span);
        } else if self.cursor.at_call() {
            return self.call(span);
        }
        let before = self.cursor;
        match self.cursor.word() {
            word @ ("true" | "false") => self.truth(word == "true", span),
            "undef" => self.add(Kind::Undef, Vec::new(), span),
            "poison" => self.add(Kind::Poison, Vec::new(), span),
            "lane" => self.add(Kind::Lane, Vec::new(), span),
            "zeroinitializer" => self.add(Kind::Literal(Literal::Decimal(0.into())), Vec::new(), span),
            "null" => Err(Problem::unsupported(span, "pointers in a rule")),
            word if is_symbol(word) => self.symbol(word, span),
            _ => Err(before.expected("a value")),
        }
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A vector, a struct or an array, as its closing bracket says.
    pub fn aggregate(&mut self, close: &str, elements: Vec<NodeId>, span: Span) -> Parsed<NodeId> {
        let types: Vec<_> = elements.iter().map(|element| self.types[element.index()]).collect();
        if types.len() > MAX_LENGTH as usize {
            return Err(Problem::invalid(span, format!("a list may have at most {MAX_LENGTH} elements")));
        } else if close != "}" {
            typed(types.iter().try_for_each(|&ty| self.unifier.same(types[0], ty)), span)?;
        }
        let ty = match close {
            "}" => self.unifier.tuple(types),
            "]" => self.unifier.array(types.len() as u64, types[0]),
            _ => {
                let shape = self.unifier.number(Element::ANY, Lanes::Fixed(Some(types.len() as u32)));
                typed(self.unifier.restrict_lanes(types[0], Lanes::Fixed(None)), span)?;
                typed(self.unifier.combine(types[0], shape), span)?
            }
        };
        let id = self.add(Kind::Aggregate, elements, span)?;
        self.annotate(id, ty).map(|()| id)
    }

    fn call(&mut self, span: Span) -> Parsed<NodeId> {
        let name = self.cursor.word();
        let (kind, arity) =
            lookup(name).ok_or_else(|| Problem::invalid(span, format!("there is no function `{name}`")))?;
        self.cursor.expect("(")?;
        let arguments = self.list(Self::argument)?;
        self.cursor.expect(")")?;
        if !arity.contains(&arguments.len()) {
            let plural = if *arity.start() == 1 { "" } else { "s" };
            return Err(Problem::invalid(span, format!("`{name}` takes {} argument{plural}", arity.start())));
        }
        let id = self.add(kind, arguments, span)?;
        self.nodes[id.index()].arguments().iter().try_for_each(|&argument| self.as_number(argument).map(drop))?;
        Ok(id)
    }

    /// A value, or a type alone.
    fn argument(&mut self) -> Parsed<NodeId> {
        let (before, span) = (self.cursor, self.cursor.span());
        match self.optional_type()? {
            Some(ty) if self.cursor.rest().starts_with([',', ')']) => {
                let id = self.add(Kind::Type, Vec::new(), span)?;
                self.annotate(id, ty).map(|()| id)
            }
            _ => {
                self.cursor = before;
                self.operand()
            }
        }
    }
}
