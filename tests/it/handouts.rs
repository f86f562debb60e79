//! The login and roster rubrics on programs beyond the sample classes: each is the solution, written another way.

use crate::support::{check, edited, folder, read, repo};

type Case<'a> = (&'a [(&'a str, &'a str)], &'a [&'a str]);

fn lose(spec: &str, cases: &[Case]) {
    let solution = read(repo(&format!("specs/{spec}/solution.py")));
    let mistake = |(edits, lost): &Case| {
        let graded = check(spec, folder(&[("work.py", edited(&solution, edits))]));
        (graded.lost() != *lost)
            .then(|| format!("{edits:?}\nlost {:?} {}", graded.lost(), graded.findings()))
    };
    let mistakes: Vec<_> = cases.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n\n"));
}

const QUESTION: &str = "What is {dividend} / {divisor}, to 2 decimal places? ";
const ROUNDED: &str = "round(dividend / divisor, 2)";
const CREDENTIALS: &str = "    username, _ = read_credentials()\n";
const WELCOME: &str = "    print(f\"Welcome, {username}.\")";

#[test]
fn correct_logins() {
    lose(
        "login",
        &[
            (
                &[
                    (QUESTION, "{dividend}/{divisor} = "),
                    (ROUNDED, "dividend / divisor"),
                ],
                &[],
            ),
            (
                &[
                    (
                        QUESTION,
                        "Divide {dividend} by {divisor} and round to the nearest whole number: ",
                    ),
                    (", 2)", ")"),
                ],
                &[],
            ),
            (
                &[
                    (QUESTION, "{dividend} // {divisor}? "),
                    (ROUNDED, "dividend // divisor"),
                    ("float(in", "int(in"),
                ],
                &[],
            ),
            (
                &[(
                    QUESTION,
                    "What is {dividend} divided by {divisor}? (2 d.p.) ",
                )],
                &[],
            ),
            (
                &[(
                    QUESTION,
                    "{dividend} / {divisor} (round to the hundredths place): ",
                )],
                &[],
            ),
            (
                &[(
                    QUESTION,
                    "{dividend} / {divisor} (2 digits after the decimal point): ",
                )],
                &[],
            ),
            (
                &[(
                    QUESTION,
                    "Hello user! Prove it: {dividend} ÷ {divisor} = ? [two decimals]\\nYour answer, user: ",
                )],
                &[],
            ),
            (
                &[
                    (QUESTION, "{dividend} / {divisor} (ignore the decimals)? "),
                    (ROUNDED, "dividend // divisor"),
                ],
                &[],
            ),
            (
                &[
                    (QUESTION, "{dividend} / {divisor}? "),
                    ("given == expected", "abs(given - expected) < 0.01"),
                ],
                &[],
            ),
            (
                &[
                    ("Username: ", "Who are you? "),
                    ("Password: ", "Secret word: "),
                ],
                &[],
            ),
            (
                &[
                    ("Username: ", "Enter your user name > "),
                    ("Password: ", "Enter the password for that username > "),
                ],
                &[],
            ),
            (
                &[(
                    "Username: ",
                    "Choose a username and a password.\\n1) Username: ",
                )],
                &[],
            ),
            (
                &[(
                    CREDENTIALS,
                    "    print('Login system, 12/25/2026')\n    username, _ = read_credentials()\n",
                )],
                &[],
            ),
            (
                &[
                    (CREDENTIALS, ""),
                    (
                        WELCOME,
                        "    print('Correct!')\n    print('Welcome', read_credentials()[0])",
                    ),
                ],
                &[],
            ),
            (
                &[(
                    WELCOME,
                    "    print('Correct, with 0 failed attempts. Access granted.')",
                )],
                &[],
            ),
            (
                &[
                    ("from getpass import getpass", "import getpass as gp"),
                    ("(getpass(", "(gp.getpass("),
                ],
                &[],
            ),
            (
                &[(
                    "except ZeroDivisionError",
                    "except (TypeError, ArithmeticError)",
                )],
                &[],
            ),
            (
                &[(
                    "import sys",
                    "import sys, pathlib\nLOG = pathlib.Path('.') / 'log'",
                )],
                &[],
            ),
            (
                &[(
                    "    return given == expected",
                    "    return abs(given - expected) < 1 / 1000",
                )],
                &[],
            ),
        ],
    );
}

#[test]
fn faulty_logins() {
    lose(
        "login",
        &[
            (
                &[("given == expected", "given >= expected")],
                &["wrong-answer"],
            ),
            (
                &[("given == expected", "given <= expected")],
                &["wrong-answer"],
            ),
            (
                &[("given == expected", "given != expected")],
                &["right-answer", "wrong-answer"],
            ),
            (
                &[(ROUNDED, "round(divisor / dividend, 2)")],
                &["right-answer"],
            ),
            (&[("float(input", "int(input")], &["right-answer"]),
            (
                &[("import sys", "import sys\nrandom.seed(4)")],
                &["question"],
            ),
            (
                &[(
                    "print(\"Please type a number.\")",
                    "sys.exit('Not a number')",
                )],
                &["bad-input"],
            ),
            (
                &[("except ValueError:", "except TypeError:")],
                &["bad-input"],
            ),
            (
                &[(
                    "except ValueError as problem",
                    "except Exception as problem",
                )],
                &["guarded-inputs", "specific-handlers"],
            ),
            (
                &[(WELCOME, "    input('Press Enter to exit')")],
                &["guarded-inputs"],
            ),
            (
                &[("except ZeroDivisionError", "except ValueError")],
                &["guarded-division"],
            ),
            (
                &[("require_text(input(\"Username: \"))", "'admin'")],
                &["credentials"],
            ),
        ],
    );
}

