//! `gradeline play`

use crate::support::{Ran, gradeline};

fn play(args: &[&str], input: &str) -> Ran {
    gradeline()
        .arg("play")
        .args(args)
        .write_stdin(input)
        .output()
        .unwrap()
        .into()
}

#[test]
fn it_gives_the_handouts_sample_numbers() {
    let played = play(&["--secret", "01234"], "123456\n00000\n09999\n01234\n");
    played
        .exits(0)
        .says("Attempt 1: Need 5 digit inputs only")
        .says("secret number in 4 attempts.");
    assert_eq!(
        played
            .stdout
            .matches("Digits found: 1\nCorrect position: 1\n")
            .count(),
        2
    );
}

#[test]
fn a_seed_fixes_the_secret() {
    let guesses = "01234\n56789\n02468\n13579\n00112\n";
    assert_eq!(
        play(&["--seed", "7"], guesses).stdout,
        play(&["--seed", "7"], guesses).stdout
    );
    assert_ne!(
        play(&["--seed", "7"], guesses).stdout,
        play(&["--seed", "8"], guesses).stdout
    );
}

#[test]
fn a_secret_against_the_rules_is_refused() {
    play(&["--secret", "11234"], "")
        .exits(2)
        .says("repeats '1'");
}
