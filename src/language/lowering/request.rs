//! What one request's names mean, in either form of a lowered call.

use indexmap::IndexSet;

use super::built_ins::is_built_in;
use super::tree::Names;
use super::usage::Usage;
use crate::language::call_text::other_spelling;
use crate::language::harness::{Job, Request};

#[derive(Clone)]
pub struct Lowering<'a> {
    job: &'a Job,
    pub setup: &'a str,
    pub code: &'a str,
    pub times: u32,
    pub after: &'a [String],
    pub required: &'a [String],
    /// Of the setup, the code, and each expression of `after`.
    pub usages: Vec<Usage>,
    /// In `total = 0; add(5)` the setup sets the program's `total`. In `total = 0; add([total])` it has its own.
    pub own: IndexSet<String>,
    pub takes_other_style: bool,
    pub takes_lambdas: bool,
    pub is_in_lambda: bool,
}

impl<'a> Lowering<'a> {
    pub fn of(request: &'a Request, job: &'a Job) -> Option<Self> {
        let Request::Call {
            setup,
            code,
            times,
            after,
            required,
        } = request
        else {
            return None;
        };
        let setup = setup.as_deref().unwrap_or_default();
        let sources = [setup, code]
            .into_iter()
            .chain(after.iter().map(String::as_str));
        let usages: Vec<_> = sources.map(Usage::of).collect();
        let is_ours = |function: &String| is_built_in(function) && !required.contains(function);
        let arguments = usages[..2].iter().flat_map(|usage| &usage.arguments);
        let passed = arguments.filter(|(_, function)| !function.as_ref().is_some_and(is_ours));
        Some(Self {
            own: passed.map(|(name, _)| name.clone()).collect(),
            job,
            setup,
            code,
            times: *times,
            after,
            required,
            usages,
            takes_other_style: true,
            takes_lambdas: false,
            is_in_lambda: false,
        })
    }

    /// A name as it is written, the same words in the other style, and then its aliases.
    pub fn names(&self, name: &str) -> Names {
        let aliases = self.job.aliases.iter().filter(|(wanted, _)| wanted == name);
        let aliases = aliases.flat_map(|(_, others)| others).map(String::as_str);
        let mut all = IndexSet::new();
        for name in [name].into_iter().chain(aliases) {
            all.insert(name.to_owned());
            all.extend(self.takes_other_style.then(|| other_spelling(name)));
        }
        all.into_iter().collect()
    }

    pub fn may_be_built_in(&self, name: &str) -> bool {
        is_built_in(name) && !self.required.iter().any(|required| required == name)
    }
}
