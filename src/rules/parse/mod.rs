//! Reads `.opt` files: splits the text into rules, expands their templates, and parses each alone.

mod body;
mod cursor;
mod expression;
mod statement;
mod types;

use itertools::Itertools;

use super::{Problem, Rule};
use crate::ir::Span;
use cursor::Cursor;

/// The most rules that one template may stand for, and the most lines and bytes a line of one rule.
const MAX_EXPANSIONS: usize = 4096;
const MAX_LINES: usize = 1000;
const MAX_LINE_LENGTH: usize = 4000;

/// One rule of a file, or why it is none.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As written; for a rule with no name, its line.
    pub name: String,
    pub span: Span,
    /// The rule alone, without comments and with its template expanded.
    pub text: String,
    pub rule: Result<Rule, Problem>,
}

#[derive(Clone)]
struct Line {
    number: u32,
    text: String,
    after_blank: bool,
}

impl Line {
    fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.text, self.number)
    }

    /// The rest of a line that starts with this keyword and a colon.
    fn header(&self, keyword: &str) -> Option<Cursor<'_>> {
        let mut cursor = self.cursor();
        (cursor.eat(keyword) && cursor.eat(":")).then_some(cursor)
    }

    fn is_header(&self) -> bool {
        ["Name", "Pre", "For", "Layout"].iter().any(|keyword| self.header(keyword).is_some())
    }

    fn is_arrow(&self) -> bool {
        self.text.trim() == "=>"
    }
}

/// Every rule of the text. An error in one leaves the others whole.
pub fn parse(text: &str) -> Vec<Entry> {
    let expanded = split(lines(text)).into_iter().flat_map(|lines| match expand(&lines) {
        Ok(versions) => versions.into_iter().map(|lines| entry(&lines, |name| body::parse(name, &lines))).collect(),
        Err(problem) => vec![entry(&lines, |_| Err(problem))],
    });
    expanded.collect()
}

fn entry(lines: &[Line], rule: impl FnOnce(&str) -> Result<Rule, Problem>) -> Entry {
    let written = lines.iter().find_map(|line| line.header("Name")).map(|name| name.rest().trim_end());
    let name = written.filter(|name| !name.is_empty()).map_or(format!("line {}", lines[0].number), String::from);
    let text = lines.iter().map(|line| &line.text).join("\n");
    Entry { rule: rule(&name), name, span: lines[0].cursor().span(), text }
}

/// The lines that are not blank, without comments. One that ends in `&&` or `||` takes in the next.
fn lines(text: &str) -> Vec<Line> {
    let (mut lines, mut after_blank) = (Vec::<Line>::new(), false);
    for (number, raw) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let text = raw.split(';').next().unwrap_or("").trim_end();
        let line = Line { number, text: text.into(), after_blank };
        let unfinished =
            |last: &&mut Line| last.header("Pre").is_some() && (last.text.ends_with("&&") || last.text.ends_with("||"));
        if text.is_empty() {
            after_blank |= raw.trim().is_empty();
        } else if let Some(last) =
            lines.last_mut().filter(unfinished).filter(|_| !line.is_header() && !is_definition(text))
        {
            last.text = format!("{} {}", last.text, text.trim_start());
        } else {
            lines.push(line);
            after_blank = false;
        }
    }
    lines
}

fn is_definition(text: &str) -> bool {
    let mut cursor = Cursor::new(text, 0);
    cursor.register().is_some() && !cursor.eat("==") && cursor.eat("=")
}

/// A rule starts at its first header, or if it has none after the last blank line before its `=>`.
fn split(lines: Vec<Line>) -> Vec<Vec<Line>> {
    let mut rules: Vec<Vec<Line>> = Vec::new();
    let (mut arrow, mut in_body, mut named) = (None, false, false);
    for line in lines {
        let is_name = line.header("Name").is_some();
        if rules.is_empty() || line.is_header() && (arrow.is_some() || is_name && (in_body || named)) {
            rules.push(Vec::new());
            (arrow, in_body, named) = (None, false, false);
        }
        if line.is_arrow() {
            let current = rules.last_mut().expect("a rule has been started");
            let blank = current.iter().rposition(|line| line.after_blank);
            if let Some(start) = blank.filter(|&start| arrow.is_some_and(|arrow| start > arrow)) {
                let next = current.split_off(start);
                rules.push(next);
            }
            arrow = rules.last().map(Vec::len);
        }
        in_body |= !line.is_header();
        named |= is_name;
        rules.last_mut().expect("a rule has been started").push(line);
    }
    rules
}

type Substitution = Vec<(String, String)>;

/// One copy of the lines for each combination of the values of their `For:` headers.
fn expand(lines: &[Line]) -> Result<Vec<Vec<Line>>, Problem> {
    let start = lines[0].cursor().span();
    if lines.len() > MAX_LINES || lines.iter().any(|line| line.text.len() > MAX_LINE_LENGTH) {
        return Err(Problem::invalid(start, format!("a rule may have {MAX_LINES} lines of {MAX_LINE_LENGTH} bytes")));
    }
    let choices: Vec<_> = lines.iter().filter_map(|line| line.header("For")).map(choices).try_collect()?;
    if choices.iter().fold(1usize, |count, values| count.saturating_mul(values.len())) > MAX_EXPANSIONS {
        return Err(Problem::invalid(start, format!("a template may stand for at most {MAX_EXPANSIONS} rules")));
    }
    let versions = choices.into_iter().multi_cartesian_product().map(|chosen| {
        let longest_first =
            chosen.concat().into_iter().sorted_by_key(|(name, _)| usize::MAX - name.len()).collect_vec();
        let substitute = |line: &Line| {
            let text = longest_first.iter().fold(line.text.clone(), |text, (name, value)| text.replace(name, value));
            Line { text, ..line.clone() }
        };
        lines.iter().filter(|line| line.header("For").is_none()).map(substitute).collect_vec()
    });
    let versions = versions.collect_vec();
    if versions[0].is_empty() { Err(Problem::invalid(start, "the template has no rule")) } else { Ok(versions) }
}

/// Reads `a/b in 1/2 3/4`.
fn choices(mut cursor: Cursor) -> Result<Vec<Substitution>, Problem> {
    let mut names = Vec::new();
    while names.is_empty() || cursor.eat("/") {
        let name = cursor.word_as(|word| (!word.is_empty()).then(|| format!("${word}")));
        names.push(name.ok_or_else(|| cursor.expected("a name"))?);
    }
    cursor.expect("in")?;
    let values = shlex::split(cursor.rest()).filter(|values| !values.is_empty());
    let tuples = values.ok_or_else(|| cursor.expected("a list of values"))?.into_iter().map(|tuple| {
        let parts = tuple.splitn(names.len(), '/').map(|part| if part == "_" { String::new() } else { part.into() });
        let substitution = names.iter().cloned().zip(parts).collect_vec();
        let missing = || Problem::invalid(cursor.span(), format!("`{tuple}` needs {} parts", names.len()));
        (substitution.len() == names.len()).then_some(substitution).ok_or_else(missing)
    });
    tuples.collect()
}
