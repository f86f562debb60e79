//! GitHub Classroom's `autograding.json`.

use serde::Deserialize;
use serde_json::json;

use super::{Case, Imported, assertion, expect, literal, literals, searches, shell_words};
use crate::language::Language;
use crate::spec::Node;
use crate::text::table::number;

const COMPILERS: [&str; 7] = ["gcc", "g++", "cc", "clang", "clang++", "javac", "make"];

#[derive(Deserialize)]
struct Tests {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: Option<String>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    points: Option<serde_json::Value>,
}

pub fn read(text: &str, imported: &mut Imported) -> Result<(), String> {
    let Tests { tests } = serde_json::from_str(text)
        .map_err(|error| format!("this is not an autograding.json ({error}); it should look like {{\"tests\": [{{\"name\": ..., \"run\": ...}}]}}"))?;
    imported.differ("Timeouts are not carried over: a run gets 3 s of processor time, unless you add `limits`. A test without points has 1.");
    for (test, place) in tests.iter().zip(1..) {
        let name = test
            .name
            .clone()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| format!("Test {place}"));
        if let Err(why) = add(&name, test, imported) {
            imported.leave_out(&name, &why);
        }
    }
    Ok(())
}

fn add(name: &str, test: &Test, imported: &mut Imported) -> Result<(), String> {
    let [setup, run, input, output] = [&test.setup, &test.run, &test.input, &test.output]
        .map(|text| text.as_deref().unwrap_or_default());
    let points = test.points.as_ref().map_or(Ok(1.0), |points| {
        points
            .as_f64()
            .map_or_else(|| number(points.as_str().unwrap_or_default()), Ok)
    })?;
    let (run, output) = (run.trim(), output.trim());
    let commands: Vec<_> = [setup, run]
        .iter()
        .flat_map(|line| line.split("&&"))
        .map(shell_words)
        .filter(|words| !words.is_empty())
        .collect();
    let (last, before) = commands
        .split_last()
        .filter(|_| !run.is_empty())
        .ok_or("it has nothing to run")?;
    for words in before {
        match COMPILERS.contains(&&*words[0]) {
            true => imported.differ(
                "gradeline builds the program with its own commands, not with the tests' setup.",
            ),
            false => imported.leave_out(
                name,
                &format!(
                    "its setup `{}` is not run; install what it needs beforehand",
                    words.join(" ")
                ),
            ),
        }
    }
    let Some((program, args)) =
        program_of(last, before).filter(|_| !run.contains(['|', '<', '>', ';', '$']))
    else {
        if !input.is_empty() || !output.is_empty() {
            return Err(format!(
                "`{run}` does more than start one program; write it as steps"
            ));
        }
        imported.differ("A test that is only a command runs among the student's files, which it must trust; see `tests` in the spec reference.");
        imported.add(
            name,
            points,
            Node::map([("command", literal(&format!("{run} || exit 1")))]),
        );
        return Ok(());
    };
    if *imported.program.get_or_insert_with(|| program.clone()) != program {
        return Err(format!(
            "it runs {program}, and a spec grades one program; import it into a spec of its own"
        ));
    }
    let judge = match test
        .comparison
        .as_deref()
        .unwrap_or("included")
        .to_lowercase()
        .as_str()
    {
        "regex" => Some(assertion(
            &searches(output, "u")?.replacen("output", "output | trim", 1),
            &format!("Your program's output should match {output}"),
        )),
        "included" | "contains" | "" => {
            (!output.is_empty()).then(|| expect(output, json!({"exact": true})))
        }
        "exact" => (!output.is_empty() || !input.is_empty())
            .then(|| expect(output, json!({"exact": true, "extra_lines": false}))),
        other => {
            return Err(format!(
                "`{other}` is not a comparison; use included, exact or regex"
            ));
        }
    };
    imported.differ("Text is matched line by line, and never inside a word or a number: `8` is not found in `18`.");
    let steps = judge
        .into_iter()
        .chain([json!({"ends": 0}).into()])
        .collect();
    let keys = Vec::from_iter((!args.is_empty()).then(|| ("args", literals(args))));
    imported.add_case(Case {
        name: name.to_owned(),
        points,
        input: input.to_owned(),
        steps,
        keys,
    });
    Ok(())
}

/// The source file that a command runs, and its arguments. `builds` are the commands before it.
fn program_of<'w>(words: &'w [String], builds: &[Vec<String>]) -> Option<(String, &'w [String])> {
    let is_source =
        |word: &&String| Language::of(word).is_ok() && !word.to_lowercase().contains("test");
    let base = |path: &str| crate::text::base_name(path).to_owned();
    match words {
        [first, file, args @ ..] if Language::run_by(first).is_some() && is_source(&file) => {
            Some((base(file), args))
        }
        [first, class, args @ ..] if first == "java" && !class.starts_with('-') => {
            Some((format!("{}.java", class.rsplit('.').next()?), args))
        }
        [first, args @ ..]
            if first.starts_with("./")
                && !first.ends_with(".sh")
                && !first.contains("test")
                && first != "./gradlew" =>
        {
            let built_from = builds.iter().flatten().chain([first]).find(is_source);
            Some((
                built_from.map_or_else(|| "*.c, *.cpp".to_owned(), |file| base(file)),
                args,
            ))
        }
        _ => None,
    }
}
