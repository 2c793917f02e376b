//! The report for a terminal.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Conclusion, Explanation, Input, Line, Listing, Record};

/// Values line up at this column, unless a longer instruction pushes its own further.
const WIDEST_ALIGNED: usize = 72;

impl Record {
    /// The verdict with all that qualifies it, on one line.
    pub fn summary(&self) -> String {
        let mut text = self.verdict.to_string();
        if !self.modulo.is_empty() {
            text += &format!(" modulo {}", self.modulo.join(", "));
        }
        if !self.assuming.is_empty() {
            text += &format!(" assuming {}", self.assuming.join(" and "));
        }
        if let Some(count) = self.typings.filter(|_| matches!(self.verdict, Conclusion::Proved | Conclusion::Bounded)) {
            text += &format!(" ({count} typing{})", if count == 1 { "" } else { "s" });
        }
        self.reason.iter().for_each(|reason| text += &format!(": {reason}"));
        text
    }

    /// The counterexample and the notes; empty if there are none.
    pub fn details(&self) -> String {
        let explanation = self.counterexample.iter().map(ToString::to_string);
        explanation.chain(self.notes.iter().map(|note| format!("note: {note}\n"))).collect()
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.blamed_file())?;
        if self.line > 0 {
            write!(f, ":{}", self.line)?;
        }
        if !self.name.is_empty() {
            write!(f, ": {}", self.name.replace(char::is_control, "\u{FFFD}"))?;
        }
        writeln!(f, ": {}", self.summary())?;
        let gap = if self.counterexample.is_some() { "\n" } else { "" };
        f.write_str(gap)?;
        for line in self.details().lines() {
            writeln!(f, "{}{line}", if line.is_empty() { "" } else { "  " })?;
        }
        f.write_str(gap)
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (space, remark) =
            (if self.ty.is_empty() { "" } else { " " }, if self.irrelevant { " (does not matter)" } else { "" });
        write!(f, "{}{space}{} = {}{remark}", self.ty, self.name, self.value)
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.inputs.is_empty() {
            writeln!(f, "inputs:\n  {}\n", self.inputs.iter().format("\n  "))?;
        }
        writeln!(f, "{}", self.source.display("the source"))?;
        writeln!(f, "{}", self.target.display("the target"))?;
        self.divergence.iter().try_for_each(|divergence| writeln!(f, "first difference: {divergence}"))
    }
}

impl Listing {
    /// The function with each value beside its instruction, then what `subject` did.
    pub fn display(&self, subject: &str) -> impl Display {
        fmt::from_fn(move |f| self.write(f, subject))
    }

    fn write(&self, f: &mut Formatter, subject: &str) -> fmt::Result {
        let widths = self.lines.iter().filter(|line| !line.values.is_empty()).map(|line| line.text.len());
        let column = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
        if !self.lines.is_empty() {
            writeln!(f, "{} {{", self.header)?;
            self.lines.iter().try_for_each(|line| line.write(f, column))?;
            writeln!(f, "}}")?;
        }
        if self.path.len() > 1 {
            writeln!(f, "path: {}", self.path.join(" -> "))?;
        }
        self.effects.iter().try_for_each(|effect| writeln!(f, "{subject} {effect}"))?;
        writeln!(f, "{subject} {}", self.outcome)?;
        self.cause.iter().try_for_each(|cause| writeln!(f, "cause: {cause}"))
    }
}

impl Line {
    fn write(&self, f: &mut Formatter, column: usize) -> fmt::Result {
        match self {
            Line { label: true, executed: true, text, .. } => writeln!(f, "{text}:"),
            Line { label: true, text, .. } => writeln!(f, "{:1$}  ; not reached", format!("{text}:"), column + 2),
            Line { values, text, .. } if values.is_empty() => writeln!(f, "  {text}"),
            Line { values, text, .. } => writeln!(f, "  {text:column$}  ; {}", values.join(", ")),
        }
    }
}
