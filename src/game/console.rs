//! The game as a console dialog.

use std::io::{self, BufRead, Write};

use super::feedback::read_guess;
use super::rules::{Counting, DIGITS, Rules};

/// How a game on the console ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayOutcome {
    /// The player typed the secret.
    Won {
        /// The attempts used, the winning one included.
        attempts: u32,
    },
    /// The attempts ran out.
    Lost,
    /// The input ended first.
    Abandoned,
}

/// Plays one game, with a guess on each line of `input`.
///
/// With [`Counting::EachPosition`] the clues are bulls and cows, and a malformed guess is asked for again. Otherwise
/// they are the digits found and placed, and every line is an attempt, whatever it holds.
///
/// Fails if reading or writing does, or with [`io::ErrorKind::InvalidInput`] if the rules forbid `secret`.
pub fn play(
    rules: &Rules,
    secret: &str,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<PlayOutcome> {
    rules
        .check_secret(secret)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
    introduce(rules, &mut output)?;
    let outcome = match rules.counting() {
        Counting::EachPosition => count_bulls_and_cows(rules, secret, &mut input, &mut output)?,
        _ => count_found_and_placed(rules, secret, &mut input, &mut output)?,
    };
    match outcome {
        PlayOutcome::Won { attempts } => writeln!(
            output,
            "Congratulations! You deduced the secret number in {attempts} attempts."
        )?,
        PlayOutcome::Lost => writeln!(
            output,
            "You only get {} attempts, try again.",
            rules.attempts()
        )?,
        PlayOutcome::Abandoned => writeln!(output)?,
    }
    output.flush()?;
    Ok(outcome)
}

fn introduce(rules: &Rules, output: &mut impl Write) -> io::Result<()> {
    let (length, symbols) = (rules.length(), rules.symbols());
    if length == 5 && symbols == DIGITS && !rules.repeats() {
        writeln!(
            output,
            "I have a randomly generated number that is five digits long where\n\
             all digits are unique. Possible secret numbers include 01234, 59120,\n\
             and 67891. Invalid secret numbers include 123456, 11234, and 1234."
        )?;
    } else {
        let repeats = if rules.repeats() {
            "digits may repeat"
        } else {
            "all digits are unique"
        };
        writeln!(
            output,
            "I have a randomly generated number that is {length} digits long where\n\
             {repeats}. The possible digits are {symbols}."
        )?;
    }
    writeln!(
        output,
        "Use deductive reasoning to determine this random secret number."
    )?;
    writeln!(output, "You have a maximum of {} tries.", rules.attempts())
}

/// The line that was typed, unless the input has ended.
fn ask(
    attempt: u32,
    input: &mut impl BufRead,
    output: &mut impl Write,
) -> io::Result<Option<String>> {
    write!(output, "\nAttempt {attempt}: ")?;
    output.flush()?;
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    Ok((!line.is_empty()).then(|| {
        line.trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n'])
            .to_owned()
    }))
}

fn count_bulls_and_cows(
    rules: &Rules,
    secret: &str,
    input: &mut impl BufRead,
    output: &mut impl Write,
) -> io::Result<PlayOutcome> {
    writeln!(
        output,
        "A bull is a right digit in the right place; a cow is one in a wrong place."
    )?;
    for attempt in 1..=rules.attempts() {
        let guess = loop {
            let Some(line) = ask(attempt, input, output)? else {
                return Ok(PlayOutcome::Abandoned);
            };
            match read_guess(rules, &line) {
                Ok(guess) => break guess,
                Err(problem) => writeln!(output, "Try again: {problem}.")?,
            }
        };
        let score = rules.score(secret, &guess);
        writeln!(
            output,
            "Bulls: {}\nCows: {}",
            score.placed,
            score.found - score.placed
        )?;
        if guess == secret {
            return Ok(PlayOutcome::Won { attempts: attempt });
        }
    }
    writeln!(output, "The secret number was {secret}.")?;
    Ok(PlayOutcome::Lost)
}

fn count_found_and_placed(
    rules: &Rules,
    secret: &str,
    input: &mut impl BufRead,
    output: &mut impl Write,
) -> io::Result<PlayOutcome> {
    for attempt in 1..=rules.attempts() {
        let Some(guess) = ask(attempt, input, output)? else {
            return Ok(PlayOutcome::Abandoned);
        };
        if guess.chars().count() != rules.length() {
            writeln!(output, "Need {} digit inputs only", rules.length())?;
            continue;
        }
        let score = rules.score(secret, &guess);
        writeln!(output, "Digits found: {}", score.found)?;
        writeln!(output, "Correct position: {}", score.placed)?;
        if guess == secret {
            return Ok(PlayOutcome::Won { attempts: attempt });
        }
    }
    Ok(PlayOutcome::Lost)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(input: &[u8]) -> (PlayOutcome, String) {
        let mut output = Vec::new();
        let outcome = play(
            &Rules::named("mindnumber").unwrap(),
            "01234",
            input,
            &mut output,
        );
        (outcome.unwrap(), String::from_utf8(output).unwrap())
    }

    #[test]
    fn the_sample_game_gives_the_sample_numbers() {
        let (outcome, screen) = played(b"123456\r\n00000\r\n09999\n01234");
        assert_eq!(outcome, PlayOutcome::Won { attempts: 4 });
        assert!(screen.contains("Attempt 1: Need 5 digit inputs only\n"));
        assert_eq!(
            screen
                .matches("Digits found: 1\nCorrect position: 1\n")
                .count(),
            2
        );
        assert!(screen.ends_with("secret number in 4 attempts.\n"));
    }

    #[test]
    fn the_last_attempt_can_win_and_none_follows_it() {
        let after = |blanks| played(format!("{}01234\n", "\n".repeat(blanks)).as_bytes());
        assert_eq!(after(31).0, PlayOutcome::Won { attempts: 32 });
        assert!(
            after(32)
                .1
                .ends_with("You only get 32 attempts, try again.\n")
        );
    }

    #[test]
    fn odd_bytes_are_characters_and_the_input_may_end() {
        let (outcome, screen) = played(b"0123\xff\n0123\xc3\xa9\n");
        assert_eq!(outcome, PlayOutcome::Abandoned);
        assert_eq!(screen.matches("Correct position: 4").count(), 2);
    }
}
