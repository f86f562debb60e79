//! How alike submissions are. `docs/similarity.md` gives the method.

mod features;
mod rank;
mod statements;

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use crate::language::Language;
use crate::outcome::{Likeness, Match, Pair};
use crate::process::Files;
use crate::text::{Listing, decode_lines};
use features::Feature;
use rank::Index;

/// A larger file is a library or data, not a student's writing.
const MOST_FILE_BYTES: usize = 200 << 10;
const MOST_BYTES: usize = 1 << 20;
const MOST_SHARED_WORDS: usize = 20;

/// The files that are compared.
pub fn sources(files: &Files) -> Listing {
    let mut room = MOST_BYTES;
    let wanted = files.iter().filter(|(path, file)| {
        Language::of_source(path).is_some() && file.bytes.len() <= MOST_FILE_BYTES
    });
    let fitting = wanted.filter(|(_, file)| {
        room.checked_sub(file.bytes.len())
            .map(|left| room = left)
            .is_some()
    });
    fitting
        .map(|(path, file)| (path.clone(), decode_lines(&file.bytes)))
        .collect()
}

pub struct Comparison {
    index: Index,
    /// The submissions that have no code beyond the starter's.
    pub empty: Vec<usize>,
}

impl Comparison {
    /// `load` gives the sources of each of `count` submissions; none is kept.
    pub fn of(count: usize, load: impl Fn(usize) -> Listing + Sync, starters: &[Listing]) -> Self {
        let given: HashSet<_> = starters
            .iter()
            .flat_map(features::of)
            .map(|feature| feature.key)
            .collect();
        let keys_of = |at| {
            let mut keys: Vec<_> = features::of(&load(at))
                .iter()
                .map(|feature| feature.key)
                .filter(|key| !given.contains(key))
                .collect();
            keys.sort_unstable();
            keys.dedup();
            keys.shrink_to_fit();
            keys
        };
        let keys: Vec<_> = (0..count).into_par_iter().map(keys_of).collect();
        Self {
            empty: (0..count).filter(|at| keys[*at].is_empty()).collect(),
            index: Index::of(keys),
        }
    }

    /// Every pair with one of the first `current` submissions in it, highest first.
    pub fn pairs(&self, current: usize) -> Vec<Pair> {
        let row = |a: usize| {
            self.index
                .scores_after(a)
                .into_iter()
                .zip(a as u32 + 1..)
                .map(move |(score, b)| Pair {
                    a: a as u32,
                    b,
                    score,
                })
        };
        let mut pairs: Vec<_> = (0..current).into_par_iter().flat_map_iter(row).collect();
        pairs.par_sort_unstable_by(|one, other| {
            other
                .score
                .total_cmp(&one.score)
                .then((one.a, one.b).cmp(&(other.a, other.b)))
        });
        pairs
    }

    /// What a person needs to judge a pair.
    pub fn explain(&self, sources: [Listing; 2]) -> Likeness {
        let [ours, theirs] = sources.each_ref().map(features::of);
        let other_side: HashSet<_> = theirs.iter().map(|feature| feature.key).collect();
        let shared = ours.iter().filter(|feature| {
            other_side.contains(&feature.key) && self.index.weight(feature.key) > 0.5
        });
        let mut words: Vec<_> = shared
            .filter_map(|feature| Some((self.index.weight(feature.key), feature.words.as_ref()?)))
            .collect();
        words.sort_by(|one, other| other.0.total_cmp(&one.0));
        let words: indexmap::IndexSet<_> =
            words.into_iter().map(|(_, words)| words.clone()).collect();
        Likeness {
            matches: [self.matches(&ours, &theirs), self.matches(&theirs, &ours)],
            words: words.into_iter().take(MOST_SHARED_WORDS).collect(),
            sources,
        }
    }

    /// Each line that is mostly shared in some aspect, with the other side's line that has most of it.
    fn matches(&self, ours: &[Feature], theirs: &[Feature]) -> Vec<Match> {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        theirs.iter().for_each(|feature| {
            places
                .entry(feature.key)
                .or_default()
                .push((feature.file, feature.line))
        });
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        ours.iter().for_each(|it| {
            lines
                .entry(((it.file, it.line), features::aspect_of(it.key)))
                .or_default()
                .push(it.key)
        });
        let matched = |((here, _), keys): (((usize, usize), usize), Vec<u64>)| {
            let mut votes: BTreeMap<(usize, usize), f32> = BTreeMap::new();
            let (mut all, mut shared) = (0.0, 0.0);
            for (weight, there) in keys
                .iter()
                .map(|key| (self.index.weight(*key), places.get(key)))
            {
                all += weight;
                shared += if there.is_some() { weight } else { 0.0 };
                there
                    .into_iter()
                    .flat_map(|there| there.iter().take(8))
                    .for_each(|place| *votes.entry(*place).or_default() += weight);
            }
            let (there, _) = votes
                .into_iter()
                .rev()
                .max_by(|one, other| one.1.total_cmp(&other.1))?;
            (shared > 0.3 && shared >= all / 2.0).then_some(Match { here, there })
        };
        let mut matches: Vec<_> = lines.into_iter().filter_map(matched).collect();
        matches.dedup_by_key(|found| found.here);
        matches
    }
}

/// The pairs worth a look: the first ten, and each submission's closest few if they are close at all.
pub fn notable(pairs: &[Pair]) -> Vec<Pair> {
    const LEAST_SCORE: f32 = 0.3;
    const EACH: usize = 3;
    let mut seen: HashMap<u32, usize> = HashMap::new();
    let close = pairs
        .iter()
        .enumerate()
        .take_while(|(at, pair)| pair.score >= LEAST_SCORE || *at < 10 && pair.score > 0.0);
    let mut counts = |one| *seen.entry(one).and_modify(|count| *count += 1).or_insert(1) <= EACH;
    close
        .filter(|(at, pair)| counts(pair.a) | counts(pair.b) | (*at < 10))
        .map(|(_, pair)| *pair)
        .collect()
}

/// Three or more submissions that close pairs tie together.
pub fn groups(pairs: &[Pair]) -> Vec<Vec<u32>> {
    const LEAST_SCORE: f32 = 0.6;
    let mut groups: Vec<Vec<u32>> = Vec::new();
    for Pair { a, b, .. } in pairs.iter().take_while(|pair| pair.score >= LEAST_SCORE) {
        let mut joined: Vec<_> = groups
            .extract_if(.., |group| group.contains(a) || group.contains(b))
            .flatten()
            .chain([*a, *b])
            .collect();
        joined.sort_unstable();
        joined.dedup();
        groups.push(joined);
    }
    groups.retain(|group| group.len() > 2);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
