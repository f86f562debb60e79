//! The marking page as a marker uses it: keys, reusable comments, other markers' files, and withheld work.

use serde_json::json;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::grade::{NO_BYE, RIGHT, write};
use crate::marking::{class, in_each_browser, regrade, result};
use crate::support::read;

fn in_chromium(prepare: fn(&TempDir), test: fn(&mut Browser, &TempDir)) {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let work = class();
    prepare(&work);
    regrade(&work).exits(0);
    browser.sit_down(&work, "Ann");
    test(&mut browser, &work);
    assert_eq!(browser.complaints(), [""; 0]);
}

fn styles(work: &TempDir) -> [serde_json::Value; 3] {
    [0, 1, 2].map(|student| result(work, student)["items"][2]["score"].take())
}

#[test]
fn letters_keep_their_meaning_when_a_score_is_corrected() {
    in_chromium(
        |_| (),
        |browser, _| {
            browser.mark("s1", "style", "10", "Good");
            browser.mark("s2", "style", "7", "Long lines");
            browser.mark("s3", "style", "4", "No names");
            browser.go_to("s1", "style");
            browser.keys("2\n");
            assert_eq!(
                browser.texts("#reuse [aria-pressed]"),
                ["a −0 Good", "b −3 Long lines", "c −6 No names"]
            );
            browser.keys("ba\n");
            assert_eq!(browser.shown("s2", "style"), json!(["10", "Good"]));
            assert_eq!(browser.shown("s1", "style"), json!(["2", "Good"]));
        },
    );
}

#[test]
fn deductions_add_up_and_a_change_reaches_all_who_have_them() {
    in_each_browser(|browser, work| {
        browser.mark("s1", "style", "7", "Long lines");
        browser.mark("s2", "style", "2", "No names");
        browser.keys("ab\n");
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(styles(work), [7, 2, 0]);

        browser.reload();
        browser.go_to("s1", "style");
        browser.keys("B");
        assert_eq!(
            browser.texts("#edit-count"),
            ["This changes it for 2 students."]
        );
        browser.keys("1,5");
        browser.enter("#edit-comment", "Poor names");
        assert_eq!(
            browser.shown("s3", "style"),
            json!(["5.5", "Long lines\nPoor names"])
        );
        browser.save(work, "Ann");
        regrade(work).exits(0).says("s3: 8.5 → 14");
        assert_eq!(styles(work), [json!(7), json!(8.5), json!(5.5)]);
        assert!(read(work.path().join("out/feedback/s2.html")).contains("Poor names"));

        browser.go_to("s1", "style");
        browser.keys("A");
        browser.enter("#edit-remove", "");
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(styles(work), [json!(10), json!(8.5), json!(8.5)]);
    });
}

#[test]
fn an_id_that_is_typed_into_the_list_is_no_score() {
    in_chromium(
        |work| {
            for id in ["s05", "s06", "s07"] {
                write(work, &format!("class/{id}/main.py"), RIGHT);
            }
        },
        |browser, _| {
            browser.go_to("s3", "style");
            browser.enter("#student", "s07");
            assert_eq!(browser.field("#student"), "s07");
            assert_eq!(browser.texts("#progress"), ["0 of 6 have a score"]);
            browser.keys("8\n");
            assert_eq!(browser.shown("s07", "style"), json!(["8", ""]));
        },
    );
}

#[test]
fn typing_after_a_click_replaces_the_score() {
    in_chromium(
        |_| (),
        |browser, _| {
            browser.mark("s1", "style", "1", "");
            browser.go_to("s1", "style");
            browser.click("#score");
            browser.keys("0\n");
            assert_eq!(browser.shown("s1", "style"), json!(["0", ""]));
        },
    );
}

