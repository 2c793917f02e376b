#![no_main]

use irproof::campaign::properties::interpreter_agrees_with_encoder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| interpreter_agrees_with_encoder(bytes));
