//! Phis whose running value only passes through one associative operation.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Body, Kind, Narrowing, Selection};
use crate::ir::{Flags, FloatOp, InstId, Op, Type, Value};

type Why = &'static str;

#[derive(Clone, Debug)]
pub struct Reduction {
    pub kind: Kind,
    pub start: Value,
    /// The value fed back, which alone may be used after the loop.
    pub exit: InstId,
    /// Whether it is used after the loop, or stored.
    pub is_used: bool,
    /// Each comes after those that feed it.
    pub links: Vec<Link>,
    /// The phis and selects that choose among running values.
    pub merges: Vec<InstId>,
    /// The fast-math flags that every link has.
    pub flags: Flags,
    /// The first link that may not be regrouped, of a sum or product of floats. The reduction is then ordered.
    pub exact: Option<InstId>,
    /// Whether a NaN among the operands makes their order matter.
    pub needs_nan_fallback: bool,
    /// The last of the stores of running values to one invariant address.
    pub store: Option<InstId>,
    pub narrowing: Option<Narrowing>,
    /// Of any-of and find-index.
    pub selection: Option<Selection>,
    /// The links, if they form one line in which each could be reduced where it stands.
    pub chain: Vec<InstId>,
}

/// One instruction that combines the running value with another.
#[derive(Clone, Debug)]
pub struct Link {
    pub inst: InstId,
    pub kind: Kind,
    /// Which operand is the running value.
    pub running: usize,
    /// Of a minimum or maximum that is a select.
    pub compare: Option<InstId>,
}

/// All that a phi's value reaches inside the loop.
struct Cycle<'a> {
    body: &'a Body<'a>,
    phi: InstId,
    /// The phi, or the mask that is its only user.
    origin: InstId,
    exit: InstId,
    members: FxHashSet<InstId>,
    stores: Vec<InstId>,
}

impl Reduction {
    pub(super) fn of(body: &Body, phi: InstId) -> Result<Reduction, Why> {
        let narrowed = Narrowing::mask_of(body, phi).and_then(|(mask, width)| {
            let reduction = Cycle::new(body, phi, mask).and_then(Cycle::reduction).ok()?;
            Some(Reduction { narrowing: Some(Narrowing::of(body, &reduction, mask, width)?), ..reduction })
        });
        narrowed.map_or_else(|| Cycle::new(body, phi, phi)?.reduction(), Ok)
    }

    /// Whether some trips may skip a link.
    pub fn is_conditional(&self) -> bool {
        !self.merges.is_empty()
    }
}

