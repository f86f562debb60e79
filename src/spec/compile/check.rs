//! One check, of whichever kind its keys make it.

use super::{Compiler, top};
use crate::spec::expr::Variables;
use crate::spec::mistake::Spot;
use crate::spec::model::{Call, Check, Condition, Dialog, Kind, Secret, Strictness};
use crate::spec::syntax::{self, CutShort};

const MOST_RUNS: u32 = 1_000;
const DIALOG_VARIABLES: [&str; 6] = ["turn", "typed", "output", "prompt", "ended", "saw"];
const CALL_VARIABLES: [&str; 2] = ["result", "output"];

#[derive(Clone, Copy, PartialEq)]
enum KindName {
    Dialog,
    Call,
}

impl KindName {
    fn described(self) -> &'static str {
        match self {
            Self::Dialog => "a dialog (`steps` or `transcript`)",
            Self::Call => "a `call`",
        }
    }
}

/// Each key that belongs to one kind of check, if it was given.
fn keys_by_kind(check: &syntax::Check) -> impl Iterator<Item = (&'static str, KindName)> {
    use KindName::{Call, Dialog};
    [
        ("call", Call, check.call.is_some()),
        ("transcript", Dialog, check.transcript.is_some()),
        ("steps", Dialog, !check.steps.is_empty()),
        ("only", Dialog, !check.only.is_empty()),
        ("never", Dialog, !check.never.is_empty()),
        ("watch", Dialog, !check.watch.is_empty()),
        ("secret", Dialog, check.secret.is_some()),
        ("if_cut_short", Dialog, check.if_cut_short.is_some()),
        ("setup", Call, check.setup.is_some()),
        ("times", Call, check.times.is_some()),
        ("returns", Call, check.returns.is_some()),
        ("satisfies", Call, check.satisfies.is_some()),
        ("raises", Call, check.raises.is_some()),
        ("prints", Call, !check.prints.is_empty()),
    ]
    .into_iter()
    .filter_map(|(key, kind, given)| given.then_some((key, kind)))
}

