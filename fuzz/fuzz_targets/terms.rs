#![no_main]

use irproof::campaign::properties::rewriting_keeps_values;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rewriting_keeps_values(bytes));
