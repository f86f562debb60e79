//! A `command` check. It runs in the student's folder, under the same limits as the program.

use indexmap::IndexMap;

use super::session::Session;
use super::subject::{Case, Subject};
use crate::fault::Cause;
use crate::judge::{self, Judgement};
use crate::language::{Program, Start};
use crate::process::{Ending, Input};
use crate::record::CommandRecord;
use crate::spec::{Check, Command, Template, UnitTests, Variable, Variables};
use crate::text::test_report::{self, Verdict};
use crate::text::{base_name, decode, excerpt};

pub fn judge_case(
    command: &Command,
    case: Case,
    session: &mut Session,
) -> Result<Judgement, Cause> {
    let (record, values) = run(command, case, session)?;
    let judgement = judge::command(
        &record,
        &command.fails,
        case.check.limits,
        session.subject.context(),
    );
    Ok(Judgement {
        values,
        ..judgement
    })
}

/// One run of a command with a `report` serves all these cases.
pub fn judge_tests(command: &Command, cases: &[Case], session: &mut Session) -> Vec<Judgement> {
    let (run, context) = (run(command, cases[0], session), session.subject.context());
    let judge = |case: &Case| match &run {
        Ok((record, _)) => {
            let test = UnitTests::name_of(case.variables());
            judge::reported_test(&test, record, &command.fails, case.check.limits, context)
        }
        Err(cause) => Judgement::of(cause.clone()),
    };
    cases.iter().map(judge).collect()
}

/// The tests that the solution's report has, but for those that it skips.
pub fn list_reported(
    check: &Check,
    command: &Command,
    solution: &Subject,
) -> Result<Vec<String>, Cause> {
    let case = Case {
        check,
        index: 0,
        run: 0,
    };
    let (record, _) = run(command, case, &mut Session::new(solution))?;
    let has_run = |(_, verdict): &(&String, &Verdict)| !matches!(verdict, Verdict::Skipped(_));
    let tests = Vec::from_iter(
        record
            .tests
            .iter()
            .filter(has_run)
            .map(|(name, _)| name.clone()),
    );
    // A run that was cut short may have more tests than it reports.
    if tests.is_empty() || !matches!(record.last_reply.ending, Some(Ending::Exited(0..=125))) {
        let said = excerpt(&record.output).unwrap_or_default();
        return Err(Cause::TestBroken {
            test: format!("report {}", command.report.as_deref().unwrap_or_default()),
            problem: format!(
                "with the solution, the command leaves no whole report in JUnit XML or TAP there. {said}"
            ),
        });
    }
    Ok(tests)
}

/// Also gives the variables that the command could use.
fn run(
    Command {
        words: command,
        report,
        ..
    }: &Command,
    case: Case,
    session: &mut Session,
) -> Result<(CommandRecord, Variables), Cause> {
    let (subject, start) = (session.subject, case.start()?);
    let name = subject.program.file_name();
    // In a line for the shell, the student's file name must stay one word of text.
    let is_shell_line = matches!(&command[..], [line] if line.source().contains(' '));
    let word = if is_shell_line {
        format!("'{}'", name.replace('\'', r"'\''"))
    } else {
        name.to_owned()
    };
    let mut values = case.variables().clone();
    values.insert("program".to_owned(), Variable::new(word));
    values.insert(
        "root".to_owned(),
        Variable::new(root(subject.program, command)),
    );
    let words = command
        .iter()
        .map(|word| word.render(&values))
        .collect::<Result<Vec<_>, _>>()?;
    values.insert("program".to_owned(), Variable::new(name));

    let command = Some(
        subject
            .program
            .command(&words, &start.files, subject.toolchains)?,
    );
    let mut start = Start { command, ..start };
    // A report that was handed in is not this run's.
    let handed_in = report
        .iter()
        .flat_map(|name| subject.program.handed_in_as(name, &start));
    start.left_out = handed_in.collect();
    let mut last_reply = session.start(&start)?;
    let mut output = last_reply.printed.shown.clone();
    if last_reply.ending.is_none() {
        last_reply = session.send(&Input::EndOfFile)?;
        output.push_str(&last_reply.printed.shown);
    }
    session.charge(&last_reply, &start);
    let mut tests = IndexMap::new();
    if let Some(name) = report {
        let left = session.runner.leftovers()?;
        let files = subject
            .program
            .files_seen(&start, &left.files, &left.changes);
        let text = files
            .get(name.trim_start_matches("./"))
            .map(|file| decode(&file.bytes).text);
        tests.extend(test_report::read(&text.unwrap_or_default()));
    }
    Ok((
        CommandRecord {
            words,
            output,
            last_reply,
            tests,
        },
        values,
    ))
}

/// The way from the program's folder to the top of the student's work.
/// A folder around all the files is a zip's wrapping, unless the command names it.
fn root(program: &Program, command: &[Template]) -> String {
    let path = program.path();
    let is_named = |folder: &str| {
        let mut words = command
            .iter()
            .flat_map(|word| word.source().split([' ', '/', ';', '"', '\'']));
        words.any(|word| word == folder)
    };
    let is_wrapping = |(end, _): &(usize, &str)| {
        let mut files = program.sources().keys();
        files.all(|file| file.starts_with(&path[..=*end])) && !is_named(base_name(&path[..*end]))
    };
    let depth = path.match_indices('/').skip_while(is_wrapping).count();
    format!(".{}", "/..".repeat(depth))
}
