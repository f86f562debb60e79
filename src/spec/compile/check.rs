//! One check, of whichever kind its keys make it.

use super::Compiler;
use crate::process::Files;
use crate::spec::expr::{Template, Variables};
use crate::spec::mistake::{At, Spot};
use crate::spec::model::{Check, Condition, Kind, Secret, SourceRule, Strictness};
use crate::spec::{generate, syntax};

const MOST_RUNS: u32 = 1_000;
const DIALOG_VARIABLES: [&str; 9] = [
    "turn",
    "typed",
    "output",
    "screen",
    "new_lines",
    "prompt",
    "answered",
    "ended",
    "saw",
];

#[derive(Clone, Copy, PartialEq)]
enum KindName {
    Dialog,
    Call,
    Tests,
    Source,
    Command,
}

use KindName::{Call, Command, Dialog, Source, Tests};

impl KindName {
    fn of(check: &syntax::Check) -> Option<Self> {
        let talks =
            check.transcript.is_some() || !check.steps.is_empty() || check.compare.is_some();
        let kinds = [
            (Call, check.call.is_some()),
            (Tests, check.tests.is_some()),
            (Source, check.source.is_some()),
            (Command, !check.command.is_empty()),
            (Dialog, talks),
        ];
        kinds
            .into_iter()
            .find_map(|(kind, given)| given.then_some(kind))
    }

    fn described(self) -> &'static str {
        match self {
            Dialog => "a dialog (`steps` or `transcript`)",
            Call => "a `call`",
            Tests => "a `tests` file",
            Source => "a `source` rule",
            Command => "a `command`",
        }
    }
}

