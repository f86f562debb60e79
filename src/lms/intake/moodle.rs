//! Moodle: `<name>_<participant number>_assignsubmission_<plugin>`, as a folder or before `_<file>`.

use std::collections::BTreeMap;

use super::{ClassList, Student, Work, nobodys};
use crate::submission::Entry;

const MARKER: &str = "_assignsubmission_";

#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    /// All that comes before the marker.
    head: &'a str,
    pub person: &'a str,
    /// The default group has none.
    pub number: Option<&'a str>,
    /// Some sites add a username after the name.
    keys: Vec<&'a str>,
    plugin: &'a str,
    pub file: &'a str,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    let (head, tail) = name.split_once(MARKER)?;
    let (plugin, file) = tail.split_once('_').unwrap_or((tail, ""));
    let mut fields = head.split('_').filter(|field| !field.is_empty());
    let person = fields.next()?;
    let mut keys: Vec<&str> = fields.collect();
    let number = keys.pop_if(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
    Some(Name {
        head,
        person,
        number,
        keys,
        plugin,
        file,
    })
}

pub fn class_list(entries: Vec<Entry>, notes: &mut Vec<String>) -> ClassList {
    let mut students = BTreeMap::<&str, (Student, Work)>::new();
    for entry in &entries {
        let Some(name) = parse(&entry.name) else {
            notes.push(nobodys(entry));
            continue;
        };
        let (_, work) = students.entry(name.head).or_insert_with(|| {
            let student = Student {
                id: name.number.unwrap_or(name.person).to_owned(),
                name: Some(name.person.to_owned()),
                keys: name.keys.iter().map(|key| (*key).to_owned()).collect(),
                feedback_prefix: name.number.map(|_| format!("{}{MARKER}file/", name.head)),
                ..Student::default()
            };
            (student, Work::default())
        });
        // What other plugins hold is kept apart, so that it cannot replace an uploaded file.
        let path = match name.plugin {
            "file" => name.file.to_owned(),
            plugin => format!("{plugin}/{}", name.file)
                .trim_end_matches('/')
                .to_owned(),
        };
        work.parts.push((entry.clone(), path));
    }
    students.into_values().collect()
}
