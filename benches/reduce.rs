//! Buries five miscompilations of LLVM 16 in 200 live instructions each, and reduces them with `irproof reduce`
//! and with `llvm-reduce` driving `irproof check`. Needs `opt-16`; `llvm-reduce-22` is left out if it is missing.
//!
//! `cargo bench --bench reduce [-- NAME]`

use std::fmt::Write;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use irproof::optimizer::command_line;
use irproof::syntax;

const IRPROOF: &str = env!("CARGO_BIN_EXE_irproof");
const NOISE: usize = 200;

/// A function body that leaves its result in `%r`. Each type comes with the integer type of its width.
struct Fault {
    name: &'static str,
    pass: &'static str,
    params: &'static [(&'static str, &'static str, u32)],
    body: &'static str,
    result: (&'static str, u32),
}

const FAULTS: [Fault; 5] = [
    Fault {
        name: "bfloat-narrowed-to-half",
        pass: "instcombine",
        params: &[("a", "bfloat", 16), ("b", "bfloat", 16)],
        body: "%aw = fpext bfloat %a to float
            %bw = fpext bfloat %b to float
            %d = fsub float %aw, %bw
            %r = fptrunc float %d to half",
        result: ("half", 16),
    },
    Fault {
        name: "frem-in-the-wrong-format",
        pass: "instcombine",
        params: &[("b", "bfloat", 16)],
        body: "%w = fpext bfloat %b to float
            %m = frem float %w, 5.0
            %r = fptrunc float %m to bfloat",
        result: ("bfloat", 16),
    },
    Fault {
        name: "udiv-narrowed-on-later-fact",
        pass: "instcombine",
        params: &[("d", "i32", 32), ("live", "i1", 1), ("tiny", "i1", 1)],
        body: "%m = trunc i32 %d to i16
            %q = udiv i16 200, %m
            br i1 %live, label %test, label %done
          test:
            br i1 %tiny, label %use, label %done
          use:
            %fits = icmp ult i32 %d, 128
            call void @llvm.assume(i1 %fits)
            %q8 = trunc i16 %q to i8
            %s = xor i8 %q8, 5
            br label %done
          done:
            %r = phi i8 [ 0, %entry ], [ 1, %test ], [ %s, %use ]",
        result: ("i8", 8),
    },
    Fault {
        name: "constant-beyond-range",
        pass: "float2int",
        params: &[],
        body: "%gap = fsub double 3.0e25, 1.0e25
            %r = fcmp ogt double %gap, 0.0",
        result: ("i1", 1),
    },
    Fault {
        name: "leaf-range-misses-maximum",
        pass: "float2int",
        params: &[("on", "i1", 1)],
        body: "%f = uitofp i1 %on to double
            %scaled = fmul double %f, 6.0e9
            %r = fptosi double %scaled to i64",
        result: ("i64", 64),
    },
];

/// A chain of instructions, each of which uses the one before and can be undone, so that no difference is lost.
struct Noise {
    text: String,
    random: fastrand::Rng,
    count: usize,
}

impl Noise {
    fn push(&mut self, instruction: String) -> String {
        self.count += 1;
        writeln!(self.text, "%n{} = {instruction}", self.count).unwrap();
        format!("%n{}", self.count)
    }

    /// Mixes values that are computed from `sides` into `carrier`, until there are `count` instructions in all.
    fn stir(&mut self, mut carrier: String, sides: &mut Vec<String>, count: usize) -> String {
        while self.count < count {
            let [a, b] = [(); 2].map(|()| self.random.choice(&*sides).unwrap().clone());
            let side = match self.random.u8(..4) {
                0 => format!(
                    "{} i64 {a}, {}",
                    self.random.choice(["shl", "lshr", "ashr"]).unwrap(),
                    self.random.u8(1..20)
                ),
                1 => format!(
                    "{} i64 {a}, {}",
                    self.random.choice(["add", "xor", "mul"]).unwrap(),
                    self.random.u8(3..) | 1
                ),
                _ => format!("{} i64 {a}, {b}", self.random.choice(["add", "or", "and", "mul"]).unwrap()),
            };
            let (side, op) = (self.push(side), self.random.choice(["add", "xor", "sub"]).unwrap());
            carrier = self.push(format!("{op} i64 {carrier}, {side}"));
            sides.push(side);
        }
        carrier
    }
}

impl Fault {
    /// The instructions of the plain reproducer, its `ret` included.
    fn size(&self) -> usize {
        1 + self.body.lines().filter(|line| !line.ends_with(':')).count()
    }

