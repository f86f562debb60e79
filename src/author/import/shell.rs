//! Reads a test's shell commands, far enough to tell whether they only build and start one program.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::Language;
use crate::text::base_name;

const COMPILERS: [&str; 9] = [
    "gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "make", "cmake",
];
const INSTALLERS: [&str; 7] = ["pip", "apt", "apt-get", "npm", "yarn", "conda", "brew"];
/// Tools that fetch what they need, and fail with the status of a failed test if they cannot.
const DOWNLOADERS: [&str; 8] = [
    "gradle", "gradlew", "mvn", "mvnw", "dotnet", "npx", "curl", "wget",
];
/// Commands that leave nothing which a program could read.
const HARMLESS: [&str; 9] = [
    "cd", "chmod", "rm", "mkdir", "ls", "pwd", "echo", "true", "clear",
];

/// One command of a line such as `a && b; c`.
#[derive(Clone)]
pub struct Command {
    pub text: String,
    /// Without their quotes, and without a leading `sudo` or `timeout 5`.
    pub words: Vec<String>,
    /// It has no pipe, redirection, variable or subshell.
    is_simple: bool,
}

/// A program that a command starts.
pub struct Start {
    /// Its file, or else globs.
    pub names: Vec<String>,
    pub args: Vec<String>,
}

pub fn commands(line: &str) -> Vec<Command> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[<>]&|[^&;\n]|&[^&\n])+|&&"#)
            .expect("a valid pattern")
    });
    let parts = COMMAND.find_iter(line).map(|part| part.as_str().trim());
    parts
        .filter(|part| !["", "&&"].contains(part))
        .map(Command::of)
        .collect()
}

impl Command {
    fn of(text: &str) -> Self {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        let (mut letters, mut is_simple) = (text.chars().peekable(), true);
        while let Some(letter) = letters.next() {
            match (quote, letter) {
                (None, ' ' | '\t') => words.extend(word.take()),
                (None, '"' | '\'') => {
                    quote = Some(letter);
                    word.get_or_insert_default();
                }
                (Some(open), _) if open == letter => quote = None,
                (None | Some('"'), '\\') => {
                    let next = letters.next_if(|next| quote.is_none() || "\"\\$`".contains(*next));
                    word.get_or_insert_default().push(next.unwrap_or('\\'));
                }
                _ => {
                    is_simple &= !match quote {
                        None => "|&<>()$`#".contains(letter),
                        Some(open) => open == '"' && "$`".contains(letter),
                    };
                    word.get_or_insert_default().push(letter);
                }
            }
        }
        words.extend(word);
        while let Some(first @ ("sudo" | "timeout")) = words.first().map(String::as_str) {
            let options = words[1..]
                .iter()
                .take_while(|word| word.starts_with('-'))
                .count();
            let count = 1 + options + usize::from(first == "timeout");
            words.drain(..count.min(words.len()));
        }
        Self {
            text: text.to_owned(),
            words,
            is_simple: is_simple && quote.is_none(),
        }
    }

