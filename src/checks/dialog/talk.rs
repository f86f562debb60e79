//! The state of one dialog: its turns, its variables, and the exchange of input for output.

use super::secret::Tracker;
use super::turn::{Turn, last_line};
use super::{Console, answers, pauses};
use crate::checks::runner::Reply;
use crate::checks::{Observed, Trouble, endings};
use crate::language::Start;
use crate::outcome::{CheckResult, Exchange, Finding, Transcript, Typed, Verdict};
use crate::process::Input;
use crate::spec::{Dialog, Expectation, ExprError, Scope, Spec, Variables};
use crate::text::{Output, Pattern};

const MOST_ASIDES: usize = 20;
const MOST_TURNS: usize = 20_000;
const MOST_TRANSCRIPT_BYTES_PER_TURN: usize = 8_000;

/// Why the steps were not all taken.
pub enum Stop {
    /// The program crashed, hung or ended, or its secret could not be found.
    CutShort(Box<Finding>),
    /// The next step needs something that an earlier failure left out.
    Failed,
    Trouble(Trouble),
}

impl<T: Into<Trouble>> From<T> for Stop {
    fn from(trouble: T) -> Self {
        Self::Trouble(trouble.into())
    }
}

/// An expectation that names a clue, kept until the secret is known.
pub struct Deferred {
    pub turn: usize,
    pub expectation: Expectation,
    pub scope: Variables,
}

pub struct Talk<'a> {
    pub dialog: &'a Dialog,
    pub spec: &'a Spec,
    start: &'a Start,
    pub console: &'a mut dyn Console,
    sits_through_pauses: bool,
    pub variables: Variables,
    /// Of all runs; never empty once the program has started.
    pub turns: Vec<Turn>,
    pub tracker: Option<Tracker<'a>>,
    pub deferred: Vec<Deferred>,
    /// The topics that this run has asked for.
    pub answered: Vec<String>,
    pub result: CheckResult,
    any_input_read: bool,
}

impl<'a> Talk<'a> {
    pub fn new(
        dialog: &'a Dialog,
        spec: &'a Spec,
        case: &Variables,
        start: &'a Start,
        console: &'a mut dyn Console,
    ) -> Self {
        Self {
            dialog,
            spec,
            start,
            console,
            sits_through_pauses: !pauses::expects_a_pause(&dialog.steps),
            variables: case.clone(),
            turns: Vec::new(),
            tracker: None,
            deferred: Vec::new(),
            answered: Vec::new(),
            result: CheckResult::default(),
            any_input_read: false,
        }
    }

    /// Takes the steps and judges them. Also says whether the clues cast doubt on the pin.
    pub fn hold(mut self, wished_secret: Option<&str>) -> Result<(Observed, bool), Trouble> {
        let dialog = self.dialog;
        match self.begin().and_then(|()| self.take_steps(&dialog.steps)) {
            Ok(()) | Err(Stop::Failed) => {}
            Err(Stop::CutShort(_)) if dialog.passes_if_cut_short && self.any_input_read => {
                self.note("Your program stopped before we had taken all the steps. Leaving them out cost no points.");
            }
            Err(Stop::CutShort(finding)) => self.result.findings.push(*finding),
            Err(Stop::Trouble(trouble)) => return Err(trouble),
        }
        self.judge_clues()?;
        self.judge_turns();
        if wished_secret.is_some()
            && self.any_input_read
            && !self.tracker.as_ref().is_some_and(Tracker::is_pinned)
        {
            self.note("We could not choose the secret, so we played against the program's own.");
        }
        if !self.result.findings.is_empty() {
            self.result
                .findings
                .extend(self.tracker.as_ref().and_then(Tracker::redrawing));
        }
        self.result.findings.sort_by_key(|finding| finding.turn);
        self.result.verdict = if self.result.findings.is_empty() {
            Verdict::Passed
        } else {
            Verdict::Failed
        };
        self.result.forgiven.sort();
        self.result.forgiven.dedup();
        let doubt = self.tracker.as_ref().is_some_and(Tracker::doubts_pin);
        let mut values = self.snapshot(["secret", "turn", "output", "ended"].into_iter());
        values.extend(self.variables);
        let turns = self
            .turns
            .iter()
            .map(|turn| (turn.inputs(), turn.output.text().to_owned()))
            .collect();
        Ok((
            Observed {
                result: self.result,
                values,
                turns,
            },
            doubt,
        ))
    }

    pub fn begin(&mut self) -> Result<(), Stop> {
        self.tracker = self
            .spec
            .secret
            .as_ref()
            .map(|secret| Tracker::new(secret, self.start.pin.as_ref()));
        self.answered.clear();
        self.result.transcripts.push(Transcript::default());
        let reply = self.console.start(self.start)?;
        self.receive(None, 0, reply)
    }

    pub fn turn(&self) -> &Turn {
        &self.turns[self.turns.len() - 1]
    }

    pub fn turn_mut(&mut self) -> &mut Turn {
        let last = self.turns.len() - 1;
        &mut self.turns[last]
    }

    pub fn note(&mut self, note: &str) {
        if !self.result.notes.iter().any(|known| known == note) {
            self.result.notes.push(note.to_owned());
        }
    }

    pub fn report(&mut self, finding: Finding) {
        self.report_at(self.turns.len() - 1, finding);
    }

    pub fn report_at(&mut self, turn: usize, finding: Finding) {
        let turn = &mut self.turns[turn];
        let finding = turn.excused.take().unwrap_or(finding);
        let finding = turn.locate(finding);
        self.result.findings.push(finding);
    }

    pub fn cut_short(&mut self, finding: Finding) -> Stop {
        Stop::CutShort(Box::new(self.turn_mut().locate(finding)))
    }

