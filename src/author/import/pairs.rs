//! A folder of `.in` files, each with an `.out` or `.ans`, and perhaps Kattis's validator flags.

use std::path::Path;

use serde_json::json;

use super::{Case, Imported, expect, literals, read_text};
use crate::spec::Node;
use crate::submission::Submission;

const MOST_DEPTH: usize = 8;
const SETTINGS: [&str; 3] = ["problem.yaml", "testdata.yaml", "test_group.yaml"];
const FLAG_KEYS: [&str; 3] = [
    "validator_flags",
    "output_validator_flags",
    "output_validator_args",
];

pub fn read(folder: &Path, imported: &mut Imported) -> Result<(), String> {
    imported.differ("Each case is worth 1 point. Punctuation, and unless a flag says otherwise spacing and letter case, cost nothing.");
    read_folder(folder, "", &[], imported)
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    outer_flags: &[String],
    imported: &mut Imported,
) -> Result<(), String> {
    let entries = folder
        .read_dir()
        .map_err(|error| format!("cannot read `{}`: {error}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let settings: Vec<_> = SETTINGS
        .iter()
        .filter_map(|name| settings(&folder.join(name)))
        .collect();
    if settings
        .iter()
        .flat_map(|one| [one.list("validation"), one.list("type")].concat())
        .any(|kind| !matches!(kind.spelling(), Some("default" | "pass-fail" | "scoring")))
    {
        imported.leave_out(
            "problem.yaml",
            "its own validator is not run; the output is compared with the answer",
        );
    }
    let flags = settings
        .iter()
        .find_map(flags_of)
        .unwrap_or_else(|| outer_flags.to_vec());
    let has_ending = |path: &Path, wanted: &str| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case(wanted))
    };
    for path in &paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{prefix}{stem}");
        let beside = |ending| {
            paths
                .iter()
                .find(|other| other.file_stem() == path.file_stem() && has_ending(other, ending))
        };
        if stem.starts_with('.') || stem == "__MACOSX" || has_ending(path, "files") {
        } else if stem.starts_with("output_validator") || stem.starts_with("invalid_") {
            imported.leave_out(&name, "it is not a folder of cases");
        } else if path.is_dir() && prefix.matches('/').count() < MOST_DEPTH {
            read_folder(
                path,
                &if name == "data" {
                    String::new()
                } else {
                    format!("{name}/")
                },
                &flags,
                imported,
            )?;
        } else if has_ending(path, "in") {
            let answer = beside("ans")
                .or(beside("out"))
                .ok_or("it has no .out or .ans beside it".to_owned());
            if let Err(why) =
                answer.and_then(|answer| add_case(&name, path, answer, &flags, imported))
            {
                imported.leave_out(&name, &why);
            }
        } else if (has_ending(path, "out") || has_ending(path, "ans")) && beside("in").is_none() {
            imported.leave_out(&name, "it has no .in beside it");
        }
    }
    Ok(())
}

fn settings(path: &Path) -> Option<Node> {
    Node::parse(&read_text(path).ok()?).ok()
}

fn flags_of(settings: &Node) -> Option<Vec<String>> {
    let given = FLAG_KEYS
        .iter()
        .map(|key| settings.list(key))
        .find(|given| !given.is_empty())?;
    Some(
        given
            .iter()
            .filter_map(Node::spelling)
            .flat_map(str::split_whitespace)
            .map(str::to_owned)
            .collect(),
    )
}

fn add_case(
    name: &str,
    input: &Path,
    answer: &Path,
    flags: &[String],
    imported: &mut Imported,
) -> Result<(), String> {
    let (own, answer) = (
        settings(&input.with_extension("yaml")).unwrap_or(Node::map([])),
        read_text(answer)?,
    );
    let flags = flags_of(&own).unwrap_or_else(|| flags.to_vec());
    let amount = |flag: &str| {
        flags
            .windows(2)
            .find(|pair| pair[0] == flag)
            .and_then(|pair| pair[1].parse::<f64>().ok())
    };
    let mut matching = json!({"extra_lines": false});
    if flags.iter().any(|flag| flag.ends_with("_sensitive")) {
        imported.differ(
            "case_sensitive and space_change_sensitive each make both case and spacing count, but not blank lines.",
        );
        matching["exact"] = true.into();
    }
    let largest = answer
        .split_whitespace()
        .filter_map(|word| word.parse::<f64>().ok())
        .filter(|it| it.is_finite())
        .map(f64::abs)
        .fold(0.0, f64::max);
    let relative = amount("float_relative_tolerance")
        .or(amount("float_tolerance"))
        .map(|share| share * largest);
    if relative.is_some() {
        imported.differ(
            "A relative tolerance became an absolute one, from the largest number in each answer.",
        );
    }
    if let Some(tolerance) = [
        amount("float_absolute_tolerance"),
        amount("float_tolerance"),
        relative,
    ]
    .into_iter()
    .flatten()
    .reduce(f64::max)
    {
        matching["tolerance"] = tolerance.into();
    }
    let steps = vec![expect(&answer, matching), Node::from(json!({"ends": 0}))];
    let mut case = Case {
        name: name.to_owned(),
        points: 1.0,
        input: read_text(input)?,
        steps,
        keys: Vec::new(),
    };
    case.keys.extend(
        name.split('/')
            .any(|part| part == "secret")
            .then(|| ("hidden", true.into())),
    );
    let args: Vec<_> = own
        .list("args")
        .iter()
        .filter_map(Node::spelling)
        .map(str::to_owned)
        .collect();
    case.keys
        .extend((!args.is_empty()).then(|| ("args", literals(&args))));
    if input.with_extension("files").is_dir() {
        let files = Submission::open(&input.with_extension("files"), &[])
            .map_err(|error| error.to_string())?
            .files;
        let place = |file: &String| format!("files/{name}/{file}");
        case.keys.push((
            "files",
            Node::map(
                files
                    .keys()
                    .map(|file| (file.as_str(), Node::text(&place(file)))),
            ),
        ));
        imported.files.extend(
            files
                .iter()
                .map(|(file, content)| (place(file), content.clone())),
        );
    }
    imported.add_case(case);
    Ok(())
}
