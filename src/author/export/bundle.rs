//! A copy of a spec that stands alone: in one folder, without its solution, and perhaps without its hidden checks.

use std::sync::LazyLock;

use regex::Regex;

use super::files;
use super::secrets::Secrets;
use crate::feedback;
use crate::outcome::{FORMAT, Points};
use crate::process::{File, Files};
use crate::spec::yaml;
use crate::spec::{
    Check, CheckKind, DEFAULT_NAME, Item, Node, Recording, Reference, References, Source, Spec,
    UnitTests, names_a_built_in, spelt_out,
};

/// Opens every exported spec. One without it is from format 1, which put every key of an expected value in quotes.
const HEADING: &str = "# Written by `gradeline export`.\n";

pub struct Bundle {
    pub files: Files,
    /// Of hidden checks that were left out, and of manual items.
    pub marked_later: Points,
}

pub fn make(
    spec: &Spec,
    references: &References,
    source: &Source,
    keeps_hidden: bool,
) -> Result<Bundle, String> {
    let mut tree = spec.tree.clone();
    let (mut rubric, mut hidden, mut marked_later) = (Vec::new(), Vec::new(), Points::ZERO);
    let mut recordings = Files::new();
    for (written, loaded) in tree.list("rubric").iter().zip(&spec.items) {
        let mut kept = Vec::new();
        for (node, check) in written.list("checks").iter().zip(&loaded.checks) {
            if check.is_secret() && !keeps_hidden {
                hidden.push(node.clone());
                continue;
            }
            // Its name may have come from a path that changes, and seeds are made from names.
            let mut node = node.clone().with("name", Node::text(&check.name));
            let reference = references.of(check);
            if let CheckKind::Tests(tests) = &check.kind {
                if !keeps_hidden {
                    admit_tests(check, tests, reference)?;
                }
                if let Some(helper) = &tests.helper {
                    let files = node
                        .list("files")
                        .iter()
                        .cloned()
                        .chain([Node::text(helper)]);
                    node = node.clone().with("files", Node::List(files.collect()));
                }
            }
            let required =
                names_a_built_in(check).then(|| &spec.units[check.unit].required_built_ins);
            if check.follows_solution()
                || required.is_some()
                || reference.output.get().is_some()
                || reference.refused.is_some()
                || check.report().is_some()
            {
                let path = format!("recorded/{}-{}.json", loaded.id, kept.len() + 1);
                node = node.with("recorded", Node::text(&path));
                recordings.insert(path, recording(check, reference, required)?);
            }
            kept.push(node);
        }
        let shown_points = if keeps_hidden {
            loaded.points
        } else {
            visible_points(loaded)
        };
        marked_later = marked_later
            + if loaded.manual {
                loaded.points
            } else {
                loaded.points - shown_points
            };
        rubric.extend(items(written, loaded, kept, shown_points, spec));
    }
    tree = tree
        .without(&["solution", "samples", "jest"])
        .with("rubric", Node::List(rubric));
    drop_what_only_hidden_checks_use(&mut tree, &hidden, &recordings, source);
    let secrets = Secrets::new(spec, &hidden, source);
    let has_hidden_checks = keeps_hidden && spec.checks().any(|check| check.hidden);
    let mut files = files::gather(&mut tree, has_hidden_checks, &secrets, source)?;
    files.extend(recordings);
    files.insert(
        DEFAULT_NAME.to_owned(),
        File::plain((HEADING.to_owned() + &yaml::write(&tree)).into_bytes()),
    );
    Ok(Bundle {
        files,
        marked_later,
    })
}

/// The error is why students cannot be given this test file.
fn admit_tests(check: &Check, tests: &UnitTests, reference: &Reference) -> Result<(), String> {
    let (name, file) = (
        &tests.file.name,
        check.test_files().zip(check.test_source()),
    );
    if let Some(test) = tests.marked_hidden.first() {
        return Err(format!(
            "`{name}` hides its test {test}, but students would get all of the file; split it in two"
        ));
    }
    match &reference.withheld {
        Some(cause) if file.is_some_and(|(reader, source)| !reader.is_written_out(&source)) => {
            Err(format!(
                "the tests of `{name}` must be listed, to tell their points and which are hidden: {}",
                feedback::sentence(&cause.clone().into())
            ))
        }
        _ => Ok(()),
    }
}

