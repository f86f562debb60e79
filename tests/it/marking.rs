//! The marking page, in Chromium and in Firefox.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::{Browser, ESCAPE, wait};
use crate::grade::{NO_BYE, RIGHT, SPEC, grade, results, write};
use crate::support::{Ran, folder, read};

/// Three students who each lose `bye`, graded, and an empty folder for marks.
pub fn class() -> TempDir {
    let work = folder(&[(
        "spec.yaml",
        format!("{SPEC}  - {{id: style, points: 10, manual: true}}\n"),
    )]);
    for id in ["s1", "s2", "s3"] {
        write(
            &work,
            &format!("class/{id}/main.py"),
            &format!("{NO_BYE}\n# {id}\n"),
        );
    }
    std::fs::create_dir(work.path().join("marks")).unwrap();
    regrade(&work).exits(0);
    work
}

pub fn regrade(work: &TempDir) -> Ran {
    grade(work, &["--marks", "marks"])
}

pub fn result(work: &TempDir, index: usize) -> Value {
    results(work.path().join("out")).remove(index).0
}

/// What a marker does on the page.
impl Browser {
    pub fn sit_down(&mut self, work: &TempDir, name: &str) {
        self.open(work.path().join("out/marking.html"));
        self.enter("#marker", name);
    }

    pub fn go_to(&mut self, student: &str, item: &str) {
        self.choose("#item", item);
        self.choose("#student", student);
    }

    pub fn mark(&mut self, student: &str, item: &str, score: &str, comment: &str) {
        self.go_to(student, item);
        self.keys(score);
        self.enter("#comment", comment);
    }

    /// Saves over the marker's file in the folder `marks`.
    pub fn save(&mut self, work: &TempDir, name: &str) {
        self.enter("#save", "");
        let name = format!("marks-{name}.csv");
        let saved = self.home.path().join(&name);
        wait("the download", || {
            saved.metadata().is_ok_and(|file| file.len() > 0)
        });
        std::fs::rename(saved, work.path().join("marks").join(name)).unwrap();
    }

    pub fn shown(&mut self, student: &str, item: &str) -> Value {
        self.go_to(student, item);
        json!([self.field("#score"), self.field("#comment")])
    }
}

pub fn in_each_browser(test: fn(&mut Browser, &TempDir)) {
    for mut browser in Browser::each() {
        let work = class();
        browser.sit_down(&work, "Ann");
        test(&mut browser, &work);
        assert_eq!(browser.complaints(), [""; 0]);
    }
}

#[test]
fn a_stale_override_holds_the_student_until_someone_decides() {
    in_each_browser(|browser, work| {
        for id in ["s1", "s2"] {
            browser.mark(id, "bye", "1", "Close");
            browser.mark(id, "style", "7", "=Très \"bien\", but");
        }
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(result(work, 0)["score"], 16.5);
        write(work, "class/s1/main.py", NO_BYE);
        write(work, "class/s2/main.py", RIGHT);
        regrade(work).says("s1: 16.5 → none");

        browser.open(work.path().join("out/index.html"));
        assert_eq!(
            browser.texts("#doubts + div .lines")[..2],
            ["1/1.5 from Ann Close", "7/10 from Ann =Très \"bien\", but"]
        );
        browser.enter("#doubts + div .note:nth-child(2) a", "");
        browser
            .wait_for("document.querySelector('#doubt')?.textContent.includes('Keep 7/10 =Très')");
        // The old mark is kept with one key for one student, and given anew for the other.
        browser.keys("k\n8\n");
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(
            [&result(work, 0)["status"], &result(work, 1)["status"]],
            ["needs-review"; 2]
        );

        browser.reload();
        for (id, key) in [("s1", "k"), ("s2", "x")] {
            browser.go_to(id, "bye");
            browser.keys(key);
        }
        browser.save(work, "Ann");
        assert!(!regrade(work).exits(0).stdout.contains("since changed"));
        assert_eq!(
            [&result(work, 0)["score"], &result(work, 1)["score"]],
            [16.5, 18.0]
        );
        assert_eq!(
            result(work, 0)["items"][2]["comment"],
            "=Très \"bien\", but"
        );
    });
}

