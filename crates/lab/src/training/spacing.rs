//! The checkpoints of a learning curve, when nobody knows how long the run will be.

/// The checkpoints that a run keeps, beside its last.
const MOST_KEPT: usize = 8;
/// So many iterations are candidates from each power of two to the next.
const CANDIDATES_A_DOUBLING: u32 = 4;

/// True of 1 to 8, then of 10, 12, 14, 16, 20, 24 and so on.
pub(super) fn is_candidate(iteration: u32) -> bool {
    let stride = (1 << iteration.max(1).ilog2()) / CANDIDATES_A_DOUBLING;
    iteration.is_multiple_of(stride.max(1))
}

/// If too many are kept, takes out the one that leaves the smallest gap. That is never the latest.
pub(super) fn thin(kept: &mut Vec<u32>) -> Option<u32> {
    let gap = |at: &usize| kept[at + 1] - at.checked_sub(1).map_or(0, |before| kept[before]);
    let crowded = (kept.len() > MOST_KEPT).then(|| (0..kept.len() - 1).min_by_key(gap))??;
    Some(kept.remove(crowded))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_keeps_a_few_that_span_it() {
        let (mut kept, mut saves) = (Vec::new(), 0);
        for iteration in 1..=1_000_000 {
            if is_candidate(iteration) {
                kept.push(iteration);
                thin(&mut kept);
                saves += 1;
            }
            assert_eq!(kept.len(), MOST_KEPT.min(iteration as usize));
            let marks = [&[0], &kept[..], &[iteration]].concat();
            let widest = marks.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
            assert!(widest <= iteration.div_ceil(4), "{kept:?} after {iteration}");
        }
        assert!(saves < 80);
    }
}
