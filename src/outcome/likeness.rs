//! What a comparison of submissions found.

use crate::text::Listing;

/// Two submissions, by their indexes.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub score: f32,
}

/// The evidence for one pair.
pub struct Likeness {
    pub sources: [Listing; 2],
    pub matches: [Vec<Match>; 2],
    /// Rare names and words that both have.
    pub words: Vec<String>,
}

/// A line and its like on the other side, each as a file's index and a line number.
pub struct Match {
    pub here: (usize, usize),
    pub there: (usize, usize),
}
