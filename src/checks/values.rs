//! Compares a returned value with the expected one, as Python's `==` would but for rounding errors.

use serde_json::Value as Json;

use crate::spec::{ExprError, Scope, Value, python_repr};

/// The share by which two floats may differ when they were only computed in another order.
const ROUNDING_ERROR: f64 = 1e-12;

pub fn expected(value: &Value, scope: &dyn Scope) -> Result<Json, ExprError> {
    Ok(match value {
        Value::Plain(plain) => plain.clone(),
        Value::Text(text) => match text.lone_expression() {
            Some(expression) => {
                serde_json::to_value(expression.value(scope)?.value).unwrap_or_default()
            }
            None => Json::String(text.render(scope)?),
        },
        Value::List(items) => items
            .iter()
            .map(|item| expected(item, scope))
            .collect::<Result<_, _>>()?,
        Value::Map(entries) => entries
            .iter()
            .map(|(key, value)| Ok((key.render(scope)?, expected(value, scope)?)))
            .collect::<Result<_, _>>()?,
    })
}

pub fn equal(expected: &Json, actual: &Json, tolerance: Option<f64>) -> bool {
    match (expected, actual) {
        (Json::Array(expected), Json::Array(actual)) => {
            expected.len() == actual.len()
                && expected
                    .iter()
                    .zip(actual)
                    .all(|(one, other)| equal(one, other, tolerance))
        }
        (Json::Object(expected), Json::Object(actual)) => {
            expected.len() == actual.len()
                && expected.iter().all(|(key, one)| {
                    actual
                        .get(key)
                        .is_some_and(|other| equal(one, other, tolerance))
                })
        }
        _ => match (number(expected), number(actual), tolerance) {
            (Some(one), Some(other), Some(tolerance)) => {
                (one - other).abs() <= tolerance + ROUNDING_ERROR * one.abs()
            }
            (Some(one), Some(other), None) if actual.is_f64() && one.abs() < 1e9 => {
                (one - other).abs() <= ROUNDING_ERROR * one.abs()
            }
            // Large whole numbers lose digits as floats.
            (Some(one), Some(other), None)
                if expected.is_f64() || actual.is_f64() || one.abs() < 1e15 =>
            {
                one == other
            }
            _ => expected == actual,
        },
    }
}

fn number(value: &Json) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

pub fn shown(value: &Json) -> String {
    match value.get("$int").and_then(Json::as_str) {
        Some(digits) => digits.to_owned(),
        None => python_repr(&minijinja::value::Serde(value).into()),
    }
}

/// Why two values that look alike differ, if that is by their type.
pub fn type_advice(expected: &Json, actual: &Json, printed: &str) -> Option<&'static str> {
    match (expected, actual) {
        (_, Json::Null) if !printed.trim().is_empty() => {
            Some("It printed something; use `return` to hand the value back.")
        }
        (_, Json::Null) => Some("A function that ends without `return` gives None."),
        (Json::Number(_), Json::String(_)) => Some("That is a string; return a number."),
        (Json::String(_), Json::Number(_)) => Some("That is a number; return a string."),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn equality_is_pythons() {
        assert!(equal(
            &json!([3, {"a": 1}]),
            &json!([3.0, {"a": true}]),
            None
        ));
        assert!(!equal(&json!(3), &json!("3"), None));
        assert!(!equal(&json!(0), &json!(null), None));
        assert!(!equal(&json!({"a": 1}), &json!({"a": 1, "b": 2}), None));
        assert!(!equal(
            &json!(9007199254740993_u64),
            &json!(9007199254740992_u64),
            None
        ));
    }

    #[test]
    fn a_rounding_error_does_not_count() {
        assert!(equal(&json!(80.2), &json!(80.19999999999999), None));
        assert!(equal(&json!(80.2), &json!(80.19999999999999), Some(0.0)));
        assert!(!equal(&json!(80.2), &json!(80.2000001), None));
        assert!(!equal(&json!(1e13), &json!(1e13 + 1.0), None));
    }

    #[test]
    fn a_tolerance_includes_its_edge() {
        assert!(equal(&json!(2.7), &json!(2.71), Some(0.01)));
        assert!(!equal(&json!(2.7), &json!(2.72), Some(0.01)));
    }
}
