//! A check on the program's source.

use super::Compiler;
use super::keys::WrittenCheck;
use crate::spec::model::SourceRule;
use crate::spec::syntax::SourceKeys;

impl Compiler<'_> {
    pub(super) fn source_rule(
        &mut self,
        check: &WrittenCheck,
        keys: &SourceKeys,
    ) -> Option<SourceRule> {
        let at_least = keys.at_least.unwrap_or(u32::from(keys.at_most.is_none()));
        if keys.at_most.is_some_and(|most| most < at_least)
            || at_least == 0 && keys.at_most.is_none() && keys.satisfies.is_none()
        {
            self.complain(
                check.at.key("at_least"),
                "every program or none would pass this rule",
                "change `at_least` or `at_most`",
            );
        }
        let message = check
            .common
            .message
            .as_ref()
            .filter(|_| keys.satisfies.is_none());
        Some(SourceRule {
            construct: keys.source?,
            filter: keys
                .filter
                .as_ref()
                .and_then(|filter| self.expression(filter, check.at.key("where"))),
            satisfies: self.condition(check, keys.satisfies.as_ref(), "satisfies"),
            message: self.optional_text(message, check.at.key("message")),
            at_least,
            at_most: keys.at_most,
        })
    }
}
