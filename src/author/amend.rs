//! Writes a decision of `review` into the spec's file, and takes it out again.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::record::{Draft, with_check};
use crate::outcome::CheckResult;
use crate::spec::edit::{self, Slot, Step};
use crate::spec::{self, Check, CheckKind, Node, Source, Spec, describe_case};
use crate::text::decode;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    Accept {
        /// Each expected phrase, with the other wording that will do.
        synonyms: Vec<(String, String)>,
        /// The checks that are to compare numbers by value: an item's id, and the check's name.
        #[serde(default)]
        by_value: Vec<(String, String)>,
    },
    /// `check` is YAML for one more entry of the item's `checks`.
    Add { item: String, check: String },
    /// `case` is its title, which stays when other checks come and go.
    Drop {
        item: String,
        case: String,
        #[serde(default)]
        whole: bool,
    },
}

pub struct SpecFile {
    path: PathBuf,
    text: String,
    has_bom: bool,
    seed: u64,
}

impl SpecFile {
    pub fn read(name: &Path, seed: u64) -> Result<Self, String> {
        if let Some(built_in) = spec::built_in(name) {
            return Err(format!(
                "`{built_in}` is built in, and cannot be changed. `gradeline init {built_in}` gives you a copy; grade the class with that"
            ));
        }
        let source = Source::find(name)?;
        let path = source.real_path(&source.main);
        let bytes = std::fs::read(&path)
            .map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
        let decoded = decode(&bytes);
        Ok(Self {
            path: source.shown(&source.main).into(),
            text: decoded.text,
            has_bom: decoded.bom,
            seed,
        })
    }

    /// Gives the lines that it changed, before and after. `None` if the spec says that already.
    pub fn edit(&self, edit: &Edit) -> Result<Option<(String, String)>, String> {
        let tree = self.load(&self.text)?.tree;
        let changed = match edit {
            Edit::Accept { synonyms, by_value } => {
                let spec = self.load(&self.text)?;
                let checks = spec.items.iter().enumerate().flat_map(|(at, item)| {
                    let is_meant =
                        |check: &Check| by_value.contains(&(item.id.clone(), check.name.clone()));
                    let all = item.checks.iter().enumerate();
                    all.filter(move |(_, check)| is_meant(check))
                        .map(move |(check, _)| (at, check))
                });
                let mut checks = checks.collect::<Vec<_>>().into_iter();
                checks
                    .try_fold(self.text.clone(), |text, check| {
                        with_tolerance(text, &tree, check)
                    })
                    .and_then(|text| synonyms.iter().try_fold(text, with_synonym))
            }
            Edit::Add { item, check } => {
                let Node::List(checks) = Node::parse(check)? else {
                    return Err(
                        "the check to add cannot be read; run `gradeline verify --class` again"
                            .to_owned(),
                    );
                };
                let item = position(&self.load(&self.text)?, item)?;
                checks
                    .first()
                    .and_then(|check| with_check(&self.text, &tree, item, check))
            }
            Edit::Drop { item, case, whole } => self.without(item, case, *whole)?,
        };
        let changed = changed.ok_or_else(|| {
            format!("gradeline cannot change that part of `{}`, as when it has an anchor; edit it yourself", self.path.display())
        })?;
        if changed == self.text {
            return Ok(None);
        }
        self.write(&changed)?;
        Ok(Some(difference(&self.text, &changed)))
    }

    /// Undoes an edit, and keeps whatever has been changed elsewhere since.
    pub fn revert(&self, before: &str, after: &str) -> Result<(), String> {
        // A later decision may have added to the end of a line.
        let added = || {
            after
                .lines()
                .filter(|line| !before.contains(line))
                .map(|line| line.trim_end_matches([']', '}']))
        };
        let reverted = self.text.replacen(after, before, 1);
        match self.text.matches(after).count() {
            1 if self.load(&reverted).is_ok() => self.write(&reverted),
            // It was undone by hand, or by a server that was killed before it could say so.
            0 if self.text.contains(before) && added().all(|line| !self.text.contains(line)) => {
                Ok(())
            }
            _ => Err(format!(
                "those lines of `{}` have changed since. Undo the later decisions first, or edit the spec yourself",
                self.path.display()
            )),
        }
    }

