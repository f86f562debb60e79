//! Expressions, and text with `${}` in it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use minijinja::{Environment, Expression, UndefinedBehavior, Value};
use regex::Regex;

use super::{filters, ordering};
use crate::fault::Cause;
use crate::text::{CaptureKind, Matching, Piece, parse_template};

/// Enough to go through all that a program may print.
const FUEL: u64 = 5_000_000;
const MOST_CHARACTERS: usize = 4_000;

/// Texts are matched too, so that a call within one is passed over.
static METHOD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.([a-z_]\w*)\("#)
        .expect("a valid pattern")
});

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_fuel(Some(FUEL));
    environment.set_debug(false);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    filters::add_to(&mut environment);
    ordering::add_to(&mut environment);
    environment
});

/// A value, and how it was written if printing it would give other digits.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub value: Value,
    pub spelling: Option<String>,
}

pub type Variables = BTreeMap<String, Variable>;

impl Variable {
    pub fn new(value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            spelling: None,
        }
    }

    pub fn captured(kind: CaptureKind, text: String) -> Self {
        let number = match kind {
            CaptureKind::Int | CaptureKind::Number => text
                .parse::<i64>()
                .map(Value::from)
                .or_else(|_| text.parse::<f64>().map(Value::from))
                .ok(),
            CaptureKind::Word | CaptureKind::Text => None,
        };
        Self {
            value: number.unwrap_or_else(|| Value::from(text.as_str())),
            spelling: Some(text),
        }
    }

    /// An expression holds a huge whole number as a float, so its digits come from its spelling.
    pub fn typed(&self) -> crate::value::Value {
        use crate::value::Value as Typed;
        match (
            Typed::from_jinja(&self.value),
            self.spelling.as_ref().map(|digits| digits.parse()),
        ) {
            (Typed::Float(_), Some(Ok(whole))) => Typed::Int(whole),
            (value, _) => value,
        }
    }

    /// As the filter `repr` writes it.
    pub fn source(&self) -> String {
        filters::python_repr(&self.value)
    }

    pub fn text(&self) -> String {
        self.spelling
            .clone()
            .unwrap_or_else(|| filters::plain(&self.value))
    }
}

/// Where an expression finds its variables.
pub trait Scope {
    fn variable(&self, name: &str) -> Option<Variable>;
}

impl Scope for Variables {
    fn variable(&self, name: &str) -> Option<Variable> {
        self.get(name).cloned()
    }
}

/// An expression that could not be worked out.
#[derive(Debug, Clone, thiserror::Error)]
#[error("the spec's expression `{expression}` failed: {reason}")]
pub struct ExprError {
    pub expression: String,
    pub reason: String,
    /// The variables that had no value.
    pub unset: Vec<String>,
    pub kind: ExprErrorKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExprErrorKind {
    /// It would fail whatever its variables held, as with a misspelt filter.
    Mistake,
    /// A variable, a key or an index is not there.
    Undefined,
    /// A value is of a type that the operation does not take.
    WrongType,
}

impl ExprError {
    pub fn mistake(expression: &str, reason: &str) -> Self {
        Self {
            expression: expression.to_owned(),
            reason: reason.to_owned(),
            unset: Vec::new(),
            kind: ExprErrorKind::Mistake,
        }
    }
}

impl From<ExprError> for Cause {
    fn from(
        ExprError {
            expression, reason, ..
        }: ExprError,
    ) -> Self {
        Self::Expression { expression, reason }
    }
}

#[derive(Debug, Clone)]
pub struct Expr {
    source: Arc<str>,
    compiled: Arc<Expression<'static, 'static>>,
    names: Arc<[String]>,
    /// How `saying` and `saw` match in it.
    matching: Value,
}

impl Expr {
    pub fn parse(source: &str) -> Result<Self, String> {
        let source = source.trim();
        if source.len() > MOST_CHARACTERS {
            return Err(format!(
                "an expression may have {MOST_CHARACTERS} characters, and this one has more"
            ));
        }
        let compile = |text: String| {
            ENVIRONMENT
                .compile_expression_owned(text)
                .map_err(|error| format!("`{source}` is not an expression: {}", describe(&error)))
        };
        // The source goes first, so that a mistake is described as it was written.
        let mut compiled = compile(source.to_owned())?;
        // A condition that the solution never meets would otherwise first fail on a student's work.
        if let Some(method) = (METHOD.captures_iter(source)).find_map(|found| found.get(1)) {
            return Err(format!(
                "`{source}` calls the method `{}`, and values have none; use a filter or a test, as in `name | upper` or `name is endingwith('s')`",
                method.as_str()
            ));
        }
        if source.contains(['<', '>']) {
            compiled = compile(ordering::rewritten(source))?;
        }
        let unsliced = without_slices(source);
        let unsliced = (unsliced != source)
            .then(|| ENVIRONMENT.compile_expression(&unsliced).ok())
            .flatten();
        let read = unsliced.map_or_else(
            || compiled.undeclared_variables(false),
            |other| other.undeclared_variables(false),
        );
        let is_global = |name: &String| ENVIRONMENT.globals().any(|(global, _)| global == name);
        let mut names: Vec<_> = read.into_iter().filter(|name| !is_global(name)).collect();
        names.sort();
        Ok(Self {
            source: source.into(),
            compiled: compiled.into(),
            names: names.into(),
            matching: Value::UNDEFINED,
        })
    }

