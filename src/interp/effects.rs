//! A run's calls and its use of memory, in words.

use itertools::Itertools;

use super::{Concrete, Scalar};
use crate::ir::{Function, Printer, Value};
use crate::semantics::memory::{Access, Place, Space, State};
use crate::semantics::{Called, Exit, Lane, Role, Run, Setting, Site, lane_types};

/// The most lines in a list, and the most bytes in a line.
const MOST_SHOWN: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// In order, as `@f(i8 1)`.
    pub calls: Vec<String>,
    /// What the caller's memory held where the run touched it, as `%p+4 = 01 02`.
    pub memory_before: Vec<String>,
    /// What the run left where it wrote to the caller's memory.
    pub memory_after: Vec<String>,
}

type Values<'d, 'i> = &'d Concrete<'i>;

impl Effects {
    pub(super) fn of<'d, 'i>(run: &Run<Values<'d, 'i>>, setting: &Setting, function: &Function) -> Effects {
        let lines = |state: &State<Values<'d, 'i>>, only_writes: bool| {
            let accesses =
                run.memory.accesses.iter().filter(|access| access.reached.always() && (access.writes || !only_writes));
            let outside = accesses.filter(|access| !Space::Local.holds(access.pointer.block()).always());
            let line = |access| format!("{} = {}", place(run, setting, function, access), contents(run, state, access));
            outside.take(4 * MOST_SHOWN).map(line).unique().take(MOST_SHOWN).collect()
        };
        let last = Exit::ALL.iter().find_map(|&exit| run.ending(exit));
        Effects {
            calls: run.calls.iter().take(MOST_SHOWN).map(call).collect(),
            memory_before: lines(&State::initial(run.undefined.domain), false),
            memory_after: last.map(|ending| lines(&ending.state, true)).unwrap_or_default(),
        }
    }
}

fn call(called: &Called<Values>) -> String {
    let (domain, mut lanes) = (called.reached.domain, &called.arguments[..]);
    let mut arguments = called.argument_types.iter().map(|ty| {
        let own = lanes.split_off(..lane_types(ty).map_or(0, |types| types.len())).unwrap_or_default();
        format!("{ty} {}", domain.datum(own).display(ty))
    });
    let arguments = arguments.join(", ");
    match (&*called.recipient.name, called.recipient.address) {
        ("", Some(address)) => format!("{:#x}({arguments})", domain.bits(address.raw).unsigned()),
        (name, _) => format!("{name}({arguments})"),
    }
}

/// As an offset from a global or an argument in the same block, if there is one.
fn place<'d, 'i>(
    run: &Run<Values<'d, 'i>>,
    setting: &Setting,
    function: &Function,
    access: &Access<Values<'d, 'i>>,
) -> String {
    let (domain, pointer) = (access.reached.domain, access.pointer);
    let block = domain.bits(pointer.block().raw).to_u64().unwrap_or(0) as u32;
    let global = setting.global_at(block).and_then(|name| Some((format!("@{name}"), run.memory.address_of(block)?)));
    let argument = || {
        let is_base = |lane: Lane<_>| {
            lane.is_pointer() && lane.bits.width() == pointer.bits.width() && lane.block().is(block).always()
        };
        let index = run.arguments.iter().position(|lanes| matches!(lanes[..], [lane] if is_base(lane)))?;
        Some((Printer::new(function).value(&Value::Param(index as u32)).to_string(), run.arguments[index][0]))
    };
    match global.or_else(argument) {
        Some((name, base)) => format!("{name}{:+}", domain.bits((pointer.bits - base.bits).raw).signed()),
        None => format!("{:#x} in block {block:#x}", domain.bits(pointer.bits.raw).unsigned()),
    }
}

fn contents<'d, 'i>(
    run: &Run<Values<'d, 'i>>,
    state: &State<Values<'d, 'i>>,
    access: &Access<Values<'d, 'i>>,
) -> String {
    let size = access.size.known_u64().unwrap_or(0);
    let count = size.min(MOST_SHOWN as u64) as usize;
    let bytes = run.memory.read(state, Site::new(Role::Source), Place::of(access.pointer, 1), count, 0);
    let byte = |scalar: &Scalar| match scalar {
        Scalar::Number(bits) => format!("{:02x}", bits.unsigned()),
        Scalar::Poison => "poison".to_owned(),
        _ => "undef".to_owned(),
    };
    access
        .reached
        .domain
        .datum(&bytes)
        .0
        .iter()
        .map(byte)
        .chain((size > count as u64).then(|| "...".to_owned()))
        .join(" ")
}
