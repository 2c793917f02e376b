//! An account of the search on standard error, for whoever asks why a query is slow.

use std::fmt::Arguments;
use std::sync::LazyLock;

/// From `IRPROOF_TRACE`: 1 tells each step, and 2 also lists the goals.
pub static LEVEL: LazyLock<u8> =
    LazyLock::new(|| std::env::var("IRPROOF_TRACE").ok().and_then(|level| level.parse().ok()).unwrap_or(0));

macro_rules! trace {
    ($level:literal, $($message:tt)+) => {
        if *$crate::smt::trace::LEVEL >= $level {
            $crate::smt::trace::write(format_args!($($message)+));
        }
    };
}
pub(super) use trace;

/// Puts the thread's CPU time, in milliseconds, before the message.
pub fn write(message: Arguments) {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live value.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    eprintln!("{:9.2} {message}", time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6);
}
