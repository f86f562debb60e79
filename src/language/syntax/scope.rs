//! Which of a submission's files belong to the program. A test file or an old copy beside it does not.

use std::collections::HashSet;

use super::ConstructKind;
use super::outline::{Construct, ParsedFile};
use crate::language::paths::{distance, split_path, stem};
use crate::language::source::text_of;
use crate::language::support::Language;
use crate::process::Files;
use crate::text::base_name;

/// The roots come first.
pub fn outlines(language: Language, files: &Files, roots: &[&str]) -> Vec<ParsedFile> {
    let dialect = &language.profile().dialect;
    let read =
        |path: &String| ParsedFile::of(dialect, path, text_of(&files[path]).replace("\r\n", "\n"));
    let is_kin = |path: &str| language.profile().reads(path);
    let is_main = |path: &str| {
        roots.iter().any(|root| {
            path == *root || root.ends_with('/') && path.starts_with(root) && is_kin(path)
        })
    };
    let (first, mut others): (Vec<_>, Vec<_>) = files
        .keys()
        .filter(|path| is_main(path) || is_kin(path))
        .partition(|path| is_main(path));
    let mut outlines: Vec<_> = first.into_iter().map(read).collect();
    if !dialect.imports_its_files {
        let has_main = |outline: &ParsedFile| {
            outline
                .all(ConstructKind::Function)
                .any(|function| function.fact("name") == "main")
        };
        let (mut doubtful, plain): (Vec<_>, Vec<_>) =
            others.into_iter().map(read).partition(has_main);
        let is_stray_header = |file: &ParsedFile| {
            let is_beside = |root: &&str| split_path(root).0 == split_path(&file.path).0;
            !language.profile().owns(&file.path) && !roots.iter().any(is_beside)
        };
        let (headers, plain): (Vec<_>, Vec<_>) = plain.into_iter().partition(is_stray_header);
        let main = roots.first().copied().unwrap_or_default();
        let apart = Language::set_apart(files, main);
        let (mut spare, plain): (Vec<_>, Vec<_>) =
            (plain.into_iter()).partition(|file| apart.contains(&*file.path));
        spare.sort_by_key(|file| distance(main, &file.path));
        outlines.extend(plain);
        doubtful.extend(headers);
        // A class that the program uses may have a `main` to try it out, and a header may lie in another folder.
        loop {
            if let Some(at) = doubtful.iter().position(|file| is_used(file, &outlines)) {
                outlines.push(doubtful.remove(at));
            } else if let Some(at) = first_needed(&spare, &outlines) {
                outlines.push(spare.remove(at));
            } else {
                return outlines;
            }
        }
    }
    let mut next = 0;
    while let Some(outline) = outlines.get(next) {
        let imports = outline
            .all(ConstructKind::Import)
            .map(|import| import.fact("name"));
        let names: Vec<_> = imports
            .chain(outline.imported_names.iter().map(String::as_str))
            .flat_map(|it| it.split(['.', '/']))
            .collect();
        let imported: Vec<_> = others
            .extract_if(.., |path| names.contains(&module_name(path)))
            .map(read)
            .collect();
        outlines.extend(imported);
        next += 1;
    }
    outlines
}

/// Whether these files include this one, or name the class that it is named after and have no such class themselves.
fn is_used(file: &ParsedFile, by: &[ParsedFile]) -> bool {
    let name = stem(&file.path);
    let declares = |file: &ParsedFile| {
        file.all(ConstructKind::Class)
            .any(|class| class.fact("name") == name)
    };
    let mut mentions = by.iter().flat_map(|file| &file.mentions);
    let mut imports = by.iter().flat_map(|file| file.all(ConstructKind::Import));
    imports.any(|import| base_name(import.fact("name")).eq_ignore_ascii_case(base_name(&file.path)))
        || declares(file)
            && !by.iter().any(declares)
            && mentions.any(|mention| mention.name == name)
}

/// The first of `spare` that these files include, or that defines a function which they lack: one that they name, or a
/// member of a class of theirs.
fn first_needed(spare: &[ParsedFile], by: &[ParsedFile]) -> Option<usize> {
    spare.first()?;
    let all = |kind| by.iter().flat_map(move |file| file.all(kind));
    let mentions = by.iter().flat_map(|file| &file.mentions);
    let named: HashSet<_> = mentions.map(|mention| &*mention.name).collect();
    let classes: HashSet<_> = (all(ConstructKind::Class).map(|it| it.fact("name"))).collect();
    let defined: HashSet<_> = all(ConstructKind::Function).map(class_and_name).collect();
    let is_lacked = |function @ (class, name): (&str, &str)| {
        (named.contains(name) || classes.contains(class)) && !defined.contains(&function)
    };
    spare.iter().position(|file| {
        let mut functions = file.all(ConstructKind::Function).map(class_and_name);
        functions.any(is_lacked) || is_used(file, by)
    })
}

fn class_and_name(function: &Construct) -> (&str, &str) {
    (&function.setting.class, function.fact("name"))
}

fn module_name(path: &str) -> &str {
    match (stem(path), path.rsplit('/').nth(1)) {
        ("__init__" | "index", Some(folder)) => folder,
        (name, _) => name,
    }
}
