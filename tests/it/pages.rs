//! The staff pages, the feedback pages and the feedback zip.

use std::io::Read;

use serde_json::json;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::grade::{NO_BYE, RIGHT, SPEC, grade, write};
use crate::support::{folder, read, run_in};

const WRONG: &str = "print('Double', 3 * int(input('Number: ')))\nprint('Bye')";
const MORE_ITEMS: &str = "  - {id: style, points: 5, manual: true}
  - {id: no-eval, points: 1, checks: {source: call, where: name == 'eval', at_most: 0, message: Avoid eval.}}
  - {id: big, points: 1, checks: {name: Covert, hidden: true, steps: [{type: 61803}, {expect: Double 123606}]}}
";

fn class() -> TempDir {
    let spec = format!("{SPEC}{MORE_ITEMS}");
    let work = folder(&[
        ("spec.yaml", &*spec),
        ("class/s1/main.py", RIGHT),
        ("class/s2/main.py", NO_BYE),
    ]);
    write(&work, "class/s3/main.py", WRONG);
    write(&work, "class/s10/main.py", &format!("{WRONG}\neval('1')"));
    work
}

#[test]
fn the_index_sorts_and_filters_from_the_keyboard() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let work = class();
    write(&work, "class/s4/a/main.py", RIGHT);
    write(&work, "class/s4/b/main.py", WRONG);
    grade(&work, &[]).exits(0);
    browser.open(work.path().join("out/index.html"));
    assert_eq!(browser.texts("#review + div th"), ["s4"]);
    assert_eq!(
        browser.texts("#checks tbody tr:first-child .number"),
        ["2 of 4", "50%"]
    );
    browser.enter("#students th:nth-child(4) button", "");
    assert_eq!(
        browser.texts("#students tbody th"),
        ["s4", "s10", "s3", "s2", "s1"]
    );
    browser.enter("h3 [data-tag]", "");
    assert_eq!(browser.texts("#students tbody th"), ["s10", "s3"]);
    browser.enter("#clear", "");
    browser.enter("#search", "S1");
    assert_eq!(browser.texts("#count"), ["2 of 5 students"]);
    browser.enter("#students tbody a", "");
    browser.wait_for("document.title == 'Lab 3: s10' && document.readyState == 'complete'");
    assert_eq!(browser.texts(".terminal mark")[..2], ["4", "6"]);
    assert_eq!(browser.texts(".terminal kbd")[0], "2");
    assert_eq!(
        browser.texts(".source > .faulty, .source .finding"),
        [
            "print('Double', 3 * int(input('Number: ')))",
            "✗ Your program printed something other than we expected.",
            "eval('1')",
            "✗ Avoid eval."
        ]
    );
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn pages_fit_a_phone_and_follow_dark_mode() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let work = class();
    write(
        &work,
        "class/s3/main.py",
        &format!("print('{}')\n{WRONG}", "w".repeat(300)),
    );
    grade(&work, &[]).exits(0);
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": false}),
    );
    for page in [
        "index.html",
        "marking.html",
        "review.html",
        "feedback/s3.html",
    ] {
        browser.open(work.path().join("out").join(page));
        assert_eq!(
            browser.value("document.documentElement.scrollWidth <= 360"),
            true,
            "{page}"
        );
        for (media, background) in [
            ("screen", "rgb(20, 24, 29)"),
            ("print", "rgb(255, 255, 255)"),
        ] {
            let dark = json!({"media": media, "features": [{"name": "prefers-color-scheme", "value": "dark"}]});
            browser.call("Emulation.setEmulatedMedia", dark);
            assert_eq!(
                browser.value("getComputedStyle(document.body).backgroundColor"),
                background
            );
        }
    }
}

/// A class from D2L, which gives names.
fn named_class(names: &[&str]) -> TempDir {
    let work = folder(&[("spec.yaml", format!("{SPEC}{MORE_ITEMS}"))]);
    for (name, id) in names.iter().zip(1..) {
        write(
            &work,
            &format!("class/{id}-9 - {name} - Sep 8, 2026 112 PM/main.py"),
            NO_BYE,
        );
    }
    grade(&work, &[]).exits(0);
    work
}

#[test]
fn names_are_found_and_sorted_in_either_order_and_back_keeps_the_view() {
    for mut browser in Browser::each() {
        let work = named_class(&["Zoë Able", "Søren Weiß", "Émile Young"]);
        browser.open(work.path().join("out/index.html"));
        for (order, ids) in [("first", ["3", "2", "1"]), ("last", ["1", "2", "3"])] {
            browser.choose("#order", order);
            let shown = browser.texts("#students tbody th");
            assert!(shown.iter().map(|row| &row[..1]).eq(ids), "{shown:?}");
        }
        for search in ["able, zoe", "Weiss Soren", "émile"] {
            browser.enter("#search", search);
            assert_eq!(browser.texts("#count"), ["1 of 3 students"], "{search}");
        }
        browser.enter("#students tbody a", "");
        browser.wait_for("document.title == 'Lab 3: Émile Young'");
        browser.value("history.back()");
        browser.wait_for("document.querySelector('#count')?.textContent == '1 of 3 students'");
        browser.reload();
        assert_eq!(browser.texts("#students tbody th"), ["3 (Émile Young)"]);
    }
}

