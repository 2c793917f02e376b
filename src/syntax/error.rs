//! Errors, and how they are shown.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ir::{Span, VerifyError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", span.line, span.column)]
pub struct ParseError {
    pub message: String,
    pub span: Span,
}

impl From<VerifyError> for ParseError {
    fn from(VerifyError { message, span }: VerifyError) -> ParseError {
        ParseError { message, span }
    }
}

/// The message, then the file, line and column, then that line of the text. No `error:` stands in front.
pub fn render_error(message: &str, path: &str, text: &str, span: Span) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let line = text.lines().nth((span.line as usize).saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().nth((span.column as usize).saturating_sub(1)).map_or(line.len(), |(at, _)| at);
    let snippet = Snippet::source(line).path(path).line_start(span.line as usize);
    let report = Level::ERROR.no_name().primary_title(message);
    let report = report.element(snippet.annotation(AnnotationKind::Primary.span(column..column)));
    Renderer::plain().render(&[report])
}
