//! Gets the answers to a list of requests. They share a process until one of them gets stuck.

use std::time::Duration;

use super::approach::{Approach, Attempt, Loading, Signs};
use super::attempts;
use super::session::{Session, is_out_of_time};
use crate::fault::Cause;
use crate::judge::Judgement;
use crate::language::harness::{Event, Job, Loaded, Request};
use crate::language::{Doubts, Start};
use crate::process::{Ending, Files};
use crate::record::{Answer, Reply};
use crate::spec::SolutionRun;

/// A request is blamed for running out of time only if those before it in the process used less than this share.
/// Otherwise it is made again, first in a new process.
const NEGLIGIBLE_SHARE: f64 = 0.05;

/// One answer for each of the job's requests.
pub fn ask(job: Job, start: &Start, session: &mut Session) -> Vec<Answer> {
    ask_until(job, start, session, |_| false)
}

/// Starts no further process once an answer `is_enough`.
pub fn ask_until(
    job: Job,
    start: &Start,
    session: &mut Session,
    is_enough: fn(&Answer) -> bool,
) -> Vec<Answer> {
    let mut asker = Asker {
        job,
        start,
        session,
        answers: Vec::new(),
    };
    while asker.answers.len() < asker.job.requests.len() && !asker.answers.iter().any(is_enough) {
        if let Err(cause) = asker.ask_the_rest() {
            asker
                .answers
                .resize(asker.job.requests.len(), unanswered(cause));
        }
    }
    asker.answers
}

/// The attempt that counts at each of the job's requests. `hidden` are the files that hold hidden tests.
///
/// An approach is tried on all the requests at once, as one may fail by what another left behind. Only a request that has
/// met a limit is not made again.
pub fn run_job(
    job: &Job,
    start: &Start,
    hidden: &Files,
    session: &mut Session,
    judge: impl Fn(&[Answer], &mut Session) -> Vec<(Judgement, Option<SolutionRun>)>,
) -> Vec<Attempt> {
    let mut stopped: Vec<Option<Answer>> = vec![None; job.requests.len()];
    // A call types nothing.
    let doubts = Doubts {
        other_folders: session.subject.program.doubts().other_folders,
        ..Doubts::default()
    };
    let mut attempt_all = |approach: &Approach| -> Vec<Attempt> {
        let (mut job, mut start) = (job.clone(), start.clone());
        let mut is_open = stopped.iter().map(Option::is_none);
        let (open, closed): (Vec<_>, Vec<_>) =
            (job.requests.iter().cloned()).partition(|_| is_open.next() == Some(true));
        (job.load, start.habits) = (approach.load, approach.habits);
        if approach.has_hidden_tests {
            start.files.extend(hidden.clone());
            job.requests = Vec::from_iter(job.picked_tests.iter().cloned().map(Request::Test));
            job.requests.retain(|request| !closed.contains(request));
        } else {
            job.requests.clone_from(&open);
        }
        let asked = job
            .requests
            .clone()
            .into_iter()
            .zip(ask(job, &start, session));
        let mut fresh =
            asked.filter_map(|(request, answer)| open.contains(&request).then_some(answer));
        let answers = stopped.iter().cloned();
        let answers: Vec<_> = answers
            .filter_map(|old| old.or_else(|| fresh.next()))
            .collect();
        let judged = judge(&answers, session).into_iter().zip(answers);
        judged
            .zip(&mut stopped)
            .map(|(((judgement, solution_run), answer), stopped)| {
                let signs = Signs {
                    doubts,
                    loading: Some(Loading::of(&answer)),
                    has_hidden_tests: !hidden.is_empty(),
                    ..Signs::default()
                };
                *stopped = (answer.has_loaded && judgement.has_met_a_limit()).then_some(answer);
                Attempt {
                    judgement,
                    signs,
                    solution_run,
                }
            })
            .collect()
    };
    let mut made: Vec<(Approach, Vec<Attempt>)> = Vec::new();
    let run_request = |index: usize| {
        attempts::make(|approach, _| {
            let known = made.iter().position(|(tried, _)| tried == approach);
            let at = known.unwrap_or_else(|| {
                made.push((approach.clone(), attempt_all(approach)));
                made.len() - 1
            });
            std::mem::take(&mut made[at].1[index])
        })
    };
    (0..job.requests.len()).map(run_request).collect()
}

pub fn unanswered(cause: Cause) -> Answer {
    Answer {
        event: Err(cause),
        printed: String::new(),
        has_loaded: true,
        loaded: Loaded::default(),
        lacks: Vec::new(),
        has_plotted: false,
        drawing: None,
    }
}

struct Asker<'s, 'a> {
    job: Job,
    start: &'s Start,
    session: &'s mut Session<'a>,
    answers: Vec<Answer>,
}

