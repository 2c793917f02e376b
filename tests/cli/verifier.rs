//! IR that is not well formed. LLVM must reject each case too.

use std::collections::BTreeMap;

use irproof::ir::{DataLayout, FunctionType, Intrinsic, Module, Type};
use irproof::num::Format;
use irproof::syntax::parse;
use itertools::Itertools;
use strum::IntoEnumIterator;

use crate::support::{Folder, through_opt};

const BODIES: [(&str, &str); 28] = [
    ("%a = add i8 %b, 1  %b = add i8 %x, 1", "does not dominate"),
    ("%a = add i8 %a, 1", "does not dominate"),
    ("br i1 %c, label %l, label %m  l: %a = add i8 %x, 1  br label %m  m: %b = add i8 %a, 1", "does not dominate"),
    ("br i1 %c, label %l, label %m  l: br label %m  m: %a = phi i8 [ 0, %l ]", "one entry for each edge"),
    ("br i1 %c, label %m, label %m  m: %a = phi i8 [ 0, %entry ], [ 1, %entry ]", "different values"),
    ("br label %m  m: %a = add i8 %x, 1  %b = phi i8 [ 0, %entry ]", "only phis"),
    ("br label %entry  m:", "entry block"),
    ("br label %nowhere  m:", "the block %nowhere is not defined"),
    ("br i8 %x, label %m, label %m  m:", "cannot take (i8)"),
    ("switch i8 %x, label %m [ i8 1, label %m  i8 1, label %m ]  m:", "a case twice"),
    ("ret i8 %x  m:", "returns void, but this returns i8"),
    ("%x = add i8 1, 1", "defined twice"),
    ("%5 = add i8 1, 1  %4 = add i8 1, 1", "must be numbered"),
    ("%a = and nsw i8 %x, 1", "cannot have `nsw`"),
    ("%a = select nnan i1 %c, i8 %x, i8 %x", "cannot have `nnan`"),
    ("%a = fadd i8 %x, %x", "cannot take (i8, i8)"),
    ("%a = zext i8 %x to i8", "cannot take (i8) and give i8"),
    ("%a = fadd float 0.1, 0.0", "not exactly"),
    ("%a = add <2 x i8> <i8 1>, poison", "does not have 1 elements"),
    ("%a = shufflevector <2 x i8> poison, <2 x i8> poison, <1 x i32> <i32 4>", "cannot take"),
    ("%a = extractvalue [2 x i8] poison, 2", "no such member"),
    ("%a = getelementptr { i8 }, ptr null, i32 0, i32 1", "cannot take"),
    ("%a = load i8, ptr @absent", "@absent is not defined"),
    ("%a = load i8, ptr null, !range !{i16 0, i16 1}", "`!range` does not fit"),
    ("%a = call i8 @llvm.abs.i8(i8 %x, i1 %c)", "must be a literal"),
    ("%a = call i8 @llvm.bswap.i8(i8 %x)", "no overload"),
    ("%a = call ptr @llvm.ptrmask.p0.i8(ptr null, i8 %x)", "must have 64 bits"),
    ("%a = call nonnull i8 @llvm.ctpop.i8(i8 %x)", "does not apply"),
];

#[test]
fn each_fault_is_named() {
    let function = |body: &str| format!("define void @f(i8 %x, i1 %c) {{ entry: {body}\n ret void }}");
    parse(&function("ret void  dead: %a = add i8 %a, %b  %b = add i8 %x, 1")).unwrap();
    for (body, message) in BODIES {
        let error = parse(&function(body)).expect_err(body).message;
        assert!(error.contains(message), "{body}: {error}");
        assert!(through_opt(22, &function(body)).is_err(), "{body}");
    }
    assert!(parse("%a = type { %b }  %b = type [2 x %a]").unwrap_err().message.contains("contains itself"));
}

/// LLVM rejects a call whose type is no overload, and renames one that is mangled wrongly.
#[test]
fn llvm_agrees_on_the_signature_and_name_of_each_intrinsic() {
    let (int, float) = (Type::Int(32), Type::Float(Format::DOUBLE));
    let vectors = [&int, &float, &Type::BOOL].map(|lane| Type::vector(2, lane.clone()));
    let params = [&vectors[..], &[int.clone(), float.clone(), Type::BOOL, Type::Int(8), Type::PTR]].concat();
    let results =
        [&params[..], &[Type::Void, Type::tuple(vec![int.clone(), Type::BOOL]), Type::tuple(vec![float, int])]]
            .concat();
    let lists =
        (0..=4).flat_map(|count| std::iter::repeat_n(params.clone(), count).multi_cartesian_product()).collect_vec();
    let types = lists.iter().cartesian_product(&results);
    let types =
        types.map(|(params, result)| FunctionType { result: result.clone(), params: params.clone(), variadic: false });
    let (types, mut calls) = (types.collect_vec(), BTreeMap::new());
    for intrinsic in Intrinsic::iter() {
        let ty = types.iter().find(|ty| intrinsic.accepts(ty)).unwrap();
        let name = intrinsic.mangled(ty).to_string();
        assert_eq!(Intrinsic::from_name(&name), Some(intrinsic));
        let argument = |ty: &Type| format!("{ty} {}", if ty.is_pointer() { "%p" } else { "zeroinitializer" });
        calls.insert(
            format!("@{name}("),
            format!("call {} @{name}({})", ty.result, ty.params.iter().map(argument).join(", ")),
        );
    }
    let text = format!(
        "target datalayout = \"p:32:32\"\ndefine void @f() {{\n%p = alloca i8\n{}\nret void\n}}",
        calls.values().join("\n")
    );
    let theirs = through_opt(22, &text).unwrap();
    calls.keys().for_each(|name| assert!(theirs.contains(name), "{name}"));
    assert_eq!(Intrinsic::from_name("llvm.memcpy.element.unordered.atomic.p0.p0.i32"), None);
}

#[test]
fn llvm_agrees_on_the_layout_of_each_triple() {
    let triples = "x86_64-linux-gnu i686-linux-gnu i386-apple-darwin i686-pc-windows-msvc i686-pc-windows-gnu aarch64 \
                   aarch64_be armv7-linux-gnueabihf thumbv7-apple-ios riscv32 riscv64 powerpc powerpc64le mips s390x \
                   wasm32 nvptx64 amdgcn avr";
    let script =
        format!("for triple in {triples}; do echo \"target triple = \\\"$triple\\\"\" | opt-22 -S; echo '; end'; done");
    let scalars = [
        Type::Int(16),
        Type::Int(64),
        Type::Int(128),
        Type::Float(Format::DOUBLE),
        Type::X86Fp80,
        Type::PTR,
        Type::Ptr(3),
    ];
    let types = [&scalars[..], &[Type::vector(2, Type::Int(32)), Type::vector(4, Type::Int(32))]].concat();
    let output = Folder::with(&[]).run(&script).stdout;
    for text in output.split_terminator("; end\n") {
        let written = parse(text).unwrap();
        let facts = |module: &Module| {
            let layout = DataLayout::of(module);
            let sizes = types.iter().map(|ty| (layout.alloc_size(ty), layout.abi_align(ty))).collect_vec();
            (layout.big_endian, layout.legal_widths().to_vec(), layout.index_width(0), sizes)
        };
        assert!(written.data_layout.is_some());
        assert_eq!(facts(&written), facts(&Module { data_layout: None, ..written.clone() }), "{text}");
    }
}
