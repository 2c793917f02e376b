//! Encodes both sides with each loop cut at its header.
//!
//! The paths that enter a loop go on from an arbitrary state, take one stride, and end if they come back. So one
//! acyclic formula stands for every trip. The target is encoded first, and says when the source's loops begin and end.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::{Partner, Plan, Relation};
use super::view::Views;
use super::{Formula, Lane, Substitution};
use crate::encode::{Arrival, Encoder, Failure, Looping, Symbolic};
use crate::ir::{InstId, Type};
use crate::num::Sign;
use crate::semantics::memory::{Changes, Space, State};
use crate::semantics::{BLOCK_WIDTH, Domain, Input, Lanes, Role, Site, digest, lane_types, reread, with_undef_words};
use crate::smt::{Stop, Term};

/// The number of the first trip of each stride is a multiple of this.
const TRIPS_APART: u32 = 1 << 10;

/// Where a path comes to a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Entry,
    Back,
}

/// A lane of a header's phi, in one cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LaneId {
    pub cut: u64,
    pub role: Role,
    pub phi: InstId,
    pub lane: usize,
}

/// Which blocks a carried pointer may point into.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Origins {
    #[default]
    AsOnEntry,
    Shared,
    Any,
}

/// What has to be arbitrary at the headers. It grows until an encoding finds nothing else that changes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Unknowns {
    /// By cut.
    pub changes: FxHashMap<u64, Changes>,
    origins: FxHashMap<LaneId, Origins>,
    /// The lanes that may hold undef.
    varying: FxHashSet<LaneId>,
    pub undef_memory: bool,
}

pub struct Carried<'d> {
    pub id: LaneId,
    pub ty: Type,
    /// The lane at the header, in terms of variables: its own, or those of the target that it is a view of.
    pub value: Lane<'d>,
    /// `None` for a view.
    pub variables: Option<Variables<'d>>,
    /// By [`Point`].
    pub arriving: [Lane<'d>; 2],
}

#[derive(Clone, Copy)]
pub struct Variables<'d> {
    /// Of a set, its base.
    pub bits: Formula<'d>,
    pub poison: Formula<'d>,
    pub origin: Option<Formula<'d>>,
    pub is_set: bool,
}

/// One side's part of a cut.
pub struct Half<'d> {
    pub index: usize,
    /// Tells the times at which a run comes to this loop apart.
    pub instance: u64,
    /// The cut that this one lies in.
    parent: Option<u64>,
    /// The loops around it, each with the number of its trip.
    pub around: Vec<(usize, u32)>,
    pub lanes: Vec<Carried<'d>>,
    /// By [`Point`].
    pub reached: [Formula<'d>; 2],
    pub states: [State<&'d Symbolic>; 2],
    /// At the header.
    pub state: State<&'d Symbolic>,
    pub private_blocks: Vec<Formula<'d>>,
    /// By instruction, after one trip.
    pub values: Vec<Lanes<&'d Symbolic>>,
    /// The indices of the terms that were first built in it, and of its accesses.
    pub terms: Range<usize>,
    pub accesses: Range<usize>,
}

pub struct Cut<'d> {
    pub key: u64,
    pub source: Half<'d>,
    pub target: Option<Half<'d>>,
    pub stride: u32,
}

/// A time at which the source comes to a header.
pub struct Visit<'d> {
    pub cut: usize,
    pub point: Point,
    /// Whether nothing is required by then.
    pub excused: Formula<'d>,
    /// How many cuts were begun, and how many accesses made.
    pub cuts: usize,
    pub accesses: usize,
}

pub struct Cutter<'c, 'd> {
    pub role: Role,
    plan: &'c Plan,
    pub views: Views<'c, 'd>,
    pub unknowns: &'c mut Unknowns,
    definitions: &'c mut Substitution<'d>,
    open: Vec<u64>,
    /// The target's halves that no loop of the source has kept step with yet.
    pub unclaimed: Vec<Half<'d>>,
    /// In the order in which the source begins them.
    pub cuts: Vec<Option<Cut<'d>>>,
    pub visits: Vec<Visit<'d>>,
    /// Whether the source takes another trip through a loop that has no partner.
    pub goes_on_alone: Formula<'d>,
}

