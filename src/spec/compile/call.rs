//! A check that calls into the program.

use std::sync::Arc;

use super::Compiler;
use crate::spec::mistake::{At, Spot};
use crate::spec::model::{Call, Strictness};
use crate::spec::node::Node;
use crate::spec::syntax;

const MOST_TIMES: u32 = 1_000;

impl Compiler<'_> {
    pub(super) fn call(&mut self, check: &syntax::Check, strictness: &Strictness) -> Option<Call> {
        let at = &check.at;
        let judges_value =
            check.returns.is_some() || check.satisfies.is_some() || check.schema.is_some();
        let judges = judges_value || check.raises.is_some() || !check.prints.is_empty();
        if !judges && check.assert.is_none() && check.compare.is_none() {
            let help =
                "add `returns`, `satisfies`, `schema`, `raises`, `prints` or `compare: solution`";
            self.missing(at, "this call has nothing to compare with", help);
        } else if judges_value && check.raises.is_some() {
            self.complain(
                Spot::Key(at.key("raises")),
                "a call that raises returns no value",
                "keep `raises` or the value",
            );
        }
        let code = self.optional_text(check.call.as_ref(), at.key("call"));
        Some(Call {
            setup: self.optional_text(check.setup.as_ref(), at.key("setup")),
            times: self
                .count(check.times, at.key("times"), MOST_TIMES)
                .unwrap_or(1),
            returns: check
                .returns
                .as_ref()
                .and_then(|value| self.value(&value.0, &at.key("returns"))),
            satisfies: self.condition(check, check.satisfies.as_ref(), "satisfies"),
            schema: check
                .schema
                .as_ref()
                .and_then(|schema| self.schema(&schema.0, at.key("schema"))),
            raises: check.raises.clone(),
            prints: self.patterns(&check.prints, &at.key("prints"), strictness),
            strictness: strictness.clone(),
            code: code?,
        })
    }

    fn schema(&self, node: &Node, at: At) -> Option<Arc<jsonschema::Validator>> {
        let invalid = |error| {
            self.complain(
                at,
                format!("this is not a JSON Schema: {error}"),
                "write it in YAML, as in {type: object}",
            )
        };
        jsonschema::validator_for(&node.to_json())
            .map(Arc::new)
            .map_err(invalid)
            .ok()
    }
}
