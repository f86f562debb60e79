//! Builds a Java program.
//!
//! Only the files that the main one leads to are compiled, each under the name that its public class demands.

use super::outline::Outline;
use crate::fault::{Cause, Fault};
use crate::language::builder::{BuildInput, Builder, words};
use crate::language::diagnostics::compile_error;
use crate::language::paths::{OUTPUT, distance, from_program, stem};
use crate::language::source::extension;
use crate::language::support::CommandLine;
use crate::process::{File, Files};

/// A quick start, and the same behaviour on every machine.
const JVM: &str = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xms32m \
                   -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US -Djava.awt.headless=true \
                   -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Djdk.console=java.base";
/// Joining strings the old way saves each run a good part of its start-up.
const JAVAC: &str =
    "-J-Xmx768m -encoding UTF-8 -g -nowarn -proc:none -Xmaxerrs 5 -XDstringConcat=inline";
const BETWEEN_PATHS: &str = if cfg!(windows) { ";" } else { ":" };
const MAIN: &str = "public static void main(String[] args)";

pub fn build(input: &mut BuildInput) -> Result<CommandLine, Fault> {
    let (tool, files, path) = (input.tool, &*input.files, &*input.sources.main);
    let is_java = |name: &str| name == path || extension(name) == "java";
    let mut all: Vec<_> = files
        .iter()
        .filter(|(name, _)| is_java(name))
        .map(|(name, file)| Outline::of(name, &file.bytes))
        .collect();
    all.sort_by_key(|outline| (distance(path, outline.path), outline.path.len()));
    // The named file may be a class that another one drives.
    let mut starts = all
        .iter()
        .filter(|outline| outline.main_class().is_some())
        .map(|outline| needed(outline, &all));
    let used = starts
        .find(|used| used.iter().any(|outline| outline.path == path))
        .unwrap_or_else(|| needed(&all[0], &all));

    let name_in_build =
        |(index, outline): (usize, &&Outline)| format!("{OUTPUT}/{index}/{}", outline.file_name());
    let names: Vec<_> = used.iter().enumerate().map(name_in_build).collect();
    let jars = || {
        files
            .iter()
            .filter(|(name, _)| name.ends_with(".jar") && !name.contains(BETWEEN_PATHS))
    };
    let mut laid: Files = jars()
        .map(|(name, file)| (name.clone(), file.clone()))
        .collect();
    laid.extend(
        names
            .iter()
            .zip(&used)
            .map(|(name, outline)| (name.clone(), files[outline.path].clone())),
    );
    let classes = format!("{OUTPUT}/classes");
    laid.insert(format!("{classes}/.keep"), File::plain([]));
    let class_path = |from: &str| {
        let parts = [&classes].into_iter().chain(jars().map(|(name, _)| name));
        parts
            .map(|part| from_program(from, part))
            .collect::<Vec<_>>()
            .join(BETWEEN_PATHS)
    };

    let mut command = words([
        &*tool.executable.to_string_lossy(),
        "-d",
        &classes,
        "-cp",
        &class_path(""),
    ]);
    command.extend(JVM.split_whitespace().map(|flag| format!("-J{flag}")));
    command.extend(
        words(JAVAC.split_whitespace())
            .into_iter()
            .chain(names.iter().cloned()),
    );
    let mut builder = Builder::open(laid, input.access, input.sandbox, input.limits)?;
    let step = builder.run(&command, "", &Files::new())?;
    if step.status != 0 {
        let said = names
            .iter()
            .zip(&used)
            .fold(step.said, |said, (name, outline)| {
                said.replace(
                    &name.replace('/', std::path::MAIN_SEPARATOR_STR),
                    outline.path,
                )
            });
        return Err(compile_error(&said, input.sources));
    }
    let main_class = used[0]
        .main_class()
        .ok_or(Cause::NoEntryPoint { declaration: MAIN })?;

    let mut run = words([&*tool.executable.with_file_name("java").to_string_lossy()]);
    run.extend(words(JVM.split_whitespace()));
    run.push(format!("-Xmx{}m", input.heap_megabytes()));
    run.push(format!("-Djava.io.tmpdir={}", from_program(path, OUTPUT)));
    run.extend([
        "-cp".to_owned(),
        format!("{}{BETWEEN_PATHS}.", class_path(path)),
        main_class,
    ]);
    input.sources.renamed = used
        .iter()
        .map(|outline| (outline.file_name(), outline.path.to_owned()))
        .collect();
    input.files.extend(
        builder
            .files()?
            .into_iter()
            .filter(|(name, _)| name.starts_with(&classes)),
    );
    Ok(CommandLine(run))
}

/// `start`, then the files that declare what it uses, and so on.
fn needed<'o, 'a>(start: &'o Outline<'a>, all: &'o [Outline<'a>]) -> Vec<&'o Outline<'a>> {
    let mut used = vec![start];
    let mut next = 0;
    while let Some(&user) = used.get(next) {
        for name in &user.mentions {
            let declares =
                |outline: &&Outline| outline.types.contains(name) && user.can_see(outline);
            if !used.iter().any(declares) {
                used.extend(
                    all.iter()
                        .filter(declares)
                        .min_by_key(|outline| stem(outline.path) != name),
                );
            }
        }
        next += 1;
    }
    used
}