fn recording(
    check: &Check,
    reference: &Reference,
    required_built_ins: Option<&Vec<String>>,
) -> Result<File, String> {
    let nothing = Recording {
        format: FORMAT,
        seed: check.seed,
        ..Recording::default()
    };
    let is_unlisted = check.report().is_some() && reference.withheld.is_some();
    let recorded = reference.recording.clone();
    match (
        recorded.or((!check.follows_solution() && !is_unlisted).then_some(nothing)),
        &reference.withheld,
    ) {
        (Some(mut recording), _) => {
            if check.report().is_some() {
                recording.tests = check.cases.iter().map(UnitTests::name_of).collect();
            }
            recording.refused.clone_from(&reference.refused);
            recording.required_built_ins = required_built_ins.cloned();
            recording.output = reference.output.get().cloned().unwrap_or_default();
            Ok(File::plain(
                serde_json::to_vec(&recording).map_err(|error| error.to_string())?,
            ))
        }
        (None, cause) => {
            let why = cause
                .clone()
                .map(|cause| feedback::sentence(&cause.into()))
                .unwrap_or_default();
            Err(format!(
                "the solution gave no answer for the check \"{}\": {why}",
                check.name
            ))
        }
    }
}

fn visible_points(item: &Item) -> Points {
    let weight = |check: &Check| {
        check
            .cases
            .iter()
            .map(|case| u64::from(check.weight_of(case)))
            .sum::<u64>()
    };
    item.points.share(
        item.checks
            .iter()
            .filter(|check| !check.is_secret())
            .map(weight)
            .sum(),
        item.checks.iter().map(weight).sum(),
    )
}

/// The item, and after it one for the points of its hidden checks.
fn items(
    written: &Node,
    item: &Item,
    kept: Vec<Node>,
    shown_points: Points,
    spec: &Spec,
) -> Vec<Node> {
    let later = || {
        written
            .clone()
            .without(&["checks", "hidden", "hint", "all_or_nothing"])
            .with("manual", true.into())
    };
    if kept.is_empty() {
        return vec![later()];
    }
    let points = |points: Points| Node::from(serde_json::json!(points));
    let shown = written
        .clone()
        .with("checks", Node::List(kept))
        .with("points", points(shown_points));
    if shown_points == item.points {
        return vec![shown];
    }
    let mut ids = (1..).map(|times| item.id.clone() + &"-hidden".repeat(times));
    let id = ids
        .find(|id| {
            spec.items
                .iter()
                .all(|other| !other.id.eq_ignore_ascii_case(id))
        })
        .unwrap_or_default();
    let stake = if item.all_or_nothing {
        ", and failing one loses the whole item"
    } else {
        ""
    };
    let title = Node::text(&format!("{}: hidden checks{stake}", item.title));
    vec![
        shown,
        later()
            .with("id", Node::text(&id))
            .with("title", title)
            .with("points", points(item.points - shown_points)),
    ]
}

/// In a synonym's phrase, it stands for whatever value the check has there.
static CAPTURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{\w*:\w+\}").expect("a valid pattern"));

/// Routines, synonyms and aliases can give away what a hidden check types, expects or calls.
fn drop_what_only_hidden_checks_use(
    tree: &mut Node,
    hidden: &[Node],
    recordings: &Files,
    source: &Source,
) {
    let reach = |parts: Vec<Node>| {
        let (text, routines) = spelt_out(parts, tree, source);
        (letters(&text), routines)
    };
    let helpers = ["routines", "synonyms", "aliases"];
    let (mut shown_text, shown_routines) = reach(vec![tree.clone().without(&helpers)]);
    for file in recordings.values() {
        shown_text += &letters(&String::from_utf8_lossy(&file.bytes));
    }
    let (hidden_text, _) = reach(hidden.to_vec());
    if let Some(Node::Map(routines)) = tree.get_mut("routines") {
        routines.retain(|name, _| shown_routines.contains(name.as_str()));
    }
    for key in ["synonyms", "aliases"] {
        if let Some(Node::Map(entries)) = tree.get_mut(key) {
            entries.retain(|phrase, _| {
                let holds = |text: &str| {
                    let mut parts = CAPTURE.split(phrase.as_str());
                    parts.all(|part| text.contains(&letters(part)))
                };
                holds(&shown_text) || !holds(&hidden_text)
            });
        }
    }
}

/// A synonym also applies to a text with other spaces, punctuation or capitals.
fn letters(text: &str) -> String {
    text.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}
