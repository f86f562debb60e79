//! Two markers, resubmissions and regrades in a random order, held to a plain model of who said what. They mark from
//! disk, and at a server that is killed at random.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::grade::{NO_BYE, results, write};
use crate::marking::{class, regrade};
use crate::review_server::Server;

const MARKERS: [&str; 2] = ["Ann", "Bo"];
const STUDENTS: [&str; 2] = ["s1", "s2"];
/// Each item's id, and what the checks give.
const ITEMS: [(&str, Option<f64>); 2] = [("bye", Some(0.0)), ("style", None)];

#[derive(Clone)]
struct Mark {
    step: usize,
    score: f64,
    version: usize,
    /// The steps of the other marker's marks that were on the page.
    seen: BTreeSet<usize>,
}

/// By student and item.
type Marks = BTreeMap<(usize, usize), Mark>;

#[derive(Clone, Default)]
struct State {
    versions: [usize; 2],
    files: [Marks; 2],
}

#[test]
fn no_sequence_loses_a_mark_or_moves_a_score_unannounced() {
    let (Some(chromium), Some(firefox)) = (Browser::start(), Browser::firefox()) else {
        return;
    };
    let mut browsers = [chromium, firefox];
    for seed in 0..3 {
        let work = class();
        // Another title makes it another assignment for the browsers.
        let spec = crate::support::read(work.path().join("spec.yaml"));
        write(
            &work,
            "spec.yaml",
            &spec.replace("Lab 3", &format!("Lab {seed}")),
        );
        std::fs::remove_dir_all(work.path().join("out")).unwrap();
        regrade(&work).exits(0);
        play(seed, &work, &mut browsers);
    }
}

fn play(seed: u64, work: &TempDir, browsers: &mut [Browser; 2]) {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let (mut on_disk, mut graded) = (State::default(), State::default());
    let (mut pages, mut said) = (<[State; 2]>::default(), <[Marks; 2]>::default());
    let mut finals = [None; 2];
    browsers
        .iter_mut()
        .zip(MARKERS)
        .for_each(|(browser, name)| browser.sit_down(work, name));
    const STEPS: usize = 40;
    for step in 1..=STEPS + 3 {
        let [who, student, item] = [(); 3].map(|()| random.random_range(0..2));
        // At the end both save, and the class is graded.
        let (who, action) = match step.checked_sub(STEPS + 1) {
            None => (who, random.random_range(0..10)),
            Some(2) => (0, 9),
            Some(who) => (who, 4),
        };
        let browser = &mut browsers[who];
        match action {
            0..4 => {
                let score = f64::from(random.random_range(0..4)) / 2.0;
                browser.mark(
                    STUDENTS[student],
                    ITEMS[item].0,
                    &score.to_string(),
                    &format!("#{step}."),
                );
                let mut seen = said[who]
                    .remove(&(student, item))
                    .map(|mark| mark.seen)
                    .unwrap_or_default();
                seen.extend(
                    pages[who].files[1 - who]
                        .get(&(student, item))
                        .map(|mark| mark.step),
                );
                let version = pages[who].versions[student];
                said[who].insert(
                    (student, item),
                    Mark {
                        step,
                        score,
                        version,
                        seen,
                    },
                );
            }
            4 | 5 => {
                browser.save(work, MARKERS[who]);
                on_disk.files[who] = said[who].clone();
                pages[who] = graded.clone();
            }
            6 => {
                write(
                    work,
                    &format!("class/{}/main.py", STUDENTS[student]),
                    &format!("{NO_BYE}\n# {step}\n"),
                );
                on_disk.versions[student] = step;
            }
            7 => {
                browser.reload();
                pages[who] = graded.clone();
            }
            _ => {
                graded = on_disk.clone();
                check(
                    work,
                    &graded,
                    &mut finals,
                    &format!("seed {seed}, step {step}"),
                );
            }
        }
    }
}

#[test]
fn no_sequence_at_a_server_that_is_killed_loses_a_mark() {
    let (Some(chromium), Some(firefox)) = (Browser::start(), Browser::firefox()) else {
        return;
    };
    let mut browsers = [chromium, firefox];
    for seed in 0..2 {
        play_at_server(seed, &class(), &mut browsers);
    }
}

