//! The value that a call should return, as the spec writes it.

use super::expr::{ExprError, Scope, Template};
use crate::value::{Expression, Value};

/// Its text may hold `${}`, so it has a value only for a given case.
#[derive(Debug, Clone)]
pub enum Expected {
    Scalar(Value),
    Text(Template),
    List(Vec<Expected>),
    Map(Vec<(Expected, Expected)>),
    /// The source of a literal, for `equals`.
    Literal(Template),
    /// In a spec that format 1 exported. That put every key in quotes, so `"1"` also stands for the key `1`.
    Exported(Box<Expected>),
}

impl Expected {
    pub fn value(&self, scope: &dyn Scope) -> Result<Value, ExprError> {
        Ok(match self {
            Self::Scalar(value) => value.clone(),
            Self::Text(text) => match text.lone_expression() {
                Some(expression) => expression.value(scope)?.typed(),
                None => Value::Text(text.render(scope)?),
            },
            Self::List(items) => Value::List(
                items
                    .iter()
                    .map(|item| item.value(scope))
                    .collect::<Result<_, _>>()?,
            ),
            Self::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((key.value(scope)?, value.value(scope)?)));
                map(entries.collect::<Result<_, _>>()?)
            }
            Self::Literal(source) => {
                let source = source.render(scope)?;
                let literal = Expression::parse(&source)
                    .ok()
                    .and_then(|expression| expression.literal());
                literal.ok_or_else(|| ExprError::mistake(&source, "it is not a Python literal"))?
            }
            Self::Exported(inner) => with_keys_by_spelling(inner.value(scope)?),
        })
    }
}

/// Format 1 wrote a huge number as `{$int: "..."}`, and any other value that JSON lacks as `{$object: "..."}`.
fn map(entries: Vec<(Value, Value)>) -> Value {
    match &entries[..] {
        [(Value::Text(key), Value::Text(digits))]
            if key == "$int"
                && let Ok(number) = digits.parse() =>
        {
            Value::Int(number)
        }
        [(Value::Text(key), Value::Text(printed))] if key == "$object" => {
            Value::Printed(printed.clone())
        }
        _ => Value::Map(entries),
    }
}

fn with_keys_by_spelling(value: Value) -> Value {
    let entry = |(key, value)| match key {
        Value::Text(spelling) => (Value::Printed(spelling), with_keys_by_spelling(value)),
        key => (key, with_keys_by_spelling(value)),
    };
    match value {
        Value::List(items) => Value::List(items.into_iter().map(with_keys_by_spelling).collect()),
        Value::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        other => other,
    }
}