    /// The tool's name, without its folder or version.
    fn tool(&self) -> &str {
        let first = self.words.first().map_or("", |word| base_name(word));
        first.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-".contains(letter))
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    pub fn builds(&self) -> bool {
        COMPILERS.contains(&self.tool())
    }

    pub fn installs(&self) -> bool {
        let is_installer = INSTALLERS.contains(&self.tool()) || self.has("-m") && self.has("pip");
        is_installer
            && ["install", "update", "ci", "i"]
                .iter()
                .any(|verb| self.has(verb))
    }

    /// The packages that it installs with pip by name, spelt as modules.
    pub fn libraries(&self) -> Vec<String> {
        if self.tool() != "pip" && !self.has("pip") {
            return Vec::new();
        }
        let names = self
            .words
            .iter()
            .skip_while(|word| *word != "install")
            .skip(1);
        let names = names.filter_map(|word| word.split(['=', '<', '>', '~', '[']).next());
        names
            .filter(|name| name.starts_with(char::is_alphabetic) && !name.contains(['.', '/']))
            .filter(|name| *name != "pip")
            .map(|name| name.replace('-', "_"))
            .collect()
    }

    pub fn needs_network(&self) -> bool {
        let is_offline = self.has("--offline") || self.tool().starts_with("mvn") && self.has("-o");
        DOWNLOADERS.contains(&self.tool()) && !is_offline
    }

    pub fn is_harmless(&self) -> bool {
        self.is_simple && HARMLESS.contains(&self.tool())
    }

    /// Whether it may need what a build has made.
    pub fn needs_build(&self) -> bool {
        self.tool() == "java"
            || self
                .words
                .first()
                .is_some_and(|word| word.starts_with("./"))
    }

    pub fn sources(&self) -> impl Iterator<Item = &String> {
        let is_source = |word: &&String| {
            !word.ends_with('/')
                && !word.contains(char::is_whitespace)
                && Language::of(word).is_ok()
        };
        self.words.iter().filter(is_source)
    }

    /// For `echo TEXT | COMMAND`: the input, and the command.
    pub fn echoed_input(&self) -> Option<(String, Self)> {
        let (echo, rest) = self.text.split_once('|')?;
        let echo = Self::of(echo);
        let is_portable =
            |word: &String| !word.starts_with("-e") && word != "-n" && !word.contains(['\\', '*']);
        (echo.is_simple && echo.tool() == "echo" && echo.words.iter().all(is_portable))
            .then(|| (echo.words[1..].join(" ") + "\n", Self::of(rest.trim())))
    }

    /// The program, if starting it is all that this does. `builds` came before it.
    pub fn start(&self, builds: &[Command]) -> Option<Start> {
        let (first, rest) = self.words.split_first().filter(|_| self.is_simple)?;
        let is_source = |word: &String| self.sources().any(|source| source == word);
        let (names, args) = if self.tool() == "java" {
            let (class, args) = after_java_options(rest)?.split_first()?;
            let stem = class.strip_suffix(".java").unwrap_or(class);
            (
                vec![format!("{}.java", stem.rsplit(['.', '/']).next()?)],
                args,
            )
        } else if Language::run_by(base_name(first)).is_some() {
            let options = rest
                .iter()
                .take_while(|word| ["-u", "-B"].contains(&word.as_str()));
            let (file, args) = rest[options.count()..].split_first()?;
            (
                vec![is_source(file).then(|| file.trim_start_matches("./").to_owned())?],
                args,
            )
        } else if first.starts_with('/') || !first.contains('/') {
            return None;
        } else if is_source(first) {
            (vec![first.trim_start_matches("./").to_owned()], rest)
        } else {
            (built_from(base_name(first), builds)?, rest)
        };
        let has_glob = self.text.contains(['*', '?']) && !self.text.contains(['"', '\'']);
        (!has_glob).then(|| Start {
            names,
            args: args.to_vec(),
        })
    }
}

/// `None` if an option brings in more than the student's classes, as a jar does.
fn after_java_options(words: &[String]) -> Option<&[String]> {
    match words {
        [option, path, rest @ ..] if ["-cp", "-classpath", "--class-path"].contains(&&**option) => {
            after_java_options(rest).filter(|_| !path.contains(".jar") && !path.contains('*'))
        }
        [option, rest @ ..]
            if option.starts_with("-X") || option.starts_with("-Dfile.encoding") =>
        {
            after_java_options(rest)
        }
        [option, ..] if option.starts_with('-') => None,
        _ => Some(words),
    }
}

/// The source that holds an executable's `main`, or else globs. `None` for a script.
fn built_from(executable: &str, builds: &[Command]) -> Option<Vec<String>> {
    let makes_it = |build: &&Command| match build.words.windows(2).find(|pair| pair[0] == "-o") {
        Some(pair) => base_name(&pair[1]) == executable,
        None => executable == "a.out",
    };
    let sources = builds
        .iter()
        .rfind(makes_it)
        .into_iter()
        .flat_map(Command::sources);
    let names: Vec<_> = sources
        .map(|source| source.trim_start_matches("./").to_owned())
        .collect();
    let extension = executable.rsplit_once('.').map(|(_, extension)| extension);
    match &names[..] {
        [_] => Some(names),
        [] if DOWNLOADERS.contains(&executable) => None,
        [] if extension.is_some_and(|it| !["out", "exe", "o", "bin"].contains(&it)) => None,
        [] => {
            let stem = executable.split('.').next()?;
            Some(
                [stem, "*"]
                    .iter()
                    .flat_map(|stem| [format!("{stem}.c"), format!("{stem}.cpp")])
                    .collect(),
            )
        }
        [first, ..] => Some(vec![format!("*.{}", first.rsplit('.').next()?)]),
    }
}
