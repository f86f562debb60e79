//! Scores every pair by what it shares, weighed by how rare that is.

use std::collections::HashMap;

use rayon::prelude::*;

use super::features::{ASPECTS, aspect_of};

/// How far each aspect alone can take a score, in the order of `Aspect`.
const REACH: [f32; ASPECTS] = [1.0, 0.5, 0.7, 0.4];
/// Added to the weight that there is to share, in rarest features, so that a few lines alike prove little.
const DOUBT: [f32; ASPECTS] = [8.0, 4.0, 6.0, 8.0];

/// In a small class, a few who copy from each other must not make what they share look common.
const LEAST_COMMON: f32 = 10.0;

pub struct Index {
    /// For each feature, the submissions that have it, in order.
    owners: HashMap<u64, Vec<u32>>,
    keys: Vec<Vec<u64>>,
    totals: Vec<[f32; ASPECTS]>,
}

impl Index {
    /// Each submission's keys are distinct.
    pub fn of(keys: Vec<Vec<u64>>) -> Self {
        let mut owners: HashMap<_, Vec<_>> = HashMap::new();
        for (submission, keys) in (0..).zip(&keys) {
            keys.iter()
                .for_each(|key| owners.entry(*key).or_default().push(submission));
        }
        let mut index = Self {
            owners,
            keys,
            totals: Vec::new(),
        };
        let total = |keys: &Vec<u64>| {
            let mut total = [0.0; ASPECTS];
            keys.iter()
                .for_each(|key| total[aspect_of(*key)] += index.weight(*key));
            total
        };
        index.totals = index.keys.par_iter().map(total).collect();
        index
    }

    /// 1 for what only a pair has, down to 0 for what a third of the class has.
    pub fn weight(&self, key: u64) -> f32 {
        let common = (self.keys.len() as f32 / 3.0).max(LEAST_COMMON);
        let rarity = |owners: usize| (common / owners.max(2) as f32).ln().max(0.0);
        self.owners
            .get(&key)
            .map_or(0.0, |owners| (rarity(owners.len()) / rarity(2)).powi(2))
    }

    /// The scores of one submission with each one after it, from 0 to 1.
    pub fn scores_after(&self, one: usize) -> Vec<f32> {
        let mut shared = vec![[0.0; ASPECTS]; self.keys.len() - one - 1];
        for (key, weight) in self.keys[one]
            .iter()
            .map(|key| (key, self.weight(*key)))
            .filter(|(_, weight)| *weight > 0.0)
        {
            let owners = &self.owners[key];
            for &other in &owners[owners.partition_point(|other| *other as usize <= one)..] {
                shared[other as usize - one - 1][aspect_of(*key)] += weight;
            }
        }
        let score = |(shared, theirs): (&[f32; ASPECTS], &[f32; ASPECTS])| {
            let unlike = |aspect: usize| {
                let (ours, theirs) = (self.totals[one][aspect], theirs[aspect]);
                // Nearer the smaller one, as padding a copy must not hide it.
                let at_stake = ours.min(theirs).powf(0.75) * ours.max(theirs).powf(0.25);
                1.0 - REACH[aspect] * shared[aspect] / (at_stake + DOUBT[aspect])
            };
            1.0 - (0..ASPECTS)
                .filter(|aspect| shared[*aspect] > 0.0)
                .map(unlike)
                .product::<f32>()
        };
        shared
            .iter()
            .zip(&self.totals[one + 1..])
            .map(score)
            .collect()
    }
}