impl<'a> Cycle<'a> {
    fn new(body: &'a Body<'a>, phi: InstId, origin: InstId) -> Result<Cycle<'a>, Why> {
        let not_fed_back = "the value fed back is not computed from it";
        let exit = body.inside(body.fed_back(phi)).filter(|&exit| exit != origin && exit != phi).ok_or(not_fed_back)?;
        let mut cycle = Cycle { body, phi, origin, exit, members: [origin].into_iter().collect(), stores: Vec::new() };
        let mut pending = vec![origin];
        while let Some(member) = pending.pop() {
            for &user in body.users(member).iter().filter(|&&user| user != phi) {
                match &body[user].op {
                    _ if !body.contains(user) && member == exit => {}
                    _ if !body.contains(user) => return Err("a value other than the one fed back leaves the loop"),
                    _ if body.is_header_phi(user) => return Err("the running value reaches another header phi"),
                    Op::Store(_) => cycle.stores.push(user),
                    Op::Phi | Op::Select | Op::ICmp(_) | Op::FCmp(_) => {
                        pending.extend(cycle.members.insert(user).then_some(user))
                    }
                    op if Kind::of(op).is_some() => pending.extend(cycle.members.insert(user).then_some(user)),
                    _ => return Err("the running value has a user that is no link"),
                }
            }
        }
        if cycle.members.contains(&exit) { Ok(cycle) } else { Err(not_fed_back) }
    }

    fn has(&self, value: &Value) -> bool {
        value.inst().is_some_and(|id| self.members.contains(&id))
    }

    fn reduction(self) -> Result<Reduction, Why> {
        let body = self.body;
        let selection =
            (self.members.len() == 2 && self.origin == self.phi).then(|| Selection::of(body, self.phi, self.exit));
        let (selection, (links, merges)) = match selection.flatten().transpose()? {
            Some((selection, link)) => (Some(selection), (vec![link], Vec::new())),
            None => (None, self.links()?),
        };
        let first = links.first().ok_or("nothing is combined with it")?.kind;
        let kind = links.iter().try_fold(first, |kind, link| kind.with(link.kind)).ok_or("its links differ in kind")?;
        let is_float = matches!(body[self.phi].ty, Type::Float(_));
        if !is_float && !matches!(body[self.phi].ty, Type::Int(_)) && kind != Kind::AnyOf {
            return Err("it is no scalar integer or float");
        }
        let flags =
            links.iter().fold(if is_float { Flags::FAST } else { Flags::empty() }, |all, link| all & self.flags(link));
        let rounds = matches!(kind, Kind::FAdd | Kind::FMul | Kind::FMulAdd);
        let exact =
            links.iter().find(|link| rounds && !self.flags(link).contains(Flags::REASSOC)).map(|link| link.inst);
        if exact.is_some() && !self.is_ordered(&links) {
            return Err("a link lacks reassoc, and the sum is not one ordered fadd or fmuladd");
        }
        let store = self.last_store()?;
        Ok(Reduction {
            kind,
            start: body.start(self.phi).clone(),
            exit: self.exit,
            is_used: store.is_some() || body.is_used_outside(self.exit),
            flags,
            exact,
            needs_nan_fallback: matches!(kind, Kind::FMin | Kind::FMax) && !flags.contains(Flags::NNAN),
            store,
            narrowing: None,
            chain: if selection.is_none() { self.chain(kind, &links, &merges) } else { Vec::new() },
            selection,
            links,
            merges,
        })
    }

    fn links(&self) -> Result<(Vec<Link>, Vec<InstId>), Why> {
        let body = self.body;
        let (mut links, mut merges) = (Vec::new(), Vec::new());
        for id in self.members.iter().copied().filter(|&id| id != self.origin).sorted_by_key(|&id| body.rank(id)) {
            let inst = &body[id];
            let running = inst.operands.iter().positions(|operand| self.has(operand)).collect_vec();
            match (&inst.op, &running[..]) {
                (Op::Phi, _) if running.len() == inst.operands.len() => merges.push(id),
                (Op::Phi, _) => return Err("a phi merges the running value with another"),
                (Op::Select, [1, 2]) => merges.push(id),
                (Op::Select, &[0, arm]) => links.push(self.minimum_or_maximum(id, arm)?),
                (Op::Select, _) => return Err("a select merges the running value with another"),
                (Op::ICmp(_) | Op::FCmp(_), _) => match *body.users(id) {
                    [user] if body[user].op == Op::Select && body[user].operands[0].inst() == Some(id) => {}
                    _ => return Err("the running value is compared other than for a minimum or maximum"),
                },
                (op, &[running]) => {
                    let (kind, positions) = Kind::of(op).expect("any other member is a link");
                    let link = positions.contains(&running).then_some(Link { inst: id, kind, running, compare: None });
                    links.push(link.ok_or("a link takes the running value as the wrong operand")?);
                }
                _ => return Err("a link takes the running value twice"),
            }
        }
        Ok((links, merges))
    }

    fn minimum_or_maximum(&self, select: InstId, running: usize) -> Result<Link, Why> {
        let operands = &self.body[select].operands;
        let compare = operands[0].inst().expect("the condition is a member");
        let compared = &self.body[compare].operands;
        let crossed = compared.iter().eq(operands[1..].iter().rev());
        let kind =
            Kind::of_comparison(&self.body[compare].op, crossed).filter(|_| crossed || compared[..] == operands[1..]);
        let kind = kind.ok_or("a select on the running value is no minimum or maximum")?;
        let link = Link { inst: select, kind, running, compare: Some(compare) };
        if matches!(kind, Kind::FMin | Kind::FMax) && !self.flags(&link).contains(Flags::NNAN | Flags::NSZ) {
            return Err("a minimum or maximum of floats needs nnan on its comparison and nsz on its select");
        }
        Ok(link)
    }

    /// A select makes no promise about the arm that it passes over: only its comparison can rule out NaN.
    fn flags(&self, link: &Link) -> Flags {
        let own = self.body[link.inst].flags;
        link.compare.map_or(own, |compare| (own - Flags::NNAN) | (self.body[compare].flags & Flags::NNAN))
    }

    fn is_ordered(&self, links: &[Link]) -> bool {
        let adds = self.body[self.exit].op == Op::Float(FloatOp::FAdd) || links[0].kind == Kind::FMulAdd;
        adds && self.members.len() == 2 && self.body.users(self.exit).len() <= 2
    }

    fn last_store(&self) -> Result<Option<InstId>, Why> {
        let body = self.body;
        let Some(last) = self.stores.iter().copied().max_by_key(|&store| body.rank(store)) else { return Ok(None) };
        let address = &body[last].operands[1];
        let is_plain =
            |store: InstId| matches!(&body[store].op, Op::Store(access) if !access.volatile && access.atomic.is_none());
        if !body.is_invariant(address)
            || self.stores.iter().any(|&store| body[store].operands[1] != *address || !is_plain(store))
        {
            return Err("running values are stored other than plainly to one invariant address");
        }
        let is_final = body[last].operands[0].inst() == Some(self.exit) && body.runs_every_trip(body.block(last));
        if is_final { Ok(Some(last)) } else { Err("the last store of a trip is not of the value fed back") }
    }

    fn chain(&self, kind: Kind, links: &[Link], merges: &[InstId]) -> Vec<InstId> {
        let body = self.body;
        let bypassed = matches!(merges, &[merge] if merge == self.exit && body[merge].op == Op::Phi
            && body[merge].operands.len() == 2 && body[merge].operands.contains(&self.phi.into()));
        let mut running = self.phi;
        let is_line = links.iter().all(|link| {
            let uses = 1 + usize::from(link.compare.is_some()) + usize::from(bypassed && running == self.phi);
            let is_inverse = matches!(body[link.inst].op, Op::Float(FloatOp::FSub | FloatOp::FDiv));
            let follows =
                body[link.inst].operands[link.running].inst() == Some(running) && body.users(running).len() == uses;
            running = link.inst;
            follows && link.kind == kind && !is_inverse
        });
        let ends =
            (merges.is_empty() || bypassed && body.users(running).len() == 1) && body.users(self.exit).len() == 2;
        links.iter().map(|link| link.inst).filter(|_| is_line && ends).collect()
    }
}
