//! Lets several checks share one run of the program, for as long as they type the same.

use std::collections::HashMap;

use super::Trouble;
use super::dialog::{Console, Told};
use super::runner::{Reply, Runner};
use crate::game::{Advice, Solver};
use crate::language::Start;
use crate::process::{Files, Input};

/// A run so far. Its first exchange has no input.
#[derive(Clone)]
struct Tape {
    start: Start,
    exchanges: Vec<(Option<Input>, Reply)>,
}

pub struct Tapes<'r, 'a> {
    pub runner: &'r mut Runner<'a>,
    tapes: Vec<Tape>,
    /// The tape whose process is still running.
    live: Option<usize>,
    /// The tape being played, and how many of its exchanges have been.
    playing: (usize, usize),
    sharing: bool,
    /// The files that a run had left at that point of the playing.
    written: Option<((usize, usize), Files)>,
    advised: HashMap<Told, Advice>,
}

impl<'r, 'a> Tapes<'r, 'a> {
    pub fn new(runner: &'r mut Runner<'a>) -> Self {
        Self {
            runner,
            tapes: Vec::new(),
            live: None,
            playing: (0, 0),
            sharing: true,
            written: None,
            advised: HashMap::new(),
        }
    }

    /// After this, every run is a real one until something is recorded again.
    pub fn erase(&mut self) {
        self.tapes.clear();
        self.advised.clear();
        self.written = None;
        self.live = None;
    }

    /// For a program that does not repeat itself: each start is a real one.
    pub fn without_sharing<T>(&mut self, talk: impl FnOnce(&mut Self) -> T) -> T {
        self.sharing = false;
        let done = talk(self);
        self.sharing = true;
        done
    }

    fn play(&mut self, tape: usize, exchange: usize) -> Reply {
        self.playing = (tape, exchange + 1);
        self.tapes[tape].exchanges[exchange].1.clone()
    }

    /// The tape of a running process that stands where the playing has got to.
    fn go_live(&mut self) -> Result<usize, Trouble> {
        let (tape, played) = self.playing;
        if self.live.take() == Some(tape) && self.tapes[tape].exchanges.len() == played {
            Ok(tape)
        } else {
            self.catch_up()
        }
    }

    /// Brings a new process to the point that has been played. It must answer as the tape did.
    fn catch_up(&mut self) -> Result<usize, Trouble> {
        let (tape, played) = self.playing;
        // An unseeded program may hold another secret behind the same answers.
        if played > 1 && !self.runner.subject().program.is_python() {
            return Err(Trouble::Diverged);
        }
        let mut tape = self.tapes[tape].clone();
        tape.exchanges.truncate(played);
        for (input, recorded) in &tape.exchanges {
            let reply = match input {
                None => self.runner.start(&tape.start)?,
                Some(input) => self.runner.send(input)?,
            };
            if reply != *recorded {
                return Err(Trouble::Diverged);
            }
        }
        self.tapes.push(tape);
        Ok(self.tapes.len() - 1)
    }
}

impl Console for Tapes<'_, '_> {
    fn start(&mut self, start: &Start) -> Result<Reply, Trouble> {
        if !self.sharing {
            self.erase();
        }
        if let Some(tape) = self.tapes.iter().rposition(|tape| tape.start == *start) {
            return Ok(self.play(tape, 0));
        }
        self.live = None;
        let reply = self.runner.start(start)?;
        self.tapes.push(Tape {
            start: start.clone(),
            exchanges: vec![(None, reply)],
        });
        self.live = Some(self.tapes.len() - 1);
        Ok(self.play(self.tapes.len() - 1, 0))
    }

    fn files(&mut self) -> Result<Files, Trouble> {
        if self
            .written
            .as_ref()
            .is_none_or(|(playing, _)| *playing != self.playing)
        {
            self.go_live()?;
            self.written = Some((self.playing, self.runner.collect()?));
        }
        let folder = self.runner.subject().program.beside("");
        let all = self.written.iter().flat_map(|(_, files)| files);
        Ok(all
            .filter_map(|(path, file)| Some((path.strip_prefix(&folder)?.to_owned(), file.clone())))
            .collect())
    }

    fn advice(&mut self, told: &Told, solver: &mut Solver) -> Advice {
        self.advised
            .entry(told.clone())
            .or_insert_with(|| solver.advise())
            .clone()
    }

    fn send(&mut self, input: &Input) -> Result<Reply, Trouble> {
        let (tape, played) = self.playing;
        let current = &self.tapes[tape];
        let goes_on_alike = |other: &Tape| {
            other
                .exchanges
                .get(played)
                .is_some_and(|(typed, _)| typed.as_ref() == Some(input))
        };
        let continues = |other: &Tape| {
            goes_on_alike(other)
                && other.start == current.start
                && other.exchanges[..played] == current.exchanges[..played]
        };
        let may_switch = played == 1 || self.runner.subject().program.is_python();
        let other = || {
            self.tapes
                .iter()
                .rposition(continues)
                .filter(|_| may_switch)
        };
        if let Some(recorded) = goes_on_alike(current).then_some(tape).or_else(other) {
            return Ok(self.play(recorded, played));
        }
        let tape = self.go_live()?;
        let reply = self.runner.send(input)?;
        self.tapes[tape]
            .exchanges
            .push((Some(input.clone()), reply));
        self.live = Some(tape);
        Ok(self.play(tape, played))
    }
}
