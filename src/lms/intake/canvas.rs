//! Canvas: flat files named `<name>[_LATE]_<user id>_<file id>_<file>`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{ClassList, Student, Work, nobodys};
use crate::submission::Entry;

const REST: &str = r"_(?:([1-9][0-9]*)_(.+)|((?:text|link)\.html))$";
static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?s)^()(LATE_|late_)?anon_([A-Za-z0-9]+){REST}"))
        .expect("a valid pattern")
});
/// No part of the name is all digits, so the ids are the first numbers and the file's name is never searched.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"[0-9]*[\p{Ll}\p{Lo}\p{Lm}\p{M}][\p{Ll}\p{Lo}\p{Lm}\p{M}0-9-]*";
    Regex::new(&format!(
        r"(?s)^((?:{part})?(?:_+{part})*?)(_LATE|_late)?_+([1-9][0-9]*){REST}"
    ))
    .expect("a valid pattern")
});

#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    /// Empty when grading is anonymous.
    pub person: &'a str,
    pub late: bool,
    pub user: &'a str,
    /// Text and link entries have none.
    pub file_id: Option<&'a str>,
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    let parts = ANONYMOUS.captures(name).or_else(|| NAMED.captures(name))?;
    let part = |index| parts.get(index).map(|part| part.as_str());
    Some(Name {
        person: part(1)?,
        late: part(2).is_some(),
        user: part(3)?,
        file_id: part(4),
        file: part(5).or(part(6))?,
    })
}

/// The names beside each user id.
fn people(entries: &[Entry]) -> HashMap<&str, HashSet<&str>> {
    let mut people = HashMap::<_, HashSet<_>>::new();
    for name in entries.iter().filter_map(|entry| parse(&entry.name)) {
        people.entry(name.user).or_default().insert(name.person);
    }
    people
}

/// Which entries could be Canvas's. A number that several people share is a year or a course, and no user id.
pub fn fitting(entries: &[Entry]) -> Vec<bool> {
    let people = people(entries);
    let fits = |entry: &Entry| {
        !entry.is_folder && parse(&entry.name).is_some_and(|name| people[name.user].len() == 1)
    };
    entries.iter().map(fits).collect()
}

pub fn class_list(entries: Vec<Entry>, notes: &mut Vec<String>) -> ClassList {
    let people = people(&entries);
    let mut students = BTreeMap::<&str, (Student, Work)>::new();
    for entry in &entries {
        let Some(name) = parse(&entry.name) else {
            notes.push(nobodys(entry));
            continue;
        };
        let (student, work) = students.entry(name.user).or_default();
        student.id =
            if name.person.is_empty() && entry.name.contains(&format!("anon_{}_", name.user)) {
                format!("anon_{}", name.user)
            } else {
                name.user.to_owned()
            };
        student.name = Some(name.person.to_owned()).filter(|name| !name.is_empty());
        student.flagged_late |= name.late;
        if name.file_id.is_some() {
            student
                .feedback_prefix
                .get_or_insert_with(|| entry.name[..entry.name.len() - name.file.len()].to_owned());
        }
        if people[name.user].len() > 1 {
            work.refusal = Some(format!(
                "files of different people carry the user id {}; correct their names in the download",
                name.user
            ));
        }
        work.parts.push((entry.clone(), name.file.to_owned()));
    }
    students.into_values().collect()
}
