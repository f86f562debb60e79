//! Seeded games against simulated programs, right and faulty.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::rules::DIGITS;
use crate::game::{Counting, Rules};

/// Games per fault: ranking is slow in an unoptimised build.
const GAMES: u64 = 2;

type Clues = Vec<(Clue, i64)>;

fn rules(repeats: bool, counting: Counting) -> Rules {
    Rules::new(5, DIGITS, repeats, 32, counting).unwrap()
}

fn puzzle() -> Puzzle {
    Puzzle::Code {
        rules: rules(false, Counting::Distinct),
        guess_repeats: true,
    }
}

fn both(found: i64, placed: i64) -> Clues {
    vec![(Clue::Found, found), (Clue::Placed, placed)]
}

fn right(secret: &str, guess: &str) -> (i64, i64) {
    let score = rules(false, Counting::Distinct).score(secret, guess);
    (score.found as i64, score.placed as i64)
}

fn honest(secret: &str, guess: &str) -> Clues {
    let (found, placed) = right(secret, guess);
    both(found, placed)
}

fn tell(solver: &mut Solver, guess: &str, clues: Clues) {
    solver.observe(&Observation {
        guess: guess.to_owned(),
        clues,
    });
}

/// The guesses it took to win, or to give up.
fn game(
    puzzle: &Puzzle,
    secret: &str,
    mut program: impl FnMut(&str) -> Clues,
) -> Result<usize, usize> {
    let mut solver = Solver::new(puzzle);
    for made in 0..300 {
        let (Advice::Probe(guess) | Advice::Certain(guess) | Advice::Try(guess)) = solver.advise()
        else {
            return Err(made);
        };
        if guess == secret {
            return Ok(made + 1);
        }
        tell(&mut solver, &guess, program(&guess));
        solver.rule_out(&guess);
    }
    panic!("the solver never stopped");
}

#[test]
fn right_clues_lead_to_certainty_by_harmless_probes() {
    let mut worst = 0;
    for seed in 0..GAMES * 15 {
        let (secret, mut solver) = (puzzle().draw(seed), Solver::new(&puzzle()));
        if seed % 2 == 1 {
            for guess in ["00000", "00000", "what?", "123456", "", "09999"] {
                tell(&mut solver, guess, honest(&secret, guess));
            }
        }
        let mut probes = 0;
        while let Advice::Probe(guess) = solver.advise() {
            let (found, placed) = right(&secret, &guess);
            assert!(found <= 3 && placed <= 3, "{guess} is too near {secret}");
            tell(&mut solver, &guess, both(found, placed));
            probes += 1;
        }
        assert_eq!(solver.advise(), Advice::Certain(secret.clone()));
        assert_eq!(solver.contradiction(), None);
        solver.rule_out(&secret);
        assert_eq!(solver.fitting(), Some(secret));
        worst = worst.max(probes);
    }
    println!("right clues: at worst {worst} probes");
    assert!(worst <= 14);
}

fn wins_despite(
    fault: &str,
    repeats: bool,
    program: impl Fn(&str, &str, &mut ChaCha8Rng) -> Clues,
) {
    let secrets = (0..).map(|seed| rules(repeats, Counting::Distinct).draw(seed));
    let results: Vec<_> = secrets
        .filter(|secret| puzzle().allows(secret) != repeats)
        .zip(0..GAMES)
        .map(|(secret, seed)| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            game(&puzzle(), &secret, |guess| {
                program(&secret, guess, &mut rng)
            })
        })
        .collect();
    println!("{fault}: {results:?}");
    assert!(
        results.iter().all(|result| matches!(result, Ok(..=25))),
        "{fault}"
    );
}

fn each_position(secret: &str, guess: &str) -> i64 {
    guess.chars().filter(|&c| secret.contains(c)).count() as i64
}

#[test]
fn wins_when_the_secret_repeats_a_digit() {
    wins_despite("repeats, distinct", true, |s, g, _| honest(s, g));
    wins_despite("repeats, per position", true, |s, g, _| {
        both(each_position(g, s), right(s, g).1)
    });
}

#[test]
fn wins_when_found_is_faulty() {
    wins_despite("counts repeats", false, |s, g, _| {
        both(each_position(s, g), right(s, g).1)
    });
    wins_despite("constant", false, |s, g, _| both(0, right(s, g).1));
    wins_despite("missing", false, |s, g, _| {
        vec![(Clue::Placed, right(s, g).1)]
    });
    wins_despite("less placed", false, |s, g, _| {
        both(right(s, g).0 - right(s, g).1, right(s, g).1)
    });
}