#[test]
fn long_names_and_long_rubrics_fit() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let work = named_class(&[&"Wolfeschlegel".repeat(7), "Al Li"]);
    let item = |at| {
        format!(
            "  - {{id: rubric-item-{at}, title: {}, points: 5.25, manual: true}}\n",
            "Long title ".repeat(12)
        )
    };
    write(
        &work,
        "spec.yaml",
        &format!("{SPEC}{}", String::from_iter((0..16).map(item))),
    );
    grade(&work, &[]).exits(0);
    let width = |width: u32| json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", width(360));
    for page in ["feedback/1.html", "marking.html", "index.html"] {
        browser.open(work.path().join("out").join(page));
        assert_eq!(
            browser.value("document.documentElement.scrollWidth <= 360"),
            true,
            "{page}"
        );
    }
    browser.call("Emulation.setDeviceMetricsOverride", width(1280));
    assert_eq!(
        browser.value("students.offsetWidth <= students.parentElement.clientWidth"),
        true
    );
    let bands = [
        "94", "90", "80", "70", "60", "50", "40", "30", "20", "10", "0",
    ];
    assert_eq!(browser.texts(".spread tbody th"), bands);
    browser.open(work.path().join("out/marking.html"));
    assert_eq!(
        browser.texts("#item-title"),
        ["Long title ".repeat(12).trim_end()]
    );
}

#[test]
fn one_crash_is_not_put_under_an_item_that_some_passed() {
    let spec = "program: main.py\nrubric:
  - {id: low, points: 1, checks: {name: One, steps: [{type: 1}, {expect: ok}]}}
  - {id: high, points: 1, checks: {name: Two, steps: [{type: 2}, {expect: ok}]}}\n";
    let crashes_at = |number: u8| format!("print('ok', 1 / (int(input()) - {number}))");
    let work = folder(&[
        ("spec.yaml", spec.to_owned()),
        ("class/a/main.py", crashes_at(1)),
        ("class/b/main.py", crashes_at(2)),
    ]);
    let heading = |check: &str| {
        grade(&work, &[]).exits(0);
        read(work.path().join("out/index.html")).contains(&format!(
            "2 students</button> <span class=\"faint\">{check}<"
        ))
    };
    assert!(heading("in different items"));
    write(&work, "class/a/main.py", &crashes_at(2));
    assert!(heading("high"));
}

#[test]
fn code_is_coloured_in_every_language_and_keeps_its_text() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let files = [
        (
            "A.java",
            "class A { /* a <b>\n\n note */ int f() { return g(\"x<\", 7); } }",
        ),
        (
            "a.c",
            "/* a <b>\n\n note */ int f() { return g(\"x<\", 7); }",
        ),
        (
            "a.cpp",
            "/* a <b>\n\n note */ int f() { return n::g(\"x<\", 7); } ) (",
        ),
        (
            "a.js",
            "/* a <b>\n\n note */ function f() { return o.g(\"x<\", 7); }",
        ),
        ("main.py", "def f():  # a <b>\n\n    return g(\"x<\", 7)"),
    ];
    let work = class();
    files
        .iter()
        .for_each(|(name, text)| write(&work, &format!("class/s/{name}"), text));
    grade(&work, &[]).exits(0);
    browser.open(work.path().join("out/feedback/s.html"));
    for (name, text) in files {
        let mut texts = |part: &str| browser.texts(&format!("[data-file='{name}'] {part}"));
        assert_eq!(texts("> div").join("\n"), text);
        assert_eq!(
            [texts(".f"), texts(".s"), texts(".n")].concat(),
            ["f", "g", "\"x<\"", "7"],
            "{name}"
        );
        assert!(texts(".k").contains(&"return".to_owned()) && texts(".c")[0].ends_with("a <b>"));
    }
}

