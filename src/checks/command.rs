//! Any program as the judge. It runs in the student's folder, under the same limits, and says by its exit status.

use super::runner::Runner;
use super::{Observed, Trouble, endings};
use crate::language::Start;
use crate::outcome::{CheckResult, Finding};
use crate::process::{Ending, Input};
use crate::spec::{Template, Variable, Variables};

pub fn run(
    command: &[Template],
    case: &Variables,
    start: Start,
    runner: &mut Runner,
) -> Result<Observed, Trouble> {
    let subject = runner.subject();
    let mut values = case.clone();
    values.insert(
        "program".to_owned(),
        Variable::new(subject.program.file_name()),
    );
    let mut words = command
        .iter()
        .map(|word| word.render(&values))
        .collect::<Result<Vec<_>, _>>()?;
    // In a line for the shell, the student's file name must stay one word of text.
    if let [line] = command
        && line.source().contains(' ')
    {
        let quoted = format!("'{}'", subject.program.file_name().replace('\'', r"'\''"));
        words = vec![
            line.render(
                &values
                    .clone()
                    .into_iter()
                    .chain([("program".to_owned(), Variable::new(quoted))])
                    .collect::<Variables>(),
            )?,
        ];
    }
    let command = subject
        .program
        .command(&words, &start.files, subject.toolchains)
        .map_err(Trouble::Spec)?;
    let mut reply = runner.start(&Start {
        command: Some(command),
        ..start
    })?;
    let mut printed = reply.printed.shown.clone();
    if reply.ending.is_none() {
        reply = runner.send(&Input::EndOfFile)?;
        printed.push_str(&reply.printed.shown);
    }
    let finding = match reply.ending {
        Some(Ending::Exited(0)) => None,
        Some(Ending::Exited(1)) => Some(Finding {
            excerpt: crate::text::excerpt(&printed),
            ..Finding::new("This check did not pass.")
        }),
        Some(Ending::Stopped(_)) => endings::failure(&reply, &subject.spec.limits),
        other => {
            let (how, said) = (
                endings::standing(other),
                crate::text::excerpt(&printed).unwrap_or_default(),
            );
            return Err(Trouble::Spec(format!(
                "the spec's command `{}` should exit with 0 or 1, but {how}. {said}",
                words.join(" ")
            )));
        }
    };
    Ok(Observed {
        result: CheckResult::from_findings(Vec::from_iter(finding)),
        values,
        ..Observed::default()
    })
}
