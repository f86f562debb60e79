//! The settings of a Kattis problem package, which say how output is judged.

use std::path::Path;

use serde_json::{Value, json};

use super::read_text;
use crate::spec::Node;

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const GROUP_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

pub const INTERACTIVE: &str = "a validator talks to the program, so the files are not its input and output; write the dialog as `steps`";
const CUSTOM: &str = "the problem's own validator judges the output, so an answer file need not be the only right one; write the rule as an `assert`, or as a `command` check";

/// The flags of the default validator at one place in a package.
#[derive(Clone, Default)]
pub struct Validator {
    /// A settings file has shown that this is a Kattis package.
    pub is_declared: bool,
    of_problem: Vec<String>,
    /// Those of the nearest group that has any. They follow the problem's.
    of_group: Vec<String>,
}

impl Validator {
    /// For a folder of a package's `data`, which the settings above it still govern.
    pub fn around(folder: &Path) -> Result<Self, String> {
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let Some(depth) = folder.ancestors().position(|outer| {
            outer.ends_with("data") && outer.with_file_name("problem.yaml").is_file()
        }) else {
            return Ok(Self::default());
        };
        let outer: Vec<_> = folder.ancestors().skip(1).take(depth + 1).collect();
        outer
            .iter()
            .try_rfold(Self::default(), |validator, folder| {
                validator.inside(folder)
            })
    }

    /// The error is why the problem in this folder cannot be imported.
    pub fn inside(&self, folder: &Path) -> Result<Self, String> {
        let mut validator = self.clone();
        let file = folder.join("problem.yaml");
        let problem = settings(&file)?;
        if let Some(problem) = &problem {
            check_kind(problem, &file)?;
            validator = validator.with(problem);
            validator.is_declared = true;
            validator.of_problem = words(problem, "validator_flags");
        }
        let is_default = problem.is_some_and(|it| words(&it, "validation") == ["default"]);
        for own in ["output_validator", "output_validators"].map(|name| folder.join(name)) {
            let mut files = own.read_dir().into_iter().flatten().flatten();
            if !is_default && files.any(|it| !it.file_name().to_string_lossy().starts_with('.')) {
                return Err(refusal(&own, CUSTOM));
            }
        }
        for name in GROUP_FILES {
            if let Some(group) = settings(&folder.join(name))? {
                validator = validator.with(&group);
                validator.is_declared = true;
            }
        }
        Ok(validator)
    }

    /// Under the settings of a group or of one case.
    pub fn with(&self, settings: &Node) -> Self {
        match GROUP_KEYS.iter().find(|key| settings.get(key).is_some()) {
            Some(key) => Self {
                is_declared: true,
                of_problem: self.of_problem.clone(),
                of_group: words(settings, key),
            },
            None => self.clone(),
        }
    }

    /// The flags as options of a `tokens` rule.
    pub fn options(&self) -> Result<Value, String> {
        let mut options = json!({});
        let mut flags = self.of_problem.iter().chain(&self.of_group);
        while let Some(flag) = flags.next() {
            let keys: &[_] = match flag.as_str() {
                "case_sensitive" => &["case_sensitive"],
                "space_change_sensitive" => &["space_sensitive"],
                "float_absolute_tolerance" => &["tolerance"],
                "float_relative_tolerance" => &["relative_tolerance"],
                "float_tolerance" => &["tolerance", "relative_tolerance"],
                _ => {
                    return Err(format!(
                        "the default validator has no flag `{flag}`; correct or remove it"
                    ));
                }
            };
            let value = if flag.starts_with("float") {
                let amount = flags.next().and_then(|amount| amount.parse::<f64>().ok());
                let amount = amount.filter(|amount| amount.is_finite() && *amount >= 0.0);
                json!(
                    amount
                        .ok_or_else(|| format!("`{flag}` has no amount; add one, such as 1e-6"))?
                )
            } else {
                json!(true)
            };
            for key in keys {
                options[key] = value.clone();
            }
        }
        Ok(options)
    }
}

fn check_kind(problem: &Node, file: &Path) -> Result<(), String> {
    let kinds = [words(problem, "type"), words(problem, "validation")].concat();
    let has = |kind: &str| kinds.iter().any(|given| given == kind);
    let is_plain = |kind: &&String| ["default", "pass-fail", "scoring"].contains(&kind.as_str());
    match kinds.iter().find(|kind| !is_plain(kind)) {
        None => Ok(()),
        Some(_) if has("interactive") => Err(refusal(
            file,
            &format!("the problem is interactive: {INTERACTIVE}"),
        )),
        Some(_) if has("custom") => Err(refusal(file, CUSTOM)),
        Some(kind) => Err(refusal(
            file,
            &format!(
                "a `{kind}` problem is not one run from an input to an answer; write its checks by hand"
            ),
        )),
    }
}

pub fn refusal(path: &Path, why: &str) -> String {
    format!("cannot import `{}`: {why}", path.display())
}

/// `None` if there is no such file. One that cannot be read is an error, as it may hold any rule.
pub fn settings(path: &Path) -> Result<Option<Node>, String> {
    if !path.is_file() {
        return Ok(None);
    }
    let text = read_text(path)?;
    if text
        .lines()
        .map(str::trim)
        .all(|line| line.is_empty() || line.starts_with('#'))
    {
        return Ok(Some(Node::map([])));
    }
    Node::parse(&text).map(Some).map_err(|problem| {
        refusal(
            path,
            &format!("it is not valid YAML ({problem}); correct it"),
        )
    })
}

fn words(settings: &Node, key: &str) -> Vec<String> {
    let values = settings.list(key).iter().filter_map(Node::spelling);
    values
        .flat_map(str::split_whitespace)
        .map(str::to_owned)
        .collect()
}