#[test]
fn a_students_text_stays_text() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let markup = "\"'><img src=x onerror=hit=1><!--<script>";
    let work = folder(&[(
        "spec.yaml",
        format!("{SPEC}  - {{id: style, points: 5, manual: true}}\n"),
    )]);
    let program = format!(
        "# </script></div>{markup}\u{1b}[2J\u{202e}\ninput()\nraise Exception('''</script>{markup} ''')"
    );
    for number in [1, 2] {
        write(
            &work,
            &format!("class/{number}-9 - {markup} - Sep 8, 2026 112 PM/{markup}.py"),
            &program,
        );
    }
    write(
        &work,
        "marks.csv",
        &format!("submission\titem\tscore\tcomment\n1\tstyle\t\t-{markup}\n"),
    );
    assert!(
        !grade(&work, &["--marks", "marks.csv"])
            .exits(0)
            .stdout
            .contains('\u{1b}')
    );
    for page in [
        "index.html",
        "marking.html",
        "review.html",
        "feedback/1.html",
    ] {
        browser.open(work.path().join("out").join(page));
        browser.wait_for(&format!(
            "[...document.querySelectorAll('.finding')].some(it => it.textContent.includes({markup:?}))"
        ));
        assert_eq!(
            browser.value("[document.images.length, typeof hit]"),
            json!([0, "undefined"]),
            "{page}"
        );
        assert!(!browser.texts("main")[0].contains(['\u{1b}', '\u{202e}']));
    }
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn hidden_evidence_waits_for_its_release() {
    let work = class();
    let shows = |text: &str| ["61803", "123606", "Covert"].map(|secret| text.contains(secret));
    for (flags, shown) in [(&[][..], false), (&["--show-hidden"], true), (&[], false)] {
        grade(&work, flags).exits(0);
        let page = read(work.path().join("out/feedback/s3.html"));
        assert_eq!(shows(&page), [shown; 3]);
        assert!(!page.contains("s10") && !page.contains("index.html"));
        let checked = run_in(
            &work,
            &[
                &["check", "spec.yaml", "class/s3", "--format", "html"],
                flags,
            ]
            .concat(),
        );
        assert_eq!(
            shows(&checked.exits(1).says("&#39;Number: &#39;").stdout),
            [shown; 3]
        );
    }
}

#[test]
fn pages_follow_marks_penalties_and_departures() {
    let work = class();
    grade(&work, &[]).exits(0);
    write(&work, "out/feedback/notes.html", "mine");
    write(
        &work,
        "marks.csv",
        "submission,item,score,comment\ns2,style,5,Tidy\ns2,bye,1,\n",
    );
    write(
        &work,
        "times.csv",
        "submission,submitted\ns2,2026-09-09 08:00\n",
    );
    std::fs::remove_dir_all(work.path().join("class/s3")).unwrap();
    grade(
        &work,
        &[
            "--marks",
            "marks.csv",
            "--due",
            "2026-09-08 UTC",
            "--penalty",
            "2",
            "--times",
            "times.csv",
        ],
    );
    let page = read(work.path().join("out/feedback/s2.html"));
    for words in [
        "Score: 14.5/17",
        "Tidy",
        "The checks gave 0.",
        "1 day late",
        "the late penalty is 2",
    ] {
        assert!(page.contains(words), "{words}");
    }
    let exists = ["feedback/s3.html", "staff/s3.js", "feedback/notes.html"]
        .map(|name| work.path().join("out").join(name).exists());
    assert_eq!(exists, [false, false, true]);
}

#[test]
fn the_feedback_zip_has_the_names_that_each_lms_wants() {
    let cases = [
        (
            "401-92 - Zoë Li - Sep 8, 2026 112 PM/main.py",
            "401-92 - Zoë Li - Sep 8, 2026 112 PM/feedback.html",
        ),
        (
            "lizoë_LATE_5501_880123_main.py",
            "lizoë_LATE_5501_880123_feedback.html",
        ),
        (
            "Zoë Li_7731_assignsubmission_file/main.py",
            "Zoë Li_7731_assignsubmission_file/feedback.html",
        ),
    ];
    for (handed_in, handed_back) in cases {
        let work = folder(&[("spec.yaml", SPEC)]);
        for (program, score) in [(NO_BYE, "Score: 8.5/10"), (RIGHT, "Score: 10/10")] {
            write(&work, &format!("class/{handed_in}"), program);
            grade(&work, &[]).exits(0).says("feedback.zip: upload");
            let mut archive = zip::ZipArchive::new(
                std::fs::File::open(work.path().join("out/feedback.zip")).unwrap(),
            )
            .unwrap();
            let mut page = String::new();
            archive
                .by_name(handed_back)
                .unwrap()
                .read_to_string(&mut page)
                .unwrap();
            assert!(archive.len() == 1 && page.contains(score));
        }
    }
}

#[test]
fn the_index_of_2000_students_is_under_5_mb() {
    let work = folder::<&str>(&[]);
    // Without a program each fails every check, which makes the largest rows.
    (0..2_000).for_each(|number| {
        write(
            &work,
            &format!("class/student-number-{number}/notes.txt"),
            "sorry",
        )
    });
    run_in(&work, &["grade", "roster", "class", "--out", "out"])
        .exits(0)
        .says("2000 submissions");
    assert!(read(work.path().join("out/index.html")).len() < 2 << 20);
}
