//! Brings along the neighbours that a lone source file mentions.
//!
//! The file may lie in a home or downloads folder, so nothing else there is opened.

use std::collections::BTreeSet;
use std::path::Path;

use super::archive;
use super::collect::{self, Collector};
use super::names::{name_of, split_extension};
use crate::text::{decode, mentions};

/// Larger files are data, and are not searched for names.
const MAX_SEARCHED_BYTES: usize = 1 << 20;

pub fn add_mentioned(collector: &mut Collector, program: &Path, name: &str) {
    let paths = match collect::list(program.parent().unwrap_or(program)) {
        Ok(paths) => paths,
        Err(error) => {
            return collector
                .notes
                .push(format!("Left out the files beside {name}: {error}."));
        }
    };
    let mut neighbours: Vec<_> = paths
        .into_iter()
        .filter(|path| path != program)
        .map(|path| (name_of(&path), path))
        .collect();
    let mut searched = BTreeSet::new();
    loop {
        let texts: Vec<String> = collector
            .files
            .iter()
            .filter(|(name, file)| {
                file.bytes.len() <= MAX_SEARCHED_BYTES && searched.insert((*name).clone())
            })
            .map(|(_, file)| decode(&file.bytes).text)
            .filter(|text| !text.contains('\0'))
            .collect();
        if texts.is_empty() {
            return;
        }
        let is_mentioned = |name: &str| {
            let key = if archive::is_zip_name(name) {
                name
            } else {
                split_extension(name).0
            };
            texts.iter().any(|text| mentions(text, key))
        };
        for (name, path) in neighbours.extract_if(.., |(name, _)| is_mentioned(name)) {
            // A chance mention of a huge or locked folder must not stop the program being graded.
            let mut with_it = collector.clone();
            let added = with_it.add_entry(&path, &name);
            match added.and_then(|()| with_it.refuse_if_partial()) {
                Ok(()) => *collector = with_it,
                Err(error) => collector.notes.push(format!("Left out {name}: {error}.")),
            }
        }
    }
}
