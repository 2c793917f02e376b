//! What holds of every real environment, beyond what the encoding builds in.
//!
//! Most proofs need none of it, and it grows with the square of a function. So it is built only when a
//! counterexample turns up, and assumed only where that breaks it.

use itertools::Itertools;

use super::obligation::{probe, probed_places, refines};
use crate::semantics::memory::Space;
use crate::semantics::{Called, Domain, Role, Run, Site, Word, digest};

pub fn facts<D: Domain>(source: &Run<D>, target: &Run<D>) -> Vec<Word<D>> {
    let mut facts = source.memory.facts();
    // LLVM replaces a pointer that equals null by null.
    for pointer in source.arguments.iter().flatten().filter(|lane| lane.is_pointer() && !lane.bits.varies()) {
        let is_plain = pointer.block().equals(source.memory.block_at(pointer.bits.number(0)))
            | !Space::Shared.holds(pointer.block());
        facts.push(!pointer.bits.is(0) | is_plain);
    }
    for run in [source, target] {
        facts.extend(run.memory.extents().iter().tuple_combinations().map(|(a, b)| a.is_apart_from(b)));
    }
    let annotated = source.memory.accesses.iter().filter(|access| !access.claims.is_empty());
    facts.extend(
        annotated.tuple_combinations().filter_map(|(a, b)| a.contradicts(b)).map(|contradiction| !contradiction),
    );
    facts
}

/// That two calls which are not observable have one effect if they are given the same and read the same.
pub fn determinism<D: Domain>(source: &Run<D>, target: &Run<D>) -> Vec<Word<D>> {
    let sides = [(Role::Source, source), (Role::Target, target)].into_iter();
    let calls = sides
        .flat_map(|(role, run)| run.calls.iter().filter(|call| !call.is_observable).map(move |call| (role, run, call)));
    let calls: Vec<_> =
        calls.filter(|(.., call)| !call.reads.shared.never() || !call.reads.blocks.is_empty()).collect();
    calls.iter().tuple_combinations().filter_map(|(&earlier, &later)| same_effect(earlier, later)).collect()
}

type Call<'r, D> = (Role, &'r Run<D>, &'r Called<D>);

fn same_effect<D: Domain>((role, run, a): Call<D>, (other_role, other_run, b): Call<D>) -> Option<Word<D>> {
    let is_same_callee = (&a.recipient.name, a.recipient.signature) == (&b.recipient.name, b.recipient.signature);
    if !is_same_callee || a.key.len() != b.key.len() || a.effect.raw == b.effect.raw {
        return None;
    }
    let mut alike = a.key.iter().zip(&b.key).fold(a.reached.number(1), |all, (&x, &y)| all & x.equals(y));
    // If the memories differ anywhere that matters, the environment can put this pair's probe there.
    let key = digest((a.site, b.site));
    for (place, _) in probed_places(run, probe(run, key)) {
        let matters = run.memory.reaches(&a.reads, place.block) & alike;
        if matters.never() {
            continue;
        }
        let read = |role, run: &Run<D>, call: &Called<D>| {
            run.memory.read(&call.state, Site::new(role).at(5).at(key), place, 1, 1)[0]
        };
        let (x, y) = (read(role, run, a), read(other_role, other_run, b));
        // The target's callee may be shown more than the source's, as it then does no more.
        alike &= !matters | refines(x, y) & if role == other_role { refines(y, x) } else { matters };
    }
    Some(!alike | a.effect.equals(b.effect))
}
