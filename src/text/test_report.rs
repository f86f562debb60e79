//! Reads the report of any test framework, in JUnit's XML or in TAP.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::{Document, Node};

static TEST_POINT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<before>[^ #].*?)??(?<not>not )?ok\b *(?<number>\d*) *-? *(?<name>(?:\\.|[^#\\])*)(?:#\s*(?<directive>.*))?$";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Passed,
    /// With what the framework said.
    Failed(String),
    /// With the reason. A test that is still to do counts as skipped.
    Skipped(String),
}

/// Each test with its verdict. A name that comes again gets a number. XML that is cut short holds no tests.
pub fn read(report: &str) -> Vec<(String, Verdict)> {
    let mut tests = match report.trim_start().starts_with('<') {
        true => junit(report.trim_start()).unwrap_or_default(),
        false => tap(report),
    };
    let mut counts = HashMap::new();
    for (name, _) in &mut tests {
        let count = counts
            .entry(name.clone())
            .and_modify(|it| *it += 1)
            .or_insert(1);
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
    tests
}

fn junit(report: &str) -> Option<Vec<(String, Verdict)>> {
    let said = |node: Node| {
        let texts =
            [node.attribute("message"), node.text()].map(|it| it.unwrap_or_default().trim());
        // Most frameworks repeat the message at the start of the text.
        let [message, text] = texts;
        if text.contains(message) {
            text.to_owned()
        } else {
            format!("{message}\n{text}")
        }
    };
    let test = |case: Node| {
        let child = |names: &[&str]| {
            case.children()
                .find(|it| names.contains(&it.tag_name().name()))
        };
        let names = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default().trim());
        let name = match names {
            [class, name] if class.is_empty() || name.starts_with(class) => name.to_owned(),
            _ => names.join("."),
        };
        let verdict = match (child(&["failure", "error"]), child(&["skipped"])) {
            (Some(failure), _) => Verdict::Failed(said(failure)),
            (_, Some(skipped)) => Verdict::Skipped(said(skipped)),
            // GoogleTest and CTest mark a test that never ran in this way alone.
            _ if matches!(case.attribute("status"), Some("notrun" | "disabled")) => {
                Verdict::Skipped(String::new())
            }
            _ => Verdict::Passed,
        };
        (name, verdict)
    };
    let document = Document::parse(report).ok()?;
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    Some(cases.map(test).collect())
}

/// Indented lines are a test's own subtests and details.
fn tap(report: &str) -> Vec<(String, Verdict)> {
    let mut tests: Vec<(String, Verdict)> = Vec::new();
    let mut places = HashMap::new();
    for line in report
        .lines()
        .take_while(|line| !line.starts_with("Bail out!"))
    {
        // The program's own output may have left its line unfinished before the next point.
        let is_point = |point: &Captures| {
            point.name("before").is_none() || point["number"].parse() == Ok(tests.len() + 1)
        };
        let Some(point) = TEST_POINT.captures(line.trim_end()).filter(is_point) else {
            let is_detail = line.starts_with([' ', '#']) && !["---", "..."].contains(&line.trim());
            if let (true, Some((_, Verdict::Failed(said)))) = (is_detail, tests.last_mut()) {
                said.extend([line.trim_start_matches([' ', '#']), "\n"]);
            }
            continue;
        };
        let name = match point["name"].trim() {
            "" => format!("test {}", tests.len() + 1),
            name => name.replace(r"\#", "#").replace(r"\\", r"\"),
        };
        let directive = point.name("directive").map_or("", |it| it.as_str());
        let is_left_out = directive
            .get(..4)
            .is_some_and(|word| ["skip", "todo"].contains(&&*word.to_lowercase()));
        let verdict = match point.name("not") {
            _ if is_left_out => Verdict::Skipped(directive.to_owned()),
            Some(_) => Verdict::Failed(String::new()),
            None => Verdict::Passed,
        };
        // Of two lines for one numbered test, one is the program's own output, and that must not undo a failure.
        let key = (point["number"].to_owned(), name.clone());
        match places.get(&key).filter(|_| !key.0.is_empty()) {
            Some(&at) if verdict != Verdict::Passed => tests[at] = (name, verdict),
            Some(_) => {}
            None => {
                places.insert(key, tests.len());
                tests.push((name, verdict));
            }
        }
    }
    tests
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Failed, Passed, Skipped};
    use super::*;

    fn assert_reads(report: &str, wanted: &[(&str, Verdict)]) {
        let wanted = wanted
            .iter()
            .map(|(name, verdict)| ((*name).to_owned(), verdict.clone()));
        assert_eq!(read(report), Vec::from_iter(wanted));
    }

    #[test]
    fn tap_has_a_test_for_each_point_at_the_top() {
        assert_reads(
            "TAP version 14\r\nokay then\r\nok 1 - adds \\#1\r\n    ok 1 - inner\r\nnot ok 2 - halves\r\n# got 3\r\nok 3 # SKIP no disk\r\n\
             not ok 4 - later # TODO\r\nok - halves\r\nBail out!\r\nok 6 - unseen\r\n",
            &[
                ("adds #1", Passed),
                ("halves", Failed("got 3\n".into())),
                ("test 3", Skipped("SKIP no disk".into())),
                ("later", Skipped("TODO".into())),
                ("halves (2)", Passed),
            ],
        );
    }

    #[test]
    fn junit_has_a_test_for_each_case_at_any_depth() {
        let report = r#"<?xml version="1.0"?><testsuites><testsuite><testsuite>
            <testcase classname="Sum" name="adds"><system-out>failure</system-out></testcase>
            <testcase classname="Sum" name="Sum halves"><failure message="got 3">got 3 &amp; not 2</failure></testcase>
            </testsuite><testcase name="throws"><error message="boom"/></testcase>
            <testcase name="later"><skipped/></testcase><testcase name="off" status="notrun"/></testsuite></testsuites>"#;
        assert_reads(
            report,
            &[
                ("Sum.adds", Passed),
                ("Sum halves", Failed("got 3 & not 2".into())),
                ("throws", Failed("boom\n".into())),
                ("later", Skipped(String::new())),
                ("off", Skipped(String::new())),
            ],
        );
        assert_reads(&report[..200], &[]);
    }
}
