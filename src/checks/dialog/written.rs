//! The `file` step: what a program wrote.

use super::talk::{Stop, Talk, pattern};
use super::turn::first_missing;
use crate::language::Program;
use crate::outcome::Finding;
use crate::process::{Ending, Files};
use crate::spec::{Action, Expectation, Step, Variables};
use crate::submission::split_extension;
use crate::text::{Output, closest, decode};

/// The paths of the student's own files that the steps would take for what the program wrote.
pub fn handed_in_output(steps: &[Step], case: &Variables, program: &Program) -> Vec<String> {
    let paths = steps.iter().flat_map(|step| match &step.action {
        Action::File(name, ..) => {
            Vec::from_iter(name.render(case).ok().map(|name| program.beside(&name)))
        }
        Action::Group(inner) => handed_in_output(inner, case, program),
        _ => Vec::new(),
    });
    paths
        .filter(|path| *path != program.path && program.sources().contains_key(path))
        .collect()
}

impl Talk<'_> {
    pub fn judge_file(
        &mut self,
        name: &str,
        expected: &[Expectation],
        rejected: &[Expectation],
    ) -> Result<(), Stop> {
        let written = self.console.files()?;
        self.turn_mut().ending.get_or_insert(Ending::Exited(0));
        let Some(file) = written.get(name) else {
            self.result.findings.push(not_written(name, &written));
            return Ok(());
        };
        let output = Output::new(&decode(&file.bytes).text.replace("\r\n", "\n"));
        let mut forgiven = Vec::new();
        let mut findings = Vec::from_iter(first_missing(expected, &output, self, &mut forgiven)?);
        for expectation in rejected {
            let found = pattern(expectation, self)?.find(&output, 0);
            findings.extend(
                found.map(|found| super::judge::unwanted(output.text()[found.span].to_owned())),
            );
        }
        self.result.forgiven.extend(forgiven);
        let in_file = |finding: Finding| Finding {
            when: Some(format!("In the file {name}")),
            message: finding
                .message
                .replace("printed", "wrote")
                .replace("print", "write"),
            ..finding
        };
        self.result
            .findings
            .extend(findings.into_iter().map(in_file));
        Ok(())
    }
}

fn not_written(name: &str, written: &Files) -> Finding {
    let names = || written.keys().map(String::as_str);
    let with_folder = names().find(|other| other.contains(['/', '\\']) && other.ends_with(name));
    let advice = match with_folder.or_else(|| {
        closest(
            name,
            names().filter(|other| split_extension(other).1 == split_extension(name).1),
        )
    }) {
        Some(other) => {
            format!(
                "There is one called {other}. The name must be exactly as in the assignment, without a folder."
            )
        }
        None => "Check its name, and close it when you are done.".to_owned(),
    };
    Finding::new(format!(
        "Your program did not write the file {name}.\n{advice}"
    ))
}
