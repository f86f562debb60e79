//! The sample classes get the marks that their labels give.

use serde_json::Value;

use crate::support::{Graded, Ran, check, gradeline, has_tool, read, repo};

/// Each disagreement between a result and its label. Items that a label leaves out get full marks.
pub fn disagreements(name: &str, label: &Value, graded: &Graded) -> Vec<String> {
    let disagreement = |item: &Value| {
        let id = item["id"].as_str().unwrap();
        let share = item["score"].as_f64().map(|score| score / item["max_score"].as_f64().unwrap());
        let wanted = label["marks"][id].as_str().unwrap_or("full");
        let agrees = match (wanted, share) {
            ("any", _) => true,
            (_, None) => item["status"] == "manual",
            ("full", Some(share)) => share == 1.0,
            ("partial", Some(share)) => 0.0 < share && share < 1.0,
            ("zero", Some(share)) => share == 0.0,
            ("lost", Some(share)) => share < 1.0,
            _ => panic!("unknown label {wanted}"),
        };
        (!agrees).then(|| format!("{name} {id}: wanted {wanted}, got {share:?}\n{}", graded.findings()))
    };
    graded.items().iter().filter_map(disagreement).collect()
}

pub fn labels(class: &str) -> serde_json::Map<String, Value> {
    serde_json::from_str(&read(repo(&format!("fixtures/classes/{class}/labels.json")))).unwrap()
}

fn agrees(spec: &str, class: &str, size: usize) {
    let labels = labels(class);
    assert_eq!(labels.len(), size);
    let graded = |name| check(spec, repo(&format!("fixtures/classes/{class}/submissions/{name}")));
    let wrong: Vec<_> = labels.iter().flat_map(|(name, label)| disagreements(name, label, &graded(name))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn mindnumber() {
    agrees("mindnumber", "mindnumber", 44);
}

#[test]
fn a_forked_python_gives_the_same_marks_and_transcripts_as_a_new_one() {
    for name in labels("mindnumber").keys().step_by(3) {
        let path = repo(&format!("fixtures/classes/mindnumber/submissions/{name}"));
        let mut cold = gradeline();
        cold.env("GRADELINE_COLD_START", "1").args(["check", "mindnumber", "--format", "json"]).arg(&path);
        assert!(Ran::from(cold.output().unwrap()).graded() == check("mindnumber", &path), "{name}");
    }
}

#[test]
fn roster() {
    agrees("roster", "roster", 20);
}

#[test]
fn login() {
    agrees("login", "login", 20);
}

#[test]
fn mindnumber_ports() {
    if ["gcc", "g++", "javac", "node"].into_iter().all(has_tool) {
        agrees("mindnumber-dialog", "mindnumber-ports", 8);
    }
}
