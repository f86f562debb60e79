//! A check that calls into the program.

use std::sync::Arc;

use super::Compiler;
use super::keys::WrittenCheck;
use crate::language::Language;
use crate::spec::expected::Expected;
use crate::spec::expr::Variables;
use crate::spec::mistake::{At, Spot};
use crate::spec::model::{Call, Dialog, Strictness};
use crate::spec::node::Node;
use crate::spec::syntax::CallKeys;

const MOST_TIMES: u32 = 1_000;

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        check: &WrittenCheck,
        keys: &CallKeys,
        dialog: Option<Dialog>,
        cases: &[Variables],
        strictness: &Strictness,
    ) -> Option<Call> {
        let at = &check.at;
        let judges_value = keys.returns.is_some()
            || keys.equals.is_some()
            || keys.satisfies.is_some()
            || keys.schema.is_some()
            || !keys.after.is_empty();
        let judges = judges_value
            || !keys.raises.is_empty()
            || !keys.prints.is_empty()
            || !check.runs.memory.is_empty();
        let judges_result = judges || check.common.assert.is_some() || check.runs.compare.is_some();
        if !judges_result && dialog.is_none() {
            let help = "add `returns`, `equals`, `satisfies`, `schema`, `after`, `raises`, `prints` or `compare`";
            self.missing(at, "this call has nothing to compare with", help);
        } else if judges_value && !keys.raises.is_empty() {
            self.complain(
                Spot::Key(at.key("raises")),
                "a call that raises returns no value",
                "keep `raises` or the value",
            );
        }
        let code = self.text(&keys.call, at.key("call"));
        let returns = keys
            .returns
            .as_ref()
            .and_then(|value| self.expected(&value.0, &at.key("returns")));
        let after = keys.after.iter().filter_map(|(expression, value)| {
            let at = at.key("after").key(expression);
            self.text(expression, Spot::Key(at.clone()))
                .zip(self.expected(&value.0, &at))
        });
        let call = Call {
            after: after.collect(),
            dialog: dialog.map(Box::new),
            judges_result,
            setup: self.optional_text(keys.setup.as_ref(), at.key("setup")),
            times: self
                .count(keys.times, at.key("times"), MOST_TIMES)
                .unwrap_or(1),
            returns: returns.map(|value| {
                if self.is_old_export {
                    Expected::Exported(value.into())
                } else {
                    value
                }
            }),
            equals: keys
                .equals
                .as_ref()
                .and_then(|source| self.literal(source, cases, at.key("equals"))),
            satisfies: self.condition(check, keys.satisfies.as_ref(), "satisfies"),
            schema: keys
                .schema
                .as_ref()
                .and_then(|schema| self.schema(&schema.0, at.key("schema"))),
            ignored_schema_keys: keys
                .schema
                .iter()
                .flat_map(|schema| unknown_keywords(&schema.0.to_json()))
                .collect(),
            raises: keys.raises.clone(),
            prints: self.patterns(&keys.prints, &at.key("prints"), strictness),
            strictness: strictness.clone(),
            code: code?,
        };
        Some(call)
    }

    /// Arithmetic and comparisons mean the same in all of the spec's languages, or the spec does not load.
    pub(super) fn check_operations(&self, call: &Call, unit: usize, cases: &[Variables], at: At) {
        let languages = Language::of_all(&self.units[unit].program);
        let refusal = |language: &Language| {
            let unshared = call.unshared(*language, cases)?;
            unshared.is_operation.then_some((*language, unshared))
        };
        if let Some((other, unshared)) = languages.iter().find_map(refusal) {
            self.complain(
                at,
                format!("`{}` cannot be worked out for a {} program", unshared.part, other.name()),
                "write its value; a comparison or a computed list may be a call's result, but not an argument or a variable",
            );
        }
    }

    fn literal(&mut self, source: &str, cases: &[Variables], at: At) -> Option<Expected> {
        let literal = Expected::Literal(self.text(source, at.clone())?);
        // An unknown variable is reported on its own.
        if let Some(error) = cases
            .iter()
            .filter_map(|case| literal.value(case).err())
            .find(|error| error.unset.is_empty())
        {
            let help = "write it as in Python, inside quotes: \"[(1, 'a')]\"; a variable that holds text needs `| repr`";
            self.complain(
                at,
                format!("`{}` is not a Python literal", error.expression),
                help,
            );
        }
        Some(literal)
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

fn unknown_keywords(schema: &serde_json::Value) -> Vec<String> {
    const ANNOTATIONS: [&str; 5] = ["title", "description", "default", "examples", "$comment"];
    let draft = jsonschema::Draft::default().detect(schema);
    let keys = schema.as_object().into_iter().flat_map(|keys| keys.keys());
    keys.filter(|key| !draft.is_known_keyword(key) && !ANNOTATIONS.contains(&key.as_str()))
        .cloned()
        .chain(draft.subresources_of(schema).flat_map(unknown_keywords))
        .collect()
}