impl Asker<'_, '_> {
    /// Starts one process. It answers a request, or gives a reason to start the next in another way.
    fn ask_the_rest(&mut self) -> Result<(), Cause> {
        let (first, requests) = (self.answers.len(), &self.job.requests);
        let is_same_and_stuck = |(request, answer): &(&Request, &Answer)| {
            **request == requests[first] && answer.event.is_err()
        };
        if let Some((_, stuck)) = requests.iter().zip(&self.answers).find(is_same_and_stuck) {
            self.answers.push(stuck.clone());
            return Ok(());
        }
        let stuck_test = |(request, answer): (&Request, &Answer)| match request {
            Request::Test(name) if answer.event.is_err() => Some(name.clone()),
            _ => None,
        };
        let stuck_cells = self.session.stuck_cells.iter();
        let stuck_cells = stuck_cells.filter(|(load, _)| *load == self.job.load);
        let job = Job {
            requests: requests[first..].to_vec(),
            stuck_tests: requests
                .iter()
                .zip(&self.answers)
                .filter_map(stuck_test)
                .collect(),
            stuck_cells: stuck_cells.map(|(_, cell)| *cell).collect(),
            ..self.job.clone()
        };
        let reply = self.session.start(&Start {
            job: Some(job),
            ..self.start.clone()
        })?;
        let mut events = self.session.runner.events()?;
        let is_encoding = matches!(events.last(), Some((_, Event::Encoding)));
        let is_spent = matches!(events.last(), Some((_, Event::Spent)));
        events.retain(|(_, event)| !matches!(event, Event::Encoding | Event::Spent));
        let is_answer = |(_, event): &&(f64, Event)| !matches!(event, Event::Drew(_));
        if events.iter().filter(is_answer).count() < reply.printed.event_offsets.len() {
            return Err(Cause::NoAnswer);
        }
        let seconds_before = events.last().map_or(0.0, |(seconds, _)| *seconds);
        for pair in events.windows(2) {
            let time = Duration::try_from_secs_f64(pair[1].0 - pair[0].0).unwrap_or_default();
            self.session.slowest_answer = self.session.slowest_answer.max(time);
        }
        let loaded = self.take_answers(events, &reply);
        let next = self.answers.len();
        if next == self.job.requests.len() || is_spent && next > first {
            return Ok(());
        }

        // Earlier requests have used a part of the time, or of the output, the memory or the disk.
        let has_lost_to_others = if is_out_of_time(&reply) {
            let limits = self.session.subject.limits(self.start.limits);
            let time = limits.cpu.min(limits.wall);
            let time = self.session.time_allowed().unwrap_or(time).min(time);
            seconds_before > time.as_secs_f64() * NEGLIGIBLE_SHARE
        } else {
            matches!(reply.ending, Some(Ending::Stopped(_))) && !reply.printed.is_endless
        };
        if has_lost_to_others && next > first {
            return Ok(());
        }
        self.session.charge(&reply, self.start);
        if let Some(cell) = reply.printed.cell.filter(|_| loaded.is_none())
            && !self.session.stuck_cells.contains(&(self.job.load, cell))
        {
            self.session.stuck_cells.push((self.job.load, cell));
            return Ok(());
        }
        let cause = if is_encoding {
            Cause::ValueTooLarge
        } else {
            self.why_stuck(&reply)
        };
        let answer = Answer {
            lacks: reply.printed.lacks,
            has_loaded: loaded.is_some(),
            ..unanswered(cause)
        };
        match loaded {
            Some(loaded) => self.answers.push(Answer { loaded, ..answer }),
            None => self.answers.resize(self.job.requests.len(), answer),
        }
        Ok(())
    }

    /// Gives what loading found, if the process got that far.
    fn take_answers(
        &mut self,
        events: Vec<(f64, Event)>,
        Reply { printed, .. }: &Reply,
    ) -> Option<Loaded> {
        let mut events = events.into_iter().map(|(_, event)| event);
        let Some(Event::Loaded(loaded)) = events.next() else {
            return None;
        };
        self.session.has_run_properly = Some(true);
        let offsets = printed
            .event_offsets
            .windows(2)
            .take(self.job.requests.len() - self.answers.len());
        let mut drawing = None;
        let answers = events.filter_map(|event| match event {
            Event::Drew(drawn) => {
                drawing = Some(drawn);
                None
            }
            event => Some((event, drawing.take())),
        });
        for ((event, drawing), offsets) in answers.zip(offsets) {
            self.answers.push(Answer {
                event: Ok(event),
                printed: printed
                    .text
                    .get(offsets[0]..offsets[1])
                    .unwrap_or_default()
                    .to_owned(),
                has_loaded: true,
                loaded: loaded.clone(),
                lacks: printed.lacks.clone(),
                has_plotted: printed.has_plotted,
                drawing,
            });
        }
        Some(loaded)
    }

    fn why_stuck(&self, reply: &Reply) -> Cause {
        reply
            .failure(&self.session.subject.spec.limits, self.start.limits)
            .unwrap_or(match reply.ending {
                None => Cause::FunctionAskedForInput,
                Some(_) => Cause::FunctionExited,
            })
    }
}
