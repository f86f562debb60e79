//! The job as `job.inc` reads it: fields that each end with a zero byte.

use std::fmt::Display;

use super::compile::{Compiled, WITHOUT_PROGRAM};
use super::link::Linked;
use super::outline::{self, line_at};
use super::rewrite::reported_name;
use crate::fault::Cause;
use crate::language::harness::{Job, Load, Request, TestFile, TestResult};
use crate::process::Limits;
use crate::text::shorten;

const SKIPS: [&str; 4] = ["GTEST_SKIP", "SKIP", "TEST_IGNORE", "TEST_IGNORE_MESSAGE"];

pub fn is_listing(job: &Job) -> bool {
    job.requests.contains(&Request::ListTests)
}

#[derive(Default)]
struct Fields(String);

impl Fields {
    fn add(&mut self, field: impl Display) {
        self.0 += &field.to_string().replace('\0', " ");
        self.0.push('\0');
    }

    /// Each entry is two numbers and a text.
    fn add_list<T: Display>(&mut self, entries: impl Iterator<Item = (usize, usize, T)>) {
        let entries = Vec::from_iter(entries);
        self.add(entries.len());
        for (first, second, text) in entries {
            self.add(first);
            self.add(second);
            self.add(text);
        }
    }

    fn add_texts<T: Display>(&mut self, texts: impl Iterator<Item = T>) {
        self.add_list(texts.map(|text| (0, 0, text)));
    }
}

pub fn text(
    job: &Job,
    file: &TestFile,
    compiled: &Compiled,
    linked: &Linked,
    limits: &Limits,
) -> Result<Vec<u8>, Cause> {
    let confinement = &compiled.confinement;
    let (source, items) = (&confinement.source, &confinement.items);
    let lost = confinement
        .lost_macro()
        .map(|error| (error.message.clone(), confinement.code_at(error.line)));
    if let Some((error, line)) = lost.clone().filter(|_| is_listing(job)) {
        return Err(Cause::TestDoesNotCompile { error, line });
    }
    // Without a listing, the tests that a macro makes would be left out of the marks.
    let is_unknown = |item: &outline::Item| {
        item.call
            .as_ref()
            .is_some_and(|(name, _)| confinement.source.contains(&format!("define {name}")))
            && item.test.is_none()
    };
    if file.framework.is_none() && !is_listing(job) && items.iter().any(is_unknown) {
        let problem =
            "its tests cannot be listed without a `solution` that it compiles with".to_owned();
        return Err(Cause::TestBroken {
            test: file.name.clone(),
            problem,
        });
    }
    let names = Vec::from_iter(job.requests.iter().filter_map(|request| match request {
        Request::Test(name) => Some(name),
        _ => None,
    }));
    let json = |result: &TestResult| serde_json::to_string(result).expect("a result is plain data");
    // The question to a stand-in is whether a test is skipped whatever the program does.
    let known = |name: &&String| match job.load {
        Load::StandIn if file.framework.is_none() || always_skips(compiled, name) => {
            json(&TestResult::Skipped(String::new()))
        }
        Load::StandIn => json(&TestResult::Passed),
        _ => String::new(),
    };
    let unrun = json(&match lost {
        Some((error, line)) => TestResult::DoesNotCompile { error, line },
        None => TestResult::Skipped("its framework never came to it".to_owned()),
    });

    let mut fields = Fields::default();
    let doubt = if job.load == Load::StandIn {
        WITHOUT_PROGRAM
    } else {
        ""
    };
    fields.add(format!("{}{doubt}", compiled.library.framework.name()));
    fields.add(reported_name(&file.name));
    fields.add(unrun);
    fields.add(limits.cpu.as_micros());
    fields.add(limits.wall.as_micros());
    fields.add(u8::from(is_listing(job)));
    fields.add_texts(source.lines().map(|line| shorten(line.trim(), 300)));
    fields.add_list(items.iter().filter_map(|item| {
        let heading = (
            line_at(source, item.bytes.start),
            line_at(source, item.bodies.first()?.start),
        );
        Some((heading.0, heading.1, item.test.as_ref()?))
    }));
    fields.add_list(
        confinement
            .errors
            .iter()
            .map(|error| (error.line, 0, &error.message)),
    );
    fields.add_list(
        linked
            .missing
            .iter()
            .map(|it| (it.addresses.start, it.addresses.len(), &it.error)),
    );
    fields.add_list(
        confinement
            .dropped_tests()
            .map(|(name, error)| (error, 0, name)),
    );
    fields.add_texts(job.stuck_tests.iter());
    fields.add_texts(names.iter());
    fields.add_texts(names.iter().map(known));
    Ok(fields.0.into_bytes())
}

/// Whether a skip comes before the first condition or block of the test.
fn always_skips(compiled: &Compiled, name: &str) -> bool {
    let confinement = &compiled.confinement;
    let tokens = outline::tokens(&confinement.source);
    let test = confinement
        .items
        .iter()
        .filter(|item| item.test.as_deref() == Some(name));
    test.flat_map(|test| &test.bodies).any(|body| {
        let body = outline::within(&tokens, body);
        let plain = body
            .iter()
            .skip(1)
            .take_while(|it| !["{", "if", "for", "while", "switch", "return"].contains(&it.text));
        plain.into_iter().any(|token| SKIPS.contains(&token.text))
    })
}
