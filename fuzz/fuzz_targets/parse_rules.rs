#![no_main]

use irproof::campaign::properties::rules_parse_or_are_refused;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| rules_parse_or_are_refused(bytes));
