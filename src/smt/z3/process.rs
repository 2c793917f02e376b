//! A child process that answers text with text, and can be killed when it hangs.

use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Instant;

use crate::smt::Stop;

/// The children that are yet to be reaped. Threads that outlive `main` never drop theirs.
static CHILDREN: Mutex<Vec<libc::pid_t>> = Mutex::new(Vec::new());

pub struct Worker {
    id: libc::pid_t,
    stream: UnixStream,
}

impl Worker {
    /// Forks, as the program may not be ours to run again. The child may grow by `memory` bytes. It calls `prepare`
    /// once, and what that returns on each request.
    pub fn start<F: FnMut(&str) -> String>(memory: u64, prepare: impl FnOnce() -> F) -> Result<Worker, Stop> {
        static AT_EXIT: Once = Once::new();
        // SAFETY: the handler is a plain function that does not unwind.
        AT_EXIT.call_once(|| _ = unsafe { libc::atexit(reap_all) });
        let failure = |error: std::io::Error| Stop::Failure(format!("cannot start a solver process: {error}"));
        let (ours, mut theirs) = UnixStream::pair().map_err(failure)?;
        let parent = std::process::id();
        // SAFETY: the child takes no lock of ours but the allocator's, which survives a fork, and never returns.
        match unsafe { libc::fork() } {
            -1 => Err(failure(std::io::Error::last_os_error())),
            0 => {
                detach(parent, theirs.as_raw_fd(), memory);
                let _ = catch_unwind(AssertUnwindSafe(|| serve(&mut theirs, prepare())));
                // SAFETY: ends the child without the parent's exit handlers.
                unsafe { libc::_exit(0) }
            }
            id => {
                CHILDREN.lock().unwrap_or_else(PoisonError::into_inner).push(id);
                Ok(Worker { id, stream: ours })
            }
        }
    }

    /// After an error the worker is of no more use.
    pub fn ask(&mut self, request: &str, deadline: Instant) -> Result<String, Stop> {
        let left =
            deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()).ok_or(Stop::Timeout)?;
        let mut exchange = || {
            self.stream.set_write_timeout(Some(left))?;
            self.stream.set_read_timeout(Some(left))?;
            send(&mut self.stream, request)?;
            receive(&mut self.stream)
        };
        exchange().map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Stop::Timeout,
            _ => Stop::Failure("the solver process crashed".into()),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let mut children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
        let own = children.iter().position(|&id| id == self.id).map(|index| children.swap_remove(index));
        drop(children);
        own.into_iter().for_each(reap);
    }
}

extern "C" fn reap_all() {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(reap);
}

fn reap(id: libc::pid_t) {
    // SAFETY: `id` is a child of ours that nobody has waited for.
    unsafe {
        libc::kill(id, libc::SIGKILL);
        libc::waitpid(id, std::ptr::null_mut(), 0);
    }
}

/// Makes the child die with its parent, stay within `memory`, and hold none of the parent's files but `keep`.
fn detach(parent: u32, keep: libc::c_int, memory: u64) {
    let pages =
        std::fs::read_to_string("/proc/self/statm").ok().and_then(|text| text.split(' ').next()?.parse::<u64>().ok());
    // SAFETY: system calls on plain values.
    unsafe {
        #[cfg(target_os = "linux")]
        {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if keep > 0 {
                libc::syscall(libc::SYS_close_range, 0, keep - 1, 0);
            }
            libc::syscall(libc::SYS_close_range, keep + 1, libc::c_uint::MAX, 0);
        }
        if libc::getppid() as u32 != parent {
            libc::_exit(0);
        }
        libc::signal(libc::SIGINT, libc::SIG_IGN);
        libc::signal(libc::SIGTERM, libc::SIG_DFL);
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        if let Some(pages) = pages {
            let limit = (pages * libc::sysconf(libc::_SC_PAGESIZE) as u64).saturating_add(memory);
            libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: limit, rlim_max: limit });
        }
    }
}

fn serve(stream: &mut UnixStream, mut answer: impl FnMut(&str) -> String) -> std::io::Result<()> {
    loop {
        let request = receive(stream)?;
        send(stream, &answer(&request))?;
    }
}

fn send(stream: &mut UnixStream, text: &str) -> std::io::Result<()> {
    stream.write_all(&[&text.len().to_ne_bytes(), text.as_bytes()].concat())
}

fn receive(stream: &mut UnixStream) -> std::io::Result<String> {
    let mut length = [0; size_of::<usize>()];
    stream.read_exact(&mut length)?;
    let mut text = vec![0; usize::from_ne_bytes(length)];
    stream.read_exact(&mut text)?;
    String::from_utf8(text).map_err(std::io::Error::other)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn worker() -> Worker {
        let answer = |request: &str| match request {
            "hang" => loop {
                std::thread::sleep(Duration::from_secs(1));
            },
            "crash" => std::process::abort(),
            "grow" => Vec::<u8>::new().try_reserve(1 << 30).is_ok().to_string(),
            _ => request.to_uppercase(),
        };
        Worker::start(1 << 26, || answer).unwrap()
    }

    fn after(milliseconds: u64) -> Instant {
        Instant::now() + Duration::from_millis(milliseconds)
    }

    #[test]
    fn a_hang_times_out_and_leaves_no_process() {
        let mut hanging = worker();
        let id = hanging.id;
        assert_eq!(hanging.ask("hang", after(50)), Err(Stop::Timeout));
        drop(hanging);
        // SAFETY: signal 0 only asks whether the process exists.
        assert_eq!(unsafe { libc::kill(id, 0) }, -1);
        assert_eq!(worker().ask("next", after(60_000)), Ok("NEXT".into()));
    }

    #[test]
    fn a_crash_is_a_failure_of_that_request_alone() {
        assert!(matches!(worker().ask("crash", after(60_000)), Err(Stop::Failure(_))));
        assert_eq!(worker().ask("next", after(60_000)), Ok("NEXT".into()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn memory_is_capped() {
        assert_eq!(worker().ask("grow", after(60_000)), Ok("false".into()));
    }
}
