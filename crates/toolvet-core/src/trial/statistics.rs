//! Intervals and the paired test. The unit is always the request: its repeats are not independent evidence.

/// The significance level: the accepted chance that a change with no effect is called better.
pub(super) const LEVEL: f64 = 0.05;
const Z_95: f64 = 1.96;
const NEGLIGIBLE: f64 = 1e-30;

/// Wilson's 95% interval.
pub(super) fn interval(share: f64, requests: usize) -> [f64; 2] {
    let n = requests as f64;
    let pull = Z_95 * Z_95 / n;
    let centre = share + pull / 2.0;
    let spread = Z_95 * (share * (1.0 - share) / n + pull / (4.0 * n)).sqrt();
    [centre - spread, centre + spread].map(|end| (end / (1.0 + pull)).clamp(0.0, 1.0))
}

/// A 95% interval for the mean of each request's change, from -1 to 1. Half a request is added each way, after Agresti and
/// Min, so that a few requests that all stayed put do not read as certainty.
pub(super) fn change_interval(changes: &[f64]) -> [f64; 2] {
    let n = changes.len() as f64 + 2.0;
    let mean = changes.iter().sum::<f64>() / n;
    let mean_square = (changes.iter().map(|change| change * change).sum::<f64>() + 1.0) / n;
    let spread = Z_95 * ((mean_square - mean * mean) / n).sqrt();
    [mean - spread, mean + spread].map(|end| end.clamp(-1.0, 1.0))
}

/// The exact chance of a total at least this high, if each request's change were as likely to go the other way.
pub(super) fn chance_of_gain(changes: impl IntoIterator<Item = i64>) -> f64 {
    // `chances[i]` is the probability that the changes which come out as gains add up to `least + i`.
    let mut chances = vec![1.0];
    let mut least = 0;
    let mut gained = 0;
    for change in changes.into_iter().filter(|&change| change != 0) {
        let size = change.unsigned_abs() as usize;
        gained += if change > 0 { size } else { 0 };
        let mut next = vec![0.0; chances.len() + size];
        for (sum, chance) in chances.iter().enumerate() {
            next[sum] += chance / 2.0;
            next[sum + size] += chance / 2.0;
        }
        // Negligible tails are dropped, so that the work grows only a little faster than the number of requests.
        let tail = next.iter().take_while(|&&chance| chance < NEGLIGIBLE).count();
        least += tail;
        chances = next[tail..next.len() - tail].to_vec();
    }
    chances.iter().skip(gained.saturating_sub(least)).fold(0.0, |sum, chance| sum + chance).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_known_values() {
        let near = |got: f64, wanted: f64| assert!((got - wanted).abs() < 1e-4, "{got} is not {wanted}");
        near(interval(0.8, 10)[0], 0.4902);
        near(interval(0.8, 10)[1], 0.9433);
        near(chance_of_gain([1; 5]), 1.0 / 32.0);
        near(chance_of_gain([1, 1, 1, 1, 1, 1, 1, 1, -1, -1, 0]), 56.0 / 1024.0);
        near(chance_of_gain([3, -1, 1]), 3.0 / 8.0);
        near(chance_of_gain([]), 1.0);
        near(chance_of_gain([1; 530].into_iter().chain([-1; 470])), 0.0310);
    }

    #[test]
    fn repeats_of_one_request_prove_nothing() {
        assert_eq!(chance_of_gain([50]), 0.5);
    }
}
