//! Names the differences that a match overlooked.

use super::compile::Want;
use super::search::{Hit, Search};

pub fn forgiven(search: &Search, hits: &[Hit]) -> Vec<String> {
    let (Some(first), Some(last)) = (hits.first(), hits.last()) else {
        return Vec::new();
    };
    let (source, nodes, text) = (
        &search.wording.source,
        &search.wording.nodes,
        search.out.text(),
    );
    let mut notes = search.wording.notes.clone();
    let mut note =
        |printed: &str, expected: &str| notes.push(format!("\"{printed}\" for \"{expected}\""));

    // The pattern with captures, near numbers and typos as printed, so that only the layout can differ.
    let mut expected = String::new();
    let mut done = nodes[first.node].span.start;
    for hit in hits {
        let node = &nodes[hit.node];
        let (replaced, printed) = match (&node.want, &hit.typo) {
            (_, Some(typo)) => (&typo.expected, &text[typo.printed.clone()]),
            (Want::Number { key, .. }, _) if hit.number.as_ref() != Some(key) => {
                (&node.span, &text[hit.span.clone()])
            }
            (Want::Capture { .. }, _) => (&node.span, &text[hit.span.clone()]),
            _ => continue,
        };
        if !replaced.is_empty() {
            note(printed, &source[replaced.clone()]);
        }
        expected.extend([&source[done..replaced.start], printed]);
        done = replaced.end;
    }
    if search.exact {
        return notes;
    }
    let end = nodes[last.node].span.end;
    expected.push_str(&source[done..end]);
    let printed = &text[first.span.start..last.span.end];

    let differs = |view: fn(char) -> Option<char>| {
        expected != printed
            && !expected
                .trim()
                .chars()
                .filter_map(view)
                .eq(printed.trim().chars().filter_map(view))
    };
    let edges_agree = text[..first.span.start]
        .trim_end()
        .ends_with(source[..nodes[first.node].span.start].trim())
        && text[last.span.end..]
            .trim_start()
            .starts_with(source[end..].trim());
    let punctuation =
        !edges_agree || differs(|c| (!c.is_alphanumeric() && !c.is_whitespace()).then_some(c));
    // Punctuation takes a space along when it comes or goes, which is not a second difference.
    let spacing = !punctuation && differs(|c| Some(if c.is_whitespace() { c } else { 'x' }));
    let case = differs(|c| c.is_alphanumeric().then_some(c));
    let layout = [
        (case, "letter case"),
        (spacing, "spacing"),
        (punctuation, "punctuation"),
    ];
    notes.extend(
        layout
            .into_iter()
            .filter(|(differs, _)| *differs)
            .map(|(_, name)| name.to_owned()),
    );
    notes
}