    /// Half of the noise computes the arguments, and half of it takes the result. Each is mixed with a parameter of its
    /// own width, or InstCombine would fold the noise's casts into the fault's, and the fault would be gone.
    fn buried(&self) -> String {
        let mut noise = Noise { text: String::new(), random: fastrand::Rng::with_seed(1), count: 0 };
        let mut sides = vec!["%x".to_owned(), "%y".to_owned(), "%z".to_owned()];
        let mut params: Vec<String> = sides.iter().map(|name| format!("i64 noundef {name}")).collect();
        let mut carrier = "%x".to_owned();
        for (index, (name, ty, width)) in self.params.iter().enumerate() {
            carrier = noise.stir(carrier, &mut sides, NOISE / 2 * (index + 1) / self.params.len());
            let narrow = noise.push(format!("trunc i64 {carrier} to i{width}"));
            let mixed = noise.push(format!("xor i{width} {narrow}, %p{index}"));
            writeln!(noise.text, "%{name} = bitcast i{width} {mixed} to {ty}").unwrap();
            params.push(format!("i{width} noundef %p{index}"));
        }
        carrier = noise.stir(carrier, &mut sides, NOISE / 2);
        let (ty, width) = self.result;
        writeln!(noise.text, "{}", self.body).unwrap();
        let bits = noise.push(format!("bitcast {ty} %r to i{width}"));
        let bits = noise.push(format!("xor i{width} {bits}, %key"));
        let wide = if width < 64 { noise.push(format!("zext i{width} {bits} to i64")) } else { bits };
        carrier = noise.push(format!("add i64 {carrier}, {wide}"));
        let result = noise.stir(carrier, &mut sides, NOISE);
        let params = format!("{}, i{width} noundef %key", params.join(", "));
        format!(
            "target datalayout = \"e-n8:16:32:64\"\ndeclare void @llvm.assume(i1)\n\
             define i64 @f({params}) {{\nentry:\n{}ret i64 {result}\n}}\n",
            noise.text
        )
    }
}

/// Of this process's children, and theirs, that have ended.
fn children_cpu_seconds() -> f64 {
    // SAFETY: `rusage` is plain numbers, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

struct Measure {
    wall: f64,
    cpu: f64,
    /// In the first function of the output.
    instructions: usize,
}

fn measure(command: &mut Command, output: &Path) -> Option<Measure> {
    let (start, cpu) = (Instant::now(), children_cpu_seconds());
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().ok().filter(|status| status.success())?;
    let (wall, cpu) = (start.elapsed().as_secs_f64(), children_cpu_seconds() - cpu);
    Some(Measure { wall, cpu, instructions: syntax::load(output).ok()?.definitions().next()?.inst_ids().count() })
}

fn compare(fault: &Fault, folder: &Path) {
    let [input, ours, theirs, script] =
        ["input.ll", "ours.ll", "theirs.ll", "is-refuted"].map(|name| folder.join(name));
    let opt = format!("opt-16 -S -passes={}", fault.pass);
    fs::write(&input, fault.buried()).unwrap();
    let check =
        command_line(&[IRPROOF, "check", "--no-cache", "--no-reduce", "--jobs=1", "--timeout=1", "--opt", &opt]);
    fs::write(&script, format!("#!/bin/sh\n{check} \"$1\"\ntest $? = 1\n")).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();

    let mut command = Command::new(IRPROOF);
    let ours = measure(command.arg("reduce").arg(&input).args(["--opt", &opt, "-o"]).arg(&ours), &ours);
    let ours = ours.expect("opt-16 is installed, and miscompiles the input");
    assert!(ours.instructions <= fault.size() + 2, "{} instructions are left of {}", ours.instructions, fault.name);
    print!("{:28} {:10} {:7} {:6.2} {:6.2}", fault.name, fault.size(), ours.instructions, ours.wall, ours.cpu);

    let mut command = Command::new("llvm-reduce-22");
    match measure(command.arg("--test").arg(&script).arg(&input).arg("-o").arg(&theirs), &theirs) {
        Some(Measure { wall, cpu, instructions }) => {
            println!(" {instructions:11} {wall:6.2} {cpu:6.2} {:8.1}", cpu / ours.cpu)
        }
        None => println!(),
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    println!("{:28} reproducer irproof wall s  CPU s llvm-reduce wall s  CPU s CPU ratio", "instructions left of");
    for fault in FAULTS.iter().filter(|fault| fault.name.contains(&wanted)) {
        compare(fault, folder.path());
    }
}
