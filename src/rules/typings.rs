//! The typings of one rule in order of size, which of them imply others, and how to name sets of them.

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scheme::{Lanes, Shape};
use super::widen::Implications;
use super::{Kind, NodeId, Rule, Typing, Universe};
use crate::ir::Type;

/// The most typings that are listed for one rule. With more, the widest integer is halved.
const MAX_TYPINGS: usize = 1_000_000;

pub struct Typings<'a> {
    rule: &'a Rule,
    /// Those that the precondition's conditions on types allow, the smallest first.
    pub all: Vec<Typing>,
    /// For each, the later typings of which a proof is a proof of this one.
    pub wider: Vec<Vec<usize>>,
    /// How many a condition on types ruled out.
    pub excluded: usize,
    /// Below the universe's if there were too many typings; zero if there still were at one bit.
    pub max_width: u32,
}

impl<'a> Typings<'a> {
    pub fn new(rule: &'a Rule, universe: &Universe) -> Typings<'a> {
        let mut universe = universe.clone();
        let mut all = Vec::new();
        while rule.scheme.enumerate(&universe, MAX_TYPINGS, &mut all) == ControlFlow::Break(()) {
            all.clear();
            universe.max_width /= 2;
            if universe.max_width == 0 {
                break;
            }
        }
        let (count, filters) =
            (all.len(), rule.precondition.iter().filter(|&&part| rule.is_static(part)).collect_vec());
        all.retain(|typing| filters.iter().all(|&&filter| rule.holds(filter, typing, &())));
        all.sort_by_cached_key(|typing| size(rule, typing));
        Typings { rule, wider: wider(rule, &all), excluded: count - all.len(), all, max_width: universe.max_width }
    }

    /// Whether one typing is at least as large as another in every width and length.
    pub fn dominates(&self, large: usize, small: usize) -> bool {
        dimensions(self.rule, &self.all[large]).zip(dimensions(self.rule, &self.all[small])).all(|(a, b)| a >= b)
    }

    /// The width of a typing's widest open type.
    pub fn widest(&self, index: usize) -> u32 {
        let free = self.rule.scheme.elements.iter().filter(|element| element.is_free()).count();
        dimensions(self.rule, &self.all[index]).take(free).max().unwrap_or(0)
    }

    /// Whether every open integer of a typing has a width that machines have.
    pub fn is_common(&self, index: usize) -> bool {
        let free = self.rule.scheme.elements.iter().zip(&self.all[index].elements).filter(|(it, _)| it.is_free());
        free.filter_map(|(_, ty)| ty.int_width()).all(|width| width >= 8 && width.is_power_of_two())
    }

    /// Each variable with the values that it takes, such as `%x: i2-i64, %r: float`.
    pub fn summary(&self, indices: impl Iterator<Item = usize> + Clone) -> String {
        let variables = self.variables();
        let values = |variable: &Variable| indices.clone().map(|index| variable.value(&self.all[index])).collect();
        variables.iter().map(|variable| variable.describe(values(variable))).join(", ")
    }

    /// Exactly these typings, as a list of products.
    pub fn list(&self, indices: &[usize]) -> Vec<String> {
        let variables = self.variables();
        let row =
            |&index: &usize| variables.iter().map(|variable| vec![variable.value(&self.all[index])]).collect_vec();
        let mut rows = indices.iter().map(row).collect_vec();
        for column in (0..variables.len()).rev() {
            let keyed = rows.into_iter().map(|mut row| (std::mem::take(&mut row[column]), row));
            let merged =
                keyed.map(|(values, rest)| (rest, values)).into_group_map().into_iter().map(|(mut row, values)| {
                    row[column] = values.concat().into_iter().sorted().collect();
                    row
                });
            rows = merged.sorted().collect();
        }
        let describe =
            |row: Vec<Vec<Choice>>| variables.iter().zip(row).map(|(it, values)| it.describe(values)).join(", ");
        rows.into_iter().map(describe).collect()
    }

    /// The variables in which typings differ, each named after the first value that has it.
    fn variables(&self) -> Vec<Variable> {
        let (rule, scheme) = (self.rule, &self.rule.scheme);
        let name = |has: &dyn Fn(usize, usize) -> bool| {
            let users = rule.node_ids().filter(
                |id| matches!(scheme.shapes[id.index()], Shape::Number { element, lanes } if has(element, lanes)),
            );
            users.min_by_key(|&id| rule[id].name.is_none()).map_or("a field".into(), |id| rule.label(id))
        };
        let elements = scheme.elements.iter().positions(|element| element.is_free());
        let lanes = scheme.lanes.iter().positions(|lanes| matches!(lanes, Lanes::Any | Lanes::Vector));
        let elements = elements.map(|index| Variable { name: name(&|it, _| it == index), index, is_length: false });
        elements
            .chain(lanes.map(|index| Variable { name: name(&|_, it| it == index), index, is_length: true }))
            .collect()
    }
}

impl Rule {
    /// A register or symbolic constant as written; any other value by its place.
    pub fn label(&self, id: NodeId) -> String {
        match &self[id].name {
            Some(name) if self[id].kind == Kind::Symbol => name.to_string(),
            Some(name) => format!("%{name}"),
            None => format!("the value at {}:{}", self[id].span.line, self[id].span.column),
        }
    }
}

fn dimensions<'a>(rule: &'a Rule, typing: &'a Typing) -> impl Iterator<Item = u32> + 'a {
    let free = rule.scheme.elements.iter().zip(&typing.elements).filter(|(element, _)| element.is_free());
    let widths = free.map(|(_, ty)| ty.scalar_width().expect("an element is a number"));
    widths.chain(typing.lanes.iter().map(|lanes| lanes.unwrap_or(1)))
}

fn size(rule: &Rule, typing: &Typing) -> u64 {
    let lanes = typing.lanes.iter().map(|lanes| lanes.unwrap_or(1)).max().unwrap_or(1);
    u64::from(lanes) * dimensions(rule, typing).map(u64::from).sum::<u64>()
}

fn wider(rule: &Rule, all: &[Typing]) -> Vec<Vec<usize>> {
    let Some(mut implications) = Implications::new(rule) else { return vec![Vec::new(); all.len()] };
    let free = rule.scheme.elements.iter().positions(|element| element.is_free()).collect_vec();
    let positions: FxHashMap<&Typing, usize> = all.iter().zip(0..).collect();
    let mut widened = |typing: &Typing, element: usize| {
        let mut next = typing.clone();
        next.elements[element] = Type::Int(typing.elements[element].int_width()? + 1);
        let position = *positions.get(&rule.scheme.finish(next)?)?;
        implications.follows(element, typing, &all[position]).then_some(position)
    };
    all.iter().map(|typing| free.iter().filter_map(|&element| widened(typing, element)).collect()).collect()
}

struct Variable {
    name: String,
    index: usize,
    is_length: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Choice {
    Int(u32),
    Float(crate::num::Format),
    Lanes(Option<u32>),
}

impl Variable {
    fn value(&self, typing: &Typing) -> Choice {
        if self.is_length {
            return Choice::Lanes(typing.lanes[self.index]);
        }
        let ty = &typing.elements[self.index];
        ty.format().map_or_else(|| Choice::Int(ty.int_width().expect("an element is a number")), Choice::Float)
    }

    fn describe(&self, mut values: Vec<Choice>) -> String {
        values.sort_unstable();
        values.dedup();
        let runs = values.chunk_by(|a, b| matches!((a, b), (Choice::Int(a), Choice::Int(b)) if a + 1 == *b));
        let mut texts = runs.map(|run| match (run[0], run[run.len() - 1]) {
            (Choice::Int(first), Choice::Int(last)) if first < last => format!("i{first}-i{last}"),
            (Choice::Int(width), _) => format!("i{width}"),
            (Choice::Float(format), _) => Type::Float(format).to_string(),
            (Choice::Lanes(Some(count)), _) => count.to_string(),
            (Choice::Lanes(None), _) => "scalar".into(),
        });
        format!("{}{}: {}", if self.is_length { "lanes of " } else { "" }, self.name, texts.join(" "))
    }
}
