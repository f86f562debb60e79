//! Gives a spec's call its one meaning, before any harness sees it.
//!
//! A call is written in Python's syntax and must be judged alike in every language. So all that needs a rule is decided
//! here: which other names will do, whether the setup sets its own variable or the program's, what literals and
//! arithmetic come to, and where a built-in may stand in. A harness is left to convert, invoke and report.
//!
//! [`lower`] gives a tree. Python's harness may be asked for any Python, so [`lower_source`] gives it the source, with
//! the same decisions beside it.

mod built_ins;
mod nodes;
mod request;
mod source;
mod tree;
mod usage;

pub use built_ins::{BuiltIns, is_built_in};
use request::Lowering;
pub use source::lower_source;
pub use tree::{Call, Names, Node, Statement};

use super::Language;
use super::harness::{Job, Request};
use crate::fault::{Cause, Feature, SlipKind};
use crate::value::Unshared;

/// The calls of a job, for the harness of the named language.
pub fn lower(job: &Job, language: &'static str) -> Result<Vec<Call>, Cause> {
    lower_all(job, language, false)
}

/// The same, for a harness that can make a function of a `lambda`.
pub fn lower_with_lambdas(job: &Job, language: &'static str) -> Result<Vec<Call>, Cause> {
    lower_all(job, language, true)
}

fn lower_all(job: &Job, language: &'static str, takes_lambdas: bool) -> Result<Vec<Call>, Cause> {
    let calls = job
        .requests
        .iter()
        .filter_map(|request| Lowering::of(request, job));
    let calls: Result<_, _> = calls.map(|lowering| lowering.call(takes_lambdas)).collect();
    calls.map_err(|unshared| Cause::Unsupported {
        feature: Feature::Syntax(unshared.part),
        language: Some(language),
    })
}

/// The first part of a call that the language cannot evaluate.
pub fn unshared(
    language: Language,
    setup: Option<String>,
    code: &str,
    after: Vec<String>,
) -> Option<Unshared> {
    let style = language.profile().call_style.as_ref()?;
    let request = Request::Call {
        setup,
        code: code.trim().to_owned(),
        times: 1,
        after,
        required: Vec::new(),
    };
    Lowering::of(&request, &Job::default())?
        .call(style.takes_lambdas)
        .err()
}

/// The mistake in the spec that a name which the program lacks shows, if it is not the student's to define.
pub fn slip(request: &Request, missing: &str) -> Option<(SlipKind, String)> {
    let job = Job::default();
    let lowering = Lowering::of(request, &job)?;
    // A harness may name the class that a function would be in.
    let name = missing.rsplit('.').next()?;
    let usage = lowering
        .usages
        .iter()
        .find(|usage| usage.read.contains(name))?;
    let kind = match name {
        "true" | "false" | "null" | "none" => SlipKind::OtherSpelling,
        "np" | "pd" | "math" if !usage.called.contains(name) => SlipKind::NotImported,
        _ if lowering.may_be_built_in(name) && usage.called.contains(name) => SlipKind::BuiltIn,
        _ => return None,
    };
    Some((kind, name.to_owned()))
}