#[test]
fn a_change_to_an_opened_files_mark_replaces_it() {
    let Some(mut lead) = Browser::start() else {
        return;
    };
    let work = class();
    lead.open(work.path().join("out/marking.html"));
    for (name, student) in [("Ann", "s1"), ("Bo", "s2")] {
        let mut browser = Browser::start().unwrap();
        browser.sit_down(&work, name);
        browser.mark(student, "style", "3", "");
        browser.save(&work, name);
        lead.choose_file(
            "#file",
            &work.path().join(format!("marks/marks-{name}.csv")),
        );
        lead.sees("#notice", &format!("1 of the 1 marks in marks-{name}.csv"));
    }
    assert_eq!(lead.field("#marker"), "");
    lead.enter("#marker", "Cy");
    lead.go_to("s2", "style");
    lead.sees("#so-far", "Marked by Bo. A change here replaces that.");
    lead.keys("9\n");
    assert_eq!(lead.shown("s2", "style"), json!(["9", ""]));
    lead.save(&work, "Cy");
    regrade(&work).exits(0);
    assert_eq!(styles(&work), [json!(3), json!(9), json!(null)]);
}

#[test]
fn another_classs_file_is_named_as_such() {
    in_chromium(
        |_| (),
        |browser, work| {
            browser.mark("s1", "style", "3", "");
            browser.save(work, "Ann");
            let other = class();
            write(
                &other,
                "spec.yaml",
                &read(other.path().join("spec.yaml")).replace("Lab 3", "Lab 4"),
            );
            write(&other, "class/s1/main.py", RIGHT);
            regrade(&other).exits(0);
            browser.open(other.path().join("out/marking.html"));
            let file = work.path().join("marks/marks-Ann.csv");
            browser.choose_file("#file", &file);
            browser.sees("#problem", "is for another class or assignment, “Lab 3”");
            assert_eq!(browser.texts("#progress"), ["0 of 3 have a score"]);
            write(&other, "marks/a.csv", &read(file));
            regrade(&other).says("a.csv was saved for \"Lab 3\"");
        },
    );
}

#[test]
fn an_override_that_is_deleted_from_its_file_stays_gone() {
    in_each_browser(|browser, work| {
        browser.mark("s1", "bye", "1.5", "");
        browser.save(work, "Ann");
        let saved = read(work.path().join("marks/marks-Ann.csv"));
        write(work, "marks/marks-Ann.csv", saved.lines().next().unwrap());
        regrade(work).exits(0);
        // Neither the open page nor a later file brings it back.
        for student in ["s2", "s3"] {
            browser.mark(student, "style", "5", "");
            browser.save(work, "Ann");
            regrade(work).exits(0);
            assert_eq!(result(work, 0)["items"][1]["score"], 0);
            browser.reload();
        }
        assert_eq!(styles(work), [json!(null), json!(5), json!(5)]);
    });
}

/// `s1` has two programs.
fn with_withheld_work(work: &TempDir) {
    std::fs::remove_file(work.path().join("class/s1/main.py")).unwrap();
    write(work, "class/s1/a/main.py", RIGHT);
    write(work, "class/s1/b/main.py", NO_BYE);
}

#[test]
fn enter_marks_opens_the_first_manual_item() {
    in_chromium(with_withheld_work, |browser, work| {
        browser.open(work.path().join("out/index.html"));
        browser.enter("nav a[href='marking.html']", "");
        browser.sees("#item-title", "style");
        assert_eq!(browser.texts("#waiting button"), ["sum", "bye"]);
    });
}

