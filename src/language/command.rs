//! The spec's own commands: what they start, and what that needs in the sandbox.

use std::sync::LazyLock;

use regex::Regex;

use super::access::{Access, NAME_THE_PROGRAM};
use super::paths::{as_argument, stem};
use super::support::Language;
use super::tool::on_path;
use super::toolchains::Toolchains;

const PLACEHOLDER: &str = "${program}";
/// What a shell says of a name that is no command. A path, such as `./a.out`, may be the student's to make.
const NOT_FOUND: &str = r"^sh: (?:line )?\d+: [^/\s]+: (?:command )?not found$";
/// What it says of a script that is not there.
const NO_SCRIPT: &str = r"^sh: 0: (?:cannot|Can't) open (?<file>[^\s:]+)";
/// What bash, or a shell or `make` inside the command, says of a missing tool.
const NO_TOOL: &str = r"^(?:\S+: line \d+: [^/\s]+: command not found|/bin/sh: \d+: [^/\s]+: not found|make(?:\[\d+\])?: [^/\s]+: (?:No such file or directory|Command not found))$";

fn shell() -> Result<String, String> {
    let found = if cfg!(unix) {
        Some("/bin/sh".into())
    } else {
        on_path("sh")
    };
    let missing =
        "the spec has a command line for `sh`, which is not on PATH; run gradeline from Git Bash";
    found
        .map(|path| path.display().to_string())
        .ok_or_else(|| missing.to_owned())
}

/// Lets runs reach what a command starts. A tool that is missing is reported when the command is resolved.
pub fn allow(access: &mut Access, command: &str, toolchains: &Toolchains) {
    let parts = command.split([';', '&', '|', '(', '\n']);
    let starts = parts.filter_map(|part| part.split_whitespace().find(|word| *word != "!"));
    for tool in starts.filter_map(|name| toolchains.find(name).ok()) {
        access.add(&tool);
    }
}

/// Whether this output shows that a command could not start. `is_students` tells a student's file or module by its stem.
pub fn has_failed_to_start(output: &str, is_students: &dyn Fn(&str) -> bool) -> bool {
    static SIGNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let signs = Language::ALL
            .into_iter()
            .flat_map(|language| language.profile().failed_start_signs);
        signs
            .chain(&[NOT_FOUND, NO_SCRIPT, NO_TOOL])
            .map(|sign| Regex::new(&format!("(?m){sign}")).expect("a valid pattern"))
            .collect()
    });
    let mut found = SIGNS.iter().flat_map(|sign| sign.captures_iter(output));
    found.any(|found| {
        ["module", "file"]
            .iter()
            .filter_map(|group| found.name(group))
            .all(|name| !is_students(stem(name.as_str())))
    })
}

/// The words to launch. `is_here` tells whether the current folder will hold a file.
pub(super) fn resolve(
    words: &[String],
    program: &str,
    is_here: &dyn Fn(&str) -> bool,
    toolchains: &Toolchains,
) -> Result<Vec<String>, String> {
    let program = as_argument(program);
    if let [line] = words
        && !is_here(line)
        && line
            .replace(PLACEHOLDER, "")
            .contains(|letter: char| letter.is_whitespace() || "|&;<>()$`\\\"'*?".contains(letter))
    {
        // The shell's own "not found" would look like the student's failure.
        let first = line.split_whitespace().next().unwrap_or_default();
        let is_name = first
            .chars()
            .all(|letter| letter.is_alphanumeric() || "+-_".contains(letter));
        if is_name && !SHELL_WORDS.split(' ').any(|word| word == first) && !is_here(first) {
            toolchains.find(first)?;
        }
        let line = line.trim();
        let here = if is_here(first) && !first.contains('/') {
            "./"
        } else {
            ""
        };
        let line = format!("{NAME_THE_PROGRAM}{here}{}", with_quoted_placeholders(line));
        return Ok([&shell()?, "-c", &line, "sh", &program]
            .map(str::to_owned)
            .into());
    }
    let mut words: Vec<_> = words
        .iter()
        .map(|word| word.replace(PLACEHOLDER, &program))
        .collect();
    let first = words.first_mut().ok_or("the command is empty")?;
    let local = first.trim_start_matches("./");
    *first = if is_here(local) {
        format!("./{local}")
    } else {
        toolchains.find(first)?.executable.display().to_string()
    };
    Ok(words)
}

const SHELL_WORDS: &str = "case cd command echo eval exec exit export for if printf read set test trap type ulimit umask unset until while";

/// Whether a resolved command may start this file of the current folder.
pub(super) fn runs(words: &[String], name: &str) -> bool {
    words.iter().any(|word| word.contains(&format!("./{name}")))
}

/// Makes each placeholder one word, whatever quotes it stands in.
fn with_quoted_placeholders(line: &str) -> String {
    let (mut quoted, mut quote, mut escaped) = (String::new(), None, false);
    for (index, part) in line.split(PLACEHOLDER).enumerate() {
        quoted.push_str(match quote {
            _ if index == 0 => "",
            Some('"') => PLACEHOLDER,
            Some(_) => r#"'"$program"'"#,
            None => r#""$program""#,
        });
        for letter in part.chars() {
            match letter {
                _ if escaped => escaped = false,
                '\\' => escaped = quote != Some('\''),
                '"' | '\'' if quote.is_none() => quote = Some(letter),
                _ if quote == Some(letter) => quote = None,
                _ => {}
            }
        }
        quoted.push_str(part);
    }
    quoted
}
