//! Programs as students write them, each one edit away from the solution.

use crate::support::{Graded, check, edited, folder, game, read, repo, run_in, zip};

const ASK: &str = "input(f\"Attempt {attempt}: \")";
const DRAW: &str = "    secret = generateSecretNumber()\n";
const GENERATE: &str = "    return \"\".join(random.sample(\"0123456789\", LENGTH))";
const GUARD: &str = "if __name__ == \"__main__\":\n    main()";

fn grade(source: impl AsRef<[u8]>) -> Graded {
    check("mindnumber", folder(&[("mindNumber.py", source)]).path())
}

/// One test for each edit, which must lose exactly these items.
macro_rules! cases {
    ($($name:ident: [$($lost:literal),*] $($old:expr => $new:expr),+;)*) => {$(
        #[test]
        fn $name() {
            grade(game(&[$(($old, &*$new)),+])).loses(&[$($lost),*]);
        }
    )*};
}

cases! {
    prompt_on_its_own_line: [] ASK => "print('Attempt', attempt) or input()";
    no_prompt_costs_only_the_dialog: ["dialog"] ASK => "input()";
    reads_with_readline: [] ASK => "print(f'Attempt {attempt}: ', end='', flush=True) or __import__('sys').stdin.readline()[:-1]";
    imports_readline: [] "import random" => "import random, readline";
    clears_the_screen_in_colour: [] "print(\"Digits found:\"," => "print('\\x1b[2J\\x1b[H\\x1b[32mDigits found:\\x1b[0m',";
    sleeps_a_second_each_turn: [] ASK => format!("__import__('time').sleep(1) or {ASK}");
    prints_bytes_that_are_not_utf8: [] DRAW => format!("{DRAW}    __import__('os').write(1, b'\\xff\\xfe caf\\xe9\\n')\n");
    pauses_at_both_ends: [] DRAW => format!("{DRAW}    input('Press Enter to start')\n"), GUARD => "main()\ninput('Press Enter to exit')";
    asks_for_the_players_name: [] DRAW => format!("{DRAW}    print('Hello', input('What is your name? '))\n");
    ends_with_a_bare_input: [] GUARD => "main()\ninput()";
    bare_except_around_input_and_no_guard: []
        &format!("        guess = {ASK}") => format!("        while True:\n            try:\n                guess = {ASK}\n                break\n            except:\n                pass"),
        GUARD => "main()";
    functions_after_an_exit: [] "def uniqueDigitsFound" => "if __name__ != '__main__':\n    exit()\ndef uniqueDigitsFound";
    draws_twice_and_keeps_the_second: [] DRAW => DRAW.repeat(2);
    generator_is_recursive: [] GENERATE => "    s = str(random.randrange(10**5)).zfill(5)\n    return s if len(set(s)) == 5 else generateSecretNumber()";
    seeds_from_the_clock: [] "LENGTH = 5" => "import time\nrandom.seed(int(time.time()))\nLENGTH = 5";
    seeds_from_the_second_of_the_minute: [] "LENGTH = 5" => "import datetime\nrandom.seed(datetime.datetime.now().second)\nLENGTH = 5";
    remarks_on_the_last_attempt: [] "        if guess == secret:" => "        print('Attempt', attempt, 'done')\n        if guess == secret:";

    prompts_count_from_zero: ["dialog"] "Attempt {attempt}" => "Attempt {attempt - 1}";
    prints_every_answer: ["dialog"] "print(\"Digits found:\", uniqueDigitsFound(secret, guess))" => "[print('Digits found:', n) for n in range(6)]";
    never_ends: ["dialog", "loss"] "ATTEMPTS = 32" => "ATTEMPTS = 10**9";
    crashes_on_losing: ["dialog", "loss"] "get 32 attempts, try again.\"" => "get \" + 32 + \" attempts, try again.\"";
    crashes_on_winning: ["dialog", "win"] "{attempt} attempts.\"" => "\" + attempt + \" attempts.\"";
    goes_on_after_a_win: ["win"] "            return\n" => "";
    a_win_on_attempt_32_also_loses: ["loss"] "            return\n" => "            if attempt < 32:\n                return\n";
    four_places_win: ["win"] "guess == secret" => "guess[:4] == secret[:4]";
    letters_get_the_notice: ["length-notice"] "len(guess) != LENGTH" => "len(guess) != LENGTH or not guess.isdigit()";
    an_empty_line_ends_the_game: ["odd-inputs"] "            continue" => "            if not guess:\n                exit()\n            continue";
    the_notice_ends_the_game: ["odd-inputs"] "            continue" => "            return";
    the_notice_falls_through_to_a_crash: ["odd-inputs"] "            continue\n" => "";
    a_longer_guess_wins: ["length-notice", "odd-inputs"] "len(guess) != LENGTH" => "len(guess) < LENGTH", "guess == secret" => "guess[:5] == secret";
    generator_returns_a_list: ["functions"] GENERATE => "    return random.sample('0123456789', 5)", DRAW => "    secret = ''.join(generateSecretNumber())\n";
    generator_knows_three_secrets: ["random-secret"] GENERATE => "    return random.choice(['01234', '59120', '67891'])";
}

