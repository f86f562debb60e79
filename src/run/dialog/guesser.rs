//! The strategy for a guessing game: it sees each turn, and proposes guesses until the secret is known.

use crate::fault::Cause;
use crate::game::{Advice, Clue, Observation, Puzzle, Solver};
use crate::language::Pin;
use crate::process::Ending;
use crate::record::{Game, History, LuckyWin, Reading, Turn};
use crate::spec::{ClueText, ExprError, Scope, Secret, Variable};
use crate::text::{Pattern, Piece, words};

pub struct Guesser<'a> {
    rules: &'a Secret,
    solver: Solver,
    history: History,
    readings: Vec<Reading>,
    /// Any secret, to tell which guesses earn a clue.
    sample: String,
    pin: Option<String>,
    /// In how many turns the pinned function has given our secret.
    draws: usize,
    known: Option<String>,
    /// Wins of earlier attempts at this dialog, which need not be typed again.
    assumed_wins: &'a [LuckyWin],
    /// A win that no step has yet claimed by typing the secret.
    lucky_win: Option<LuckyWin>,
    judged_guesses: usize,
}

pub enum Proposal {
    SecretIsKnown,
    Guess(Guess),
    GiveUp,
}

pub struct Guess {
    pub text: String,
    could_win: bool,
    history: History,
}

impl<'a> Guesser<'a> {
    pub fn new(rules: &'a Secret, pin: Option<&Pin>, assumed_wins: &'a [LuckyWin]) -> Self {
        let first = pin.and_then(|pin| pin.secrets.first());
        Self {
            rules,
            solver: Solver::new(&rules.puzzle),
            history: History::default(),
            readings: Vec::new(),
            sample: rules.puzzle.draw(0),
            pin: first.map(|secret| {
                secret
                    .as_str()
                    .map_or_else(|| secret.to_string(), str::to_owned)
            }),
            draws: 0,
            known: None,
            assumed_wins,
            lucky_win: None,
            judged_guesses: 0,
        }
    }

    pub fn hear_draw(&mut self) {
        self.draws += 1;
    }

    pub fn has_redrawn(&self) -> bool {
        self.draws > 1
    }

    pub fn pinned(&self) -> Option<&String> {
        self.pin.as_ref().filter(|_| self.draws > 0)
    }

    /// Plays on as if there were no pin.
    pub fn forget_pin(&mut self) -> Option<String> {
        self.pin.take()
    }

    pub fn fits(&self, secret: &str) -> bool {
        self.solver.fits(secret)
    }

    pub fn secret(&self) -> Option<&String> {
        self.known.as_ref().or(self.pinned())
    }

    pub fn secret_variable(&self) -> Option<Variable> {
        self.secret().map(|secret| self.rules.variable(secret))
    }

    pub fn lucky_win(&self) -> Option<&LuckyWin> {
        self.lucky_win.as_ref()
    }

    /// The guess that won stands for the step that types the secret.
    pub fn claim_lucky_win(&mut self) {
        self.lucky_win = None;
    }

    /// For `clues: right`.
    pub fn judge_clues_so_far(&mut self) {
        self.judged_guesses = self.readings.len();
    }

    pub fn has_clues_to_judge(&self) -> bool {
        self.judged_guesses > 0
    }

    /// Reads the clues of the turn with this index, whoever chose its input.
    pub fn observe(
        &mut self,
        index: usize,
        turn: &Turn,
        scope: &dyn Scope,
    ) -> Result<(), ExprError> {
        let rules = self.rules;
        let earns_clue = |guess: &&str| {
            rules
                .clues
                .iter()
                .any(|text| rules.puzzle.clue(text.clue, &self.sample, guess).is_some())
        };
        let Some(guess) = turn.typed_line().filter(earns_clue) else {
            return Ok(());
        };
        let mut reading = Reading {
            turn: index,
            guess: guess.to_owned(),
            clues: Vec::new(),
        };
        for (index, text) in rules.clues.iter().enumerate() {
            reading
                .clues
                .extend(read_clue(text, turn, scope)?.map(|(value, line)| (index, value, line)));
        }
        let labelled: Vec<_> = reading
            .clues
            .iter()
            .map(|(index, value, _)| (rules.clues[*index].clue, *value))
            .collect();
        let clues = (labelled.len() < rules.clues.len())
            .then(|| unlabelled_clues(rules, turn))
            .flatten()
            .unwrap_or(labelled);
        let observation = Observation {
            guess: guess.to_owned(),
            clues,
        };
        self.solver.observe(&observation);
        self.history.observations.push(observation);
        self.readings.push(reading);
        Ok(())
    }

