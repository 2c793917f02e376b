//! How a function starts and returns: its arguments, and the attributes in its header.

use super::memory::{Kind, Object, Space};
use super::setting::byval_type;
use super::value::{TAG_WIDTH, lane_types, reread};
use super::{BLOCK_WIDTH, Choice, Domain, Exit, Input, Lane, Lanes, Machine, Role, Unsupported};
use crate::ir::{Attrs, Type};
use crate::num::{Bits, Sign};

impl<D: Domain> Machine<'_, D> {
    pub(super) fn receive_arguments(&mut self) -> Result<(), Unsupported> {
        let function = self.root;
        lane_types(&function.result)?;
        let attrs = &function.attrs.function;
        if let Some(keyword) = ["strictfp", "naked", "presplitcoroutine"].into_iter().find(|keyword| attrs.has(keyword))
        {
            return Err(Unsupported::new(format_args!("the attribute {keyword}")));
        }
        self.create_globals();
        for (index, (param, attrs)) in (0..).zip(function.params.iter().zip(&function.attrs.params)) {
            let types = lane_types(&param.ty)?;
            let mut lanes: Lanes<D> =
                (0..).zip(types).map(|(lane, ty)| self.argument(index, lane, ty, attrs)).collect();
            self.apply_attributes(attrs, &param.ty, &mut lanes)?;
            let is_dead = attrs.has("dead_on_return") || attrs.has("dead_on_unwind");
            self.approximate_if(
                self.truth(is_dead && !self.setting.exclusive[index as usize]),
                "dead_on_return and dead_on_unwind need noalias",
            );
            if self.setting.lasting[index as usize] {
                lanes.iter().for_each(|lane| self.memory.keep_alive(lane.block()));
            }
            self.frame.arguments.push(lanes);
        }
        Ok(())
    }

    fn argument(&mut self, index: u32, lane: u32, ty: &Type, attrs: &Attrs) -> Lane<D> {
        let bits = self.read_input(Input::Argument(index, lane), &[], self.width_of(ty));
        let mut value = Lane::new(bits, self.input(Input::ArgumentPoison(index, lane), &[], 1));
        if !ty.is_pointer() {
            return value;
        }
        let mut block =
            self.input(Input::ArgumentBlock(index, lane), &[], Space::INDEX_WIDTH).resize(Sign::Unsigned, BLOCK_WIDTH);
        if self.setting.exclusive[index as usize] {
            let (number, copied) = (Space::Exclusive.block(index), byval_type(attrs));
            let size = self.memory.size_word(copied.and_then(|ty| self.layout.alloc_size(ty)).unwrap_or(0));
            let kind = if copied.is_some() { Kind::Copy } else { Kind::Parameter };
            let object = Object { kind, start: size, size, is_exact: copied.is_some(), is_scoped: false };
            let own = self.memory.create(number, attrs.align().unwrap_or(1), object);
            value = own.filter(|_| copied.is_some()).unwrap_or(value);
            block = self.memory.block_word(number);
        }
        // Parameters past the last tag count as any other memory.
        let tag = if index < u32::from(u8::MAX) { index + 1 } else { 0 };
        value.with_origin(self.word(Bits::new(TAG_WIDTH, tag.into())).above(block))
    }

    pub(super) fn ret(&mut self, mut result: Lanes<D>) -> Result<(), Unsupported> {
        let function = self.frame.function;
        self.undefined_if(self.truth(function.attrs.function.has("noreturn")), "a noreturn function returns");
        if self.callers.is_empty() {
            if let Some(index) = function.attrs.params.iter().position(|attrs| attrs.has("returned")) {
                let mut promised = self.frame.arguments[index].clone();
                reread(self.next_site(), &mut promised);
                self.require_returned(&promised, &result);
                if self.role() == Role::Source && function.params[index].ty == function.result {
                    // A caller may take the argument for the result, even where it is undef or poison.
                    result = Lane::select_each(self.choose(Choice::Variant, 1), &promised, &result);
                }
            }
            for &lane in result.iter().filter(|lane| lane.is_pointer()) {
                self.capture_if(self.truth(true), lane, true);
                self.release(self.truth(true), lane.block());
            }
            self.apply_attributes(&function.attrs.result, &function.result, &mut result)?;
        }
        self.leave_if(Exit::Return, self.truth(true), result);
        Ok(())
    }

    /// The `returned` attribute. Two reads of an argument that is undef need not agree.
    pub(super) fn require_returned(&mut self, argument: &[Lane<D>], result: &[Lane<D>]) {
        let lanes = argument.iter().zip(result);
        for (given, returned) in lanes.filter(|(a, b)| a.bits.width() == b.bits.width() && !a.varies()) {
            let differs = returned.poison | returned.bits.differs(given.bits) | returned.block().differs(given.block());
            self.undefined_if(!given.poison & differs, "the result is not the returned argument");
        }
    }

    pub(super) fn root_arguments(&self) -> &[Lanes<D>] {
        &self.callers.first().map_or(&self.frame, |(frame, _)| frame).arguments
    }
}
