//! The manual's examples work as printed.
//!
//! A fenced block marked `file=NAME` is written to that file. One marked `checks` is graded on the page's own spec
//! and must pass. In a `console` block each `$` line is run, and must print the lines below it.

use std::path::Path;
use std::process::Command;

use crate::support::{folder, has_tool, python_with, read, repo, run_in, shell};

fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read(repo(page));
    let block = |fenced: &str| {
        fenced
            .split_once('\n')
            .map(|(info, body)| (info.to_owned(), format!("{body}\n")))
    };
    text.split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(block)
        .collect()
}

fn follow(page: &str) {
    let work = folder::<&str>(&[]);
    let copy = Command::new("cp")
        .arg("-r")
        .args([repo("specs"), repo("fixtures")])
        .arg(work.path())
        .status();
    assert!(copy.unwrap().success());
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        repo("target/case-tools/pip-numpy-pandas-matplotlib"),
        work.path().join(".venv"),
    )
    .unwrap();
    let mut tried = 0;
    // The pages of the reference share the spec and the program of its first page.
    let shared = page
        .starts_with("docs/spec")
        .then(|| blocks("docs/spec.md"));
    let files = shared
        .into_iter()
        .flatten()
        .filter(|(info, _)| info.contains("file="));
    for (info, body) in files.chain(blocks(page)) {
        if let Some((_, name)) = info.split_once("file=") {
            let path = work.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, body).unwrap();
        } else if info == "yaml checks" {
            let indented: String = body.lines().map(|line| format!("      {line}\n")).collect();
            std::fs::write(
                work.path().join("example.yaml"),
                read(work.path().join("gradeline.yaml")) + &indented,
            )
            .unwrap();
            run_in(&work, &["check", "example.yaml", "--solution"]).exits(0);
            tried += 1;
        } else if info == "console" {
            tried += format!("\n{body}")
                .split("\n$ ")
                .skip(1)
                .map(|example| run(example, work.path()))
                .count();
        }
    }
    assert!(tried > 0, "{page} has no examples");
}

fn run(example: &str, folder: &Path) {
    let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
    let ran = shell(
        folder,
        &format!(
            "PATH=$PATH:{}; {command}",
            repo("target/ci-tools/bin").display()
        ),
    );
    assert!(
        ran.code <= 1 || expected.contains("error"),
        "{command}\n{}",
        ran.stderr
    );
    for line in expected
        .lines()
        .map(|line| line.trim().trim_start_matches("..."))
        .filter(|line| !line.is_empty())
    {
        ran.says(line);
    }
}

#[test]
fn spec_reference() {
    follow("docs/spec.md");
    for page in repo("docs/spec").read_dir().unwrap() {
        follow(&format!(
            "docs/spec/{}",
            page.unwrap().file_name().display()
        ));
    }
}

#[test]
fn tutorial() {
    follow("docs/tutorial.md");
}

#[test]
fn languages() {
    follow("docs/languages.md");
    follow("docs/c.md");
    if has_tool("/usr/include/gtest/gtest.h") {
        follow("docs/c-tests.md");
    }
    follow("docs/commands.md");
    for (tool, page) in [("javac", "docs/java.md"), ("node", "docs/javascript.md")] {
        if has_tool(tool) {
            follow(page);
        }
    }
    follow("docs/feedback.md");
}

#[test]
fn recipes() {
    if python_with("numpy pandas matplotlib").is_some()
        && has_tool(repo("target/ci-tools/bin/ruff").to_str().unwrap())
    {
        follow("docs/recipes.md");
    }
}

#[test]
fn game() {
    follow("docs/game.md");
}

#[test]
fn marks_and_deadlines() {
    follow("docs/marks.md");
    follow("docs/deadlines.md");
}

#[test]
fn ci() {
    follow("docs/ci.md");
}

#[test]
fn authoring() {
    follow("docs/authoring.md");
    follow("docs/import.md");
}

#[test]
fn readme_similarity_and_shards() {
    ["README.md", "docs/similarity.md", "docs/shards.md"]
        .into_iter()
        .for_each(follow);
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    let pages = ["docs", "docs/spec"].map(|name| repo(name).read_dir().unwrap());
    let mut pages = Vec::from_iter(
        pages
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path()),
    );
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    let link = regex::Regex::new(r"\]\(([^)#:]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words
            .replace(
                |letter: char| !letter.is_alphanumeric() && !" -".contains(letter),
                "",
            )
            .replace(' ', "-")
    };
    let mut unlinked = pages.clone();
    for page in pages.iter().chain([&repo("README.md")]) {
        for found in link.captures_iter(&read(page)) {
            let target = if found[1].is_empty() {
                page.clone()
            } else {
                page.with_file_name(&found[1])
            };
            let has = |wanted: regex::Match| {
                read(&target)
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            assert!(
                target.exists() && found.get(2).is_none_or(has),
                "{}: {}",
                page.display(),
                &found[0]
            );
            unlinked.retain(|other| {
                other == page || other.canonicalize().unwrap() != target.canonicalize().unwrap()
            });
        }
    }
    assert!(unlinked.is_empty(), "{unlinked:?}");
}