    /// `advise` asks the solver, or recalls what it said after the same history.
    pub fn propose(
        &mut self,
        turn: &Turn,
        advise: impl FnOnce(&History, &mut Solver) -> Advice,
    ) -> Proposal {
        if self.secret().is_some() {
            return Proposal::SecretIsKnown;
        }
        let assumed = self
            .assumed_wins
            .iter()
            .find(|win| win.history == self.history);
        let advice = assumed.map_or_else(
            || advise(&self.history, &mut self.solver),
            |win| Advice::Certain(win.guess.clone()),
        );
        let (could_win, text) = match advice {
            Advice::Certain(secret) => {
                self.known = Some(secret);
                return Proposal::SecretIsKnown;
            }
            Advice::Try(guess) if turn.ending.is_none() => (true, guess),
            Advice::Probe(guess) if turn.ending.is_none() => {
                (self.rules.puzzle.allows(&guess), guess)
            }
            _ => return Proposal::GiveUp,
        };
        Proposal::Guess(Guess {
            could_win,
            ..self.guess(text)
        })
    }

    pub fn guess(&self, text: String) -> Guess {
        Guess {
            text,
            could_win: true,
            history: self.history.clone(),
        }
    }

    /// Learns whether a guess of its own won: by the program's words or, as those may be wrong, by an early ending.
    pub fn conclude(
        &mut self,
        guess: Guess,
        turn: &Turn,
        scope: &dyn Scope,
    ) -> Result<(), ExprError> {
        let won = self
            .rules
            .won
            .as_ref()
            .map(|won| won.pattern(scope))
            .transpose()?;
        let has_said_so = won.is_some_and(|won| won.find(&turn.output, 0).is_some());
        let had_attempts_left = match &self.rules.puzzle {
            Puzzle::Code { rules, .. } => turn.number + 1 < rules.attempts() as usize,
            Puzzle::Range { .. } => self
                .readings
                .last()
                .is_some_and(|reading| reading.clues.is_empty()),
        };
        if has_said_so
            || guess.could_win
                && had_attempts_left
                && matches!(turn.ending, Some(Ending::Exited(_)))
        {
            self.known = Some(guess.text.clone());
            self.lucky_win = Some(LuckyWin {
                history: guess.history,
                guess: guess.text,
            });
        } else {
            self.solver.rule_out(&guess.text);
            self.history.ruled_out.push(guess.text);
        }
        Ok(())
    }

    /// The fewest turns whose clues no secret fits.
    pub fn contradiction(&mut self) -> Option<Cause> {
        let readings = self
            .solver
            .contradiction()?
            .into_iter()
            .filter_map(|index| self.readings.get(index));
        let turn = |reading: &Reading| {
            (
                reading.guess.clone(),
                reading
                    .clues
                    .iter()
                    .map(|(.., line)| line.clone())
                    .collect(),
            )
        };
        Some(Cause::CluesContradict {
            turns: readings.map(turn).collect(),
        })
    }

    pub fn game(&mut self, first_extra_turn: usize) -> Game {
        let secret = self.secret().cloned().or_else(|| self.solver.fitting());
        Game {
            is_certain: self.secret().is_some(),
            is_outside_rules: secret
                .as_ref()
                .is_some_and(|secret| !self.rules.puzzle.allows(secret) && self.fits(secret)),
            contradiction: secret.is_none().then(|| self.contradiction()).flatten(),
            secret,
            readings: self.readings.clone(),
            judged_guesses: self.judged_guesses,
            first_extra_turn,
        }
    }
}

/// The clue's value and its line.
fn read_clue(
    text: &ClueText,
    turn: &Turn,
    scope: &dyn Scope,
) -> Result<Option<(i64, String)>, ExprError> {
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
        .pieces(scope)?
        .into_iter()
        .map(name_capture)
        .collect();
    let found = Pattern::new(&pieces, &text.text.strictness.matching).find_last(&turn.output, 0);
    Ok(found.and_then(|found| {
        let value = text
            .means
            .or_else(|| found.captures.first()?.2.parse().ok())?;
        Some((value, turn.line_of(&found.span)))
    }))
}

/// Clues under other labels still let a person win: takes the numbers in order, if there is one for each clue.
fn unlabelled_clues(rules: &Secret, turn: &Turn) -> Option<Vec<(Clue, i64)>> {
    let text = turn.output.text().trim_end();
    let before_prompt = text
        .rfind(turn.prompt())
        .map_or(text, |prompt| &text[..prompt]);
    let numbers: Vec<i64> = words(before_prompt)
        .iter()
        .filter_map(|word| word.parse().ok())
        .collect();
    let fits = matches!(rules.puzzle, Puzzle::Code { .. })
        && turn.ending.is_none()
        && numbers.len() == rules.clues.len();
    fits.then(|| {
        rules
            .clues
            .iter()
            .map(|text| text.clue)
            .zip(numbers)
            .collect()
    })
}
