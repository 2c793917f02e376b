//! Moving lanes within vectors and aggregates, and regrouping their bits.

use std::ops::Range;

use super::value::lane_count;
use super::{Domain, Lane, Lanes, Machine, Word};
use crate::ir::Type;

/// The lanes of the element at these indices.
pub(super) fn lanes_at(mut ty: &Type, indices: &[u32]) -> Range<usize> {
    let mut start = 0;
    for &index in indices {
        let element = ty.element(index.into()).expect("the verifier checks indices");
        start += match ty {
            Type::Struct(body) => body.fields[..index as usize].iter().map(lane_count).sum(),
            _ => u64::from(index) * lane_count(element),
        };
        ty = element;
    }
    start as usize..(start + lane_count(ty)) as usize
}

/// The same bits in lanes of another width. A lane is poison if any of its bits was.
pub(super) fn regroup<D: Domain>(lanes: &[Lane<D>], width: u32, big_endian: bool) -> Lanes<D> {
    let old = lanes[0].bits.width();
    let from_low = |index: u32| lanes[if big_endian { lanes.len() - 1 - index as usize } else { index as usize }];
    let group = |low: u32| {
        let pieces = (low / old..(low + width).div_ceil(old)).map(|index| {
            let (start, end) = (low.max(index * old), (low + width).min((index + 1) * old));
            Lane::new(from_low(index).bits.extract(start - index * old, end - start), from_low(index).poison)
        });
        pieces.reduce(|below, piece| Lane::of(piece.bits.above(below.bits), &[below, piece])).expect("a lane has bits")
    };
    let mut groups: Lanes<D> = (0..old * lanes.len() as u32).step_by(width as usize).map(group).collect();
    if big_endian {
        groups.reverse();
    }
    groups
}

/// Whether the index is this position, which it may be too narrow to hold.
fn points_at<D: Domain>(index: Word<D>, position: usize) -> Option<Word<D>> {
    (index.width() >= usize::BITS - position.leading_zeros()).then(|| index.is(position as u64))
}

impl<D: Domain> Machine<'_, D> {
    fn indexed(&self, lane: Lane<D>, index: Lane<D>, count: usize) -> Lane<D> {
        let lane = Lane { poison: lane.poison | index.poison, ..lane };
        match points_at(index.bits, count) {
            Some(_) => self.poison_if(
                lane,
                !index.bits.below(index.bits.number(count as u64)),
                "the lane index is out of range",
            ),
            None => lane,
        }
    }

    pub(super) fn extract_element(&self, vector: &[Lane<D>], index: Lane<D>) -> Lane<D> {
        let lane = match index.bits.known_u64() {
            Some(position) => *vector.get(position as usize).unwrap_or(&vector[0]),
            None => (1..vector.len()).fold(vector[0], |rest, position| {
                points_at(index.bits, position).map_or(rest, |here| Lane::select(here, vector[position], rest))
            }),
        };
        self.indexed(lane, index, vector.len())
    }

    pub(super) fn insert_element(&self, vector: &[Lane<D>], element: Lane<D>, index: Lane<D>) -> Lanes<D> {
        let replaced = vector.iter().enumerate().map(|(position, &old)| {
            points_at(index.bits, position).map_or(old, |here| Lane::select(here, element, old))
        });
        replaced.map(|lane| self.indexed(lane, index, vector.len())).collect()
    }

    pub(super) fn shuffle(&mut self, first: &[Lane<D>], second: &[Lane<D>], mask: &[Option<u32>]) -> Lanes<D> {
        let mut taken = vec![false; 2 * first.len()];
        let pick = |entry: &Option<u32>| {
            let Some(index) = entry.map(|index| index as usize) else {
                return self.poison_if(
                    Lane::defined(first[0].bits.number(0)),
                    self.truth(true),
                    "a poison lane in the mask",
                );
            };
            let mut lane = [if index < first.len() { first[index] } else { second[index - first.len()] }];
            if std::mem::replace(&mut taken[index], true) {
                self.separate(&mut lane);
            }
            lane[0]
        };
        mask.iter().map(pick).collect()
    }
}
