//! Builds a C or C++ program.
//!
//! The main file is linked alone first. Other files join one by one, likeliest first, only while something is
//! undefined, so an old copy or another exercise in the folder costs nothing.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::fault::Fault;
use crate::language::builder::{BuildInput, Builder, words};
use crate::language::diagnostics::compile_error;
use crate::language::paths::{
    OUTPUT, as_argument, beside, distance, from_program, split_path, stem,
};
use crate::language::source::{extension, text_of};
use crate::language::support::CommandLine;
use crate::process::{File, Files};

pub const CPP_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx"];
const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "hxx", "tpp", "inl"];
/// Of every file that a C or C++ program can be made of.
pub const FAMILY_EXTENSIONS: &[&str] = &[
    "c", "cpp", "cc", "cxx", "h", "hpp", "hh", "hxx", "tpp", "inl",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    C,
    Cpp,
}

impl Flavour {
    fn of(name: &str) -> Option<Self> {
        match &*extension(name) {
            "c" => Some(Self::C),
            other => CPP_EXTENSIONS.contains(&other).then_some(Self::Cpp),
        }
    }
}

/// No optimising and no hardening, which differ between systems and change what a beginner's slips do.
/// With DWARF 5, some versions of `addr2line` put a header's lines in the main file.
const COMPILE: &str = "-c -O0 -gdwarf-4 -g1 -w -fno-stack-protector -U_FORTIFY_SOURCE -ffunction-sections \
                       -fdata-sections -fmax-errors=5 -fdiagnostics-color=never";
/// Of two definitions the earlier counts, which is how the main file's `main` wins.
/// Fixed addresses let the crash reporter name lines.
const LINK: &str = if cfg!(target_os = "linux") {
    "-no-pie -Wl,--allow-multiple-definition,--gc-sections -pthread -lm"
} else if cfg!(windows) {
    "-Wl,--allow-multiple-definition,--gc-sections -lm"
} else {
    "-Wl,-dead_strip -lm"
};

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^\s*#\s*include\s*"([^"\n]+)""#).expect("a valid pattern"));
static MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("a valid pattern"));

struct Project<'a> {
    builder: Builder<'a>,
    compiler: String,
    header_folders: Vec<String>,
    /// Numbered in the order of linking.
    objects: Files,
}

pub fn build(flavour: Flavour, input: &mut BuildInput) -> Result<CommandLine, Fault> {
    let (files, path) = (&*input.files, &*input.sources.main);
    let mut laid = files.clone();
    laid.extend(headers_by_other_names(files));
    let helpers = [
        ("report_crash", include_str!("report_crash.c")),
        ("unbuffer", include_str!("unbuffer.c")),
    ];
    let helpers = &helpers[..1 + usize::from(input.sandbox.is_portable())];
    laid.extend(
        helpers
            .iter()
            .map(|(name, text)| (format!("{OUTPUT}/{name}.c"), File::plain(text.as_bytes()))),
    );
    let folders: BTreeSet<_> = laid
        .keys()
        .filter(|name| is_header(name))
        .map(|name| split_path(name).0)
        .collect();
    let mut header_folders: Vec<_> = folders
        .into_iter()
        .map(|folder| format!("./{folder}"))
        .collect();
    header_folders.sort_by_key(|folder| distance(path, &folder[2..]));
    let builder = Builder::open(laid, input.access, input.sandbox, input.limits)?;
    let compiler = input.tool.executable.display().to_string();
    let mut project = Project {
        builder,
        compiler,
        header_folders,
        objects: Files::new(),
    };

    let failed = |said: &str| compile_error(said, input.sources);
    project
        .compile(path, flavour)?
        .map_err(|said| failed(&said))?;
    helpers
        .iter()
        .try_for_each(|(name, _)| project.add_helper(name, path))?;
    let mut linked = project.link()?;
    let mut first_broken = None;
    for other in others(files, path, flavour) {
        let Err(undefined) = &linked else { break };
        let is_missed = other.has_main == undefined.contains("reference to `main'");
        match project.compile(other.path, other.flavour)? {
            Ok(()) => linked = project.link()?,
            // A later copy must not stand in for the file that the program names.
            Err(said) if other.is_named && is_missed => return Err(failed(&said)),
            Err(said) if is_missed => first_broken = first_broken.or(Some(said)),
            Err(_) => {}
        }
    }
    let program = linked.map_err(|said| failed(&first_broken.unwrap_or(said)))?;
    input.files.insert(program_name(), program);
    Ok(CommandLine(vec![from_program(path, &program_name())]))
}

fn program_name() -> String {
    format!("{OUTPUT}/program{}", std::env::consts::EXE_SUFFIX)
}