#[test]
fn a_student_has_a_score_once_every_item_says_so() {
    in_chromium(
        |work| {
            // One item is withheld, and so the other's lost points are in doubt too.
            let unclear = "  - {id: leap, points: 2, checks: {compare: answers, each: {n: [4, 5, 8, 9]}, steps: {type: '${n}'}}}\n";
            let spec = read(work.path().join("spec.yaml"));
            write(
                work,
                "spec.yaml",
                &format!("solution: solution.py\n{spec}{unclear}"),
            );
            let program = |no: &str| {
                format!(
                    "n = int(input())\nprint('Double', 2 * n)\nprint('{no}' if n % 4 else 'Leap year')\n"
                )
            };
            write(
                work,
                "solution.py",
                &(program("Not a leap year") + "print('Bye')"),
            );
            write(work, "class/s1/main.py", &program("Ordinary"));
        },
        |browser, work| {
            assert_eq!(result(work, 0)["status"], "needs-review");
            let mut marked = Vec::new();
            for item in ["sum", "bye", "style", "leap"] {
                browser.go_to("s1", item);
                while browser.texts("#progress") != ["3 of 3 have a score"] {
                    browser.enter("#unmarked", "");
                    marked.push(json!([browser.field("#student"), item]));
                    browser.keys("1\n");
                }
            }
            assert!(marked.contains(&json!(["s1", "bye"])), "{marked:?}");
            browser.save(work, "Ann");
            regrade(work).exits(0);
            assert_eq!(
                [&result(work, 0)["status"], &result(work, 0)["score"]],
                [&json!("graded"), &json!(11.5)]
            );
        },
    );
}

#[test]
fn the_summary_and_the_feedback_agree_with_a_settled_score() {
    in_chromium(with_withheld_work, |browser, work| {
        for (item, score) in [("sum", "8.5"), ("bye", "1.5"), ("style", "10")] {
            browser.mark("s1", item, score, "");
        }
        browser.save(work, "Ann");
        let summary = regrade(work).stdout;
        assert!(
            !summary.contains("earns 0") && !summary.contains("Needs review"),
            "{summary}"
        );
        assert!(read(work.path().join("out/gradebook.csv")).contains("s1,,graded,20,"));
        browser.open(work.path().join("out/feedback/s1.html"));
        let page = browser.texts("main").remove(0);
        assert!(
            page.contains("Score: 20/20") && !page.contains("Remove"),
            "{page}"
        );
    });
}

#[test]
fn a_laptop_shows_the_code_beside_four_reusable_comments() {
    in_chromium(
        |work| {
            write(
                work,
                "class/s3/main.py",
                &format!("{NO_BYE}{}", "\n# More".repeat(40)),
            )
        },
        |browser, _| {
            let laptop =
                json!({"width": 1366, "height": 640, "deviceScaleFactor": 1, "mobile": false});
            browser.call("Emulation.setDeviceMetricsOverride", laptop);
            for score in ["1", "2", "3", "4"] {
                browser.mark(
                    "s2",
                    "style",
                    score,
                    &format!("A comment of the usual length, which says what to do better {score}"),
                );
            }
            browser.sees("#work .source", "# More");
            let in_view = |selector: &str| {
                format!(
                    "[...document.querySelectorAll({selector:?})].filter(it => it.getBoundingClientRect().bottom <= 640).length"
                )
            };
            assert!(browser.value(&in_view("#work .source > div")).as_u64() >= Some(20));
            assert_eq!(browser.value(&in_view("#reuse > div")), 4);
        },
    );
}

#[test]
fn comments_on_the_whole_work_and_on_earlier_work_are_shown() {
    in_chromium(
        |work| {
            let rows = "s1,,,Well done,\ns2,,,Why?,main.py:2\n";
            write(
                work,
                "marks/old.csv",
                &format!("submission,item,score,comment,code_line\n{rows}"),
            );
        },
        |browser, work| {
            browser.go_to("s1", "style");
            assert_eq!(browser.field("#overall"), "Well done");
            browser.focus("#overall");
            browser.keys("Very well done");
            browser.save(work, "Ann");
            write(work, "class/s2/main.py", RIGHT);
            regrade(work).exits(0);
            assert_eq!(result(work, 0)["comment"], "Very well done");
            browser.open(work.path().join("out/index.html"));
            assert_eq!(
                browser.texts("#doubts + div a, #doubts + div .lines"),
                ["s2, main.py:2", "Why?"]
            );
        },
    );
}
