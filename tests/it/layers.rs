//! The modules keep to the table in the architecture page.

use std::path::Path;

use crate::support::{read, repo};

fn source(folder: &Path) -> String {
    let text = |path: &Path| match path.extension() {
        Some(extension) if extension == "rs" => read(path),
        _ if path.is_dir() => source(path),
        _ => String::new(),
    };
    folder
        .read_dir()
        .unwrap()
        .flatten()
        .map(|entry| text(&entry.path()))
        .collect()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let page = read(repo("docs/architecture.md"));
    let rows = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap());
    let rows: Vec<Vec<_>> = rows
        .map(|row| row.split('`').skip(1).step_by(2).collect())
        .collect();
    let used = regex::Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    for entry in repo("src")
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().is_dir())
    {
        let (module, text) = (
            entry.file_name().into_string().unwrap(),
            source(&entry.path()),
        );
        let row = rows
            .iter()
            .position(|row| row.contains(&&*module))
            .unwrap_or_else(|| panic!("no row for {module}"));
        let names: Vec<_> = used
            .find_iter(&text)
            .flat_map(|found| found.as_str().split([':', '{', '}', ',', ' ']))
            .collect();
        for other in rows[..=row]
            .iter()
            .flatten()
            .filter(|other| **other != module)
        {
            assert!(!names.contains(other), "{module} uses {other}");
        }
    }
}
