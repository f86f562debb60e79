//! A compiler's complaint, as one finding.

use std::sync::LazyLock;

use regex::Regex;

use super::Unbuilt;
use super::printed::place;
use super::program::beside;
use super::workshop::refusal;
use crate::process::Files;

/// `FILE:LINE:`, perhaps a column, and the rest.
static LOCATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?m)^(?:\S*ld: |\s*--> )?(?:\./)?([^:\n]+):(\d+)(?::\d+)?(?:[:,](?:\(\S+\):)? *(.*))?$",
    )
    .expect("a valid pattern")
});
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(undefined reference to .*)|\berror(?:\[\w+\])?: (.*)")
        .expect("a valid pattern")
});

/// Words of the first error, and what they usually mean.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["reference to `main'"],
        "Every program needs a function named main. Check its spelling.",
    ),
    (
        &["undefined reference"],
        "Check the name's spelling, and hand in the file that defines it.",
    ),
    (
        &["conio.h", "windows.h", "Windows.h"],
        "That header exists only on Windows. Use standard C or C++.",
    ),
    (
        &["No such file"],
        "Check the name in the #include, and hand in every header of your own.",
    ),
    (
        &["at end of input", "end of file while parsing"],
        "A closing brace is missing.",
    ),
    (
        &["';'"],
        "Look at this line and the one above for a missing semicolon.",
    ),
    (
        &["undeclared", "not declared", "cannot find symbol"],
        "Check the spelling, and that the name is declared, included or imported before this line.",
    ),
];

/// `main` is the program's path: a spec's own command names files from that folder.
pub fn compile_error(said: &str, sources: &Files, main: &str) -> Unbuilt {
    let error = ERROR.captures(said);
    let from = error.as_ref().map_or(0, |error| {
        said[..error.get_match().start()]
            .rfind('\n')
            .map_or(0, |at| at + 1)
    });
    let locate = |text| {
        LOCATED.captures_iter(text).find_map(|found| {
            let line = found[2].parse().ok()?;
            place(sources, &found[1], line)
                .or_else(|| place(sources, &beside(main, &found[1]), line))
        })
    };
    // An error inside a library's template comes after the lines that lead to it.
    let on_its_line = said[from..].lines().next().and_then(locate);
    let leading = || {
        said[..from]
            .lines()
            .rev()
            .filter(|line| line.contains("required from"))
            .find_map(locate)
    };
    let place = on_its_line
        .or_else(leading)
        .or_else(|| locate(&said[from..]));
    let Some(error) = error
        .and_then(|error| error.get(1).or(error.get(2)))
        .map(|error| error.as_str())
    else {
        return refusal("Your program does not compile.".to_owned(), place, said);
    };
    let advice = ADVICE
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| error.contains(sign)));
    let advice = advice.map_or(
        "Fix the first error first: later ones often follow from it.",
        |(_, advice)| advice,
    );
    let error: String = error.chars().take(200).collect();
    refusal(
        format!("Your program does not compile: {error}\n{advice}"),
        place,
        &said[from..],
    )
}