fn refusal(why: &str) -> Failure {
    Failure::Stopped(Stop::Failure(why.to_owned()))
}

impl Half<'_> {
    pub fn has_block(&self, block: Formula) -> bool {
        Space::Shared.holds(block).always() || self.private_blocks.iter().any(|own| own.raw == block.raw)
    }
}

impl<'d> Cut<'d> {
    pub fn halves(&self) -> impl Iterator<Item = &Half<'d>> + Clone {
        std::iter::once(&self.source).chain(&self.target)
    }

    /// Whether the run that leads comes to the header.
    pub fn reached(&self, point: Point) -> Formula<'d> {
        self.target.as_ref().unwrap_or(&self.source).reached[point as usize]
    }

    /// How many strides were taken, modulo a power of two.
    pub fn counter(&self) -> Formula<'d> {
        let widths = self.halves().flat_map(|half| &half.lanes).map(|lane| lane.value.bits.width());
        let domain = self.source.reached[0].domain;
        domain.word(domain.input(Input::Arbitrary(digest((self.key, "strides"))), &[], widths.fold(2, u32::max)))
    }

    /// Each variable of the header, with the value that it takes on arrival.
    pub fn assignment(&self, point: Point) -> Vec<(Term, Formula<'d>)> {
        let counter = self.counter();
        let mut all =
            vec![(counter.raw, if point == Point::Entry { counter.number(0) } else { counter + counter.number(1) })];
        for lane in self.halves().flat_map(|half| &half.lanes) {
            let (Some(variables), arriving) = (lane.variables, lane.arriving[point as usize]) else { continue };
            all.extend([(variables.bits.raw, arriving.bits), (variables.poison.raw, arriving.poison)]);
            all.extend(variables.origin.map(|origin| (origin.raw, arriving.origin())));
        }
        all
    }
}

impl<'d> Looping<'d> for Cutter<'_, 'd> {
    fn run(&mut self, encoder: &mut Encoder<'_, '_, 'd>, index: usize) -> Result<(), Failure> {
        let plan = self.plan;
        if !plan.repeats[self.role as usize][index] {
            return encoder.trips(index, 0..1, self);
        }
        let partners = if self.role == Role::Source { &plan.partners[index][..] } else { &[] };
        if let Some(visits) = plan.unrolled.filter(|_| self.role == Role::Source && partners.is_empty()) {
            return encoder.trips(index, 0..visits, self);
        }
        encoder.trips(index, 0..plan.peeled[self.role as usize], self)?;
        if partners.is_empty() {
            let Some(entry) = encoder.waiting(index).take() else { return Ok(()) };
            return match self.role {
                Role::Source => self.go_alone(encoder, index, entry),
                Role::Target => self.lead(encoder, index, entry),
            };
        }
        for (phase, &partner) in (1..).zip(partners) {
            self.follow(encoder, index, partner, phase * TRIPS_APART)?;
        }
        let first = (partners.len() as u32 + 1) * TRIPS_APART;
        let lag = partners.last().filter(|_| plan.lags).map_or(0, |last| last.stride);
        encoder.trips(index, first..first + lag, self)
    }
}

impl<'c, 'd> Cutter<'c, 'd> {
    /// Starts with the target.
    pub fn new(
        plan: &'c Plan,
        views: Views<'c, 'd>,
        unknowns: &'c mut Unknowns,
        definitions: &'c mut Substitution<'d>,
    ) -> Self {
        let goes_on_alone = definitions.domain.truth(false);
        let (open, unclaimed, cuts, visits) = Default::default();
        Cutter { role: Role::Target, plan, views, unknowns, definitions, open, unclaimed, cuts, visits, goes_on_alone }
    }

