//! The `output` step, which compares all that a program printed by a fixed rule.

use super::Compiler;
use crate::spec::expr::Variables;
use crate::spec::mistake::Spot;
use crate::spec::model::{Accepted, Action};
use crate::spec::syntax::WrittenOutput;
use crate::text::whole::{Comparison, Rule, Tokens};

impl Compiler<'_> {
    pub(super) fn output(&mut self, alternatives: &[WrittenOutput]) -> Option<Action> {
        // Collected first, so that each one's mistakes are reported.
        let all: Vec<_> = alternatives.iter().map(|it| self.accepted(it)).collect();
        Some(Action::Output(all.into_iter().collect::<Option<_>>()?))
    }

    fn accepted(&mut self, written: &WrittenOutput) -> Option<Accepted> {
        let (at, trim) = (&written.place, written.trim);
        let tokens = Tokens {
            case_sensitive: written.case_sensitive,
            space_sensitive: written.space_sensitive,
            tolerance: written.tolerance,
            relative_tolerance: written.relative_tolerance,
        };
        let rules = [
            ("text", &written.text, Rule::Text { trim }),
            ("words", &written.words, Rule::Words),
            ("numbers", &written.numbers, Rule::Numbers),
            ("tokens", &written.tokens, Rule::Tokens(tokens)),
            ("regex", &written.regex, Rule::Regex { trim }),
        ];
        let given: Vec<_> = rules
            .into_iter()
            .filter_map(|(key, text, rule)| Some((key, text.as_ref()?, rule)))
            .collect();
        let (key, source, rule) = match (&given[..], written.status) {
            ([only], None) => only.clone(),
            ([], Some(status @ 0..=255)) => {
                self.check_options("status", written);
                return Some(Accepted::Status(status as i32));
            }
            _ => {
                self.missing(
                    at,
                    "an `output` has exactly one of: text, words, numbers, tokens, regex, or a status from 0 to 255",
                    "to accept any of several, list them",
                );
                return None;
            }
        };
        self.check_options(key, written);
        let expected = self.text(source, at.key(key))?;
        let comparison = Comparison {
            rule,
            extent: written.at.unwrap_or_default(),
        };
        if let Ok(fixed) = expected.render(&Variables::new()) {
            if comparison.is_vacuous(&fixed) {
                let help = "write what to look for; symbols count only in `text` and `tokens`";
                self.complain(at.key(key), "this would match any output", help);
            } else if let Err(problem) = comparison.accepts(&fixed, "") {
                self.complain(at.key(key), "this is not a regular expression", problem);
            }
        }
        Some(Accepted::Printed {
            expected,
            comparison,
            ignores_prompts: written.ignore_prompts,
        })
    }

    /// Reports the options that the rule under `key` would not heed.
    fn check_options(&self, key: &str, written: &WrittenOutput) {
        let (at, is_tokens) = (&written.place, key == "tokens");
        let tolerances = [
            ("tolerance", written.tolerance),
            ("relative_tolerance", written.relative_tolerance),
        ];
        let options = [
            (
                "at",
                written.at.is_some(),
                !["regex", "status"].contains(&key),
            ),
            ("trim", written.trim, ["text", "regex"].contains(&key)),
            ("ignore_prompts", written.ignore_prompts, key != "status"),
            ("case_sensitive", written.case_sensitive, is_tokens),
            ("space_sensitive", written.space_sensitive, is_tokens),
        ];
        let amounts = tolerances.map(|(option, amount)| (option, amount.is_some(), is_tokens));
        for (option, is_given, applies) in options.into_iter().chain(amounts) {
            if is_given && !applies {
                let message = format!("`{option}` does not go with `{key}`");
                self.complain(Spot::Key(at.key(option)), message, "remove it");
            }
        }
        for (option, amount) in tolerances {
            if amount.is_some_and(|amount| amount < 0.0) {
                self.complain(at.key(option), "a tolerance cannot be negative", "");
            }
        }
    }
}
