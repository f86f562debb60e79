//! The program's secret: reading clues, finding the secret, and judging the clues against it.

use super::talk::{Stop, Talk, pattern};
use super::turn::{Met, Turn, not_printed};
use crate::checks::Trouble;
use crate::game::{Advice, Clue, Observation, Puzzle, Solver};
use crate::language::python::Message;
use crate::language::{Pin, Printed};
use crate::outcome::Finding;
use crate::process::{Ending, Input};
use crate::spec::{CLUE_VARIABLES, ClueText, ExprError, Secret, Variable};
use crate::text::{CaptureKind, Matching, Pattern, Piece, words};

const MOST_GUESSES: usize = 200;

pub struct Tracker<'a> {
    spec: &'a Secret,
    solver: Solver,
    pin: Option<String>,
    /// Any secret, to tell which guesses earn a clue.
    sample: String,
    pin_took: bool,
    /// The pinned function was called again in a later turn.
    drew_again: bool,
    /// In the order that the solver was told them.
    seen: Vec<Seen>,
    told: Told,
    known: Option<String>,
    won_early: bool,
    /// The clues of this many guesses must be right.
    judged_guesses: usize,
}

/// All that a solver has been told, which settles its advice.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Told {
    observations: Vec<Observation>,
    ruled_out: Vec<String>,
}

struct Seen {
    turn: usize,
    guess: String,
    /// Each clue under its own label: which, its value, and the line.
    clues: Vec<(usize, i64, String)>,
}

impl<'a> Tracker<'a> {
    pub fn new(spec: &'a Secret, pin: Option<&Pin>) -> Self {
        let first = pin.and_then(|pin| pin.secrets.first());
        Self {
            spec,
            solver: Solver::new(&spec.puzzle),
            pin: first.map(|secret| {
                secret
                    .as_str()
                    .map_or_else(|| secret.to_string(), str::to_owned)
            }),
            sample: spec.puzzle.draw(0),
            pin_took: false,
            drew_again: false,
            seen: Vec::new(),
            told: Told::default(),
            known: None,
            won_early: false,
            judged_guesses: 0,
        }
    }

    pub fn hear(&mut self, printed: &Printed) {
        let drew = printed
            .messages
            .iter()
            .any(|(_, message)| *message == Message::Pinned(true));
        self.drew_again |= drew && self.pin_took;
        self.pin_took |= drew;
    }

    /// The likely cause of clues that do not fit.
    pub fn redrawing(&self) -> Option<Finding> {
        let function = self
            .spec
            .pin
            .as_ref()
            .filter(|_| self.drew_again && self.doubts_pin())?;
        Some(Finding::root_cause(format!(
            "Your program calls {function}() again during the game, so the secret keeps changing.\nCall it once, before the loop."
        )))
    }

    fn pinned(&self) -> Option<&String> {
        self.pin.as_ref().filter(|_| self.pin_took)
    }

    pub fn is_pinned(&self) -> bool {
        self.pinned().is_some()
    }

    pub fn doubts_pin(&self) -> bool {
        self.pinned().is_some_and(|pin| !self.solver.fits(pin))
    }

    fn secret(&self) -> Option<&String> {
        self.known.as_ref().or(self.pinned())
    }

    fn variable_for(&self, secret: &str) -> Variable {
        match self.spec.puzzle {
            Puzzle::Range { .. } => Variable::captured(CaptureKind::Int, secret.to_owned()),
            Puzzle::Code { .. } => Variable::new(secret),
        }
    }

    pub fn secret_variable(&self) -> Option<Variable> {
        self.secret().map(|secret| self.variable_for(secret))
    }

    /// The value that the program should print. A secret outside the rules has no one right count.
    fn right_clue(&self, clue: Clue, secret: &str, turn: usize, guess: &str) -> Option<i64> {
        let seen = self.seen.iter().find(|seen| {
            seen.turn == turn && !self.spec.puzzle.allows(secret) && self.solver.fits(secret)
        });
        let printed = seen.and_then(|seen| {
            seen.clues
                .iter()
                .find(|(index, ..)| self.spec.clues[*index].clue == clue)
        });
        printed
            .map(|(_, value, _)| *value)
            .or_else(|| self.spec.puzzle.clue(clue, secret, guess))
    }

