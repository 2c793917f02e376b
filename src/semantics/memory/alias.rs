//! What `!tbaa`, `!alias.scope` and `noalias` promise of two accesses.

use std::rc::Rc;

use crate::ir::{Metadata, Module};
use crate::semantics::{Domain, Lane, Machine, Word, digest};

const MOST_CONCRETE_ACCESSES: usize = 1 << 12;
/// Deeper type descriptors are taken to alias anything.
const DEEPEST_TYPE: usize = 32;

pub struct Access<D: Domain> {
    pub reached: Word<D>,
    pub pointer: Lane<D>,
    pub size: Word<D>,
    pub writes: bool,
    pub claims: Rc<Claims>,
}

/// The same metadata gives equal claims in any module.
#[derive(Default, PartialEq, Eq)]
pub struct Claims {
    /// Of `!tbaa`: each type on the way from the base type to the root, with the offset in it.
    path: Vec<(u64, u64)>,
    /// Each scope with its domain.
    scopes: Vec<(u64, u64)>,
    apart_from: Vec<(u64, u64)>,
}

impl Claims {
    pub fn is_empty(&self) -> bool {
        *self == Claims::default()
    }

    pub(super) fn excludes(&self, other: &Claims) -> bool {
        self.types_differ(other) || self.scopes_exclude(other) || other.scopes_exclude(self)
    }

    fn types_differ(&self, other: &Claims) -> bool {
        let (Some(root), Some(other_root)) = (self.path.last(), other.path.last()) else { return false };
        // Two accesses may alias if one's base type lies on the other's path, at the same offset.
        let within = |outer: &Claims, inner: &Claims| outer.path.contains(&inner.path[0]);
        root.0 == other_root.0 && !within(self, other) && !within(other, self)
    }

    fn scopes_exclude(&self, other: &Claims) -> bool {
        other.scopes.iter().any(|&(_, domain)| {
            other.scopes.iter().filter(|scope| scope.1 == domain).all(|scope| self.apart_from.contains(scope))
        })
    }
}

impl<D: Domain> Access<D> {
    /// Whether both happen though their metadata says that they cannot.
    pub fn contradicts(&self, other: &Self) -> Option<Word<D>> {
        self.claims.excludes(&other.claims).then(|| self.conflicts_with(other))?
    }

    /// Whether both happen, overlap, and are not both reads.
    pub fn conflicts_with(&self, other: &Self) -> Option<Word<D>> {
        let same_block = (self.writes || other.writes)
            .then(|| self.pointer.block().equals(other.pointer.block()))
            .filter(|same| !same.never())?;
        let (a, b) = (self.pointer.bits, other.pointer.bits);
        Some(self.reached & other.reached & same_block & ((a - b).below(other.size) | (b - a).below(self.size)))
    }
}

fn number(item: Option<&Metadata>) -> Option<u64> {
    if let Metadata::Value(value) = item? { value.uniform_bits()?.to_u64() } else { None }
}

/// Names a type descriptor by what it says, as its number differs from module to module.
fn identity(module: &Module, node: &Metadata, depth: usize) -> u64 {
    match node {
        Metadata::Ref(_) | Metadata::Tuple { .. } if depth > 0 => {
            digest(module.tuple(node).iter().map(|item| identity(module, item, depth - 1)).collect::<Vec<_>>())
        }
        Metadata::Ref(_) | Metadata::Tuple { .. } => 0,
        _ => digest(node),
    }
}

/// `None` for a tag that is not in the struct-path form.
fn type_path(module: &Module, tag: &Metadata) -> Option<Vec<(u64, u64)>> {
    let items = module.tuple(tag);
    let (mut node, mut offset, mut path) = (items.first()?, number(items.get(2))?, Vec::new());
    for _ in 0..DEEPEST_TYPE {
        let [Metadata::String(_), fields @ ..] = module.tuple(node) else { return None };
        path.push((identity(module, node, 2), offset));
        let mut starts = fields.chunks(2).map(|field| (&field[0], number(field.get(1)).unwrap_or(0)));
        let Some((field, start)) = starts.rfind(|&(_, start)| start <= offset) else {
            return fields.is_empty().then_some(path);
        };
        (node, offset) = (field, offset - start);
    }
    None
}

fn scopes(module: &Module, list: Option<&Metadata>) -> Vec<(u64, u64)> {
    // A scope is a distinct node; the ones that the inliner makes have a name beside.
    let scope = |node: &Metadata| Some((digest(node), digest(module.tuple(node).get(1)?)));
    list.map_or(&[][..], |list| module.tuple(list)).iter().filter_map(scope).collect()
}

impl<D: Domain> Machine<'_, D> {
    /// Those of the current instruction.
    pub(super) fn claims(&self) -> Claims {
        let mut claims = Claims::default();
        if let Some(inst) = self.current.map(|id| &self.frame.function[id]) {
            claims.path = inst.attachment("tbaa").and_then(|tag| type_path(self.module, tag)).unwrap_or_default();
            // A scope that is declared anew on each trip or call says nothing across them.
            if self.frame.shape.loops.innermost(self.block).is_none() && self.callers.is_empty() {
                claims.scopes = scopes(self.module, inst.attachment("alias.scope"));
                claims.apart_from = scopes(self.module, inst.attachment("noalias"));
            } else if inst.attachment("noalias").is_some() {
                self.approximate_if(self.truth(true), "alias scopes in loops and callees are not modelled");
            }
        }
        claims
    }

    pub(super) fn record_access(&mut self, pointer: Lane<D>, size: Word<D>, writes: bool) {
        // A long concrete run would fill the machine's memory with them.
        if self.memory.accesses.len() >= MOST_CONCRETE_ACCESSES && pointer.bits.known().is_some() {
            return;
        }
        self.memory.accesses.push(Access {
            reached: self.reached,
            pointer,
            size,
            writes,
            claims: Rc::new(self.claims()),
        });
    }
}
