//! The data layout that LLVM 22 infers from a target triple.

/// Mangling, stack and function alignment and preferred alignments are left out: nothing here reads them.
pub(super) fn default_layout(triple: &str) -> &'static str {
    let architecture = triple.split('-').next().unwrap_or_default();
    let mentions = |words: &[&str]| words.iter().any(|word| triple.contains(word));
    let apple = mentions(&["darwin", "macos", "ios", "tvos"]);
    match architecture {
        "x86_64" | "x86_64h" | "amd64" => "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64",
        "i386" | "i486" | "i586" | "i686" => match () {
            () if mentions(&["mingw", "cygwin", "windows-gnu"]) => {
                "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:32-n8:16:32"
            }
            () if mentions(&["windows", "win32"]) => {
                "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32"
            }
            () if apple => "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32-f80:128-n8:16:32",
            () => "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32-f80:32-n8:16:32",
        },
        "aarch64" | "arm64" | "arm64e" | "arm64ec" => "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64",
        "aarch64_be" => "E-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64",
        "arm64_32" | "aarch64_32" => "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64",
        arm if arm.starts_with("arm") || arm.starts_with("thumb") => match () {
            () if arm.contains("eb") => "E-p:32:32-i64:64-v128:64-n32",
            () if apple => "e-p:32:32-f64:32-v64:32-v128:32-n32",
            () => "e-p:32:32-i64:64-v128:64-n32",
        },
        "riscv32" | "loongarch32" | "mipsel" | "powerpcle" | "ppcle" | "xtensa" => "e-p:32:32-i64:64-n32",
        "riscv64" | "loongarch64" | "mips64el" | "powerpc64le" | "ppc64le" | "bpf" | "bpfel" => {
            "e-i64:64-i128:128-n32:64"
        }
        "powerpc" | "ppc" | "ppc32" | "mips" | "lanai" => "E-p:32:32-i64:64-n32",
        "powerpc64" | "ppc64" | "mips64" | "sparcv9" | "sparc64" | "bpfeb" => "E-i64:64-i128:128-n32:64",
        "s390x" | "systemz" => "E-i64:64-f128:64-v128:64-n32:64",
        "sparc" => "E-p:32:32-i64:64-i128:128-f128:64-n32",
        "wasm32" => "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20",
        "wasm64" => "e-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20",
        "nvptx" => "e-p:32:32-i64:64-i128:128-i256:256-n16:32:64",
        "nvptx64" => "e-p6:32:32-i64:64-i128:128-i256:256-n16:32:64",
        "amdgcn" => {
            "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32\
             -i64:64-n32:64-A5-G1-ni:7:8:9"
        }
        "r600" => "e-p:32:32-i64:64-n32:64-A5-G1",
        "avr" => "e-P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16",
        "msp430" => "e-p:16:16-i32:16-i64:16-f32:16-f64:16-n8:16",
        "hexagon" => "e-p:32:32-i64:64-n16:32",
        "m68k" => "E-p:32:16-i32:16-n8:16:32",
        "xcore" => "e-p:32:32-f64:32-n32",
        "csky" => "e-p:32:32-f64:32-v64:32-v128:32-n32",
        "ve" => "e-i64:64-n32:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64",
        "spir" | "spir64" | "spirv64" => "e-i64:64-n8:16:32:64-G1",
        "spirv32" => "e-p:32:32-i64:64-n8:16:32:64-G1",
        _ => "",
    }
}
