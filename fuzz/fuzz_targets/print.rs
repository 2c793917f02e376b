#![no_main]

use irproof::campaign::properties::printing_loses_nothing;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| printing_loses_nothing(bytes));
