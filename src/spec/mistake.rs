//! A mistake in a spec: its place, what is wrong, and a likely fix.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::place::locate;
use crate::text::{closest, printable};

/// The way from the top of the YAML document to one value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct At(pub Vec<Turning>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Turning {
    Key(String),
    Index(usize),
}

impl At {
    pub fn key(&self, key: &str) -> Self {
        self.then(Turning::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Turning::Index(index))
    }

    fn then(&self, turning: Turning) -> Self {
        Self(self.0.iter().cloned().chain([turning]).collect())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Spot {
    Value(At),
    Key(At),
    /// A line and column of the YAML file, from 1.
    Position(usize, usize),
    /// A line of another file, such as a transcript.
    Elsewhere {
        file: String,
        line: usize,
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mistake {
    pub spot: Spot,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(spot: impl Into<Spot>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            spot: spot.into(),
            message: message.into(),
            help: Some(help.into()).filter(|help| !help.is_empty()),
        }
    }
}

impl From<At> for Spot {
    fn from(at: At) -> Self {
        Self::Value(at)
    }
}

/// "did you mean" if one of `known` is near `word`, else the whole list.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match closest(word, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => match known.into_iter().collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => String::new(),
            all => format!("use one of: {all}"),
        },
    }
}

const MOST_SHOWN: usize = 30;

/// Draws the mistakes in the order of the file, each with its line.
pub fn render(mistakes: &[Mistake], file: &str, source: &str) -> String {
    let mut drawn: Vec<_> = mistakes
        .iter()
        .take(MOST_SHOWN)
        .map(|mistake| draw(mistake, file, source))
        .collect();
    drawn.sort();
    drawn.dedup();
    let mut parts: Vec<_> = drawn.into_iter().map(|(_, text)| text).collect();
    if mistakes.len() > MOST_SHOWN {
        parts.push(format!("and {} more mistakes", mistakes.len() - MOST_SHOWN));
    }
    parts.join("\n\n")
}

fn draw(mistake: &Mistake, file: &str, source: &str) -> (usize, String) {
    let in_source = |(line, column): (usize, usize)| {
        let line = line.clamp(1, source.lines().count().max(1));
        (
            file,
            line,
            column,
            source.lines().nth(line - 1).unwrap_or_default(),
        )
    };
    let (file, line, column, text) = match &mistake.spot {
        Spot::Value(at) => in_source(locate(source, at, false)),
        Spot::Key(at) => in_source(locate(source, at, true)),
        Spot::Position(line, column) => in_source((*line, *column)),
        Spot::Elsewhere { file, line, text } => (file.as_str(), *line, 1, text.as_str()),
    };
    let start = text
        .char_indices()
        .nth(column.saturating_sub(1))
        .map_or(text.len(), |(start, _)| start);
    let end = start
        + text[start..]
            .find([' ', ':', ','])
            .filter(|&end| end > 0)
            .unwrap_or(text.len() - start);
    let snippet = Snippet::source(text)
        .line_start(line)
        .path(file)
        .annotation(AnnotationKind::Primary.span(start..end));
    let mut group = Level::ERROR
        .primary_title(printable(&mistake.message))
        .element(snippet);
    if let Some(help) = &mistake.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    (line, Renderer::plain().render(&[group]))
}
