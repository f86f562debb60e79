//! `gradeline similar`

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::browser::Browser;
use crate::grade::write;
use crate::support::{edited, folder, read, repo, run_in, search_path};

fn pairs(work: impl AsRef<Path>, flags: &[&str]) -> Vec<(String, String, f64)> {
    let json = run_in(
        work,
        &[&["similar", "class", "--format", "json"], flags].concat(),
    )
    .exits(0)
    .graded()
    .0;
    let text = |pair: &serde_json::Value, key| pair[key].as_str().unwrap().to_owned();
    json["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| {
            (
                text(pair, "a"),
                text(pair, "b"),
                pair["score"].as_f64().unwrap(),
            )
        })
        .collect()
}

fn disguised_class(level: &str) -> tempfile::TempDir {
    let work = folder::<&str>(&[]);
    let mut python = Command::new("python3");
    python
        .env("PATH", search_path())
        .current_dir(&work)
        .arg(repo("benches/disguise.py"))
        .args([level, "1", "class"]);
    assert!(python.status().unwrap().success());
    work
}

#[test]
fn disguised_copies_outrank_every_other_pair() {
    for level in ["1", "2"] {
        let all = pairs(disguised_class(level), &["--all"]);
        assert_eq!(all.len(), 54 * 53 / 2);
        assert!(
            all.is_sorted_by(|one, other| one.2 >= other.2)
                && all.iter().all(|pair| (0.0..=1.0).contains(&pair.2))
        );
        assert!(
            all[..10].iter().all(|(a, b, _)| *a == format!("copy-{b}")),
            "{:?}",
            &all[..12]
        );
    }
}

#[test]
fn rewrites_and_syntax_errors_hide_nothing_in_the_other_languages() {
    let body = "int total = 0; for (int i = 0; i < size; i++) { if (cells[i] > limit) { total += cells[i] * 3; } else { limit -= 2; } }
int spread = total % 7; while (spread > 0) { spread--; cells[spread] = limit / total; } return total - spread;";
    let rewritten = "// mine\nint unused = 5; int sum = 0; int k = 0; while (k < size) { if ((limit < cells[k])) sum = sum + cells[k] * 3; else limit = limit - 2; k += 1; }
int w = sum % 7; while (0 < w) { w = w - 1; cells[w] = limit / sum; } return sum - w;";
    let other = "int best = cells[0]; do { size = size / 2; best = best * best + size; } while (size != 1); return limit == best;";
    let function = "int f(int cells[], int size, int limit) { BODY }";
    let java = format!("class A {{ {function} }}");
    for (ending, frame) in [
        ("c", function),
        ("cpp", function),
        ("java", &java),
        ("js", "function f(cells, size, limit) { BODY }"),
    ] {
        let file = |body: &str| {
            frame.replace(
                "BODY",
                &body.replace("int ", if ending == "js" { "let " } else { "int " }),
            )
        };
        let work = folder::<&str>(&[]);
        for (name, text) in [
            ("a", file(body)),
            ("b", file(rewritten) + "\n) oops ("),
            ("c", file(other)),
        ] {
            write(&work, &format!("class/{name}.{ending}"), &text);
        }
        let all = pairs(&work, &["--all"]);
        assert!(
            (&*all[0].0, &*all[0].1) == ("a", "b") && all[0].2 > 0.7 && all[1].2 < 0.3,
            "{ending}: {all:?}"
        );
    }
}

#[test]
fn starter_code_counts_for_nothing_and_an_archive_is_only_compared_against() {
    let [starter, login] =
        ["roster", "login"].map(|name| read(repo(&format!("specs/{name}/solution.py"))));
    let work = folder(&[
        ("starter.py", starter.clone()),
        ("class/a.py", format!("{starter}\nprint(1 + 1)")),
        ("class/b.py", format!("{starter}\nimport os\nos.getcwd()")),
        ("class/c.py", edited(&login, &[("dividend", "top")])),
        ("class/d/notes.txt", "sorry".to_owned()),
        ("2025/x.py", login.clone()),
        ("2025/y.py", login),
    ]);
    assert!(pairs(&work, &[])[0].2 > 0.8);
    let found = pairs(&work, &["--starter", "starter.py", "--archive", "2025"]);
    let names: Vec<_> = found
        .iter()
        .filter(|pair| pair.2 > 0.05)
        .map(|(a, b, _)| format!("{a} {b}"))
        .collect();
    assert_eq!(names, ["c 2025/x", "c 2025/y"]);
    run_in(&work, &["similar", "class"])
        .says("d was not compared")
        .says("a reason to look");
}

#[test]
fn an_odd_shared_comment_counts_and_a_groups_members_are_no_pair() {
    let metadata = "submission_1:\n  :submitters: [{':name': A, ':sid': a}, {':name': B, ':sid': b}]\nsubmission_2:\n  :submitters: [{':name': C, ':sid': c}]";
    let comment = "# chek wether teh anser is allready in the lsit\n";
    let work = folder(&[
        ("class/submission_metadata.yml", metadata),
        ("class/submission_1/a.py", &format!("{comment}print(1)")),
        ("class/submission_2/a.py", &format!("{comment}import os")),
    ]);
    let all = pairs(&work, &["--all"]);
    assert!(
        all.len() == 2 && all.iter().all(|pair| pair.1 == "c" && pair.2 > 0.3),
        "{all:?}"
    );
}

#[test]
fn the_page_marks_matches_side_by_side() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let solution = read(repo("specs/login/solution.py")) + "# <img src=x> </div>\n";
    let work = folder(&[
        ("class/a.py", &solution),
        ("class/<b>.py", &format!("import os\n\n{solution}")),
        ("class/c.py", &solution),
    ]);
    run_in(
        &work,
        &[
            "similar",
            "class",
            "--format",
            "html",
            "--output",
            "page.html",
        ],
    )
    .exits(0);
    browser.open(work.path().join("page.html"));
    assert!(
        browser
            .texts("section p")
            .contains(&"3: <b>, a, c".to_owned())
    );
    browser.enter("details[open] .alike a", "");
    let lines = browser.texts("details[open] .sides :target, details[open] .alike");
    assert!(lines.len() > 20 && lines.iter().all(|line| !line.contains("import os")));
    assert_eq!(
        browser
            .value("[document.querySelectorAll(':target.alike').length, document.images.length]"),
        json!([1, 0])
    );
}
