//! Each test gets the verdict under gradeline that its real tool gives it.
//!
//! A course has the instructor's files in its folder. A wrong program is the right one with one edit.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::junit::has_junit;
use crate::support::{
    Ran, check_files, edited, folder, has_tool, python_with, read, repo, search_path,
};

type Verdicts = BTreeMap<String, Value>;

pub const WITH_TOOLS: &str = "gradescope-utils ipython pytest";

struct Course<'a> {
    /// Of its folder in `fixtures/differential`.
    name: &'a str,
    tool: &'a str,
    file: &'a str,
    program: &'a str,
    /// The text that each wrong program has in place of another.
    faults: &'a [(&'a str, &'a str)],
}

fn files_in(folder: &Path) -> Vec<(String, String)> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| {
            (
                path.file_name().unwrap().to_str().unwrap().to_owned(),
                read(&path),
            )
        })
        .collect()
}

fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect()
}

impl Course<'_> {
    fn agrees(&self, python: &str) {
        let place = repo("fixtures/differential");
        let solution = place.join(format!(
            "right-{}",
            self.program.rsplit('.').next().unwrap()
        ));
        let (tests, right) = (files_in(&place.join(self.name)), files_in(&solution));
        let of_right = self.by_real_tool(python, &tests, &right);
        assert!(
            of_right.len() > 3 && !of_right.values().any(|it| it == "failed"),
            "{of_right:?}"
        );
        assert_eq!(
            self.by_gradeline(python, &tests, &right, None),
            of_right,
            "with no solution"
        );
        for fault in self.faults {
            let mut wrong = right.clone();
            let (_, text) = wrong
                .iter_mut()
                .find(|(_, text)| text.contains(fault.0))
                .unwrap();
            *text = edited(text, &[*fault]);
            let real = self.by_real_tool(python, &tests, &wrong);
            assert_ne!(real, of_right, "no test notices {fault:?}");
            assert_eq!(
                self.by_gradeline(python, &tests, &wrong, Some(&solution)),
                real,
                "{fault:?}"
            );
        }
    }

    fn by_real_tool(
        &self,
        python: &str,
        tests: &[(String, String)],
        program: &[(String, String)],
    ) -> Verdicts {
        let work = folder(&[borrowed(tests), borrowed(program)].concat());
        let output = Command::new(python)
            .arg(repo("tests/it/differential/verdicts.py"))
            .args([self.tool, self.file])
            .env("PATH", search_path())
            .current_dir(&work)
            .output();
        Ran::from(output.unwrap()).exits(0);
        serde_json::from_str(&read(work.path().join("verdicts.json"))).unwrap()
    }

    fn by_gradeline(
        &self,
        python: &str,
        tests: &[(String, String)],
        program: &[(String, String)],
        solution: Option<&Path>,
    ) -> Verdicts {
        let mut provided = Vec::from_iter(tests.iter().map(|(name, _)| name));
        provided.retain(|name| ![self.file, "conftest.py"].contains(&name.as_str()));
        let spec = json!({
            "program": self.program,
            "solution": Vec::from_iter(solution),
            "provide": provided,
            "rubric": [{"id": "all", "points": 1, "checks": [{"tests": self.file}]}],
        });
        let (_, graded) = check_files(
            &spec.to_string(),
            &borrowed(program),
            &borrowed(tests),
            &["--python", python],
        );
        let verdict = |case: &Value| {
            let name = case["case"]
                .as_str()
                .unwrap_or_else(|| panic!("{}", graded.findings()));
            let credit = match case["verdict"].as_str() {
                Some("passed") => 1.0,
                _ => case["credit"].as_f64().unwrap_or(0.0),
            };
            let verdict = match self.tool {
                "gradescope" => json!(credit * case["weight"].as_f64().unwrap()),
                _ => case["verdict"].clone(),
            };
            (
                name.trim_start_matches("test: ")
                    .trim_matches('"')
                    .to_owned(),
                verdict,
            )
        };
        graded.item("all")["checks"]
            .as_array()
            .unwrap()
            .iter()
            .map(verdict)
            .collect()
    }
}

const IN_PYTHON: Course = Course {
    name: "",
    tool: "",
    file: "",
    program: "till.py",
    faults: &[
        ("price * count", "price + count"),
        ("raise Empty(\"nothing to take\")", "return None"),
        ("self.items.append(name)", "self.items.apend(name)"),
        ("\"Total:\"", "\"Sum:\""),
    ],
};

#[test]
fn unittest() {
    Course {
        name: "unittest",
        tool: "unittest",
        file: "test_unit.py",
        ..IN_PYTHON
    }
    .agrees("python3");
}

#[test]
fn doctest() {
    Course {
        name: "doctest",
        tool: "doctest",
        file: "examples.txt",
        ..IN_PYTHON
    }
    .agrees("python3");
}

#[test]
fn pytest() {
    let course = Course {
        name: "pytest",
        tool: "pytest",
        file: "test_plain.py",
        ..IN_PYTHON
    };
    if has_tool("/usr/lib/python3/dist-packages/pytest") {
        course.agrees("python3");
    }
    if let Some(newest) = python_with(WITH_TOOLS) {
        course.agrees(&format!("{newest}/bin/python"));
    }
}

#[test]
fn gradescope() {
    if let Some(place) = python_with(WITH_TOOLS) {
        Course {
            name: "gradescope",
            tool: "gradescope",
            file: "test_weighted.py",
            ..IN_PYTHON
        }
        .agrees(&format!("{place}/bin/python"));
    }
}

const IN_JAVA: Course = Course {
    name: "",
    tool: "junit",
    file: "TillTest.java",
    program: "Till.java",
    faults: &[
        ("price * count", "price + count"),
        ("throw new Empty();", "return null;"),
        ("++opened", "opened++"),
    ],
};

#[test]
fn junit_4() {
    if has_junit() {
        Course {
            name: "junit4",
            ..IN_JAVA
        }
        .agrees("python3");
    }
}

#[test]
fn junit_5() {
    if has_junit() {
        Course {
            name: "junit5",
            ..IN_JAVA
        }
        .agrees("python3");
    }
}
