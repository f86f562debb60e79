//! Gets the answers to a list of calls. They share a process until one of them gets stuck.

use super::runner::{Reply, Runner};
use super::{Subject, Trouble, endings};
use crate::language::Start;
use crate::language::python::{CallJob, CallReport, CallRequest, Loaded, Message};
use crate::outcome::Finding;

/// A call is blamed for a limit only if the calls before it used less than this share of the run.
const NEGLIGIBLE_SHARE: f64 = 0.25;

#[derive(Clone)]
pub enum Answer {
    Finished {
        report: CallReport,
        printed: String,
        loaded: Loaded,
    },
    Stuck(Finding),
}

/// The answers that came, and why the rest did not.
pub struct Answers(Vec<Answer>, Option<Trouble>);

impl Answers {
    /// In the order of the requests, and then without end.
    pub fn each(&self) -> impl Iterator<Item = Result<Answer, &Trouble>> {
        self.0
            .iter()
            .cloned()
            .map(Ok)
            .chain(self.1.iter().map(Err).cycle())
    }
}

pub fn ask(requests: &[CallRequest], start: &Start, runner: &mut Runner) -> Answers {
    let mut answers = Vec::new();
    let trouble = gather(requests, start, runner, &mut answers).err();
    Answers(answers, trouble)
}

/// Adds an answer for each request, starting a new process after each call that gets stuck.
fn gather(
    requests: &[CallRequest],
    start: &Start,
    runner: &mut Runner,
    answers: &mut Vec<Answer>,
) -> Result<(), Trouble> {
    let mut definitions_only = false;
    while let Some(next) = requests.get(answers.len()) {
        let same_and_stuck = |(request, answer): &(&CallRequest, &Answer)| {
            *request == next && matches!(answer, Answer::Stuck(_))
        };
        if let Some((_, stuck)) = requests.iter().zip(answers.iter()).find(same_and_stuck) {
            answers.push(stuck.clone());
            continue;
        }
        let job = CallJob {
            calls: requests[answers.len()..].to_vec(),
            aliases: runner.subject().spec.aliases.clone(),
            definitions_only,
        };
        let reply = runner.start(&Start {
            job: Some(job),
            ..start.clone()
        })?;
        let (mut loaded, mut seconds_before) = (None, 0.0);
        for (printed, message) in &reply.printed.messages {
            match (message, &loaded) {
                (Message::Loaded(now), None) => loaded = Some(now.clone()),
                (Message::Called(report), Some(loaded)) if answers.len() < requests.len() => {
                    seconds_before = report.seconds;
                    answers.push(Answer::Finished {
                        report: report.clone(),
                        printed: printed.clone(),
                        loaded: loaded.clone(),
                    });
                }
                _ => {}
            }
        }
        let stuck = || Answer::Stuck(why_stuck(&reply, runner.subject()));
        if loaded.is_none() && !definitions_only {
            definitions_only = true;
        } else if loaded.is_none() {
            answers.resize(requests.len(), stuck());
        } else if answers.len() < requests.len()
            && seconds_before <= runner.spent.as_secs_f64() * NEGLIGIBLE_SHARE
        {
            answers.push(stuck());
        }
    }
    Ok(())
}

fn why_stuck(reply: &Reply, subject: &Subject) -> Finding {
    endings::failure(reply, &subject.spec.limits).unwrap_or_else(|| {
        Finding::root_cause(match reply.ending {
            None => {
                "Your function asked for input.\nIt should work from its parameters; leave input() to the main program."
            }
            Some(_) => "Your function ended the whole program.\nIt should return a value.",
        })
    })
}