#[test]
fn wins_when_placed_is_faulty() {
    wins_despite("swapped", false, |s, g, _| {
        both(right(s, g).1, right(s, g).0)
    });
    wins_despite("skips first", false, |s, g, _| {
        both(right(s, g).0, right(&s[1..], &g[1..]).1)
    });
    wins_despite("skips last", false, |s, g, _| {
        both(right(s, g).0, right(&s[..4], &g[..4]).1)
    });
    wins_despite("one more", false, |s, g, _| {
        both(right(s, g).0, right(s, g).1 + 1)
    });
}

#[test]
fn wins_despite_slips_and_refused_guesses() {
    wins_despite("slips", false, |s, g, rng| {
        let mut slip = || i64::from(rng.random_bool(0.1));
        both(right(s, g).0 + slip(), right(s, g).1 + slip())
    });
    wins_despite("refuses repeats", false, |s, g, _| {
        if puzzle().allows(g) {
            honest(s, g)
        } else {
            Vec::new()
        }
    });
}

#[test]
fn gives_up_when_nothing_can_be_learnt() {
    assert_eq!(game(&puzzle(), "", |_| Vec::new()), Err(4));
    let constant = game(&puzzle(), "", |_| both(0, 0));
    let mut seeds = 0..;
    let redrawn = game(&puzzle(), "", |guess| {
        honest(&puzzle().draw(seeds.next().unwrap()), guess)
    });
    let never_wins = game(&puzzle(), "", |guess| honest("59120", guess));
    println!("gave up: constant {constant:?}, redrawn {redrawn:?}, never wins {never_wins:?}");
    assert!(
        [constant, redrawn, never_wins]
            .iter()
            .all(|result| matches!(result, Err(..=25)))
    );
}

#[test]
fn solves_other_rules_with_the_puzzles_own_clues() {
    for counting in [
        Counting::Distinct,
        Counting::EachPosition,
        Counting::Mastermind,
    ] {
        for (length, repeats, guess_repeats) in [
            (4, true, true),
            (4, false, false),
            (3, false, true),
            (2, false, true),
            (1, false, true),
        ] {
            let puzzle = Puzzle::Code {
                rules: Rules::new(length, "abcdeé", repeats, 10, counting).unwrap(),
                guess_repeats,
            };
            for secret in (0..5).map(|seed| puzzle.draw(seed)) {
                let result = game(&puzzle, &secret, |guess| {
                    assert!(guess_repeats || puzzle.allows(guess));
                    [Clue::Placed, Clue::Misplaced]
                        .map(|clue| (clue, puzzle.clue(clue, &secret, guess).unwrap()))
                        .to_vec()
                });
                assert!(
                    matches!(result, Ok(..=10)),
                    "{puzzle:?} {secret} {result:?}"
                );
            }
        }
    }
}

#[test]
fn a_contradiction_names_the_fewest_turns_and_repeats_are_none() {
    let mut solver = Solver::new(&puzzle());
    tell(&mut solver, "123", Vec::new());
    tell(&mut solver, "11111", both(2, 2));
    tell(&mut solver, "22222", both(0, 0));
    assert_eq!(solver.contradiction(), None);
    assert!(solver.fits("11345") && !solver.fits("10345"));
    tell(&mut solver, "2x222", both(1, 1));
    assert_eq!(solver.contradiction(), Some(vec![2, 3]));
    assert_eq!(solver.fitting(), None);
}

#[test]
fn ranges_are_bisected_even_when_off_by_one_or_swapped() {
    let range = Puzzle::Range { low: 1, high: 100 };
    for secret in (0..=101).map(|n| n.to_string()) {
        for (sign, most) in [(1, if range.allows(&secret) { 7 } else { 9 }), (-1, 18)] {
            let clue = |guess: &str| range.clue(Clue::Direction, &secret, guess).unwrap();
            let result = game(&range, &secret, |guess| {
                vec![(Clue::Direction, sign * clue(guess))]
            });
            assert!(
                result.is_ok_and(|guesses| guesses <= most),
                "{secret} {sign} {result:?}"
            );
        }
    }
    assert_eq!(game(&range, "", |_| Vec::new()), Err(3));
    let mut solver = Solver::new(&range);
    for (guess, direction) in [("50", 1), ("20", -1), ("60", -1)] {
        tell(&mut solver, guess, vec![(Clue::Direction, direction)]);
    }
    assert_eq!(solver.contradiction(), Some(vec![0, 2]));
}

#[test]
fn puzzles_too_large_or_empty_are_refused() {
    let code = |length| Puzzle::Code {
        rules: Rules::new(length, DIGITS, true, 9, Counting::Distinct).unwrap(),
        guess_repeats: true,
    };
    assert!(code(6).check_size().is_ok() && code(7).check_size().is_err());
    assert!(Puzzle::Range { low: 2, high: 1 }.check_size().is_err());
}
