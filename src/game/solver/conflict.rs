//! Finds the fewest turns that between them refute every secret.

/// A set of turns, one bit each.
pub(super) type Turns = u128;

/// After this many comparisons, a set with no turn to spare will do.
const EFFORT: usize = 20_000_000;

/// `refuters` holds, for each secret, the turns that it does not fit. None is empty.
pub(super) fn fewest(mut refuters: Vec<Turns>) -> Turns {
    refuters.sort_unstable_by_key(|turns| (turns.count_ones(), *turns));
    refuters.dedup();
    let mut enough = refuters.iter().fold(0, |all, turns| all | turns);
    for turn in members(enough).rev() {
        let without = enough & !(1 << turn);
        if refuters.iter().all(|turns| turns & without != 0) {
            enough = without;
        }
    }
    let mut effort = EFFORT;
    (1..enough.count_ones())
        .find_map(|size| search(&refuters, size, Turns::MAX, &mut effort))
        .unwrap_or(enough)
}

pub(super) fn members(turns: Turns) -> impl DoubleEndedIterator<Item = usize> {
    (0..Turns::BITS as usize).filter(move |turn| turns >> turn & 1 == 1)
}

fn search(refuters: &[Turns], size: u32, mut allowed: Turns, effort: &mut usize) -> Option<Turns> {
    let Some(hardest) = refuters.first() else {
        return Some(0);
    };
    if size == 0 {
        return None;
    }
    for turn in members(hardest & allowed) {
        *effort = effort.checked_sub(refuters.len())?;
        allowed &= !(1 << turn);
        let left: Vec<Turns> = refuters
            .iter()
            .copied()
            .filter(|turns| turns >> turn & 1 == 0)
            .collect();
        if let Some(rest) = search(&left, size - 1, allowed, effort) {
            return Some(rest | 1 << turn);
        }
    }
    None
}