impl Compiler<'_> {
    pub(super) fn check(
        &mut self,
        check: &syntax::Check,
        item: &syntax::Item,
        outer: &Strictness,
        secret: Option<&Secret>,
    ) -> Option<Check> {
        let at = &check.at;
        let kind_name = self.kind_name(check)?;
        let strictness = self.strictness(outer, &check.matching);
        let cases =
            check.each.as_ref().map_or_else(|| vec![Variables::new()], |table| self.table(&table.0, &at.key("each")));
        let assertion = self.condition(check, check.assert.as_ref(), "assert");
        let mut built_in = Vec::new();
        let kind = match kind_name {
            KindName::Dialog => {
                built_in.extend(DIALOG_VARIABLES.into_iter().chain(self.written.secret.is_some().then_some("secret")));
                let dialog = self.dialog(check, &strictness);
                self.check_chosen_secret(check, &dialog, &cases, secret);
                Some(Kind::Dialog(dialog))
            }
            KindName::Call => {
                built_in.extend(CALL_VARIABLES);
                self.call(check, &strictness).map(Kind::Call)
            }
        };
        self.close_scope(&built_in);
        let fallback = check.call.as_ref().or(check.transcript.as_ref()).or(item.title.as_ref()).or(item.id.as_ref());
        let name = check.name.as_ref().or(fallback).cloned().unwrap_or_default();
        Some(Check {
            seed_label: check.seed.as_ref().or(check.transcript.as_ref()).unwrap_or(&name).clone(),
            name,
            hint: check.hint.as_ref().or(item.hint.as_ref()).map(|hint| hint.trim().to_owned()),
            weight: self.count(check.weight, at.key("weight"), 1_000).unwrap_or(1),
            cases,
            runs: self.count(check.runs, at.key("runs"), MOST_RUNS).unwrap_or(1),
            assertion,
            kind: kind?,
        })
    }

    fn kind_name(&self, check: &syntax::Check) -> Option<KindName> {
        let mut keys = keys_by_kind(check);
        let Some((_, kind)) = keys.next().filter(|(key, _)| ["call", "transcript", "steps"].contains(key)) else {
            self.missing(&check.at, "this check does nothing", "give it `steps`, a `transcript` or a `call`");
            return None;
        };
        for (key, other) in keys.filter(|(_, other)| *other != kind) {
            let message = format!("`{key}` belongs to {}, and this check is {}", other.described(), kind.described());
            self.complain(Spot::Key(check.at.key(key)), message, "remove it, or make it a check of its own");
        }
        Some(kind)
    }

    fn condition(&mut self, check: &syntax::Check, source: Option<&String>, key: &str) -> Option<Condition> {
        let test = self.expression(source?, check.at.key(key))?;
        Some(Condition { test, message: self.optional_text(check.message.as_ref(), check.at.key("message")) })
    }

    fn dialog(&mut self, check: &syntax::Check, strictness: &Strictness) -> Dialog {
        let at = &check.at;
        let mut steps =
            check.transcript.as_ref().map(|file| self.transcript(file, check, strictness)).unwrap_or_default();
        steps.extend(self.steps(&check.steps, strictness));
        if check.transcript.is_none() && !check.only.is_empty() {
            self.complain(
                Spot::Key(at.key("only")),
                "`only` chooses lines of a transcript",
                "add `transcript`, or remove it",
            );
        }
        if steps.is_empty() && self.mistakes.borrow().is_empty() {
            self.complain(
                at.key("transcript"),
                "this transcript is empty",
                "write the dialog, with what is typed in <<...>>",
            );
        }
        let mut watch = self.patterns(&self.written.watch, &top("watch"), strictness);
        watch.extend(self.patterns(&check.watch, &at.key("watch"), strictness));
        Dialog {
            steps,
            never: self.patterns(&check.never, &at.key("never"), strictness),
            watch,
            secret: self.optional_text(check.secret.as_ref(), at.key("secret")),
            passes_if_cut_short: check.if_cut_short == Some(CutShort::Pass),
            forbids_extra_lines: strictness.forbid_extra_lines && check.only.is_empty(),
            matching: strictness.matching.clone(),
        }
    }

    fn check_chosen_secret(
        &self,
        check: &syntax::Check,
        dialog: &Dialog,
        cases: &[Variables],
        secret: Option<&Secret>,
    ) {
        let Some(template) = &dialog.secret else { return };
        self.needs_secret(check.at.key("secret"));
        let mut chosen = cases.iter().filter_map(|case| template.render(case).ok());
        if let Some(wrong) = chosen.find(|chosen| secret.is_some_and(|secret| !secret.puzzle.allows(chosen))) {
            self.complain(
                check.at.key("secret"),
                format!("the game's rules do not allow the secret `{wrong}`"),
                "choose one that they do",
            );
        }
    }

    fn call(&mut self, check: &syntax::Check, strictness: &Strictness) -> Option<Call> {
        let at = &check.at;
        let judges_value = check.returns.is_some() || check.satisfies.is_some();
        if !judges_value && check.raises.is_none() && check.prints.is_empty() && check.assert.is_none() {
            self.missing(
                at,
                "this call has nothing to compare with",
                "add `returns`, `satisfies`, `raises` or `prints`",
            );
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
            times: self.count(check.times, at.key("times"), MOST_RUNS).unwrap_or(1),
            returns: check.returns.as_ref().and_then(|value| self.value(&value.0, &at.key("returns"))),
            satisfies: self.condition(check, check.satisfies.as_ref(), "satisfies"),
            raises: check.raises.clone(),
            prints: self.patterns(&check.prints, &at.key("prints"), strictness),
            tolerance: strictness.matching.tolerance,
            code: code?,
        })
    }
}
