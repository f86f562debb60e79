//! Test files of doctest, Catch2, GoogleTest and Unity.
//!
//! The real framework finds and runs the tests. An adapter (`*.inc`) tells `runner.c` what it finds, and that answers
//! gradeline's requests. What a framework cannot do is here: `confine` keeps a compile error to the tests that meet it, `link`
//! does so for a function that is never defined, and `test_files` takes hidden tests out of a file.

mod compile;
mod confine;
mod framework;
mod implementation;
mod installed;
mod job;
mod library;
mod link;
mod outline;
mod rewrite;
mod test_files;

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::files::Unit;
use super::project::Project;
use crate::fault::{Cause, Fault};
use crate::language::builder::Builder;
use crate::language::harness::{Job, Load, TestFile};
use crate::language::start::Variant;
use crate::language::support::Site;
use crate::process::{File, Files, Limits};
use compile::{Compiled, WITHOUT_PROGRAM, Wanted};
pub use framework::Framework;
pub use installed::{installed, packages};
use link::Linked;
pub use test_files::CTestFiles;

/// The instructor's correct and faulty code meets the test file of every student, so not all builds can be kept.
const MOST_KEPT: usize = 8;
/// For one step, and for all of them. A file is compiled again for each template that does not compile.
const STEP_TIME: Duration = Duration::from_secs(120);
const BUILD_TIME: Duration = Duration::from_secs(600);

/// The builds of one program with test files.
#[derive(Debug, Default)]
pub struct Suites(VecDeque<(Wanted, Result<Suite, Cause>)>);

#[derive(Debug)]
struct Suite {
    compiled: Compiled,
    linked: HashMap<Variant, Result<Linked, Cause>>,
}

/// What a run of tests needs.
pub struct Prepared {
    pub executable: File,
    pub job: Vec<u8>,
    /// The program's files that are part of it.
    pub units: Vec<Unit>,
}

impl Suites {
    /// `given` holds the test file, and the other files of its check.
    pub fn prepare(
        &mut self,
        project: &mut Project,
        (job, file, given): (&Job, &TestFile, &Files),
        variant: Variant,
        site: &Site,
    ) -> Result<Prepared, Cause> {
        if !cfg!(target_os = "linux") {
            return Err(Cause::Toolchain(
                "test files in C and C++ need Linux".to_owned(),
            ));
        }
        let wanted = Wanted {
            file: TestFile {
                framework: None,
                ..file.clone()
            },
            given: given.clone(),
            is_proved: file.may_share_state
                || (file.framework.as_ref()).is_some_and(|it| !it.ends_with(WITHOUT_PROGRAM)),
            // Counting blocks is a matter of linking alone.
            variant: if variant == Variant::CountingBlocks {
                Variant::Plain
            } else {
                variant
            },
            is_stand_in: job.load == Load::StandIn && job::is_listing(job),
        };
        let limits = Limits {
            cpu: STEP_TIME,
            wall: BUILD_TIME,
            ..*site.limits
        };
        let open =
            |project: &Project| Builder::open(project.laid(), site.access, site.sandbox, &limits);
        let mut builder = None;
        let at = self
            .0
            .iter()
            .position(|(known, _)| *known == wanted)
            .unwrap_or_else(|| {
                let compiled = open(project)
                    .and_then(|it| compile::compile(project, builder.insert(it), &wanted));
                let suite = compiled.map(|compiled| Suite {
                    compiled,
                    linked: HashMap::new(),
                });
                self.0.truncate(MOST_KEPT - 1);
                self.0
                    .push_front((wanted, suite.map_err(|fault| blamed(fault, variant))));
                0
            });
        let Suite { compiled, linked } = self.0[at].1.as_mut().map_err(|cause| cause.clone())?;
        let linked = linked.entry(variant).or_insert_with(|| {
            let builder = builder.map_or_else(|| open(project), Ok);
            let linked =
                builder.and_then(|mut it| link::link(project, &mut it, compiled, variant, site));
            linked.map_err(|fault| blamed(fault, variant))
        });
        let linked = linked.as_ref().map_err(Cause::clone)?;
        Ok(Prepared {
            executable: linked.executable.clone(),
            job: job::text(job, file, compiled, linked, site.limits)?,
            units: linked.units.clone(),
        })
    }
}

/// The program alone has built, and for any other variant so have its tests.
fn blamed(fault: Fault, variant: Variant) -> Cause {
    match *fault.cause {
        Cause::CompileError { output, .. } if variant != Variant::Plain => {
            Cause::SanitiserFailed(output)
        }
        Cause::TestDoesNotCompile { error, .. } if variant != Variant::Plain => {
            Cause::SanitiserFailed(Some(error))
        }
        Cause::BuildStopped { .. } => Cause::CallUnsupported(
            "the test file takes too long to build with this program".to_owned(),
        ),
        cause => cause,
    }
}