    fn lead(&mut self, encoder: &mut Encoder<'_, '_, 'd>, index: usize, entry: Arrival<'d>) -> Result<(), Failure> {
        let key = self.instance(encoder, index);
        let (half, _) = self.stride(encoder, index, key, entry, None, TRIPS_APART..TRIPS_APART + 1)?;
        encoder.machine.suspend(half.reached[1], half.states[1].clone());
        let position = self.unclaimed.partition_point(|other| other.terms.start < half.terms.start);
        self.unclaimed.insert(position, half);
        Ok(())
    }

    fn go_alone(&mut self, encoder: &mut Encoder<'_, '_, 'd>, index: usize, entry: Arrival<'d>) -> Result<(), Failure> {
        let (key, cut) = (self.instance(encoder, index), self.begin_cut(encoder));
        let (source, _) = self.stride(encoder, index, key, entry, None, TRIPS_APART..TRIPS_APART + 1)?;
        if self.unknowns.changes[&key].calls {
            return Err(refusal("a loop with calls has no partner"));
        }
        self.visit(encoder, cut, Point::Back);
        self.goes_on_alone |= source.reached[1];
        self.cuts[cut] = Some(Cut { key, source, target: None, stride: 1 });
        Ok(())
    }

    /// Keeps step with the partner for as long as that repeats. The paths that come back after that wait again.
    fn follow(
        &mut self,
        encoder: &mut Encoder<'_, '_, 'd>,
        index: usize,
        partner: Partner,
        first_trip: u32,
    ) -> Result<(), Failure> {
        let is_partner = |half: &Half| half.index == partner.index && half.parent == self.open.last().copied();
        let Some(position) = self.unclaimed.iter().position(is_partner) else { return Ok(()) };
        let Some(entry) = encoder.waiting(index).take() else { return Ok(()) };
        let target = self.unclaimed.remove(position);
        let (key, [enters, repeats]) = (target.instance, target.reached);
        let (trips, lags) = (first_trip..first_trip + partner.stride, self.plan.lags);
        // A rotated loop has run the source's next header already, and may have been undefined there.
        let glance = |encoder: &mut Encoder<'_, '_, 'd>, number, arrival: &Arrival<'d>, goes_on: Formula<'d>| {
            let arrival = Arrival { reached: arrival.reached & goes_on, ..arrival.clone() };
            if lags && partner.stride == 1 { encoder.glance(index, number, arrival) } else { Ok(()) }
        };
        glance(encoder, first_trip - 1, &entry, enters)?;
        let cut = self.begin_cut(encoder);
        let (source, back) = self.stride(encoder, index, key, entry.clone(), Some(&target), trips.clone())?;
        glance(encoder, trips.end, &back, repeats)?;
        self.visit(encoder, cut, Point::Back);
        encoder.machine.suspend(repeats, back.state.clone());
        let header = encoder.machine.frame.shape.loops.all[index].header;
        encoder.arrive(header, Arrival { reached: entry.reached & !enters, ..entry });
        encoder.arrive(header, Arrival { reached: back.reached & !repeats, ..back });
        self.cuts[cut] = Some(Cut { key, source, target: Some(target), stride: partner.stride });
        Ok(())
    }

    fn begin_cut(&mut self, encoder: &Encoder<'_, '_, 'd>) -> usize {
        self.visit(encoder, self.cuts.len(), Point::Entry);
        self.cuts.push(None);
        self.cuts.len() - 1
    }

    fn visit(&mut self, encoder: &Encoder<'_, '_, 'd>, cut: usize, point: Point) {
        let (excused, accesses) =
            (encoder.machine.undefined | self.goes_on_alone, encoder.machine.memory.accesses.len());
        self.visits.push(Visit { cut, point, excused, cuts: self.cuts.len(), accesses });
    }

    fn instance(&self, encoder: &Encoder, index: usize) -> u64 {
        digest((self.role, index, around(encoder, index)))
    }

    /// Takes the trips from an arbitrary state. Also gives the paths that come back.
    fn stride(
        &mut self,
        encoder: &mut Encoder<'_, '_, 'd>,
        index: usize,
        key: u64,
        entry: Arrival<'d>,
        partner: Option<&Half<'d>>,
        trips: Range<u32>,
    ) -> Result<(Half<'d>, Arrival<'d>), Failure> {
        let (domain, function) = (encoder.machine.domain, encoder.machine.frame.function);
        let (mut ids, mut types) = (Vec::new(), Vec::new());
        let header = encoder.machine.frame.shape.loops.all[index].header;
        for (&phi, lanes) in function[header].insts.iter().zip(&entry.phis) {
            ids.extend((0..lanes.len()).map(|lane| LaneId { cut: key, role: self.role, phi, lane }));
            types.extend(lane_types(&function[phi].ty)?.into_iter().cloned());
        }
        let given = entry.phis.iter().flatten().copied().collect_vec();
        let views = partner.map_or_else(|| vec![None; ids.len()], |it| self.views.of(function, &ids, &given, it));
        let is_viewed = |id, this: &Self| this.plan.relation == Relation::Twins || this.unknowns.varying.contains(id);
        self.unknowns.varying.extend(ids.iter().zip(&given).filter(|(_, lane)| lane.varies()).map(|(&id, _)| id));
        let views = ids.iter().zip(views).map(|(id, view)| view.filter(|_| is_viewed(id, self))).collect_vec();
        let given = self.received(&ids, &views, &given, Point::Entry)?;
        let (first_term, first_access) = (domain.terms().len(), encoder.machine.memory.accesses.len());
        let mut lanes = itertools::izip!(&ids, types, &views, given)
            .map(|(&id, ty, &view, given)| {
                let (value, variables) = view.map_or_else(|| self.arbitrary(id, given), |view| (view, None));
                Carried { id, ty, value, variables, arriving: [given; 2] }
            })
            .collect_vec();
        let mut start = Arrival { reached: partner.map_or(entry.reached, |it| it.reached[0]), ..entry.clone() };
        for (lane, carried) in start.phis.iter_mut().flatten().zip(&lanes) {
            *lane = self.definitions.lane(carried.value);
            reread(site(carried.id).at(0), std::slice::from_mut(lane));
        }
        encoder.machine.forget(&mut start.state, self.unknowns.changes.entry(key).or_default(), key);
        let memory = &encoder.machine.memory;
        let (footprint, private_blocks) = (memory.footprint(), memory.private_blocks().map(|it| it.0).collect());
        let parent = self.open.last().copied();
        self.open.push(key);
        *encoder.waiting(index) = Some(start.clone());
        encoder.trips(index, trips.start..trips.start + 1, self)?;
        let values =
            if self.plan.relation == Relation::Twins { Vec::new() } else { encoder.machine.frame.values.clone() };
        encoder.trips(index, trips.start + 1..trips.end, self)?;
        self.open.pop();
        let memory = &encoder.machine.memory;
        if memory.footprint() != footprint {
            return Err(refusal("a loop allocates, or stores the address of a local object in another"));
        }
        let back = encoder.waiting(index).take().unwrap_or(Arrival { reached: domain.truth(false), ..start.clone() });
        let memory = &encoder.machine.memory;
        memory.note_changes(&start.state, &back.state, self.unknowns.changes.entry(key).or_default());
        let returned = back.phis.iter().flatten().copied().collect_vec();
        for ((carried, &began), &ended) in lanes.iter().zip(start.phis.iter().flatten()).zip(&returned) {
            self.note_change(carried, began, ended);
        }
        let returned = self.received(&ids, &views, &returned, Point::Back)?;
        lanes.iter_mut().zip(returned).for_each(|(carried, lane)| carried.arriving[1] = lane);
        let half = Half {
            index,
            instance: self.instance(encoder, index),
            parent,
            around: around(encoder, index),
            lanes,
            reached: [entry.reached, back.reached],
            states: [entry.state, back.state.clone()],
            state: start.state,
            private_blocks,
            values,
            terms: first_term..domain.terms().len(),
            accesses: first_access..memory.accesses.len(),
        };
        Ok((half, back))
    }

    /// Of the undef that comes to a header, the source keeps one read unless a view stands for all of them.
    /// The target's lanes each become a set of their own.
    fn received(
        &self,
        ids: &[LaneId],
        views: &[Option<Lane<'d>>],
        lanes: &[Lane<'d>],
        point: Point,
    ) -> Result<Vec<Lane<'d>>, Failure> {
        let receive = |(&id, view, &lane): (&LaneId, &Option<Lane>, &Lane<'d>)| {
            let (site, mut lanes) = (site(id).at(1 + point as u64), [lane]);
            match self.role {
                Role::Target if lane.origin().varies() => return Err(refusal("a pointer's provenance is undef")),
                Role::Source if view.is_none() => {
                    _ = with_undef_words(&mut lanes, |domain, raws| domain.freeze(site, raws))
                }
                _ => reread(site, &mut lanes),
            }
            Ok(lanes[0])
        };
        itertools::izip!(ids, views, lanes).map(receive).collect()
    }

    fn arbitrary(&self, id: LaneId, given: Lane<'d>) -> (Lane<'d>, Option<Variables<'d>>) {
        let (domain, width) = (given.bits.domain, given.bits.width());
        let variable = |part: &str, width| domain.word(domain.input(Input::Arbitrary(digest((id, part))), &[], width));
        let is_set = self.role == Role::Target && self.unknowns.varying.contains(&id);
        let (bits, read) = match is_set {
            true => {
                let input = Input::Carried(digest(id));
                (
                    domain.word(domain.input(input, &[], width)),
                    domain.word(domain.read_input(site(id), input, &[], width)),
                )
            }
            false => (variable("bits", width), variable("bits", width)),
        };
        let mut variables = Variables { bits, poison: variable("poison", 1), origin: None, is_set };
        let mut value = Lane::new(read, variables.poison);
        if given.is_pointer() {
            let origins = self.unknowns.origins.get(&id).copied().unwrap_or_default();
            variables.origin = (origins != Origins::AsOnEntry).then(|| variable("origin", given.origin().width()));
            value = value.with_origin(variables.origin.unwrap_or(given.origin()));
            if origins == Origins::Shared {
                let block = value.block().extract(0, Space::INDEX_WIDTH).resize(Sign::Unsigned, BLOCK_WIDTH);
                value = value.with_origin(value.tag().above(block));
            }
        }
        (value, Some(variables))
    }

    fn note_change(&mut self, carried: &Carried<'d>, began: Lane<'d>, ended: Lane<'d>) {
        self.unknowns.varying.extend(ended.varies().then_some(carried.id));
        if carried.variables.is_some()
            && (began.origin().raw != ended.origin().raw || self.unknowns.origins.contains_key(&carried.id))
        {
            let is_shared = [carried.arriving[0], ended].iter().all(|lane| Space::Shared.holds(lane.block()).always());
            let origins = self.unknowns.origins.entry(carried.id).or_default();
            *origins = (*origins).max(if is_shared { Origins::Shared } else { Origins::Any });
        }
    }
}

fn site(id: LaneId) -> Site {
    Site::new(id.role).at(7).at(digest(id))
}

fn around(encoder: &Encoder, index: usize) -> Vec<(usize, u32)> {
    let frame = &encoder.machine.frame;
    let loops = frame.shape.loops.around(frame.shape.loops.all[index].header).skip(1);
    loops.map(|around| (around, frame.trips[around])).collect()
}