#[test]
fn typing_replaces_a_score_and_a_mistyped_one_replaces_nothing() {
    in_each_browser(|browser, work| {
        browser.keys("3\n1\n");
        browser.go_to("s1", "style");
        browser.keys("\n0\n");
        assert_eq!(browser.shown("s2", "style"), json!(["0", ""]));
        for typo in ["11", "a", "4..5"] {
            browser.go_to("s1", "style");
            browser.keys(typo);
            browser.enter("#save", "");
            browser.choose("#student", "s3");
            browser.choose("#item", "bye");
            assert_eq!(
                [browser.field("#student"), browser.field("#item")],
                ["s1", "style"]
            );
            assert!(browser.texts("#problem")[0].starts_with("Give a number from 0 to 10"));
            browser.press(ESCAPE);
            assert_eq!(browser.field("#score"), "3");
        }
        browser.go_to("s2", "style");
        browser.keys("99");
        browser.reload();
        assert_eq!(
            [browser.field("#student"), browser.field("#score")],
            ["s2", "0"]
        );
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(
            [&result(work, 0)["score"], &result(work, 1)["score"]],
            [11.5, 8.5]
        );
    });
}

#[test]
fn the_newest_of_two_tabs_wins_and_a_renamed_folder_keeps_the_marks() {
    in_each_browser(|browser, work| {
        browser.mark("s1", "style", "4", "First");
        browser.go_to("s1", "style");
        browser.new_tab();
        browser.open(work.path().join("out/marking.html"));
        browser.mark("s1", "style", "6", "Second");
        let older = browser.first_tab.clone();
        browser.switch_to(&older);
        browser.wait_for("document.querySelector('#score').value == '6'");
        browser.enter("#score", "");
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(result(work, 0)["score"], 14.5);

        browser.mark("s2", "style", "5", "Saved, not graded");
        browser.save(work, "Ann");
        std::fs::rename(work.path().join("out"), work.path().join("week 3")).unwrap();
        browser.open(work.path().join("week 3/marking.html"));
        assert_eq!(browser.shown("s1", "style"), json!(["6", "Second"]));
        if !browser.shares_storage {
            browser.choose_file("#file", &work.path().join("marks/marks-Ann.csv"));
            browser.sees("#notice", "of the 2 marks in marks-Ann.csv were new");
        }
        assert_eq!(
            browser.shown("s2", "style"),
            json!(["5", "Saved, not graded"])
        );
    });
}

#[test]
fn a_row_taken_out_of_a_file_is_announced() {
    in_each_browser(|browser, work| {
        browser.mark("s1", "bye", "1,5", "");
        browser.mark("s1", "style", "10", "");
        browser.save(work, "Ann");
        regrade(work).says("bye 0 → 1.5 by an override");
        let saved = read(work.path().join("marks/marks-Ann.csv"));
        let rows = saved.lines().filter(|row| !row.contains("bye"));
        write(
            work,
            "marks/marks-Ann.csv",
            &Vec::from_iter(rows).join("\n"),
        );
        regrade(work).says("s1: 20 → 18.5 (bye 1.5 → 0 as its mark no longer counts)");
    });
}

#[test]
fn a_conflict_is_shown_and_settled_with_one_key() {
    in_each_browser(|browser, work| {
        write(
            work,
            "marks/old.csv",
            "submission,item,score,comment\ns1,style,3,Messy\n",
        );
        browser.mark("s1", "style", "9", "Neat");
        browser.save(work, "Ann");
        regrade(work).exits(2).says("several scores");
        browser.reload();
        browser.go_to("s1", "style");
        assert_eq!(
            browser.texts("#doubt button")[..2],
            ["k Keep 9/10 Neat (Ann)", "l Keep 3/10 Messy"]
        );
        browser.keys("l");
        // Browsers number a second download, and the first stays.
        std::fs::rename(
            work.path().join("marks/marks-Ann.csv"),
            work.path().join("marks/z.csv"),
        )
        .unwrap();
        browser.save(work, "Ann");
        regrade(work).exits(0);
        let style = &result(work, 0)["items"][2];
        assert_eq!(
            (&style["score"], &style["comment"]),
            (&json!(3), &json!("Messy"))
        );
    });
}