    /// The fewest turns whose clues no secret fits.
    fn contradiction(&mut self) -> Option<Finding> {
        let lines = self
            .solver
            .contradiction()?
            .into_iter()
            .filter_map(|index| self.seen.get(index))
            .map(|seen| {
                let clues: Vec<_> = seen.clues.iter().map(|(.., line)| line.as_str()).collect();
                format!("{}  ->  {}", seen.guess, clues.join(", "))
            });
        let excerpt = Some(lines.collect::<Vec<_>>().join("\n"));
        Some(Finding {
            excerpt,
            ..Finding::new(
                "No secret fits these answers of your program, so at least one is wrong:",
            )
        })
    }
}

impl Talk<'_> {
    pub fn observe_clues(&mut self) -> Result<(), Stop> {
        let (Some(spec), Some(guess)) = (&self.spec.secret, self.turn().typed_line()) else {
            return Ok(());
        };
        let Some(Tracker { sample, .. }) = &self.tracker else {
            return Ok(());
        };
        if spec
            .clues
            .iter()
            .all(|text| spec.puzzle.clue(text.clue, sample, guess).is_none())
        {
            return Ok(());
        }
        let mut seen = Seen {
            turn: self.turns.len() - 1,
            guess: guess.to_owned(),
            clues: Vec::new(),
        };
        for (index, text) in spec.clues.iter().enumerate() {
            seen.clues.extend(
                self.read_clue(text)?
                    .map(|(value, line)| (index, value, line)),
            );
        }
        let labelled: Vec<_> = seen
            .clues
            .iter()
            .map(|(index, value, _)| (spec.clues[*index].clue, *value))
            .collect();
        let clues = (labelled.len() < spec.clues.len())
            .then(|| unlabelled_clues(spec, self.turn()))
            .flatten()
            .unwrap_or(labelled);
        if let Some(tracker) = &mut self.tracker {
            let observation = Observation {
                guess: seen.guess.clone(),
                clues,
            };
            tracker.solver.observe(&observation);
            tracker.told.observations.push(observation);
            tracker.seen.push(seen);
        }
        Ok(())
    }

    fn read_clue(&self, text: &ClueText) -> Result<Option<(i64, String)>, ExprError> {
        let name_capture = |piece| match piece {
            Piece::Capture { kind, .. } => Piece::Capture {
                name: "clue".to_owned(),
                kind,
            },
            other => other,
        };
        let pieces: Vec<_> = text
            .text
            .template
            .pieces(self)?
            .into_iter()
            .map(name_capture)
            .collect();
        let found =
            Pattern::new(&pieces, &text.text.strictness.matching).find_last(&self.turn().output, 0);
        Ok(found.and_then(|found| {
            let value = text
                .means
                .or_else(|| found.captures.first()?.2.parse().ok())?;
            Some((value, self.turn().line_of(&found.span)))
        }))
    }

    pub fn has_won_early(&self) -> bool {
        self.tracker
            .as_ref()
            .is_some_and(|tracker| tracker.won_early)
    }

    /// The guess that won stands for the step that types the secret.
    pub fn count_early_win(&mut self) {
        self.tracker
            .iter_mut()
            .for_each(|tracker| tracker.won_early = false);
    }

    pub fn ask_for_right_clues(&mut self) {
        self.tracker
            .iter_mut()
            .for_each(|tracker| tracker.judged_guesses = tracker.seen.len());
    }

    pub fn find_secret(&mut self) -> Result<(), Stop> {
        for _ in 0..MOST_GUESSES {
            let has_ended = self.turn().ending.is_some();
            let Some(tracker) = self
                .tracker
                .as_mut()
                .filter(|tracker| tracker.secret().is_none())
            else {
                return Ok(());
            };
            let (guess, could_win) = match self.console.advice(&tracker.told, &mut tracker.solver) {
                Advice::Certain(secret) => {
                    tracker.known = Some(secret);
                    return Ok(());
                }
                Advice::GiveUp => break,
                _ if has_ended => break,
                Advice::Try(guess) => (guess, true),
                Advice::Probe(guess) => {
                    let could_win = tracker.spec.puzzle.allows(&guess);
                    (guess, could_win)
                }
            };
            self.guess(&guess, could_win)?;
        }
        if self.turn().number == 0 && self.turn().ending.is_some() {
            return Err(self.ended_early());
        }
        let unclear = self
            .turn()
            .showing_output("We could not work out the secret from your program's clues.");
        let finding = self
            .tracker
            .as_mut()
            .and_then(Tracker::contradiction)
            .unwrap_or(unclear);
        Err(self.cut_short(finding))
    }

    fn guess(&mut self, guess: &str, could_win: bool) -> Result<bool, Stop> {
        self.type_input(Input::Line(guess.to_owned()))?;
        let won = self.last_guess_won(could_win)?;
        match &mut self.tracker {
            Some(tracker) if won => {
                (tracker.known, tracker.won_early) = (Some(guess.to_owned()), true)
            }
            Some(tracker) => {
                tracker.solver.rule_out(guess);
                tracker.told.ruled_out.push(guess.to_owned());
            }
            None => {}
        }
        Ok(won)
    }

    /// By the program's words or, as those may be wrong, by its ending with attempts to spare.
    fn last_guess_won(&self, could_win: bool) -> Result<bool, ExprError> {
        let Some(spec) = &self.spec.secret else {
            return Ok(false);
        };
        let turn = self.turn();
        let said_so = spec
            .won
            .as_ref()
            .map(|won| pattern(won, self))
            .transpose()?
            .is_some_and(|won| won.find(&turn.output, 0).is_some());
        let had_attempts_left = match &spec.puzzle {
            Puzzle::Code { rules, .. } => turn.number + 1 < rules.attempts() as usize,
            Puzzle::Range { .. } => self
                .tracker
                .as_ref()
                .and_then(|tracker| tracker.seen.last())
                .is_some_and(|seen| seen.clues.is_empty()),
        };
        Ok(said_so
            || could_win && had_attempts_left && matches!(turn.ending, Some(Ending::Exited(_))))
    }

    /// Plays as if there were no pin. True if another secret explains every clue, and wins.
    pub fn wins_with_another_secret(mut self) -> Result<bool, Trouble> {
        let mut play = || {
            self.begin()?;
            let pin = self.tracker.as_mut().and_then(|tracker| tracker.pin.take());
            self.find_secret()?;
            let other = |tracker: &Tracker| {
                tracker
                    .known
                    .clone()
                    .filter(|known| Some(known) != pin.as_ref() && tracker.solver.fits(known))
            };
            match self.tracker.as_ref().and_then(other) {
                Some(other) => Ok(self.has_won_early() || self.guess(&other, true)?),
                None => Ok(false),
            }
        };
        match play() {
            Err(Stop::Trouble(trouble)) => Err(trouble),
            played => Ok(played.unwrap_or(false)),
        }
    }

    /// Judges what had to wait for the secret: expectations that name a clue, and `clues: right`.
    pub fn judge_clues(&mut self) -> Result<(), Trouble> {
        if self.deferred.is_empty()
            && self
                .tracker
                .as_ref()
                .is_none_or(|tracker| tracker.judged_guesses == 0)
        {
            return Ok(());
        }
        let named = |name: &str| {
            self.deferred.iter().any(|deferred| {
                deferred
                    .expectation
                    .template
                    .names()
                    .any(|used| used == name)
            })
        };
        let named_clues: Vec<_> = CLUE_VARIABLES
            .iter()
            .filter(|(name, _)| named(name))
            .map(|(_, clue)| *clue)
            .collect();
        let scripted_turns = self.turns.len();
        // What goes wrong in these extra turns is for other checks to find.
        if let Err(Stop::Trouble(trouble)) = self.find_secret() {
            return Err(trouble);
        }
        let Some(mut tracker) = self.tracker.take() else {
            return Ok(());
        };
        match tracker
            .secret()
            .cloned()
            .or_else(|| tracker.solver.fitting())
        {
            Some(secret) => {
                self.judge_deferred(&tracker, &secret)?;
                self.judge_printed_clues(&tracker, &secret, |guess, turn, clue| {
                    guess < tracker.judged_guesses
                        || turn >= scripted_turns && named_clues.contains(&clue)
                });
            }
            None => {
                self.deferred.clear();
                self.result.findings.extend(tracker.contradiction());
            }
        }
        self.tracker = Some(tracker);
        Ok(())
    }

    fn judge_deferred(&mut self, tracker: &Tracker, secret: &str) -> Result<(), ExprError> {
        for mut deferred in std::mem::take(&mut self.deferred) {
            let turn = &mut self.turns[deferred.turn];
            deferred
                .scope
                .entry("secret".to_owned())
                .or_insert_with(|| tracker.variable_for(secret));
            for (name, clue) in CLUE_VARIABLES {
                if let Some(value) = tracker.right_clue(
                    clue,
                    secret,
                    deferred.turn,
                    turn.typed_line().unwrap_or_default(),
                ) {
                    deferred
                        .scope
                        .entry(name.to_owned())
                        .or_insert(Variable::new(value));
                }
            }
            let pattern = pattern(&deferred.expectation, &deferred.scope)?;
            let strictness = deferred.expectation.strictness;
            if let Some(found) = pattern.find(&turn.output, 0) {
                self.result.forgiven.extend(found.forgiven);
                turn.met.push(Met {
                    pattern,
                    span: found.span,
                    strictness,
                });
            } else {
                let mut finding = not_printed(&pattern, &strictness, &turn.output);
                if tracker.secret().is_some() {
                    finding.message = format!("The secret was {secret}. {}", finding.message);
                }
                self.report_at(deferred.turn, finding);
            }
        }
        Ok(())
    }

    fn judge_printed_clues(
        &mut self,
        tracker: &Tracker,
        secret: &str,
        is_judged: impl Fn(usize, usize, Clue) -> bool,
    ) {
        for (guess, seen) in tracker.seen.iter().enumerate() {
            for (index, value, line) in &seen.clues {
                let text = &tracker.spec.clues[*index];
                if !is_judged(guess, seen.turn, text.clue) {
                    continue;
                }
                let Some(right) = tracker
                    .right_clue(text.clue, secret, seen.turn, &seen.guess)
                    .filter(|right| right != value)
                else {
                    continue;
                };
                let finding =
                    Finding::new(format!("The secret was {secret}, so this clue is wrong."));
                let expected = right_wording(tracker.spec, text, right);
                self.report_at(
                    seen.turn,
                    Finding {
                        expected,
                        actual: Some(line.clone()),
                        ..finding
                    },
                );
            }
        }
    }
}

