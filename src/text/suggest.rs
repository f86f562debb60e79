//! Did-you-mean suggestions.

/// The known word that `word` most likely misspells, ignoring case.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    known
        .into_iter()
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let edits = strsim::osa_distance(&word, &lower);
            let longer = length.max(lower.chars().count());
            let shortened = length >= 3 && lower.starts_with(&word);
            (edits * 3 <= longer || shortened).then_some((edits, candidate))
        })
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, candidate)| candidate)
}