/// Each marker sees the other's marks before giving one, so the last mark on an item stands.
fn play_at_server(seed: u64, work: &TempDir, browsers: &mut [Browser; 2]) {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut state = State::default();
    let start = |browsers: &mut [Browser; 2]| {
        let server = Server::start(work);
        for (browser, name) in browsers.iter_mut().zip(MARKERS) {
            browser.visit(&server.page("marking.html"));
            browser.enter("#marker", name);
            browser.sees("#unsaved", "Saved.");
        }
        server
    };
    let mut server = start(browsers);
    for step in 1..=20 {
        let [who, student, item] = [(); 3].map(|()| random.random_range(0..2));
        let score = f64::from(random.random_range(0..4)) / 2.0;
        browsers[who].reload();
        browsers[who].mark(
            STUDENTS[student],
            ITEMS[item].0,
            &score.to_string(),
            &format!("#{step}."),
        );
        let (version, seen) = (state.versions[student], BTreeSet::new());
        state.files[0].insert(
            (student, item),
            Mark {
                step,
                score,
                version,
                seen,
            },
        );
        let when = format!("seed {seed}, step {step}");
        match random.random_range(0..4) {
            // The kill meets the mark on its way, on disk, or half published.
            0 | 1 => {
                std::thread::sleep(std::time::Duration::from_millis(random.random_range(0..40)));
                drop(server);
                server = start(browsers);
            }
            2 => {
                let program = format!("{NO_BYE}\n# {step}\n");
                write(
                    work,
                    &format!("class/{}/main.py", STUDENTS[student]),
                    &program,
                );
                state.versions[student] = step;
                regrade(work).exits(0);
            }
            _ => {}
        }
        browsers[who].sees("#unsaved", "Saved.");
        assert_eq!(server.settle()["problems"], serde_json::json!([]), "{when}");
        compare(work, &state, &when);
    }
}

/// Grades, and sees that each score which moved was announced. `finals` are the last scores in the gradebook.
fn check(work: &TempDir, state: &State, finals: &mut [Option<f64>; 2], when: &str) {
    let summary = regrade(work).stdout;
    for (student, now) in compare(work, state, when).into_iter().enumerate() {
        if let Some(before) =
            std::mem::replace(&mut finals[student], now).filter(|before| Some(*before) != now)
        {
            assert!(
                summary.contains(&format!("{}: {before} → ", STUDENTS[student])),
                "{when}\n{summary}"
            );
        }
    }
}

/// Compares each item with the marks that should stand, and gives the final scores.
fn compare(work: &TempDir, state: &State, when: &str) -> [Option<f64>; 2] {
    let mut finals = [None; 2];
    for (student, result) in results(work.path().join("out")).iter().take(2).enumerate() {
        let mut expected = Some(8.5);
        for (item, (id, automatic)) in ITEMS.into_iter().enumerate() {
            let mut marks: Vec<_> = state
                .files
                .iter()
                .filter_map(|file| file.get(&(student, item)))
                .collect();
            let seen: BTreeSet<_> = marks.iter().flat_map(|mark| mark.seen.clone()).collect();
            marks.retain(|mark| !seen.contains(&mark.step));
            let is_unmarked = marks.is_empty();
            marks.retain(|mark| mark.version == state.versions[student]);
            let agreed = marks
                .first()
                .map(|mark| mark.score)
                .filter(|score| marks.iter().all(|mark| mark.score == *score));
            let comments = agreed.map(|_| {
                Vec::from_iter(marks.iter().map(|mark| format!("#{}.", mark.step))).join("\n")
            });
            assert_eq!(
                result.item(id)["comment"].as_str(),
                comments.as_deref(),
                "{when}"
            );
            expected = expected
                .zip(if is_unmarked { automatic } else { agreed })
                .map(|(sum, score)| sum + score);
        }
        let now = result.0["score"]
            .as_f64()
            .filter(|_| result.0["status"] == "graded");
        assert_eq!(now, expected, "{when}");
        finals[student] = now;
    }
    finals
}