/// Each key that was given and that only some kinds of check take, with those kinds.
fn particular_keys(
    check: &syntax::Check,
) -> impl Iterator<Item = (&'static str, &'static [KindName])> {
    let keys: [(_, &[_], _); _] = [
        ("transcript", &[Dialog], check.transcript.is_some()),
        ("steps", &[Dialog], !check.steps.is_empty()),
        ("only", &[Dialog, Tests], !check.only.is_empty()),
        ("never", &[Dialog], !check.never.is_empty()),
        ("watch", &[Dialog], !check.watch.is_empty()),
        ("secret", &[Dialog], check.secret.is_some()),
        ("if_cut_short", &[Dialog], check.if_cut_short.is_some()),
        ("compare", &[Dialog, Call], check.compare.is_some()),
        ("args", &[Dialog], !check.args.is_empty()),
        (
            "each",
            &[Dialog, Call, Source, Command],
            check.each.is_some(),
        ),
        ("runs", &[Dialog, Call], check.runs.is_some()),
        ("setup", &[Call], check.setup.is_some()),
        ("times", &[Call], check.times.is_some()),
        ("returns", &[Call], check.returns.is_some()),
        ("satisfies", &[Call, Source], check.satisfies.is_some()),
        ("schema", &[Call], check.schema.is_some()),
        ("raises", &[Call], check.raises.is_some()),
        ("prints", &[Call], !check.prints.is_empty()),
        ("tests", &[Tests], check.tests.is_some()),
        ("module", &[Tests], check.module.is_some()),
        ("source", &[Source], check.source.is_some()),
        ("where", &[Source], check.filter.is_some()),
        ("at_least", &[Source], check.at_least.is_some()),
        ("at_most", &[Source], check.at_most.is_some()),
        ("command", &[Command], !check.command.is_empty()),
    ];
    keys.into_iter()
        .filter_map(|(key, kinds, given)| given.then_some((key, kinds)))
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
        let fallbacks = [
            &check.name,
            &check.call,
            &check.transcript,
            &check.tests,
            &item.title,
            &item.id,
        ];
        let name = fallbacks
            .into_iter()
            .flatten()
            .next()
            .cloned()
            .unwrap_or_default();
        let strictness = self.strictness(outer, &check.matching);
        let mut cases = self.cases(check, &name);
        let mut files = self.files(&check.files, &at.key("files"));
        let args = self.texts(&check.args, &at.key("args"));
        let assertion = self.condition(check, check.assert.as_ref(), "assert");
        let mut built_in = Vec::new();
        let kind = match kind_name {
            Dialog => {
                built_in.extend(
                    DIALOG_VARIABLES
                        .into_iter()
                        .chain(self.written.secret.is_some().then_some("secret")),
                );
                let dialog = self.dialog(check, &strictness);
                self.check_chosen_secret(check, &dialog, &cases, secret);
                Some(Kind::Dialog(dialog))
            }
            Call => {
                built_in.extend(["result", "output"]);
                self.call(check, &strictness).map(Kind::Call)
            }
            Tests => check
                .tests
                .as_ref()
                .and_then(|file| self.unit_tests(file, check, &mut files))
                .map(|(tests, listed)| {
                    cases = listed;
                    Kind::Tests(tests)
                }),
            Source => {
                built_in.extend(
                    check
                        .source
                        .iter()
                        .flat_map(|kind| kind.facts())
                        .chain(["count"]),
                );
                self.source_rule(check).map(Kind::Source)
            }
            Command => {
                built_in.push("program");
                Some(Kind::Command(
                    self.texts(&check.command, &at.key("command")),
                ))
            }
        };
        self.close_scope(&built_in);
        if check.compare.is_some() && self.written.solution.is_empty() {
            self.complain(
                at.key("compare"),
                "the spec names no solution",
                "add a line such as `solution: solution.py`",
            );
        }
        let transcript_name = check
            .transcript
            .as_ref()
            .and_then(|path| path.rsplit(['/', '\\']).next());
        let transcript_name = transcript_name.filter(|_| check.compare.is_none());
        Some(Check {
            seed_label: check
                .seed
                .as_deref()
                .or(transcript_name)
                .unwrap_or(&name)
                .to_owned(),
            cases_share_seed: check.seed.is_some(),
            name,
            hint: check
                .hint
                .as_ref()
                .or(item.hint.as_ref())
                .map(|hint| hint.trim().to_owned()),
            weight: self
                .count(check.weight, at.key("weight"), 1_000)
                .unwrap_or(1),
            hidden: check.hidden || item.hidden,
            cases,
            runs: self
                .count(check.runs, at.key("runs"), MOST_RUNS)
                .unwrap_or(1),
            args,
            files,
            assertion,
            follows_solution: check.compare.is_some(),
            kind: kind?,
        })
    }

    fn kind_name(&self, check: &syntax::Check) -> Option<KindName> {
        let Some(kind) = KindName::of(check) else {
            self.missing(
                &check.at,
                "this check does nothing",
                "give it `steps`, `transcript`, `call`, `tests`, `source` or `command`",
            );
            return None;
        };
        for (key, kinds) in particular_keys(check).filter(|(_, kinds)| !kinds.contains(&kind)) {
            let message = format!(
                "`{key}` belongs to {}, and this check is {}",
                kinds[0].described(),
                kind.described()
            );
            self.complain(
                Spot::Key(check.at.key(key)),
                message,
                "remove it, or make it a check of its own",
            );
        }
        Some(kind)
    }

    /// The rows of `each`, with the values of `with` added to every one.
    fn cases(&mut self, check: &syntax::Check, name: &str) -> Vec<Variables> {
        let table = check
            .each
            .as_ref()
            .map(|table| self.table(&table.0, &check.at.key("each")));
        let mut cases = table.unwrap_or_else(|| vec![Variables::new()]);
        let chance = generate::functions(generate::seed_for(self.seed, name));
        for (variable, source) in &check.with {
            let at = check.at.key("with").key(variable);
            self.define(variable, Spot::Key(at.clone()));
            let Some(expression) = self.expression(source, at.clone()) else {
                continue;
            };
            self.used.retain(|(name, _)| !chance.contains_key(name));
            for case in &mut cases {
                let scope: Variables = chance.clone().into_iter().chain(case.clone()).collect();
                match expression.value(&scope) {
                    Ok(value) => drop(case.insert(variable.clone(), value)),
                    Err(error) => self.complain(
                        at.clone(),
                        error.to_string(),
                        "it may use `each` and earlier `with` values; text needs its own quotes",
                    ),
                }
            }
        }
        cases
    }

    /// Each file or folder of the spec goes in under its own name; `{name: path}` gives it another.
    fn files(&self, written: &[syntax::Literal], at: &At) -> Files {
        use crate::spec::node::Node;
        let mut files = Files::new();
        for (index, entry) in written.iter().enumerate() {
            let pairs: Vec<_> = match &entry.0 {
                Node::Map(entries) => entries
                    .iter()
                    .map(|(name, path)| (Some(name.as_str()), path))
                    .collect(),
                path => vec![(None, path)],
            };
            for (name, path) in pairs {
                let is_inside = |name: &str| {
                    !name.starts_with('/')
                        && name
                            .split(['/', '\\'])
                            .all(|part| !["", ".."].contains(&part))
                };
                let (Node::Scalar { spelling: path, .. }, true) =
                    (path, name.is_none_or(is_inside))
                else {
                    self.complain(
                        at.index(index),
                        "this is not a file to lay in the program's folder",
                        "write a path, or {name: path}",
                    );
                    continue;
                };
                let base = path
                    .trim_end_matches('/')
                    .rsplit(['/', '\\'])
                    .next()
                    .unwrap_or(path);
                let read = self
                    .readable(self.source.files(path), at.index(index))
                    .unwrap_or_default();
                let is_one_file = read.len() == 1 && read.contains_key(base);
                let name = name.unwrap_or(base);
                files.extend(read.into_iter().map(|(inner, file)| {
                    (
                        if is_one_file {
                            name.to_owned()
                        } else {
                            format!("{name}/{inner}")
                        },
                        file,
                    )
                }));
            }
        }
        files
    }

    fn texts(&mut self, sources: &[String], at: &At) -> Vec<Template> {
        sources
            .iter()
            .enumerate()
            .filter_map(|(index, source)| self.text(source, at.index(index)))
            .collect()
    }

    pub(super) fn condition(
        &mut self,
        check: &syntax::Check,
        source: Option<&String>,
        key: &str,
    ) -> Option<Condition> {
        let test = self.expression(source?, check.at.key(key))?;
        Some(Condition {
            test,
            message: self.optional_text(check.message.as_ref(), check.at.key("message")),
        })
    }

    fn source_rule(&mut self, check: &syntax::Check) -> Option<SourceRule> {
        let at_least = check.at_least.unwrap_or(u32::from(check.at_most.is_none()));
        if check.at_most.is_some_and(|most| most < at_least)
            || at_least == 0 && check.at_most.is_none() && check.satisfies.is_none()
        {
            self.complain(
                check.at.key("at_least"),
                "every program or none would pass this rule",
                "change `at_least` or `at_most`",
            );
        }
        Some(SourceRule {
            construct: check.source?,
            filter: check
                .filter
                .as_ref()
                .and_then(|filter| self.expression(filter, check.at.key("where"))),
            satisfies: self.condition(check, check.satisfies.as_ref(), "satisfies"),
            message: self.optional_text(
                check.message.as_ref().filter(|_| check.satisfies.is_none()),
                check.at.key("message"),
            ),
            at_least,
            at_most: check.at_most,
        })
    }
}
