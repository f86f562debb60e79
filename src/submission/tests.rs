//! Submissions as real folders and zips.

use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::limits::{Budget, MAX_FILES, Room};
use super::*;
use crate::process::File;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_zip(bytes: &[u8]) -> Result<Submission, Error> {
    Submission::open(&folder(&[("work.zip", bytes)]).path().join("work.zip"), &[])
}

fn names(submission: &Submission) -> Vec<&str> {
    submission.files.keys().map(String::as_str).collect()
}

fn holding(files: &[(&str, &str)]) -> Submission {
    let files = files
        .iter()
        .map(|(name, text)| (name.to_string(), File::plain(text.as_bytes())))
        .collect();
    Submission {
        name: String::new(),
        files,
        chosen: None,
        notes: Vec::new(),
        unread: Vec::new(),
    }
}

fn found(wanted: &str, files: &[(&str, &str)]) -> String {
    match holding(files).find_program(&[wanted.to_owned()]) {
        Found::One { path, .. } => path,
        Found::Several(paths) => paths.join(" or "),
        Found::None => String::new(),
    }
}

#[test]
#[cfg(unix)]
fn a_folder_loses_clutter_and_the_spec_silently_and_links_with_a_note() {
    let root = folder(&[
        ("src/a.py", b""),
        (".git/HEAD", b""),
        ("._a.py", b""),
        ("env/pyvenv.cfg", b""),
        ("spec.yaml", b""),
    ]);
    std::os::unix::fs::symlink("src/a.py", root.path().join("link.py")).unwrap();
    let submission = Submission::open(root.path(), &[root.path().join("spec.yaml")]).unwrap();
    assert_eq!(names(&submission), ["src/a.py"]);
    assert_eq!(submission.notes, ["Left out link.py: it is a link."]);
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_to_a_header_or_data_that_was_gathered() {
    let root = folder(&[
        ("outside.txt", b""),
        ("lab/lib/list.h", b"int size();"),
        ("lab/spec.yaml", b""),
    ]);
    let lab = root.path().join("lab");
    for (name, target) in [
        ("list.h", "lib/list.h"),
        ("rubric.txt", "spec.yaml"),
        ("up.txt", "../outside.txt"),
        ("whole.txt", "/lib/list.h"),
    ] {
        std::os::unix::fs::symlink(target, lab.join(name)).unwrap();
    }
    let submission = Submission::open(&lab, &[lab.join("spec.yaml")]).unwrap();
    assert_eq!(names(&submission), ["lib/list.h", "list.h"]);
    assert_eq!(*submission.files["list.h"].bytes, *b"int size();");
    assert_eq!(submission.notes.len(), 3);
}

#[test]
fn a_lone_file_brings_only_what_it_mentions() {
    let root = folder(&[
        ("go.py", b"import util"),
        ("util.py", b"open('data/w.txt')"),
        ("data/w.txt", b""),
        ("til.py", b""),
        ("Photos/a.jpg", b""),
    ]);
    let submission = Submission::open(&root.path().join("go.py"), &[]).unwrap();
    assert_eq!(names(&submission), ["data/w.txt", "go.py", "util.py"]);
    assert_eq!(submission.name, "go");
    assert!(
        matches!(submission.find_program(&["util.py".into()]), Found::One { path, note: Some(_) } if path == "go.py")
    );
    let error = Submission::open(&root.path().join("utli.py"), &[]).unwrap_err();
    assert!(error.to_string().ends_with("util.py?"), "{error}");
}

#[test]
fn zip_names_are_cleaned_and_inner_zips_unpacked() {
    let inner = zipped(&[("a.py", b"")]);
    let mut bytes = zipped(&[
        ("p\\e\u{301}.py", b""),
        ("caf#.py", b""),
        ("__MACOSX/x", b""),
        ("v/pyvenv.cfg", b""),
        ("v/x.py", b""),
        ("p.zip", &inner),
        ("...zip", &inner),
        ("bad.zip", b"?"),
    ]);
    for at in 3..bytes.len() {
        if &bytes[at - 3..=at] == b"caf#" {
            bytes[at] = 0x82;
        }
    }
    let submission = open_zip(&bytes).unwrap();
    assert_eq!(
        names(&submission),
        [".. (2)/a.py", "café.py", "p (2)/a.py", "p/é.py"]
    );
    assert!(submission.notes[1].starts_with("Left out bad.zip: it is damaged"));
}

#[test]
fn bad_zips_are_refused_with_the_cause() {
    let nested = |depth| {
        (1..depth).fold(zipped(&[("a.py", b"")]), |inner, _| {
            zipped(&[("z.zip", &inner)])
        })
    };
    assert_eq!(names(&open_zip(&nested(3)).unwrap()), ["z/z/a.py"]);
    let mut link = ZipWriter::new(Cursor::new(Vec::new()));
    link.add_symlink("a.py", "b.py", SimpleFileOptions::default())
        .unwrap();
    let mut locked = zipped(&[("a.py", b"")]);
    let directory = locked
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    locked[directory + 8] |= 1;
    let many: Vec<String> = (0..=MAX_FILES).map(|n| format!("{n}.py")).collect();
    for (bytes, cause) in [
        (b"text".to_vec(), "not a zip"),
        (zipped(&[("..\\a.py", b"")]), "outside"),
        (zipped(&[("/a.py", b"")]), "outside"),
        (
            zipped(&[("a", b""), ("a/b", b"")]),
            "both a file and a folder",
        ),
        (zipped(&[(&format!("{}a", "d/".repeat(30)), b"")]), "deep"),
        (
            zipped(
                &many
                    .iter()
                    .map(|name| (name.as_str(), &b""[..]))
                    .collect::<Vec<_>>(),
            ),
            "2000 files",
        ),
        (link.finish().unwrap().into_inner(), "link"),
        (locked, "password"),
        (nested(4), "other archives"),
    ] {
        let result = open_zip(&bytes);
        assert!(
            matches!(&result, Err(Error::Refused(why)) if why.contains(cause)),
            "{cause}: {result:?}"
        );
    }
    let large = Cursor::new(zipped(&[("a.py", &[0; 60]), ("b.py", &[0; 60])]));
    assert!(
        archive::zip::read(
            large,
            &mut Budget {
                code: Room {
                    bytes: 100,
                    files: 2
                },
                ..Budget::SUBMISSION
            }
        )
        .unwrap_err()
        .contains("\"b.py\" takes")
    );
}

#[test]
fn the_hash_tells_names_from_contents() {
    assert_ne!(
        holding(&[("ab", "c")]).hash(),
        holding(&[("a", "bc")]).hash()
    );
    assert_eq!(holding(&[]).hash()[..8], *"e3b0c442");
}

#[test]
fn a_program_is_found_under_the_names_people_give_it() {
    for name in [
        "x/wordGame.py",
        "WORDGAME.PY",
        "wordGame (1).py",
        "wordGame-2.py",
        "wordGame_final.py",
        "Copy of wordGame.py",
        "lee_wordgame.py",
        "wordGame.py.txt",
        "wordGame.py.py",
        "word_game.py",
        "wrodGame.py",
    ] {
        assert_eq!(
            found(
                "wordGame.py",
                &[(name, "1"), ("util.py", "2"), ("wordGameTests.py", "3")]
            ),
            name
        );
    }
    assert_eq!(
        found("game.py", &[("game.py", "1"), ("old/game.py", "2")]),
        "game.py"
    );
    assert_eq!(
        found("game.py", &[("hw6.py", "1"), ("test_game.py", "2")]),
        "hw6.py"
    );
    assert_eq!(
        found(
            "game.py",
            &[
                ("gameTest (1).py", "import game"),
                ("gametests.py", "import unittest")
            ]
        ),
        ""
    );
    assert_eq!(
        found("game.py", &[("game-1.py", "1"), ("game-2.py", "2")]),
        "game-1.py or game-2.py"
    );
    assert_eq!(
        found("game.py", &[("game-1.py", "1"), ("game-2.py", "1")]),
        "game-1.py"
    );
}

#[test]
fn drafts_that_each_do_something_are_equally_likely() {
    let drafts = [
        "print('Legs:', 12)",
        "if __name__ == '__main__':\n    print(7)",
        "goats = int(\n    input())",
        "def main():\n    print(7)\n\nmain()",
        "def play():\n    print(7)\nscore = play()",
        "# It's a loop.\rfor n in (1, 2): total = n",
        "while True:\n    pass",
    ];
    for a in drafts {
        for b in drafts.into_iter().filter(|b| *b != a) {
            let files = [("a.py", a), ("b.py", b), ("c.py", "def f(): pass")];
            assert_eq!(found("*.py", &files), "a.py or b.py", "{a}\n\n{b}");
        }
    }
    let files = [
        ("a.js", "console.log(1);"),
        ("b.js", "function main() {}\nmain();"),
    ];
    assert_eq!(found("*.js", &files), "a.js or b.js");
    let files = [("a.py", "def main(): pass"), ("b.py", "def f(): pass")];
    assert_eq!(found("*.py", &files), "a.py or b.py");
}

#[test]
fn a_file_that_only_defines_things_is_no_draft() {
    for other in [
        "\"\"\"Helpers.\nprint(1)\n\"\"\"\nimport math\nfrom os import (\n    path,\n)",
        "@cache\ndef main():\n    print(input())\n\nclass Goat:\n    legs = 4",
        "LEGS: int = 4\nlow, high = 1, 9\nNAMES = dict(\n    a='input()',\n)\n# main()",
        "ask = lambda: input()",
    ] {
        let files = [("a.py", other), ("b.py", "print(12)")];
        assert_eq!(found("*.py", &files), "b.py", "{other}");
    }
    let module = "'use strict';\nconst ask = () => {\n  prompt();\n};\nmodule.exports = { ask };";
    assert_eq!(
        found("*.js", &[("a.js", module), ("b.js", "console.log(1)")]),
        "b.js"
    );
    let files = [("a.c", "/* Used by main(). */"), ("b.c", "int main() {}")];
    assert_eq!(found("*.c", &files), "b.c");
    let files = [("a.py", "print('loaded')"), ("b.py", "import a\nprint(1)")];
    assert_eq!(found("*.py", &files), "b.py");
}

#[test]
fn a_file_named_like_a_test_is_the_program_if_no_other_is() {
    let program = ("test_results.py", "print(max(input().split()))");
    for wanted in ["*.py", "marks.py"] {
        assert_eq!(found(wanted, &[program]), "test_results.py");
        assert_eq!(found(wanted, &[program, ("hw.py", "print(1)")]), "hw.py");
        assert!(found(wanted, &[program, ("hw.py", "# To do")]).contains("test_results.py"));
        assert_eq!(
            found(wanted, &[program, ("test_it.py", "import pytest")]),
            "test_results.py"
        );
    }
    assert_eq!(
        found("*.java", &[("TestScores.java", "void main() {}")]),
        "TestScores.java"
    );
    let files = [("SpeedTest.py", "import unittest"), ("a.py", "print(1)")];
    assert_eq!(found("speedtest.py", &files), "SpeedTest.py");
}

#[test]
fn unit_tests_are_not_taken_for_a_missing_program() {
    for (wanted, name, text) in [
        ("*.py", "test_marks.py", "import os, unittest"),
        ("*.py", "tests.py", "from pytest import raises"),
        (
            "*.py",
            "test_marks.py",
            "def test_best():\n    assert best([1]) == 1",
        ),
        ("*.py", "conftest.py", "x = 1"),
        (
            "marks.py",
            "test_it.py",
            "from marks import best\nprint(best([1]))",
        ),
        (
            "Marks.java",
            "MarksTest.java",
            "import static org.junit.Assert.*;",
        ),
        (
            "*.js",
            "marks.test.js",
            "const test = require('node:test');",
        ),
    ] {
        assert_eq!(found(wanted, &[(name, text)]), "", "{text}");
    }
}

#[test]
fn a_module_is_not_graded_in_place_of_a_program_named_like_a_test() {
    let module = ("stats.py", "def best(marks): return max(marks)");
    let asks = "import stats\nprint(stats.best(input()))";
    assert_eq!(
        found("*.py", &[module, ("test_scores.py", asks)]),
        "stats.py or test_scores.py"
    );
    assert_eq!(
        found("*.py", &[module, ("test_stats.py", asks)]),
        "stats.py"
    );
    assert_eq!(
        found("stats.py", &[module, ("test_scores.py", asks)]),
        "stats.py"
    );
    let tries = "import stats\nprint(stats.best([1]))";
    assert_eq!(found("*.py", &[module, ("tests.py", tries)]), "stats.py");
}

#[test]
fn the_wanted_name_beats_its_drafts() {
    for name in ["farm.py", "Farm.py"] {
        for wanted in [
            &["farm.py".to_owned()][..],
            &["farm.py".into(), "*.py".into()],
        ] {
            let work = holding(&[(name, "print(1)"), ("farm 2.py", "print(input())")]);
            let Found::One { path, note } = work.find_program(wanted) else {
                panic!("{name} is not found for {wanted:?}");
            };
            assert_eq!(path, name);
            assert!(note.unwrap().contains("We also found farm 2.py"));
        }
    }
}

#[test]
fn a_glob_prefers_the_entry_point() {
    assert_eq!(
        found(
            "*.py",
            &[
                ("a.py", "import b"),
                ("b.py", "def main(): pass"),
                ("a_test.py", "import a")
            ]
        ),
        "a.py"
    );
    assert_eq!(
        found("*.py", &[("a.py", "x = 1"), ("b.py", "x = input()")]),
        "b.py"
    );
    assert_eq!(
        found(
            "*.c",
            &[("a.c", "#include \"b.h\""), ("b.c", "int main() {}")]
        ),
        "b.c"
    );
    assert_eq!(
        found("*.py", &[("a.py", "input()"), ("b.py", "x = input()")]),
        "a.py or b.py"
    );
}
