//! `grade --shard` and `merge`.

use std::collections::BTreeMap;
use std::path::Path;

use tempfile::TempDir;

use crate::grade::{NO_BYE, RIGHT, SPEC, grade, results, write};
use crate::support::{Ran, folder, read, repo, run_in, shell};

fn class() -> TempDir {
    let work = folder(&[
        ("spec.yaml", SPEC),
        (
            "marks.csv",
            "submission,item,score,comment\n103,bye,1,Nearly\n",
        ),
    ]);
    for id in 100..108 {
        let name = format!(
            "class/{id}-7 - Student {id} - Sep {}, 2026 112 PM - main.py",
            id - 95
        );
        write(&work, &name, if id % 2 == 0 { RIGHT } else { NO_BYE });
    }
    work
}

fn shard(work: &TempDir, shard: &str, out: &str, flags: &[&str]) -> Ran {
    run_in(
        work,
        &[
            &[
                "grade",
                "spec.yaml",
                "class",
                "--shard",
                shard,
                "--out",
                out,
            ],
            flags,
        ]
        .concat(),
    )
}

fn merge(work: &TempDir, args: &[&str]) -> Ran {
    run_in(work, &[&["merge", "--out", "merged"], args].concat())
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let inside = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        match std::fs::read(entry.path()) {
            Ok(bytes) => vec![(name, bytes)],
            Err(_) => files(&entry.path())
                .into_iter()
                .map(|(file, bytes)| (format!("{name}/{file}"), bytes))
                .collect(),
        }
    };
    folder
        .read_dir()
        .unwrap()
        .flatten()
        .flat_map(inside)
        .collect()
}

#[test]
fn merged_shards_are_byte_for_byte_one_run() {
    let work = class();
    let flags = [
        "--marks",
        "marks.csv",
        "--due",
        "2026-09-08 23:59 America/Chicago",
        "--penalty",
        "10%",
    ];
    grade(&work, &flags).exits(0);
    let whole = files(&work.path().join("out"));
    assert!(whole.contains_key("feedback.zip") && whole.contains_key("feedback/103.html"));
    // With twelve, some are empty.
    for count in [3, 12] {
        let names: Vec<_> = (1..=count)
            .rev()
            .map(|index| format!("{index}/{count}"))
            .collect();
        names
            .iter()
            .for_each(|name| _ = shard(&work, name, name, &[]).exits(0));
        let args: Vec<_> = names.iter().map(String::as_str).chain(flags).collect();
        merge(&work, &args).exits(0).says("8 submissions from D2L");
        let merged = files(&work.path().join("merged"));
        assert!(merged.keys().eq(whole.keys()));
        let differing = merged.keys().filter(|name| merged[*name] != whole[*name]);
        // A merged folder does not know where the spec and the class are.
        assert_eq!(Vec::from_iter(differing), ["gradeline.json"]);
    }
}

#[test]
fn a_late_submission_moves_nobody_else() {
    let work = class();
    let graded_now = || {
        let ran = [shard(&work, "1/2", "1", &[]), shard(&work, "2/2", "2", &[])];
        ran.map(|ran| {
            ran.stdout.split("; ").nth(1).unwrap()[..1]
                .parse::<usize>()
                .unwrap()
        })
    };
    assert!(matches!(graded_now(), [one @ 1..8, other] if one + other == 8));
    write(
        &work,
        "class/1-7 - Late - Sep 9, 2026 112 PM - main.py",
        RIGHT,
    );
    assert_eq!(graded_now().iter().sum::<usize>(), 1);
    merge(&work, &["1", "2"]).exits(0);
    assert_eq!(results(work.path().join("merged")).len(), 9);
}

#[test]
fn shards_that_are_not_one_whole_run_are_refused() {
    let work = class();
    for (name, out, flags) in [
        ("1/2", "1", &[][..]),
        ("2/2", "2", &[]),
        ("2/3", "third", &[]),
        ("2/2", "seed", &["--seed", "2"]),
    ] {
        shard(&work, name, out, flags).exits(0);
    }
    grade(&work, &[]).exits(0);
    write(&work, "spec.yaml", &SPEC.replace("Bye", "Goodbye"));
    shard(&work, "2/2", "spec", &[]).exits(0);
    write(&work, "spec.yaml", SPEC);
    write(
        &work,
        "class/1-7 - Late - Sep 9, 2026 112 PM - main.py",
        RIGHT,
    );
    shard(&work, "2/2", "later", &[]).exits(0);
    for (folders, why) in [
        (&["1"][..], "1 of 2 shards missing: 2/2"),
        (&["1", "2", "./1"], "overlap: both are shard 1/2"),
        (&["1", "third"], "--shard 1/2 and --shard 2/3"),
        (&["1", "seed"], "different seeds"),
        (&["1", "spec"], "different specs"),
        (&["1", "later"], "different classes"),
        (&["1", "out"], "`out` holds no finished shard"),
        (&["1", "nowhere"], "`nowhere` is not a folder"),
    ] {
        merge(&work, folders).exits(2).says(why);
    }
    assert!(!work.path().join("merged").exists());
    run_in(&work, &["merge", "1", "2", "--out", "2"])
        .exits(2)
        .says("a folder of their own");

    merge(&work, &["1", "2"]).exits(0);
    let before = read(work.path().join("merged/results.jsonl"));
    let stored = work
        .path()
        .join("2/results")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    std::fs::write(stored, "{").unwrap();
    merge(&work, &["1", "2"])
        .exits(2)
        .says("grade shard 2/2 again");
    assert_eq!(read(work.path().join("merged/results.jsonl")), before);
}

#[test]
fn a_wrong_shard_is_explained() {
    let work = class();
    shard(&work, "0/4", "out", &[])
        .exits(2)
        .says("numbered from 1/4 to 4/4");
    shard(&work, "3", "out", &[]).exits(2).says("write I/N");
    shard(&work, "1/2", "out", &["--marks", "marks.csv"])
        .exits(2)
        .says("give them to `gradeline merge`");
}

#[test]
fn the_commands_of_the_github_recipe_grade_the_class() {
    let work = class();
    write(&work, "spec/gradeline.yaml", SPEC);
    shell(&work, "cp \"$(command -v gradeline)\" .").exits(0);
    let recipe: serde_json::Value =
        serde_yaml::from_str(&read(repo("docs/shards/github-matrix.yml"))).unwrap();
    let line = |step: &str| {
        recipe
            .pointer(&format!("/jobs/{step}/run"))
            .unwrap()
            .as_str()
            .unwrap()
    };
    (1..=4).for_each(|index| {
        _ = shell(
            &work,
            &format!("INDEX={index} COUNT=4; {}", line("grade/steps/1")),
        )
        .exits(0)
    });
    shell(&work, line("merge/steps/2"))
        .exits(0)
        .says("8 submissions");
}