    pub fn with_matching(self, matching: &Matching) -> Self {
        Self {
            matching: Value::from_object(matching.clone()),
            ..self
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The variables that it reads.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// May be undefined, if the expression is just a variable without a value.
    pub fn evaluate(&self, scope: &dyn Scope) -> Result<Variable, ExprError> {
        if *self.names == [&*self.source] {
            return Ok(scope
                .variable(&self.source)
                .unwrap_or(Variable::new(Value::UNDEFINED)));
        }
        let known = self
            .names
            .iter()
            .filter_map(|name| Some((name.as_str(), scope.variable(name)?.value)))
            .chain([(filters::MATCHING, self.matching.clone())]);
        self.compiled
            .eval(Value::from_pairs(known))
            .map(Variable::new)
            .map_err(|error| self.failure(describe(&error), classify(&error), scope))
    }

    pub fn value(&self, scope: &dyn Scope) -> Result<Variable, ExprError> {
        let variable = self.evaluate(scope)?;
        if variable.value.is_undefined() {
            return Err(self.failure(
                "it has no value".to_owned(),
                ExprErrorKind::Undefined,
                scope,
            ));
        }
        Ok(variable)
    }

    pub fn holds(&self, scope: &dyn Scope) -> Result<bool, ExprError> {
        Ok(self.value(scope)?.value.is_true())
    }

    fn failure(&self, reason: String, kind: ExprErrorKind, scope: &dyn Scope) -> ExprError {
        let is_unset = |name: &&String| {
            scope
                .variable(name)
                .is_none_or(|variable| variable.value.is_undefined())
        };
        ExprError {
            expression: self.source.to_string(),
            reason,
            kind,
            unset: self.names.iter().filter(is_unset).cloned().collect(),
        }
    }
}

/// An expression with the same variables and no slices: minijinja does not list those of what is sliced.
fn without_slices(source: &str) -> String {
    let (mut plain, mut open, mut quote, mut escaped) = (String::new(), Vec::new(), None, false);
    for (at, letter) in source.char_indices() {
        match (letter, quote) {
            _ if escaped => escaped = false,
            ('\\', Some(_)) => escaped = true,
            (_, Some(closing)) => quote = quote.filter(|_| letter != closing),
            ('"' | '\'', None) => quote = Some(letter),
            ('[' | '(' | '{', None) => open.push(letter),
            (']' | ')' | '}', None) => drop(open.pop()),
            (':', None) if open.last() == Some(&'[') => {
                plain.push_str(if plain.trim_end().ends_with(['[', '~']) {
                    "0~"
                } else {
                    "~"
                });
                plain.extend(
                    source[at + 1..]
                        .trim_start()
                        .starts_with(']')
                        .then_some('0'),
                );
                continue;
            }
            _ => {}
        }
        plain.push(letter);
    }
    plain
}

fn classify(error: &minijinja::Error) -> ExprErrorKind {
    use minijinja::ErrorKind::*;
    match error.kind() {
        UnknownFilter | UnknownTest | UnknownFunction | UnknownMethod | TooManyArguments
        | MissingArgument | SyntaxError | OutOfFuel => ExprErrorKind::Mistake,
        UndefinedError => ExprErrorKind::Undefined,
        _ => ExprErrorKind::WrongType,
    }
}

fn describe(error: &minijinja::Error) -> String {
    if error.kind() == minijinja::ErrorKind::OutOfFuel {
        return format!("it takes more than {FUEL} operations; compute with smaller values");
    }
    error
        .detail()
        .map_or_else(|| error.kind().to_string(), str::to_owned)
}

#[derive(Debug, Clone)]
enum Part {
    Fixed(Piece),
    Computed(Expr),
}

/// Text with `${expression}` values and `${name:kind}` captures.
#[derive(Debug, Clone)]
pub struct Template {
    source: Arc<str>,
    parts: Arc<[Part]>,
}

impl Template {
    pub fn parse(source: &str) -> Result<Self, String> {
        let part = |piece| match piece {
            Piece::Value(expression) => Expr::parse(&expression).map(Part::Computed),
            fixed => Ok(Part::Fixed(fixed)),
        };
        let parts = parse_template(source)?
            .into_iter()
            .map(part)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            source: source.into(),
            parts,
        })
    }

    /// Text in which `${` means nothing.
    pub fn literal(text: &str) -> Self {
        Self {
            source: text.replace("${", "${'${'}").into(),
            parts: [Part::Fixed(Piece::Literal(text.to_owned()))].into(),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().flat_map(|part| match part {
            Part::Computed(expression) => expression.names(),
            Part::Fixed(_) => &[],
        })
    }

    /// The names of its captures; a nameless one is empty.
    pub fn captures(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Fixed(Piece::Capture { name, .. }) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The expression, if the text is one `${}` and nothing else.
    pub fn lone_expression(&self) -> Option<&Expr> {
        match &*self.parts {
            [Part::Computed(expression)] => Some(expression),
            _ => None,
        }
    }

    /// Its pieces, with each value worked out.
    pub fn pieces(&self, scope: &dyn Scope) -> Result<Vec<Piece>, ExprError> {
        let piece = |part: &Part| match part {
            Part::Fixed(piece) => Ok(piece.clone()),
            Part::Computed(expression) => Ok(Piece::Value(expression.value(scope)?.text())),
        };
        self.parts.iter().map(piece).collect()
    }

    pub fn render(&self, scope: &dyn Scope) -> Result<String, ExprError> {
        let text = |piece| match piece {
            Piece::Literal(text) | Piece::Value(text) => text,
            Piece::Capture { .. } => String::new(),
        };
        Ok(self.pieces(scope)?.into_iter().map(text).collect())
    }
}

/// A row of a table, such as `a: "1", b: "2"`. It is also part of the case's seed, so it never changes.
pub fn describe_case(case: &Variables) -> Option<String> {
    let cells: Vec<_> = case
        .iter()
        .map(|(name, variable)| format!("{name}: {:?}", variable.text()))
        .collect();
    (!cells.is_empty()).then(|| cells.join(", "))
}
