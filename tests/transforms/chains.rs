//! Functions that are one long chain, for the benchmark and for the test of depth.

use irproof::transforms::Pass;

pub struct Chain {
    pub pass: Pass,
    pub name: &'static str,
    signature: &'static str,
    /// Defines `%v0`. Instructions are separated by `;`.
    head: &'static str,
    /// Defines `%v#` from `%last`; `#` is the link's number.
    link: &'static str,
    tail: &'static str,
}

impl Chain {
    pub fn text(&self, instructions: usize) -> String {
        let count = instructions / self.link.split(';').count();
        let number =
            |text: &str, link: usize| text.replace('#', &link.to_string()).replace("%last", &format!("%v{}", link - 1));
        let links: Vec<String> = (1..=count).map(|link| number(self.link, link)).collect();
        let body = format!("{};{};{}", self.head, links.join(";"), number(self.tail, count + 1)).replace(';', "\n");
        format!("target datalayout = \"e-n8:16:32:64\"\ndefine {} {{\n{body}\n}}\n", self.signature)
    }
}

pub const ALL: [Chain; 9] = [
    Chain {
        pass: Pass::Casts,
        name: "one tree to narrow",
        signature: "i16 @f(i16 %a, i16 %b)",
        head: "%v0 = zext i16 %a to i32; %y = zext i16 %b to i32",
        link: "%m# = mul i32 %last, %y; %v# = xor i32 %m#, #",
        tail: "%r = trunc i32 %last to i16; ret i16 %r",
    },
    Chain {
        pass: Pass::Casts,
        name: "one tree to widen",
        signature: "i64 @f(i64 %a, i64 %b)",
        head: "%v0 = trunc i64 %a to i32; %y = trunc i64 %b to i32",
        link: "%m# = mul i32 %last, %y; %v# = xor i32 %m#, #",
        tail: "%r = zext i32 %last to i64; ret i64 %r",
    },
    Chain {
        pass: Pass::Casts,
        name: "casts back and forth",
        signature: "i32 @f(i32 %v0, i32 %b)",
        head: "%y = sext i32 %b to i64",
        link: "%w# = sext i32 %last to i64; %m# = mul i64 %w#, %y; %x# = xor i64 %m#, #; %v# = trunc i64 %x# to i32",
        tail: "ret i32 %last",
    },
    Chain {
        pass: Pass::Reassociate,
        name: "one sum",
        signature: "i32 @f(i32 %v0, i32 %b)",
        head: "",
        link: "%t# = udiv i32 #, %b; %s# = add i32 %last, %t#; %v# = add i32 %s#, #",
        tail: "ret i32 %last",
    },
    Chain {
        pass: Pass::Reassociate,
        name: "nested subtractions",
        signature: "i32 @f(i32 %v0, i32 %b)",
        head: "",
        link: "%t# = udiv i32 #, %b; %s# = sub i32 %t#, %last; %v# = add i32 %s#, #",
        tail: "ret i32 %last",
    },
    Chain {
        pass: Pass::Reassociate,
        name: "shared factors",
        signature: "i32 @f(i32 %v0, i32 %a, i32 %b)",
        head: "",
        link: "%t# = udiv i32 #, %b; %p# = mul i32 %t#, %a; %q# = mul i32 %t#, %b; %s# = add i32 %last, %p#; %v# = add i32 %s#, %q#",
        tail: "ret i32 %last",
    },
    Chain {
        pass: Pass::Float2Int,
        name: "one group",
        signature: "i64 @f(i8 %a, i8 %b)",
        head: "%v0 = sitofp i8 %a to double; %y = sitofp i8 %b to double",
        link: "%s# = fadd double %last, %y; %v# = fsub double #.0, %s#",
        tail: "%r = fptosi double %last to i64; ret i64 %r",
    },
    Chain {
        pass: Pass::InterleaveLanes,
        name: "one group",
        signature: "<8 x i16> @f(<8 x i16> %a, <8 x i32> %k)",
        head: "%v0 = sext <8 x i16> %a to <8 x i32>",
        link: "%m# = mul <8 x i32> %last, %k; %v# = add <8 x i32> %m#, %v0",
        tail: "%r = trunc <8 x i32> %last to <8 x i16>; ret <8 x i16> %r",
    },
    Chain {
        pass: Pass::InterleaveLanes,
        name: "many groups",
        signature: "<8 x i16> @f(<8 x i16> %v0)",
        head: "",
        link: "%w# = sext <8 x i16> %last to <8 x i32>; %m# = mul <8 x i32> %w#, %w#; %v# = trunc <8 x i32> %m# to <8 x i16>",
        tail: "ret <8 x i16> %last",
    },
];