#[test]
fn source_reads_the_same_however_it_was_saved() {
    let source = format!("# Développeur: é\n{}", game(&[]));
    let latin1: Vec<u8> = source.chars().map(|letter| letter as u8).collect();
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes(),
        latin1,
        utf16,
    ] {
        grade(bytes).loses(&[]);
    }
}

#[test]
fn the_file_is_found_in_a_zip_under_another_name() {
    let handed_in = folder(&[(
        "work.zip",
        zip(&[("Project 6/MINDNUMBER (1).py", game(&[]))]),
    )]);
    run_in(&handed_in, &["check", "mindnumber", "work.zip"])
        .exits(0)
        .says("Note:")
        .says("MINDNUMBER (1).py");
}

#[test]
fn a_file_named_like_a_module_hides_it_as_it_does_for_the_student() {
    let handed_in = folder(&[
        ("mindNumber.py", game(&[])),
        ("random.py", "x = 1".to_owned()),
    ]);
    check("mindnumber", handed_in.path()).explains("has no attribute 'sample'");
}

#[test]
fn two_equally_likely_files_need_review() {
    let handed_in = folder(&[
        ("a/mindNumber.py", game(&[])),
        ("b/mindNumber.py", "print(1)".to_owned()),
    ]);
    let graded = check("mindnumber", handed_in.path());
    assert_eq!(
        (&graded.0["status"], graded.0["score"].is_null()),
        (&"needs-review".into(), true)
    );
    graded.explains("a/mindNumber.py");
}

#[test]
fn there_are_75_assertions_worth_the_same() {
    let graded = grade(game(&[
        ("def uniqueDigitsFound", "def uniqueDigitFound"),
        (", uniqueDigitsFound(", ", uniqueDigitFound("),
    ]));
    assert_eq!(
        graded.item("functions")["checks"].as_array().unwrap().len(),
        75
    );
    assert_eq!(graded.item("functions")["score"], 40);
    graded.explains("It has `uniqueDigitFound`");
}

#[test]
fn the_reference_game_earns_all_the_dialog_points() {
    let graded = run_in(
        ".",
        &["check", "mindnumber", "--solution", "--format", "json"],
    )
    .exits(0)
    .graded();
    assert_eq!(graded.0["earned"], 30);
}

#[test]
fn the_same_work_gets_the_same_result() {
    let unseeded = game(&[(
        DRAW,
        "    secret = ''.join(random.SystemRandom().sample('0123456789', 5))\n",
    )]);
    assert!(grade(&unseeded).items() == grade(&unseeded).items());
}

/// The spec without its pin, as it works for other languages.
fn deduce(submission: &str) -> Graded {
    let file = |name| (name, read(repo(&format!("specs/mindnumber/{name}"))));
    let mut files = [
        "gradeline.yaml",
        "win.dialog",
        "loss.dialog",
        "bad-length.dialog",
        "solution.py",
    ]
    .map(file);
    files[0].1 = edited(&files[0].1, &[("  pin: generateSecretNumber\n", "")]);
    check(
        folder(&files).path(),
        repo(&format!(
            "fixtures/classes/mindnumber/submissions/{submission}"
        )),
    )
}

#[test]
fn deduction_wins_despite_wrong_clues() {
    deduce("s08").loses(&["dialog"]);
    deduce("s16").loses(&["dialog", "functions"]);
    deduce("s37").loses(&["dialog", "functions"]);
    deduce("s13").loses(&["functions"]);
}

#[test]
fn deduction_shows_the_turns_that_contradict_each_other() {
    deduce("s01")
        .loses(&["dialog", "win"])
        .explains("No secret fits these answers");
}
