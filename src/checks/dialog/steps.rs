//! What each step does.

use super::talk::{Deferred, Stop, Talk, pattern};
use super::turn::{Met, not_printed};
use super::variables::never_shown;
use crate::checks::{Trouble, condition};
use crate::outcome::Finding;
use crate::process::{Ending, Input};
use crate::spec::{Action, CLUE_VARIABLES, Expectation, Expr, ExprError, Repeat, Step, Template};

impl Talk<'_> {
    pub fn take_steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        steps
            .iter()
            .try_for_each(|step| match self.take_step(step) {
                Err(Stop::Trouble(Trouble::Expression(error))) => Err(self.explain(error)),
                done => done,
            })
    }

    /// An expression fails through no fault of the spec when the program never printed a value that it needs.
    fn explain(&mut self, error: ExprError) -> Stop {
        if !self.result.findings.is_empty() {
            return Stop::Failed;
        }
        match never_shown(self.dialog, &error, self) {
            Some(message) => self.cut_short(self.turn().showing_output(&message)),
            None => error.into(),
        }
    }

    fn take_step(&mut self, step: &Step) -> Result<(), Stop> {
        if self.has_won_early() {
            self.skip_to_the_win(step)?;
            return Ok(());
        }
        match &step.repeat {
            Repeat::Each(rows) => rows.iter().try_for_each(|row| {
                self.variables.extend(row.clone());
                self.take_once(step)
            }),
            Repeat::Times(times, until) => {
                for _ in 0..*times {
                    if self.has_won_early()
                        || until
                            .as_ref()
                            .map_or(Ok(false), |until| self.holds(until))?
                    {
                        break;
                    }
                    self.take_once(step)?;
                }
                Ok(())
            }
        }
    }

    /// Looking for the secret has already won the game, so the steps before typing it cannot be reached.
    fn skip_to_the_win(&mut self, step: &Step) -> Result<(), Stop> {
        match &step.action {
            Action::Type(line) if types_the_secret(line) => self.count_early_win(),
            Action::Group(steps) => self.take_steps(steps)?,
            Action::FindSecret => {}
            _ => self.note("The game was won while we looked for the secret, so some steps could not be reached."),
        }
        Ok(())
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool, Stop> {
        self.prepare(condition.names().iter())?;
        Ok(condition.holds(self)?)
    }

    fn take_once(&mut self, step: &Step) -> Result<(), Stop> {
        if !step
            .condition
            .as_ref()
            .map_or(Ok(true), |condition| self.holds(condition))?
        {
            return Ok(());
        }
        let earlier = self.result.findings.len();
        let mut done = self.act(&step.action);
        let cut_short = match &mut done {
            Err(Stop::CutShort(finding)) => Some(&mut **finding),
            _ => None,
        };
        // A message may name a value that the failure left unset; our own words will then do.
        if let Some(message) = step
            .message
            .as_ref()
            .and_then(|message| message.render(self).ok())
        {
            let findings = self.result.findings[earlier..].iter_mut().chain(cut_short);
            findings
                .filter(|finding| !finding.root_cause)
                .for_each(|finding| finding.message.clone_from(&message));
        }
        done
    }

    /// Finds the secret, if it is one of the variables about to be read.
    fn prepare<'n>(&mut self, mut names: impl Iterator<Item = &'n String>) -> Result<(), Stop> {
        if names.any(|name| name == "secret") && !self.variables.contains_key("secret") {
            self.find_secret()?;
        }
        Ok(())
    }

    fn act(&mut self, action: &Action) -> Result<(), Stop> {
        match action {
            Action::Type(line) => {
                self.prepare(line.names())?;
                if !self.has_won_early() {
                    self.type_input(Input::Line(line.render(self)?))?;
                } else if types_the_secret(line) {
                    self.count_early_win();
                }
            }
            Action::Feed(text) => self.feed(&text.render(self)?)?,
            Action::EndOfFile => self.type_input(Input::EndOfFile)?,
            Action::Expect(expectations) => expectations
                .iter()
                .try_for_each(|expectation| self.expect(expectation))?,
            Action::Reject(expectations) => expectations
                .iter()
                .try_for_each(|expectation| self.reject(expectation))?,
            Action::Asks if self.turn().ending.is_some() => return Err(self.ended_early()),
            Action::Asks => {}
            Action::HasAsked(topic) if self.answered.contains(topic) => {}
            Action::HasAsked(topic) => self.report(
                self.turn()
                    .showing_output(&format!("Your program has not asked for the {topic}.")),
            ),
            Action::File(name, expected, rejected) => {
                self.judge_file(&name.render(self)?, expected, rejected)?
            }
            Action::Ends(status) => self.ends(*status)?,
            Action::Set(assignments) => {
                for (name, expression) in assignments {
                    self.prepare(expression.names().iter())?;
                    let value = expression.evaluate(self)?;
                    self.variables.insert(name.clone(), value);
                }
            }
            Action::Assert(test) => {
                if !self.holds(test)? {
                    self.report(Finding::new(condition::untrue(test, self)));
                }
            }
            Action::FindSecret => self.find_secret()?,
            Action::CluesAreRight => self.ask_for_right_clues(),
            Action::Restart => {
                self.judge_clues()?;
                self.begin()?;
            }
            Action::AllowExtraLines => self.turn_mut().allows_extra_lines = true,
            Action::Group(steps) => self.take_steps(steps)?,
        }
        Ok(())
    }

    fn expect(&mut self, expectation: &Expectation) -> Result<(), Stop> {
        let template = &expectation.template;
        let is_clue = |name: &String| {
            CLUE_VARIABLES.iter().any(|(clue, _)| clue == name)
                && !self.variables.contains_key(name)
        };
        let turn = self.turns.len() - 1;
        if self.tracker.is_some()
            && template
                .names()
                .any(|name| is_clue(name) || name == "secret")
        {
            let scope = self.snapshot(template.names().map(String::as_str));
            self.deferred.push(Deferred {
                turn,
                expectation: expectation.clone(),
                scope,
            });
            return Ok(());
        }
        let pattern = pattern(expectation, self)?;
        let output = &self.turn().output;
        let cursor = if expectation.strictness.any_order {
            0
        } else {
            self.turn().cursor
        };
        // Text that is expected twice must be there twice.
        let mut matches = std::iter::successors(pattern.find(output, cursor), |found| {
            pattern.find(output, found.span.end.max(found.span.start + 1))
        });
        let Some(first) =
            matches.find(|found| !self.turn().met.iter().any(|met| met.span == found.span))
        else {
            let finding = match pattern
                .find(output, 0)
                .filter(|early| !self.turn().was_expected(&early.span))
            {
                Some(_) => self.turn().showing_output(&format!(
                    "Your program printed \"{}\" too early.",
                    pattern.shown()
                )),
                None => not_printed(&pattern, &expectation.strictness, output),
            };
            template
                .captures()
                .for_each(|name| drop(self.variables.remove(name)));
            self.report(finding);
            return Ok(());
        };
        if let Some(last) = (!first.captures.is_empty())
            .then(|| pattern.find_last(output, cursor))
            .flatten()
        {
            self.capture(last);
        }
        self.result.forgiven.extend(first.forgiven);
        let turn = self.turn_mut();
        turn.cursor = first.span.end;
        turn.met.push(Met {
            pattern,
            span: first.span,
            strictness: expectation.strictness.clone(),
        });
        Ok(())
    }

    fn reject(&mut self, expectation: &Expectation) -> Result<(), Stop> {
        self.prepare(expectation.template.names())?;
        if let Some(found) = pattern(expectation, self)?.find(&self.turn().output, 0) {
            self.report(super::judge::unwanted(self.turn().line_of(&found.span)));
        }
        Ok(())
    }

    fn ends(&mut self, status: Option<i32>) -> Result<(), Stop> {
        if self.turn().ending.is_none() && self.may_be_holding_the_window_open() {
            let reply = self.type_aside("")?;
            if matches!(reply.ending, Some(Ending::Exited(_)))
                && reply.printed.shown.trim().is_empty()
            {
                self.result.forgiven.push("a pause for Enter".to_owned());
                self.turn_mut().ending = reply.ending;
            }
        }
        match (self.turn().ending, status) {
            (None, _) if self.turn().has_finding => return Err(Stop::Failed),
            (None, _) => {
                self.report(self.turn().showing_output(
                    "Your program should have ended, but it asked for more input.",
                ));
                return Err(Stop::Failed);
            }
            (Some(Ending::Exited(actual)), Some(wanted)) if actual != wanted => {
                self.report(Finding::new(format!(
                    "Your program ended with exit status {actual}, but it should be {wanted}."
                )));
            }
            _ => {}
        }
        Ok(())
    }

    /// A bare `input()` after the last line: the program waits, but has asked nothing.
    fn may_be_holding_the_window_open(&self) -> bool {
        let text = self.turn().output.text();
        text.ends_with('\n')
            && !self.turn().prompt().contains('?')
            && !text.trim_end().ends_with([':', '>', '='])
    }
}

fn types_the_secret(line: &Template) -> bool {
    line.lone_expression()
        .is_some_and(|expression| expression.source() == "secret")
}