impl Project<'_> {
    /// Links in a file of ours, if it compiles here. Without the reporter, a crash lacks only its line.
    fn add_helper(&mut self, name: &str, main: &str) -> Result<(), Fault> {
        let [source, object] = ["c", "o"].map(|ending| format!("{OUTPUT}/{name}.{ending}"));
        let program = format!("-DPROGRAM=\"{}\"", from_program(main, &program_name()));
        let command = words([
            &self.compiler,
            "-c",
            "-w",
            &program,
            "-o",
            &object,
            "-x",
            "c",
            &source,
        ]);
        if let Ok(file) = self.make(&command, &object)? {
            self.objects.insert(object, file);
        }
        Ok(())
    }

    /// The inner error is what the compiler said.
    fn compile(&mut self, path: &str, flavour: Flavour) -> Result<Result<(), String>, Fault> {
        // Each standard refuses some programs that the other accepts.
        let (kind, standards) = match flavour {
            Flavour::C => ("c", ["-std=gnu17", "-std=gnu2x"]),
            _ => ("c++", ["-std=gnu++17", "-std=gnu++20"]),
        };
        let object = format!("{OUTPUT}/{:04}.o", self.objects.len());
        let mut first_said = None;
        for standard in standards {
            let mut command = words([
                &self.compiler,
                standard,
                "-o",
                &object,
                "-x",
                kind,
                &as_argument(path),
            ]);
            command.extend(words(COMPILE.split_whitespace()));
            // From version 14, gcc refuses C that earlier ones only warn about.
            command.extend((flavour == Flavour::C).then(|| "-fpermissive".to_owned()));
            command.extend(
                self.header_folders
                    .iter()
                    .flat_map(|folder| words(["-iquote", folder, "-idirafter", folder])),
            );
            match self.make(&command, &object)? {
                Ok(file) => {
                    self.objects.insert(object, file);
                    return Ok(Ok(()));
                }
                Err(said) => first_said = first_said.or(Some(said)),
            }
        }
        Ok(Err(first_said.unwrap_or_default()))
    }

    fn link(&mut self) -> Result<Result<File, String>, Fault> {
        let mut command = words([&self.compiler, "-o", &program_name()]);
        command.extend(
            self.objects
                .keys()
                .cloned()
                .chain(words(LINK.split_whitespace())),
        );
        self.make(&command, &program_name())
    }

    fn make(&mut self, command: &[String], name: &str) -> Result<Result<File, String>, Fault> {
        let step = self.builder.run(command, "", &self.objects)?;
        let made = if step.status == 0 {
            self.builder.files()?.remove(name)
        } else {
            None
        };
        Ok(made.ok_or(step.said.replace(['‘', '’'], "'")))
    }
}

struct Other<'a> {
    path: &'a str,
    flavour: Flavour,
    has_main: bool,
    /// A header of its name is included.
    is_named: bool,
}

/// The files that the main one may need, likeliest first.
fn others<'a>(files: &'a Files, main: &str, flavour: Flavour) -> Vec<Other<'a>> {
    let mut reached = vec![main];
    let mut named = BTreeSet::new();
    while let Some(name) = reached.pop() {
        for included in includes(&files[name])
            .iter()
            .map(|name| stem(name).to_lowercase())
        {
            if named.insert(included.clone()) {
                let is_meant =
                    |name: &&str| is_c_family(name) && stem(name).to_lowercase() == included;
                reached.extend(files.keys().map(String::as_str).filter(is_meant));
            }
        }
    }
    let other = |(path, file): (&'a String, &File)| {
        let own = Flavour::of(path)
            .filter(|own| (*own == flavour || *own == Flavour::C) && path != main)?;
        let is_named = named.contains(&stem(path).to_lowercase());
        Some(Other {
            path,
            flavour: own,
            has_main: MAIN.is_match(&text_of(file)),
            is_named,
        })
    };
    let mut others: Vec<_> = files.iter().filter_map(other).collect();
    others.sort_by_key(|other| {
        let is_main = stem(other.path).eq_ignore_ascii_case("main");
        (
            !other.is_named,
            other.has_main,
            !is_main,
            distance(main, other.path),
            other.path.len(),
        )
    });
    others
}

fn is_c_family(name: &str) -> bool {
    FAMILY_EXTENSIONS.contains(&&*extension(name))
}

fn is_header(name: &str) -> bool {
    HEADER_EXTENSIONS.contains(&&*extension(name))
}

fn includes(file: &File) -> Vec<String> {
    INCLUDE
        .captures_iter(&text_of(file))
        .map(|found| found[1].to_owned())
        .collect()
}

/// Windows and macOS find `Game.h` under the name `game.h`; here a header of that name passes it on.
fn headers_by_other_names(files: &Files) -> Files {
    let mut added = Files::new();
    for (path, file) in files.iter().filter(|(path, _)| is_c_family(path)) {
        for name in includes(file)
            .into_iter()
            .filter(|name| !files.keys().any(|real| split_path(real).1 == name))
        {
            if let Some(real) = files
                .keys()
                .find(|real| split_path(real).1.eq_ignore_ascii_case(&name))
            {
                let line = format!("#include \"{}\"\n", from_program(path, real));
                added.insert(beside(path, &name), File::plain(line.into_bytes()));
            }
        }
    }
    added
}
