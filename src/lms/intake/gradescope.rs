//! Gradescope: a `submission_<id>` folder for each submission, and one file that says whose they are.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use jiff::Timestamp;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{ClassList, Student, Work, nobodys};
use crate::submission::{Download, Entry};
use crate::text::decode_output;

pub const METADATA: &str = "submission_metadata.yml";
const MAX_LINE_BYTES: u64 = 64 << 10;

#[derive(Default, Deserialize)]
struct Record {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Default, Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

pub fn id_of(name: &str) -> Option<&str> {
    name.strip_prefix("submission_")
        .filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The submitters and times of every document, as one document.
///
/// Test output makes the file too large to parse whole. It is indented further than the keys looked for here.
fn without_results(source: &mut dyn Read) -> io::Result<String> {
    let mut source = BufReader::new(source);
    let (mut kept, mut bytes) = (String::new(), Vec::new());
    let (mut field_indent, mut keeping) = (None, false);
    while source
        .by_ref()
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut bytes)?
        > 0
    {
        if !bytes.ends_with(b"\n") {
            source.skip_until(b'\n')?;
        }
        let line = decode_output(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        let is_key = text.starts_with(|c: char| c == ':' || c.is_ascii_alphanumeric());
        if indent == 0 && !text.is_empty() {
            // Otherwise a document marker, or the closing quote of a long text.
            keeping = is_key || keeping && text.starts_with(['\'', '"']);
        } else if is_key && indent == *field_indent.get_or_insert(indent) {
            keeping = ["submitters:", "created_at:"]
                .iter()
                .any(|key| text.trim_start_matches(':').starts_with(key));
        }
        if keeping {
            kept.extend([line, "\n"]);
        }
        bytes.clear();
    }
    Ok(kept)
}

/// From `2026-09-08 13:12:45.000000000 -07:00` to `2026-09-08T13:12:45-07:00`.
fn read_time(text: &str) -> Option<(Timestamp, String)> {
    let (date, time, rest) = (text.get(..10)?, text.get(11..19)?, text.get(19..)?);
    let zone = rest
        .trim_start_matches(|c: char| c == '.' || c.is_ascii_digit())
        .trim();
    let text = format!(
        "{date}T{time}{}",
        if matches!(zone, "" | "Z" | "UTC") {
            "+00:00"
        } else {
            zone
        }
    );
    Some((text.parse().ok()?, text))
}

pub fn class_list(
    download: &Download,
    entries: Vec<Entry>,
    notes: &mut Vec<String>,
) -> Result<ClassList, String> {
    let damaged =
        |error: String| format!("cannot read {METADATA}: {error}; export the submissions again");
    let mut records = BTreeMap::<String, Option<Record>>::new();
    let mut folders = BTreeMap::new();
    for entry in entries {
        if entry.name == METADATA {
            let text = download
                .stream(&entry, without_results)
                .map_err(|error| damaged(error.to_string()))?;
            records = serde_yaml::from_str(&text).map_err(|error| damaged(error.to_string()))?;
        } else if id_of(&entry.name).is_some() {
            folders.insert(entry.name.clone(), entry);
        } else {
            notes.push(nobodys(&entry));
        }
    }
    for name in folders.keys() {
        records.entry(name.clone()).or_default();
    }

    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (key, record) in records {
        let Record {
            submitters,
            created_at,
        } = record.unwrap_or_default();
        let time = created_at.as_deref().and_then(read_time);
        if let (Some(text), None) = (&created_at, &time) {
            notes.push(format!(
                "The date {text:?} of {key} was not understood, so it has no time of submission."
            ));
        }
        let mut work = Work::of(
            folders
                .remove(&key)
                .map(|entry| (entry, String::new()))
                .into_iter()
                .collect(),
        );
        if work.parts.is_empty() {
            work.refusal = Some(format!(
                "the export lists {key} but has no such folder; export the submissions again"
            ));
        }
        let submitters = submitters
            .filter(|submitters| !submitters.is_empty())
            .unwrap_or_else(|| {
                notes.push(format!("{METADATA} names nobody for {key}."));
                vec![Submitter::default()]
            });
        if submitters.len() > 1 {
            work.notes
                .push(format!("Handed in by a group of {}.", submitters.len()));
        }
        for submitter in submitters {
            let clean = |text: Option<String>| {
                Some(text?.trim().nfc().collect::<String>()).filter(|text| !text.is_empty())
            };
            let keys: Vec<String> = [submitter.sid, submitter.email]
                .into_iter()
                .filter_map(clean)
                .collect();
            let student = Student {
                id: keys
                    .first()
                    .map_or(id_of(&key).unwrap_or(&key), String::as_str)
                    .to_owned(),
                name: clean(submitter.name),
                keys,
                submitted: time.as_ref().map(|(_, text)| text.clone()),
                ..Student::default()
            };
            let person = (
                student.id.clone(),
                student.keys.clone(),
                student.name.clone(),
            );
            students.entry(person).or_default().push((
                time.as_ref().map(|(time, _)| *time),
                student,
                work.clone(),
            ));
        }
    }
    let latest = |attempts: Vec<(Option<Timestamp>, Student, Work)>| {
        let count = attempts.len();
        let (_, student, mut work) = attempts.into_iter().max_by_key(|(time, ..)| *time)?;
        work.notes
            .extend((count > 1).then(|| format!("Took the latest of {count} submissions.")));
        Some((student, work))
    };
    Ok(students.into_values().filter_map(latest).collect())
}