fn right_wording(spec: &Secret, printed: &ClueText, right: i64) -> Option<String> {
    let text = if printed.means.is_some() {
        spec.clues.iter().find(|text| text.means == Some(right))?
    } else {
        printed
    };
    let fill = |piece| {
        if matches!(piece, Piece::Capture { .. }) {
            Piece::Value(right.to_string())
        } else {
            piece
        }
    };
    let pieces: Vec<_> = text
        .text
        .template
        .pieces(&crate::spec::Variables::new())
        .ok()?
        .into_iter()
        .map(fill)
        .collect();
    Some(Pattern::new(&pieces, &Matching::default()).shown())
}

/// Clues under other labels still let a person win: takes the numbers in order, if there is one for each clue.
fn unlabelled_clues(spec: &Secret, turn: &Turn) -> Option<Vec<(Clue, i64)>> {
    let text = turn.output.text().trim_end();
    let before_prompt = text
        .rfind(turn.prompt())
        .map_or(text, |prompt| &text[..prompt]);
    let numbers: Vec<i64> = words(before_prompt)
        .iter()
        .filter_map(|word| word.parse().ok())
        .collect();
    let fits = matches!(spec.puzzle, Puzzle::Code { .. })
        && turn.ending.is_none()
        && numbers.len() == spec.clues.len();
    fits.then(|| {
        spec.clues
            .iter()
            .map(|text| text.clue)
            .zip(numbers)
            .collect()
    })
}