    fn without(&self, id: &str, title: &str, whole: bool) -> Result<Option<String>, String> {
        let spec = self.load(&self.text)?;
        let item = position(&spec, id)?;
        let checks = &spec.items[item].checks;
        let cases = checks.iter().enumerate().flat_map(|(at, check)| {
            let is_meant = |case| {
                let result = CheckResult {
                    name: check.name.clone(),
                    case: describe_case(case),
                    ..CheckResult::default()
                };
                result.title_with_case() == title
            };
            check.cases.iter().position(is_meant).map(|case| (at, case))
        });
        let [(at, case)] = cases.collect::<Vec<_>>()[..] else {
            return Err(format!(
                "{id} does not have just one case \"{title}\"; edit the spec yourself"
            ));
        };
        let path = [Step::Key("rubric"), Step::Index(item), Step::Key("checks")];
        if matches!(&checks[at].kind, CheckKind::Tests(tests) if !tests.before_split.is_empty()) {
            return Err(format!(
                "\"{title}\" is a part of a test file; edit that file yourself"
            ));
        }
        let count = checks[at].cases.len();
        if whole || count == 1 {
            return match checks.len() {
                1 => Err(format!(
                    "that is the only check of {id}; give the students marks, or edit the spec yourself"
                )),
                _ => Ok(edit::remove(&self.text, &path, at)),
            };
        }
        let mut table = [&path[..], &[Step::Index(at), Step::Key("each")]].concat();
        let each = spec.tree.list("rubric")[item].list("checks")[at].get("each");
        let rows = match each {
            Some(Node::Map(columns)) if columns.len() == 1 => {
                table.extend(columns.keys().map(|name| Step::Key(name)));
                columns.values().next()
            }
            rows => rows,
        };
        match rows {
            Some(Node::List(rows)) if rows.len() == count => Ok(edit::remove(&self.text, &table, case)),
            _ => Err("that case has no row of its own in the spec; drop the whole check, or edit the spec yourself".to_owned()),
        }
    }

    fn load(&self, text: &str) -> Result<Spec, String> {
        spec::load_text(&self.path, text, self.seed).map_err(|error| error.to_string())
    }

    /// Only a spec that loads takes the place of the old one.
    fn write(&self, text: &str) -> Result<(), String> {
        self.load(text)?;
        let bom = if self.has_bom { "\u{feff}" } else { "" };
        let written = Draft::beside(&self.path, &format!("{bom}{text}")).and_then(Draft::keep);
        written.map_err(|error| format!("cannot write `{}`: {error}", self.path.display()))
    }
}

fn with_synonym(text: String, (phrase, other): &(String, String)) -> Option<String> {
    let (tree, other) = (Node::parse(&text).ok()?, Node::text(other));
    let known = tree.get("synonyms");
    if known.is_some_and(|all| all.list(phrase).contains(&other)) {
        return Some(text);
    }
    let path = [Step::Key("synonyms"), Step::Key(phrase)];
    edit::insert(&text, &path, Slot::Last, &other)
}

/// A tolerance of 0 compares numbers by value. One that the check has already does so too.
fn with_tolerance(text: String, tree: &Node, (item, check): (usize, usize)) -> Option<String> {
    let written = tree.list("rubric").get(item)?.list("checks").get(check)?;
    let has_one = |owner: &Node| {
        owner
            .get("match")
            .is_some_and(|it| it.get("tolerance").is_some())
    };
    if has_one(written) || has_one(tree) {
        return Some(text);
    }
    let path = [
        Step::Key("rubric"),
        Step::Index(item),
        Step::Key("checks"),
        Step::Index(check),
        Step::Key("match"),
        Step::Key("tolerance"),
    ];
    let zero = Node::Scalar {
        spelling: "0".to_owned(),
        value: 0.into(),
    };
    edit::add_key(&text, &path, &zero)
}

fn position(spec: &Spec, id: &str) -> Result<usize, String> {
    let found = spec.items.iter().position(|item| item.id == id);
    found
        .ok_or_else(|| format!("the spec no longer has the item {id}; run `gradeline grade` again"))
}

/// The lines that differ, with as many above them as it takes to find them again.
fn difference(before: &str, after: &str) -> (String, String) {
    let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = |(one, other): &(&&str, &&str)| one == other;
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(same)
        .count();
    let from = |start: usize| {
        (
            old[start..old.len() - tail].concat(),
            new[start..new.len() - tail].concat(),
        )
    };
    let mut wider = (0..head).rev().map(from);
    wider
        .find(|(_, lines)| after.matches(lines).count() == 1)
        .unwrap_or_else(|| from(0))
}
