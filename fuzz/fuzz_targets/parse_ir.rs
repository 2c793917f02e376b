#![no_main]

use irproof::campaign::properties::ir_parses_or_is_refused;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ir_parses_or_is_refused(bytes));
