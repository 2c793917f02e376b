//! The parser and the printer, with LLVM's own as the judge.

use irproof::generate::{Case, Options};
use irproof::ir::{Constant, ConstantKind, Module, Op};
use irproof::syntax::parse;
use itertools::Itertools;

use crate::support::{Folder, right, through_opt};

const EVERYTHING: &str = include_str!("inputs/everything.ll");
const OLD: &str = include_str!("inputs/old.ll");

/// Printing keeps all that LLVM reads in the text, and is stable. Gives the module.
#[track_caller]
fn survives_printing(text: &str) -> Module {
    let module = parse(text).unwrap();
    let printed = module.to_string();
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
    // Declarations move, and with them the numbers of attribute groups. Comments list predecessors by use.
    // LLVM drops the attributes of a lifetime marker that is in the old form.
    let essence = |text: &str| {
        let text = text.replace("start.p0(ptr nonnull ", "start.p0(ptr ").replace("end.p0(ptr nonnull ", "end.p0(ptr ");
        let lines = text.lines().map(|line| line.split(';').next().unwrap().trim_end().to_owned());
        let lines =
            lines.filter(|line| !line.is_empty() && !line.starts_with("attributes") && !line.contains("declare"));
        lines
            .map(|line| {
                line.split([' ', ','])
                    .filter(|word| word.starts_with(|first| first != '#') || word.starts_with("#dbg"))
                    .join(" ")
            })
            .collect_vec()
    };
    let [before, after] = [text, &printed].map(|text| essence(&through_opt(22, text).unwrap()));
    before.iter().zip_eq(&after).for_each(|(before, after)| assert_eq!(before, after));
    module
}

#[test]
fn every_construct_survives_printing() {
    let printed = survives_printing(EVERYTHING).to_string();
    let attributes = [
        r#"nounwind uwtable(sync) alignstack(8) vscale_range(1,4) "flag" "key"="va\22lue""#,
        r#"allocsize(0,1) allockind("alloc,zeroed") memory(read, argmem: none, errnomem: write)"#,
        "captures(address_is_null, ret: address, provenance), ptr nocapture initializes((0, 4), (8, 12))",
    ];
    attributes.iter().for_each(|attributes| assert!(printed.contains(attributes), "{attributes}"));
}

#[test]
fn old_text_is_upgraded_as_llvm_does() {
    let ours = survives_printing(OLD);
    let theirs = parse(&through_opt(22, OLD).unwrap()).unwrap();
    for name in ["f", "reader", "hidden"] {
        assert_eq!(ours.functions[name].to_string(), theirs.functions[name].to_string());
    }
    through_opt(16, &ours.to_string()).unwrap();
}

#[test]
fn a_global_with_a_keyword_attribute_prints_as_text_that_parses() {
    let printed = parse("@g = global i32 42, align 4 nocallback \"kept\"").unwrap().to_string();
    assert_eq!(parse(&printed).unwrap().to_string().trim(), "@g = global i32 42, align 4 \"kept\"");
}

#[test]
fn retired_constant_expressions_still_parse() {
    let text = "@g = external global i8
                @h = global i8 select (i1 icmp eq (i8* @g, i8* null), i8 zext (i1 true to i8), i8 udiv exact (i8 4, i8 2))";
    let module = parse(text).unwrap();
    let kind = module.globals["h"].initializer.as_ref().map(Constant::kind);
    assert!(matches!(kind, Some(ConstantKind::Expr(expr)) if expr.op == Op::Select && expr.operands.len() == 3));
}

#[test]
fn the_output_of_clang_and_rustc_survives_printing() {
    let cpp = "struct B { virtual int f(); ~B(); };
               int g(B *b, float *p, int n) { B local; try { for (int i = 0; i < n; i++) p[i] *= 2; return b->f(); } catch (int e) { return e; } }";
    let rust = "#[no_mangle] pub fn f(v: &[u32], i: usize) -> Option<u32> { v[i].checked_add(v.iter().sum()) }";
    let folder = Folder::with(&[("a.cpp", cpp), ("a.rs", rust)]);
    survives_printing(&folder.run("clang-22 -g -O2 -S -emit-llvm a.cpp -o -").exits(0).stdout);
    let rust = folder.run("rustc -g -O --crate-type=lib --emit=llvm-ir a.rs -o -").exits(0).stdout;
    let printed = parse(&rust).unwrap().to_string();
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
}