#[test]
fn comments_are_reused_and_those_on_lines_reach_the_student() {
    in_each_browser(|browser, work| {
        browser.mark("s1", "style", "6", "Name your values");
        browser.keys("a");
        browser.wait_for("document.querySelector('#work .source')?.textContent.includes('# s2')");
        for (line, comment) in [(1, "Dropped"), (2, "<b>Why?</b>")] {
            browser.enter(&format!("#work .source > div:nth-of-type({line})"), "");
            browser.enter("#line-comment", comment);
        }
        browser.enter(".on-line button:last-child", "");
        browser.save(work, "Ann");
        regrade(work).exits(0);
        assert_eq!(result(work, 1)["score"], 14.5);
        browser.open(work.path().join("out/feedback/s2.html"));
        assert_eq!(
            browser.texts(".source > div:has(+ .note), .source .note"),
            ["# s2", "Marker's comment: <b>Why?</b>"]
        );
        assert!(browser.texts("main")[0].contains("Name your values"));

        write(work, "class/s2/main.py", RIGHT);
        regrade(work).says("the comment on main.py:2 of s2");
        assert!(!read(work.path().join("out/feedback/s2.html")).contains("Why?"));
    });
}

#[test]
fn marks_that_a_format_1_page_left_in_the_browser_are_taken_over() {
    in_each_browser(|browser, work| {
        let hash = result(work, 1)["provenance"]["submission_hash"].take();
        let about =
            json!(["s2", "style", format!("v{}", &hash.as_str().unwrap()[..8])]).to_string();
        let stored =
            json!({about: {"score": "4.5", "comment": "Old page", "outOf": 10}}).to_string();
        browser.value(&format!(
            "localStorage.setItem(`gradeline ${{location.pathname}} Lab 3`, {stored:?})"
        ));
        browser.reload();
        assert_eq!(browser.shown("s2", "style"), json!(["4.5", "Old page"]));
    });
}

/// A page that opens its storage too early loses this race in about a third of its loads on a busy machine.
#[test]
fn every_load_of_the_page_has_the_browsers_marks() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let work = class();
    browser.sit_down(&work, "Ann");
    for score in 1..=8 {
        browser.mark("s1", "style", &score.to_string(), "");
        browser.new_tab();
        browser.open(work.path().join("out/marking.html"));
        assert_eq!(browser.field("#marker"), "Ann");
        browser.go_to("s1", "style");
        browser.wait_for(&format!(
            "document.querySelector('#score').value == {score}"
        ));
    }
}

#[test]
fn one_name_in_two_browsers_loses_no_mark() {
    let Some((mut one, mut other)) = Browser::start().zip(Browser::start()) else {
        return;
    };
    let work = class();
    for (browser, score, file) in [(&mut one, "3", "one.csv"), (&mut other, "9", "other.csv")] {
        browser.sit_down(&work, "Ann");
        browser.mark("s1", "style", score, "");
        browser.save(&work, "Ann");
        let marks = work.path().join("marks");
        std::fs::rename(marks.join("marks-Ann.csv"), marks.join(file)).unwrap();
    }
    regrade(&work).exits(2).says("several scores");
    one.reload();
    one.go_to("s1", "style");
    assert_eq!(one.texts("#doubt button")[0], "k Keep 3/10  (Ann)");
    one.keys("k");
    one.save(&work, "Ann");
    regrade(&work).exits(0);
    assert_eq!(result(&work, 0)["items"][2]["score"], 3);
}
