//! JavaScript. Node starts on our hook, which seeds chance and the clock, skips sleeps and is the harness.

mod build;
mod crash;
mod imports;
mod jest;
mod outline;
mod runtime;
mod test_files;
mod test_job;
mod versions;

use std::path::{Path, PathBuf};

use num_traits::ToPrimitive;

use super::builder::{BuildInput, VIRTUAL_MACHINE};
use super::call_text::CallStyle;
use super::harness::Exception;
use super::novelties::Failure;
use super::paths::OUTPUT;
use super::settings::BuildSettings;
use super::source::Sources;
use super::support::{Capabilities, Profile, Runtime, Support};
use super::syntax::{Dialect, Placement, Privacy, Probing};
use super::tool::{Tool, after, ask};
use super::traces::{self, Reported};
use crate::fault::{Cause, Fault};
use crate::outcome::Place;
use crate::process::StackRequest;
use crate::value::Value;

pub struct JavaScript;

const PROFILE: Profile = Profile {
    name: "JavaScript",
    extensions: imports::EXTENSIONS,
    part_extensions: &[],
    package_marker: None,
    debian_packages: "nodejs",
    runners: &["node"],
    compilers: &[],
    is_compiled: false,
    call_style: Some(CallStyle {
        null: "null",
        list: ["[", "]"],
        key: ["", ": "],
        new: "new ",
        takes_lambdas: true,
        // There is one type of number.
        stands_for: |expected, actual| match (expected, actual) {
            (Value::Float(float), Value::Int(whole)) => whole.to_f64() == Some(*float),
            _ => false,
        },
    }),
    least_limits: Some(VIRTUAL_MACHINE),
    empty_program: ("main", "\n"),
    trial_program: "console.log(1);\n",
    no_display_signs: &[],
    failed_start_signs: &[
        r"^Error(?: \[\w+\])?: Cannot find (?:module|package) '(?<module>[^']+)'",
    ],
    dialect: Dialect {
        probing: Probing {
            runtime: include_str!("probes.cjs"),
            placement: Placement::After,
            prefix: "gradeline_",
        },
        tracing: Some(Probing {
            runtime: include_str!("traces.cjs"),
            placement: Placement::After,
            prefix: "gradeline_",
        }),
        declares_types: false,
        privacy: Privacy::Hash,
        names_function_values: true,
        import_function: Some("require"),
        imports_its_files: true,
        is_boilerplate: |node, text| {
            let starts = ["require(", "require.main", "module.exports", "exports."];
            let defines =
                || text.contains("function") || text.contains("=>") || text.contains("class");
            node.kind() == "import_statement"
                || node.kind().ends_with("_expression")
                    && starts.iter().any(|start| text.starts_with(start))
                    && !defines()
                || node.kind() == "expression_statement"
                    && text.starts_with("module.exports")
                    && !defines()
        },
        ..Dialect::with_braces(|| tree_sitter_javascript::LANGUAGE.into())
    },
    can: Capabilities {
        calls: true,
        seeds: true,
        stack_request: Some(StackRequest::Interrupt),
        test_files: Some(&test_files::JavaScriptTests),
        ..Capabilities::NONE
    },
};

impl Support for JavaScript {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn probe(&self, _: Option<&Path>) -> Result<Tool, String> {
        PROFILE.search("node", |node| {
            let answer = ask(
                node,
                &[
                    "-p",
                    r"`path=${process.execPath}\nversion=${process.versions.node}`",
                ],
            )?;
            let (real, number) = after(&answer, "path=")
                .zip(after(&answer, "version="))
                .ok_or("it gave no version")?;
            Ok(Tool {
                reserves_memory: true,
                ..Tool::installed(real.into(), format!("Node {number}"))
            })
        })
    }

    fn build(&self, input: &mut BuildInput) -> Result<Box<dyn Runtime>, Fault> {
        Ok(Box::new(build::build(input, &PROFILE)?))
    }

    fn more_readable(&self, settings: &BuildSettings) -> Option<PathBuf> {
        jest::packages(settings.jest.as_deref()).ok()
    }

    fn test_frameworks(&self, _: &Tool) -> Vec<(&'static str, Result<String, String>)> {
        let found =
            jest::packages(None).map(|packages| packages.join("jest").display().to_string());
        vec![(
            "Jest",
            found.map_err(|_| {
                "not on PATH; a spec may have its own, from `npm install jest` in its folder"
                    .to_owned()
            }),
        )]
    }

    fn crash(&self, output: &str, folder: &str, sources: &Sources) -> Option<Reported> {
        crash::crash(output, folder, sources)
    }

    fn advice(&self, exception: &Exception, _: Option<&Place>) -> Option<&'static str> {
        crash::advice(&exception.summary())
    }

    fn too_old(&self, failure: &Failure) -> Option<Cause> {
        versions::too_old(failure)
    }

    fn tidy(&self, output: String) -> String {
        let hook = format!("/{OUTPUT}/");
        let is_ours = |line: &&str| traces::is_frame(line) && line.contains(&hook);
        output
            .split_inclusive('\n')
            .filter(|line| !is_ours(line))
            .collect()
    }
}