const CHOICE: &str = "    choice = input(\"Please type your choice number: \")";
const UNKNOWN: &str = "print(f\"uh typo? {name} does not play for us:)\")";
const LOOP: &str = "    for name, stats in roster.items():\n        print(f\"{name}: {stats}\")";
const REMOVE: &str = "show(delete_in_dict(roster, name))";

#[test]
fn correct_rosters() {
    lose(
        "roster",
        &[
            (&[("1. ", "1) "), ("2. ", "[2] "), ("3. ", "3 - ")], &[]),
            (
                &[(
                    "Please type your choice number: ",
                    "Please type your choice number:\\n> ",
                )],
                &[],
            ),
            (
                &[
                    (UNKNOWN, "print('Player not found.')"),
                    (REMOVE, "delete_in_dict(roster, name); print('Done.')"),
                ],
                &[],
            ),
            (
                &[(
                    REMOVE,
                    "print('Removed', name, roster[name]); show(delete_in_dict(roster, name))",
                )],
                &[],
            ),
            (
                &[(
                    "input(\"Enter the name of the player you want to look up: \")",
                    "input('Who? ').title()",
                )],
                &[],
            ),
            (
                &[(
                    LOOP,
                    "    print(*(f'{k:20}{v}' for k, v in sorted(roster.items())), sep='\\n')",
                )],
                &[],
            ),
            (
                &[(
                    "        roster[name] = stats\n",
                    "        roster[name] = stats\n    else:\n        roster[name + '(2)'] = stats\n",
                )],
                &[],
            ),
            (
                &[
                    ("# Pre-conditions:", "# PRECONDITION -"),
                    ("# Post-conditions:", "# post conditions\n#  "),
                ],
                &[],
            ),
            (
                &[(
                    CHOICE,
                    "    while (choice := input('Please type your choice number: ')) not in '123':\n        print('1, 2 or 3')",
                )],
                &[],
            ),
            (
                &[(
                    "def main() -> None:",
                    "def main():\n    run()\n\ndef run():",
                )],
                &[],
            ),
            (
                &[(
                    "f\"{name}'s stats: {lookup_player(roster, name)}\"",
                    "*lookup_player(roster, name).split(', '), sep='\\n'",
                )],
                &[],
            ),
        ],
    );
}

#[test]
fn faulty_rosters() {
    lose(
        "roster",
        &[
            (&[("# Author: the course staff", "# Author:")], &["prolog"]),
            (
                &[(LOOP, "    print(roster)\n    for _ in range(2): print()")],
                &["loop-bonus"],
            ),
            (&[(LOOP, "    for name in roster: print(name)")], &["add"]),
            (
                &[(
                    "show(add_player_to_dict(roster, name, stats))",
                    "show(roster); add_player_to_dict(roster, name, stats)",
                )],
                &["add"],
            ),
            (
                &[(REMOVE, "show(roster); delete_in_dict({}, name)")],
                &["remove"],
            ),
            (&[(UNKNOWN, "pass")], &["remove"]),
            (&[("del roster[name]", "roster.clear()")], &["tests"]),
            (
                &[("roster.get(name, \"N/A\")", "roster.get(name)")],
                &["tests"],
            ),
            (
                &[(
                    "{lookup_player(roster, name)}",
                    "{lookup_player(roster, 'Austin Riley')}",
                )],
                &["search"],
            ),
            (
                &[(
                    "{lookup_player(roster, name)}",
                    "{roster.get(name, 'unknown')}",
                )],
                &["structure"],
            ),
            (
                &[("print(\"Please choose 1, 2 or 3.\")", "pass")],
                &["bad-choice"],
            ),
            (
                &[("elif choice == \"3\":", "elif choice:")],
                &["bad-choice"],
            ),
            (&[("    print(\"3. Remove a player\")\n", "")], &["menu"]),
        ],
    );
}

#[test]
fn a_roster_that_searches_whatever_is_chosen_removes_nobody() {
    let program = edited(
        &read(repo("specs/roster/solution.py")),
        &[("choice == \"1\"", "choice == \"1\" or \"one\"")],
    );
    check("roster", folder(&[("work.py", program)])).explains("Choice 3 does the same as choice 1");
}

#[test]
fn a_division_by_zero_is_named_as_that() {
    let edits = [
        ("random.randint(2, 9)", "0"),
        ("sys.exit(\"The question could not be made.\")", "return -1"),
    ];
    let program = edited(&read(repo("specs/login/solution.py")), &edits);
    check("login", folder(&[("work.py", program)])).explains("/ 0, which has no answer");
}