    /// The program has ended, and the dialog has not.
    pub fn ended_early(&mut self) -> Stop {
        if self.turn().number == 0 && self.answered.is_empty() {
            let message = "Your program ended without asking for any input.\nCheck that the code for the dialog is there, that something calls it, and the spelling of any test such as __name__ == '__main__'.";
            return self.cut_short(Finding::root_cause(message));
        }
        self.cut_short(
            self.turn()
                .showing_output("Your program ended, but should have asked for more input."),
        )
    }

    pub fn type_input(&mut self, input: Input) -> Result<(), Stop> {
        if self.turn().ending.is_some() {
            return Err(self.ended_early());
        }
        if self.turns.len() >= MOST_TURNS {
            return Err(Trouble::Spec(format!(
                "the dialog has more than {MOST_TURNS} turns; lower `times`"
            ))
            .into());
        }
        let reply = self.console.send(&input)?;
        self.receive(Some(input), self.turn().number + 1, reply)
    }

    /// The program need not read it all. What it prints is added to the turn in hand.
    pub fn feed(&mut self, text: &str) -> Result<(), Stop> {
        let lines = (!text.is_empty())
            .then(|| Input::Line(text.strip_suffix('\n').unwrap_or(text).to_owned()));
        let mut printed = self.turn().output.text().to_owned();
        self.turn_mut().fed = Some(text.to_owned());
        for input in lines
            .iter()
            .chain([Input::EndOfFile].iter().cycle().take(MOST_ASIDES))
        {
            if self.turn().ending.is_some() {
                break;
            }
            let reply = self.console.send(input)?;
            let position = self.record(Some(input), &reply);
            self.any_input_read = true;
            printed.push_str(&reply.printed.text);
            let turn = self.turn_mut();
            (turn.position, turn.ending) = (position, reply.ending);
            if let Some(finding) = endings::failure(&reply, &self.spec.limits) {
                return Err(self.cut_short(finding));
            }
        }
        self.turn_mut().output = Output::new(&printed);
        match self.turn().ending {
            Some(_) => Ok(self.watch()?),
            None => Err(self.cut_short(Finding::new(
                "Your program kept asking for input after the end of the input.",
            ))),
        }
    }

    /// Types something that the script does not, and says what came of it.
    pub fn type_aside(&mut self, line: &str) -> Result<Reply, Stop> {
        let input = Input::Line(line.to_owned());
        let reply = self.console.send(&input)?;
        self.record(Some(&input), &reply);
        Ok(reply)
    }

    fn receive(
        &mut self,
        typed: Option<Input>,
        number: usize,
        mut reply: Reply,
    ) -> Result<(), Stop> {
        let position = self.record(typed.as_ref(), &reply);
        let unread = typed.is_some() && reply.input_unread;
        self.any_input_read |= typed.is_some() && !unread;
        let mut text = reply.printed.text.clone();
        let (answered_before, mut refused) = (self.answered.len(), None);
        for _ in 0..MOST_ASIDES {
            let line = if reply.ending.is_some() {
                break;
            } else if self.sits_through_pauses && pauses::is_pause(last_line(&reply.printed.text)) {
                self.result.forgiven.push("a pause for Enter".to_owned());
                String::new()
            } else if let Some(answer) = self.answer_to(&reply.printed.text)? {
                let line = answer.reply.render(self)?;
                if self.answered[answered_before..]
                    .iter()
                    .filter(|topic| **topic == answer.topic)
                    .count()
                    >= answers::MOST_REPEATS
                {
                    refused = Some(format!(
                        "Your program kept asking for the {}, although we typed \"{line}\".",
                        answer.topic
                    ));
                    break;
                }
                self.answered.push(answer.topic.clone());
                line
            } else {
                break;
            };
            reply = self.type_aside(&line)?;
            text = format!("{text}\n{}", reply.printed.text);
        }
        self.turns.push(Turn {
            typed,
            number,
            position,
            output: Output::new(&text),
            ending: reply.ending,
            fed: None,
            cursor: 0,
            met: Vec::new(),
            has_finding: false,
            excused: None,
            allows_extra_lines: false,
        });
        match endings::failure(&reply, &self.spec.limits) {
            Some(finding) if self.dialog.passes_if_cut_short && self.any_input_read => {
                self.turn_mut().excused = Some(finding)
            }
            Some(finding) => return Err(self.cut_short(finding)),
            None => {}
        }
        if unread {
            return Err(self.cut_short(Finding::new(
                "Your program ended without reading that input.",
            )));
        }
        if let Some(message) = refused {
            return Err(self.cut_short(Finding::root_cause(message)));
        }
        self.watch()?;
        self.observe_clues()
    }

    fn record(&mut self, typed: Option<&Input>, reply: &Reply) -> (usize, usize) {
        if let Some(tracker) = &mut self.tracker {
            tracker.hear(&reply.printed);
        }
        let run = self.result.transcripts.len() - 1;
        let transcript = &mut self.result.transcripts[run];
        transcript.ending = endings::standing(reply.ending);
        transcript.exchanges.push(Exchange {
            typed: typed.map(as_typed),
            printed: crate::text::shorten(&reply.printed.shown, MOST_TRANSCRIPT_BYTES_PER_TURN),
        });
        (run, transcript.exchanges.len() - 1)
    }
}

pub fn pattern(expectation: &Expectation, scope: &dyn Scope) -> Result<Pattern, ExprError> {
    Ok(Pattern::new(
        &expectation.template.pieces(scope)?,
        &expectation.strictness.matching,
    ))
}

fn as_typed(input: &Input) -> Typed {
    match input {
        Input::Line(line) => Typed::Line(line.clone()),
        Input::EndOfFile => Typed::EndOfFile,
    }
}
