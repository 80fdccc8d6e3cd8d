//! An error with its source line, as a compiler shows one.

use std::{fmt, io::IsTerminal, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use gloaming_engine::{Error, ModSet};
use serde::Serialize;

/// Also the form of `check --json`.
#[derive(Default, Serialize)]
pub(super) struct Diagnostic {
    file: Option<String>,
    /// From 1, as is `column`, which counts characters.
    line: Option<usize>,
    column: Option<usize>,
    message: String,
    help: Option<String>,
    source: Option<String>,
    #[serde(skip)]
    span: Range<usize>,
}

/// Where `word` stands in `line`, other than inside a longer one.
fn find_word(line: &str, word: &str) -> Option<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut spans = line.match_indices(word).map(|(start, _)| start..start + word.len());
    spans.find(|span| {
        !span.is_empty() && !line[..span.start].ends_with(is_letter) && !line[span.end..].starts_with(is_letter)
    })
}

impl Diagnostic {
    pub fn of(error: &Error, mods: &ModSet) -> Self {
        let (message, help) =
            error.cause().split_once("; ").map_or((error.cause(), None), |(what, rest)| (what, Some(rest.into())));
        let told = Self { message: message.into(), help, ..Self::default() };
        let Some(origin) = error.origin() else { return told };
        let told = Self { file: Some(origin.file.clone()), line: origin.line, ..told };
        let text = mods.shown_as(&origin.file).and_then(|file| file.text().ok()).unwrap_or_default();
        let mut lines = text.lines().zip(1..).skip(origin.line.map_or(usize::MAX, |line| line.saturating_sub(1)));
        // A key of a Lua table has no line of its own, only that of the table.
        let named = error.stranger().and_then(|name| lines.clone().find(|(line, _)| find_word(line, name).is_some()));
        let Some((source, line)) = named.or(lines.next()) else { return told };
        let quoted = message.split('`').skip(1).step_by(2).collect::<Vec<_>>();
        let whole = source.len() - source.trim_start().len()
            ..source.trim_end().len().max(source.len() - source.trim_start().len());
        let words = error.stranger().map(|name| name.as_str()).into_iter().chain(quoted.into_iter().rev());
        let span = words.into_iter().find_map(|word| find_word(source, word)).unwrap_or(whole);
        let column = Some(source[..span.start].chars().count() + 1);
        Self { line: Some(line), column, source: Some(source.into()), span, ..told }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        match (&self.file, &self.source, self.line) {
            (Some(file), Some(source), Some(line)) => {
                let mark = AnnotationKind::Primary.span(self.span.clone());
                group = group.element(Snippet::source(source).line_start(line).path(file).annotation(mark));
            }
            (Some(file), _, Some(line)) => group = group.element(Origin::path(file).line(line)),
            (Some(file), ..) => group = group.element(Origin::path(file)),
            _ => {}
        }
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        f.write_str(&if is_coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group]))
    }
}
