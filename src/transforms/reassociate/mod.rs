//! Flattens trees of one associative operation, simplifies them, and rebuilds them by rank.

mod canonical;
mod logic;
mod product;
mod rank;
mod shape;
mod sum;
mod tree;

pub use canonical::CONVERSIONS;
use rank::Ranks;
use shape::{Family, Shape};
use tree::Tree;

use super::Editor;
use crate::ir::{InstId, Value};

/// What one sweep builds, the next revisits. Each nested factoring takes a sweep; the limit keeps the pass linear.
const MAX_SWEEPS: usize = 12;

pub fn run(editor: &mut Editor) {
    let default_floats = editor.has_default_floats();
    for _ in 0..MAX_SWEEPS {
        let mut sweep = Sweep { ranks: Ranks::default(), changed: false };
        for id in editor.order() {
            sweep.ranks.assign(editor, id);
            if !editor.is_erased(id) && (default_floats || !editor[id].ty.is_floating()) {
                sweep.visit(editor, id);
            }
        }
        if !sweep.changed {
            break;
        }
    }
}

struct Sweep {
    ranks: Ranks,
    changed: bool,
}

impl Sweep {
    fn visit(&mut self, editor: &mut Editor, mut id: InstId) {
        if let Some(converted) = canonical::convert(editor, id) {
            self.replace(editor, id, converted.clone());
            let Some(converted) = converted.inst() else { return };
            id = converted;
        }
        canonical::order_operands(editor, &self.ranks, id);
        if let Some(positive) = canonical::make_constants_positive(editor, id) {
            self.changed = true;
            id = positive;
            self.ranks.assign(editor, id);
        }
        let Some(shape) = Shape::of(editor, id) else { return };
        for family in shape.families() {
            let user = editor.only_user(id).and_then(|user| Shape::of(editor, user));
            if !editor.is_erased(id) && !user.is_some_and(|user| user.is_in(family)) {
                self.rebuild(editor, id, family);
            }
        }
    }

    fn rebuild(&mut self, editor: &mut Editor, root: InstId, family: Family) {
        let mut tree = Tree::new(editor, &mut self.ranks, root);
        let value = match family {
            Family::Sum => sum::rebuild(&mut tree),
            Family::Product => product::rebuild(&mut tree),
            Family::Logic(op) => logic::rebuild(&mut tree, op),
        };
        if let Some(value) = tree.finish(family, value) {
            self.replace(editor, root, value);
        }
    }

    fn replace(&mut self, editor: &mut Editor, old: InstId, new: Value) {
        editor.replace(old, new);
        editor.inserted().for_each(|id| self.ranks.assign(editor, id));
        editor.end_step(editor[old].span);
        self.changed = true;
    }
}
