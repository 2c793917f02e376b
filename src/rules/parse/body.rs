//! One rule: its two sides, its precondition, and the names that tie them together.

use rustc_hash::FxHashMap;

use super::Line;
use super::cursor::Cursor;
use crate::ir::{Name, Span};
use crate::rules::infer::infer;
use crate::rules::unify::{Outcome, Term, Unifier};
use crate::rules::{Kind, Node, NodeId, Problem, Rule};

pub type Parsed<T> = Result<T, Problem>;

/// The most levels that an expression or a type may have.
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Source,
    Target,
    Precondition,
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub part: Part,
    pub nodes: Vec<Node>,
    pub types: Vec<Term>,
    pub unifier: Unifier,
    /// The type variables, and for each variable count of lanes a type that has it.
    pub variables: FxHashMap<(&'a str, bool), Term>,
    /// Inputs and the instructions of the source, then those of the target.
    registers: [FxHashMap<&'a str, NodeId>; 2],
    symbols: FxHashMap<&'a str, NodeId>,
    heights: Vec<u32>,
    depth: u32,
}

pub fn parse(name: &str, lines: &[Line]) -> Parsed<Rule> {
    let span = lines[0].cursor().span();
    let statements: Vec<&Line> = lines.iter().filter(|line| !line.is_header()).collect();
    let arrow = statements.iter().position(|line| line.is_arrow());
    let mut parser = Parser::new(lines[0].cursor());
    let source = parser.side(Part::Source, &statements[..arrow.unwrap_or(statements.len())])?;
    let arrow = arrow.ok_or_else(|| Problem::invalid(span, "the rule has no line with `=>`"))?;
    let target = parser.side(Part::Target, &statements[arrow + 1..])?;
    let replaced = parser.replaced(&source, statements[arrow].cursor().span())?;
    let mut precondition = Vec::new();
    for cursor in lines.iter().filter_map(|line| line.header("Pre")) {
        parser.precondition(cursor, &mut precondition)?;
    }
    let big_endian = lines.iter().find_map(|line| line.header("Layout")).map_or(Ok(false), is_big_endian)?;
    let scheme = infer(&parser.nodes, &parser.types, parser.unifier)?;
    let rule = Rule {
        name: name.into(),
        span,
        nodes: parser.nodes,
        precondition,
        source,
        target,
        replaced,
        big_endian,
        scheme,
    };
    check_registers(&rule).map(|()| rule)
}

fn is_big_endian(cursor: Cursor) -> Parsed<bool> {
    match cursor.rest() {
        "E" => Ok(true),
        "e" => Ok(false),
        _ => Err(cursor.expected("`e` or `E`")),
    }
}

/// Only a condition may speak of the value of a register, and only of one that the source has.
fn check_registers(rule: &Rule) -> Parsed<()> {
    for node in &rule.nodes {
        let registers = || node.arguments().iter().flat_map(|&operand| rule.registers_in(operand));
        let computed = |&operand: &NodeId| !rule[operand].kind.is_register() && !rule.registers_in(operand).is_empty();
        let misuse = match node.kind {
            Kind::Instruction(..) | Kind::Estimate(_) if node.operands.iter().any(computed) => {
                Some("a constant expression cannot use the value of a register")
            }
            Kind::Compare(_) | Kind::Predicate(_) | Kind::Estimate(_) => {
                let of_target = registers().any(|register| rule.target.contains(&register));
                of_target.then_some("nothing is known of a value that only the target defines")
            }
            _ => None,
        };
        misuse.map_or(Ok(()), |why| Err(Problem::invalid(node.span, why)))?;
    }
    Ok(())
}

impl<'a> Parser<'a> {
    fn new(cursor: Cursor<'a>) -> Parser<'a> {
        Parser {
            cursor,
            part: Part::Source,
            nodes: Vec::new(),
            types: Vec::new(),
            unifier: Unifier::new(),
            variables: FxHashMap::default(),
            registers: Default::default(),
            symbols: FxHashMap::default(),
            heights: Vec::new(),
            depth: 0,
        }
    }

    fn side(&mut self, part: Part, lines: &[&'a Line]) -> Parsed<Vec<NodeId>> {
        self.part = part;
        let statement = |line: &&'a Line| {
            self.cursor = line.cursor();
            self.statement()
        };
        lines.iter().map(statement).collect()
    }

    fn replaced(&mut self, source: &[NodeId], arrow: Span) -> Parsed<Vec<(NodeId, NodeId)>> {
        let named = source.iter().filter_map(|&id| Some((id, self.nodes[id.index()].name.as_deref()?)));
        let twins: Vec<_> = named.map(|(id, name)| (id, name, self.registers[1].get(name).copied())).collect();
        match twins.last() {
            None => return Err(Problem::invalid(arrow, "the source defines no value")),
            Some((_, root, None)) => {
                return Err(Problem::invalid(arrow, format!("the target does not define `%{root}`")));
            }
            Some(_) => {}
        }
        let pairs: Vec<_> = twins.into_iter().filter_map(|(id, _, twin)| Some((id, twin?))).collect();
        for &(old, new) in &pairs {
            self.annotate(new, self.types[old.index()])?;
        }
        Ok(pairs)
    }

    fn precondition(&mut self, cursor: Cursor<'a>, conjuncts: &mut Vec<NodeId>) -> Parsed<()> {
        (self.cursor, self.part) = (cursor, Part::Precondition);
        let mut pending = vec![self.condition()?];
        while let Some(id) = pending.pop() {
            match &self.nodes[id.index()] {
                Node { kind: Kind::And, operands, .. } => pending.extend(operands.iter().rev()),
                _ => conjuncts.push(id),
            }
        }
        self.cursor.expect_end()
    }

    pub fn kind(&self, id: NodeId) -> &Kind {
        &self.nodes[id.index()].kind
    }

    pub fn add(&mut self, kind: Kind, operands: Vec<NodeId>, span: Span) -> Parsed<NodeId> {
        let below = operands.iter().map(|operand| self.heights[operand.index()]).max().unwrap_or(0);
        self.heights.push(if kind.is_register() { 0 } else { below + 1 });
        if below >= MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.types.push(if kind.is_condition() { self.unifier.void() } else { self.unifier.unknown() });
        self.nodes.push(Node { kind, operands, name: None, span });
        Ok(NodeId(self.nodes.len() as u32 - 1))
    }

    fn add_named(&mut self, kind: Kind, name: &str, span: Span) -> Parsed<NodeId> {
        let id = self.add(kind, Vec::new(), span)?;
        self.nodes[id.index()].name = Some(Name::from(name));
        Ok(id)
    }

    /// Parses something that may contain itself, within the limit on depth.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { Err(too_deep(self.cursor.span())) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    pub fn annotate(&mut self, id: NodeId, ty: Term) -> Parsed<()> {
        let outcome = self.unifier.same(self.types[id.index()], ty);
        typed(outcome, self.nodes[id.index()].span)
    }

    pub fn symbol(&mut self, name: &'a str, span: Span) -> Parsed<NodeId> {
        if !self.symbols.contains_key(name) {
            let id = self.add_named(Kind::Symbol, name, span)?;
            self.symbols.insert(name, id);
        }
        Ok(self.symbols[name])
    }

    /// The target sees its own definitions first, and the precondition those of the source.
    pub fn use_register(&mut self, name: &'a str, span: Span) -> Parsed<NodeId> {
        let [old, new] = self.registers.each_ref().map(|known| known.get(name).copied());
        match (if self.part == Part::Target { new.or(old) } else { old.or(new) }, self.part) {
            (Some(id), _) => Ok(id),
            (None, Part::Source) => {
                let id = self.add_named(Kind::Input, name, span)?;
                self.registers[0].insert(name, id);
                Ok(id)
            }
            (None, _) => {
                Err(Problem::invalid(span, format!("`%{name}` is not defined, and the source has no such input")))
            }
        }
    }

    pub fn define_register(&mut self, name: &'a str, id: NodeId) -> Parsed<()> {
        let is_input = self.registers[0].get(name).is_some_and(|&known| *self.kind(known) == Kind::Input);
        let known = self.registers[usize::from(self.part == Part::Target)].insert(name, id);
        let node = &mut self.nodes[id.index()];
        node.name = Some(name.into());
        match (is_input, known) {
            (true, _) => Err(Problem::invalid(node.span, format!("`%{name}` is used before it is defined"))),
            (_, Some(_)) => Err(Problem::invalid(node.span, format!("`%{name}` is defined twice"))),
            _ => Ok(()),
        }
    }
}

pub fn typed<T>(outcome: Outcome<T>, span: Span) -> Parsed<T> {
    outcome.map_err(|why| Problem::invalid(span, format!("type error: {why}")))
}

fn too_deep(span: Span) -> Problem {
    Problem::invalid(span, format!("an expression or a type may have at most {MAX_DEPTH} levels"))
}
