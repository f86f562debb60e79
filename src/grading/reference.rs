//! Runs the solution once, for the checks that expect what it does.

use super::Grader;
use super::program::NoProgram;
use crate::checks::{self, Runner, Subject};
use crate::language::Toolchains;
use crate::process::Sandbox;
use crate::spec::{Check, Spec};

#[derive(Debug, thiserror::Error)]
pub enum LearningError {
    #[error("{0}")]
    BadSolution(String),
    #[error("{0}")]
    Ours(String),
}

impl From<NoProgram> for LearningError {
    fn from(why: NoProgram) -> Self {
        let broken = |problem| Self::BadSolution(format!("the solution does not run: {problem}"));
        match why {
            NoProgram::Students(finding) => broken(finding.message),
            NoProgram::Unclear(problem) => broken(problem),
            NoProgram::Ours(problem) => Self::Ours(problem),
        }
    }
}

/// Afterwards no check needs the solution.
pub fn learn_from_solution(
    spec: &mut Spec,
    toolchains: &Toolchains,
    sandbox: &Sandbox,
) -> Result<(), LearningError> {
    let needs_it = spec.checks().any(|check| check.follows_solution);
    let Some(solution) = spec.solutions.first().filter(|_| needs_it) else {
        return Ok(());
    };
    let grader = Grader::new(spec, toolchains, sandbox);
    let program = grader.solution_program(solution)?;
    let subject = Subject::new(spec, &program, sandbox, toolchains);
    let mut runner = Runner::new(&subject);
    let mut learnt: Vec<Vec<Check>> = Vec::new();
    for item in &spec.items {
        let mut checks = Vec::new();
        for check in &item.checks {
            checks.extend(if check.follows_solution {
                checks::bake(check, &mut runner).map_err(LearningError::BadSolution)?
            } else {
                vec![check.clone()]
            });
        }
        learnt.push(checks);
    }
    drop(runner);
    spec.items
        .iter_mut()
        .zip(learnt)
        .for_each(|(item, checks)| item.checks = checks);
    Ok(())
}