#[test]
fn debug_intrinsics_become_records() {
    let text = "define i8 @f(i8 %x) {
        call void @llvm.dbg.value(metadata i8 %r, metadata !0, metadata !DIExpression()), !dbg !0
        %r = add i8 %x, 1
        ret i8 %r
      }
      declare void @llvm.dbg.value(metadata, metadata, metadata)
      !0 = !{}";
    let module = parse(text).unwrap();
    assert_eq!(module.functions["f"].insts.len(), 2);
    assert!(module.to_string().contains("#dbg_value(i8 %r, !0, !DIExpression(), !0)\n  %r = add"), "{module}");
}

#[test]
fn generated_functions_print_and_parse_back() {
    for seed in 0..2000 {
        let case = Case::seeded(seed, &Options::default());
        let text = case.module.to_string();
        let parsed = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(parsed.to_string(), text);
    }
}

#[test]
fn the_printer_renumbers_and_keeps_names_apart() {
    let mut module =
        parse("define i8 @f(i8 %3, i8 %a) { %9 = add i8 %3, %a  %b = add i8 %9, 1  %a.1 = add i8 %b, 1  ret i8 %a.1 }")
            .unwrap();
    module.functions[0].insts[1].name = Some("a".into());
    let expected =
        "define i8 @f(i8 %0, i8 %a) {\n  %2 = add i8 %0, %a\n  %a.2 = add i8 %2, 1\n  %a.1 = add i8 %a.2, 1\n";
    assert!(module.to_string().starts_with(expected), "{module}");
}

#[test]
fn an_extracted_function_stands_alone() {
    let module = parse(EVERYTHING).unwrap();
    for function in module.definitions() {
        through_opt(22, &module.extract([function]).to_string()).unwrap();
    }
    let landing = module.extract([&module.functions["landing"]]);
    assert!(landing.functions.keys().map(|name| &**name).eq(["personality", "grouped", "landing"]));
    assert_eq!((landing.globals.len(), landing.types.len()), (1, 1));
    assert!(module.extract_within([&module.functions["landing"]], 3).is_none());
}

#[test]
fn threads_parse_a_large_text_to_the_same_module_or_error() {
    let text = format!("{EVERYTHING}{}{OLD}", (0..6000).map(|n| right(&n.to_string())).join(""));
    let text = text.replace("#0 = { inacc", "#2 = { inacc").replace("@hidden() #0", "@hidden() #2");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for (text, is_valid) in [(text.clone(), true), (text.replace("tgt5999", "tgt0"), false)] {
        let alone = parse(&text);
        assert!(alone.is_ok() == is_valid && pool.install(|| parse(&text)) == alone);
    }
}

#[test]
fn damaged_text_is_an_error_or_prints_again() {
    let mut random = fastrand::Rng::with_seed(1);
    let words = EVERYTHING.split_inclusive([' ', ',', '(']).chain(OLD.split_inclusive(' ')).collect_vec();
    let own = EVERYTHING.split_inclusive([' ', ',', '(']).count();
    for round in 0..6000 {
        let mut damaged = if round % 2 == 0 { words[..own].to_vec() } else { words[own..].to_vec() };
        let position = random.usize(..damaged.len());
        match random.u8(..3) {
            0 => damaged.truncate(position),
            1 => damaged[position] = "",
            _ => damaged[position] = words[random.usize(..words.len())],
        }
        if let Ok(module) = parse(&damaged.concat()) {
            parse(&module.to_string()).unwrap_or_else(|error| panic!("{error}\n{module}"));
        }
    }
}
