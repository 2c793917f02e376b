#![no_main]

use irproof::campaign::properties::transform_is_right;
use irproof::generate::Profile;
use irproof::transforms::Pass;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| transform_is_right(Pass::Float2Int, Profile::IntegerFloats, bytes));
