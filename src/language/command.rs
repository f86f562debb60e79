//! The spec's own commands: what they start, and what that needs in the sandbox.

use std::path::{Path, PathBuf};

use super::toolchains::{Tool, installation, on_path};
use super::{Language, Toolchains};
use crate::process::Launch;

const PLACEHOLDER: &str = "${program}";
/// The file's name reaches a shell line as a variable, so that it is never read as code.
const NAME_THE_PROGRAM: &str = "program=$1; shift; ";

/// Elsewhere than on Linux there is no sandbox, and no fixed place for tools.
fn system_path() -> Vec<PathBuf> {
    let own = std::env::var_os("PATH").filter(|_| !cfg!(target_os = "linux"));
    std::env::split_paths(&own.unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into())).collect()
}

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

/// The tools that runs can reach.
#[derive(Debug, Clone, Default)]
pub(super) struct Access {
    pub readable: Vec<PathBuf>,
    /// Searched before the system's folders.
    pub search: Vec<PathBuf>,
}

impl Access {
    pub fn add(&mut self, tool: &Tool) {
        self.readable.extend(tool.readable.iter().cloned());
        let folder = tool
            .executable
            .parent()
            .filter(|folder| !self.search.iter().any(|known| known == folder));
        self.search.extend(folder.map(Path::to_owned));
    }

    /// Adds what a command's first word starts. One that is missing is reported when it is resolved.
    pub fn allow(&mut self, first: &str, toolchains: &Toolchains) {
        let starts = first
            .split([';', '&', '|', '(', '\n'])
            .filter_map(|part| part.split_whitespace().next());
        for tool in starts.filter_map(|name| find(name, toolchains).ok()) {
            self.add(&tool);
        }
    }

    pub fn launch(&self, words: &[String], more: &[String]) -> Launch {
        let mut args: Vec<_> = words.iter().skip(1).chain(more).cloned().collect();
        if let Some(line) = args
            .get_mut(1)
            .filter(|line| line.starts_with(NAME_THE_PROGRAM))
            && !more.is_empty()
            && !line.contains("$@")
        {
            line.push_str(r#" "$@""#);
        }
        let search = std::env::join_paths(self.search.iter().cloned().chain(system_path()))
            .unwrap_or_default();
        let env = vec![("PATH".to_owned(), search.to_string_lossy().into_owned())];
        Launch {
            program: words.first().map(PathBuf::from).unwrap_or_default(),
            args,
            env,
            ..Launch::default()
        }
    }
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
            find(first, toolchains)?;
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
        find(first, toolchains)?.executable.display().to_string()
    };
    Ok(words)
}

const SHELL_WORDS: &str = "case cd command echo eval exec exit export for if printf read set test trap type ulimit umask unset until while";

/// Whether a resolved command may start this file of the current folder.
pub(super) fn runs(words: &[String], name: &str) -> bool {
    words.iter().any(|word| word.contains(&format!("./{name}")))
}

/// A file's name that cannot be taken for an option.
pub(super) fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}

fn find(name: &str, toolchains: &Toolchains) -> Result<Tool, String> {
    match name {
        "python" | "python3" => toolchains.tool(Language::Python),
        "node" => toolchains.tool(Language::JavaScript),
        "java" | "javac" if on_path("javac").is_some() => {
            toolchains.tool(Language::Java).map(|jdk| Tool {
                executable: jdk.executable.with_file_name(name),
                ..jdk
            })
        }
        _ => {
            let executable = on_path(name).ok_or_else(|| {
                format!("the spec runs `{name}`, which is neither one of its files nor on PATH; install it, or correct the command")
            })?;
            Ok(Tool {
                readable: installation(&executable),
                executable,
                version: String::new(),
            })
        }
    }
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
