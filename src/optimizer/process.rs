//! Runs a program with a deadline, and leaves none of its processes behind.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::syntax::limits::FILE_SIZE;

const STDERR_KEPT: u64 = 1 << 20;
/// How long the pipes may stay open after the group is gone. Only a process that left the group can hold them.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// A process group that dies with this value, or with this process however it ends: its leader waits on a pipe
/// from here, and kills the group when the pipe closes.
struct Group(Child);

impl Group {
    fn new() -> io::Result<Group> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read _; kill -KILL 0"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        leader.process_group(0).spawn().map(Group)
    }

    fn id(&self) -> i32 {
        self.0.id() as i32
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: a plain system call. The leader has not been waited for, so the id is still this group's.
        unsafe { libc::killpg(self.id(), libc::SIGKILL) };
        self.0.wait().ok();
    }
}

/// Fails with `TimedOut` at the deadline, and with `FileTooLarge` if the output is past the limit on files.
pub(super) fn run(argv: &[String], input: &str, timeout: Duration) -> io::Result<Output> {
    let group = Group::new()?;
    let mut command = Command::new(&argv[0]);
    command.args(&argv[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Symbols make a crash of LLVM take seconds.
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let mut child = command.process_group(group.id()).spawn()?;
    let (mut stdin, stdout, mut stderr) = (piped(&mut child.stdin), piped(&mut child.stdout), piped(&mut child.stderr));
    let input = input.to_owned();
    // A program need not read its input, so a broken pipe is no error.
    background(move || stdin.write_all(input.as_bytes()))?;
    let stdout = background(move || read_up_to(stdout, FILE_SIZE as u64 + 1))?;
    let stderr = background(move || {
        let kept = read_up_to(&mut stderr, STDERR_KEPT)?;
        io::copy(&mut stderr, &mut io::sink()).map(|_| kept)
    })?;
    let finished = child.wait_timeout(timeout);
    drop(group);
    child.kill().and_then(|()| child.wait())?;
    let status = finished?.ok_or(ErrorKind::TimedOut)?;
    let drain = |pipe: Receiver<io::Result<Vec<u8>>>| pipe.recv_timeout(DRAIN_TIME).or(Err(ErrorKind::TimedOut))?;
    let (stdout, stderr) = (drain(stdout)?, drain(stderr)?);
    if stdout.len() > FILE_SIZE {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over the limit of {} MiB", FILE_SIZE >> 20),
        ));
    }
    Ok(Output { status, stdout, stderr })
}

fn piped<T>(stream: &mut Option<T>) -> T {
    stream.take().expect("each stream is a pipe")
}

fn background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work()).ok())?;
    Ok(receiver)
}

fn read_up_to(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}
