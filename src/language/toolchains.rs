//! The compilers and interpreters on this machine, each looked for once and only when needed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use super::Language;
use super::python::Python;

#[derive(Debug, Default)]
pub struct Toolchains {
    chosen_python: Option<PathBuf>,
    python: OnceLock<Result<Arc<Python>, String>>,
    others: [OnceLock<Result<Tool, String>>; Language::ALL.len()],
}

/// A language's compiler or interpreter: the program itself, never a version manager's shim.
#[derive(Debug, Clone)]
pub(super) struct Tool {
    pub executable: PathBuf,
    /// Its name and number, such as `gcc 12.2.0`.
    pub version: String,
    /// What it must be able to read in the sandbox.
    pub readable: Vec<PathBuf>,
}

impl Toolchains {
    pub fn new(chosen_python: Option<PathBuf>) -> Self {
        Self {
            chosen_python,
            ..Self::default()
        }
    }

    /// Where the language's toolchain is, and its version. Empty if it is missing.
    pub fn identity(&self, language: Language) -> String {
        self.describe(language).unwrap_or_default()
    }

    /// The version and the place, or else what is wrong and the fix.
    pub fn describe(&self, language: Language) -> Result<String, String> {
        self.tool(language)
            .map(|tool| format!("{} at {}", tool.version, tool.executable.display()))
    }

    pub fn python(&self) -> Result<Arc<Python>, String> {
        self.python
            .get_or_init(|| Python::find(self.chosen_python.as_deref()).map(Arc::new))
            .clone()
    }

    pub(super) fn tool(&self, language: Language) -> Result<Tool, String> {
        let search = |name: &str, probe: fn(&str, &Path) -> Result<Tool, String>| {
            let fix = format!(
                "{} programs need it: install it (on Debian or Ubuntu, `apt install {}`)",
                language.name(),
                language.debian_packages()
            );
            let path =
                on_path(name).ok_or_else(|| format!("`{name}` was not found on PATH. {fix}"))?;
            probe(name, &path)
                .map_err(|why| format!("`{}` does not work ({why}). {fix}", path.display()))
        };
        let find = || match language {
            Language::C => search("gcc", probe_gcc),
            Language::Cpp => search("g++", probe_gcc),
            Language::Java => search("javac", probe_jdk),
            Language::JavaScript => search("node", probe_node),
            Language::Python => self.python().map(|python| Tool {
                executable: python.executable.clone(),
                version: python.version.clone(),
                readable: python.readable.clone(),
            }),
        };
        self.others[language as usize].get_or_init(find).clone()
    }
}

/// With `-v`, gcc tells how it was really started, which sees through wrappers such as ccache.
fn probe_gcc(name: &str, path: &Path) -> Result<Tool, String> {
    let told = ask(path, &["-v"])?;
    let real = after(&told, "COLLECT_GCC=")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let executable = real.unwrap_or_else(|| path.to_owned());
    let number = told
        .lines()
        .find_map(|line| line.split_once(" version ")?.1.split(' ').next());
    let version = format!("{name} {}", number.ok_or("it gave no version")?);
    Ok(Tool {
        readable: installation(&executable),
        executable,
        version,
    })
}

/// The executable is `javac`; the `java` that goes with it lies beside it.
fn probe_jdk(_: &str, path: &Path) -> Result<Tool, String> {
    let by_its_files = || {
        let home = path.canonicalize().ok()?.parent()?.parent()?.to_owned();
        let release = std::fs::read_to_string(home.join("release")).ok()?;
        Some((
            home,
            after(&release, "JAVA_VERSION=")?
                .trim_matches('"')
                .to_owned(),
        ))
    };
    let by_asking = || {
        let told = ask(path, &["-J-XshowSettings:properties", "-version"])?;
        let (home, number) = after(&told, "java.home = ")
            .zip(after(&told, "java.version = "))
            .ok_or("it gave no version")?;
        Ok::<_, String>((
            PathBuf::from(home.trim_end_matches("/jre")),
            number.to_owned(),
        ))
    };
    let (home, number) = by_its_files().map_or_else(by_asking, Ok)?;
    if !home
        .join("bin/java")
        .with_extension(std::env::consts::EXE_EXTENSION)
        .is_file()
    {
        return Err(format!("there is no bin/java in {}", home.display()));
    }
    Ok(Tool {
        executable: home.join("bin/javac"),
        version: format!("Java {number}"),
        readable: vec![home],
    })
}

fn probe_node(_: &str, path: &Path) -> Result<Tool, String> {
    let told = ask(
        path,
        &[
            "-p",
            r"`path=${process.execPath}\nversion=${process.versions.node}`",
        ],
    )?;
    let (real, number) = after(&told, "path=")
        .zip(after(&told, "version="))
        .ok_or("it gave no version")?;
    Ok(Tool {
        executable: real.into(),
        version: format!("Node {number}"),
        readable: installation(Path::new(real)),
    })
}

fn ask(path: &Path, args: &[&str]) -> Result<String, String> {
    let output = Command::new(path)
        .args(args)
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| error.to_string())?;
    let told = format!(
        "{}\n{}",
        String::from_utf8_lossy(&output.stderr),
        String::from_utf8_lossy(&output.stdout)
    );
    if output.status.success() {
        Ok(told)
    } else {
        Err(told.trim().lines().next().unwrap_or("it failed").to_owned())
    }
}

fn after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines()
        .find_map(|line| line.trim().strip_prefix(label))
}

/// A program, and the folders that were installed with it.
pub(super) fn installation(executable: &Path) -> Vec<PathBuf> {
    let mut readable = vec![executable.to_owned()];
    let real = executable.canonicalize().unwrap_or_default();
    let prefix = real
        .parent()
        .filter(|folder| folder.ends_with("bin"))
        .and_then(Path::parent);
    // The system's own are readable anyway, and a home folder's `share` and `lib` hold private things too.
    let is_own = |prefix: &&Path| {
        prefix.parent().is_some()
            && !prefix.ends_with(".local")
            && std::env::home_dir().as_deref() != Some(*prefix)
    };
    for entry in prefix
        .filter(is_own)
        .and_then(|prefix| prefix.read_dir().ok())
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        if ["bin", "lib", "lib64", "libexec", "include", "share"].contains(&&*name)
            || name.contains("-linux-")
        {
            readable.push(entry.path());
        }
    }
    readable
}

/// Skips PATH's relative entries, which would run a file from the submission being graded.
pub(super) fn on_path(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}
