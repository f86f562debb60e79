//! A condition that did not hold, as a finding.

use crate::outcome::Finding;
use crate::spec::{Condition, Expr, ExprError, Scope, python_repr};
use crate::text::shorten;

pub fn judge(condition: &Condition, scope: &dyn Scope) -> Result<Option<Finding>, ExprError> {
    if condition.test.holds(scope)? {
        return Ok(None);
    }
    let message = match &condition.message {
        Some(message) => shorten(&message.render(scope)?, 1_000),
        None => untrue(&condition.test, scope),
    };
    Ok(Some(Finding::new(message)))
}

pub fn untrue(test: &Expr, scope: &dyn Scope) -> String {
    let value = |name: &String| {
        Some(format!(
            "{name} is {}",
            shorten(&python_repr(&scope.variable(name)?.value), 200)
        ))
    };
    let values: Vec<_> = test
        .names()
        .iter()
        .filter(|name| *name != "saw")
        .filter_map(value)
        .collect();
    let because = if values.is_empty() {
        String::new()
    } else {
        format!(", but {}", values.join(" and "))
    };
    format!("We expected `{}` to be true{because}.", test.source())
}
