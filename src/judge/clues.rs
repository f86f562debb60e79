//! Judges the clues of a guessing game against its secret.

use crate::fault::Cause;
use crate::game::Clue;
use crate::record::{Game, Turn, Wanted};
use crate::spec::{CLUE_VARIABLES, ClueText, Expectation, ExprError, Secret, Variable, Variables};
use crate::text::{Matching, Pattern, Piece};

/// A game whose secret is known, or at least fits its clues.
pub struct Solved<'a> {
    pub rules: &'a Secret,
    pub game: &'a Game,
    pub secret: &'a str,
}

impl Solved<'_> {
    /// The value that the program should print for this guess.
    fn right_clue(&self, clue: Clue, turn: usize, guess: &str) -> Option<i64> {
        let reading = self
            .game
            .readings
            .iter()
            .find(|reading| reading.turn == turn && self.game.is_outside_rules);
        let printed = reading.and_then(|reading| {
            reading
                .clues
                .iter()
                .find(|(index, ..)| self.rules.clues[*index].clue == clue)
        });
        printed
            .map(|(_, value, _)| *value)
            .or_else(|| self.rules.puzzle.clue(clue, self.secret, guess))
    }

    /// Fills in the secret and the right clues of an expectation that names them.
    pub fn wanted(
        &self,
        expectation: &Expectation,
        scope: &Variables,
        index: usize,
        turn: &Turn,
    ) -> Result<Wanted, ExprError> {
        let mut scope = scope.clone();
        scope
            .entry("secret".to_owned())
            .or_insert_with(|| self.rules.variable(self.secret));
        for (name, clue) in CLUE_VARIABLES {
            if let Some(value) = self.right_clue(clue, index, turn.typed_line().unwrap_or_default())
            {
                scope.entry(name.to_owned()).or_insert(Variable::new(value));
            }
        }
        Wanted::new(expectation, &scope)
    }

    /// Each wrong clue, with its turn. In the turns that only looked for the secret, just the `named` clues count.
    pub fn wrong_clues(&self, named: &[Clue]) -> Vec<(usize, Cause)> {
        let mut wrong = Vec::new();
        for (guess, reading) in self.game.readings.iter().enumerate() {
            for (index, value, line) in &reading.clues {
                let text = &self.rules.clues[*index];
                let is_judged = guess < self.game.judged_guesses
                    || reading.turn >= self.game.first_extra_turn && named.contains(&text.clue);
                let right = is_judged
                    .then(|| self.right_clue(text.clue, reading.turn, &reading.guess))
                    .flatten();
                if let Some(right) = right.filter(|right| right != value) {
                    let expected = right_wording(self.rules, text, right);
                    wrong.push((
                        reading.turn,
                        Cause::WrongClue {
                            secret: self.secret.to_owned(),
                            expected,
                            line: line.clone(),
                        },
                    ));
                }
            }
        }
        wrong
    }
}

fn right_wording(rules: &Secret, printed: &ClueText, right: i64) -> Option<String> {
    let text = if printed.means.is_some() {
        rules.clues.iter().find(|text| text.means == Some(right))?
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
    let pieces: Vec<_> = text.wordings[0]
        .template
        .pieces(&Variables::new())
        .ok()?
        .into_iter()
        .map(fill)
        .collect();
    Some(Pattern::new(&pieces, &Matching::default()).shown())
}
