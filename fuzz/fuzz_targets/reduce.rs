#![no_main]

use irproof::campaign::properties::reduction_keeps_the_failure;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reduction_keeps_the_failure(bytes));
