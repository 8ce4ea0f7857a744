//! The order of tools in a heat map.

use super::Pair;

/// The tools of the riskiest pairs, at most `most`, with each cluster's members side by side.
pub fn order<'a>(pairs: impl IntoIterator<Item = &'a Pair>, most: usize) -> Vec<&'a str> {
    let mut clusters: Vec<Vec<&str>> = Vec::new();
    for pair in pairs {
        let find = |name: &str| clusters.iter().position(|cluster| cluster.contains(&name));
        let room = most - clusters.iter().map(Vec::len).sum::<usize>();
        match (find(&pair.a), find(&pair.b)) {
            (None, None) if room >= 2 => clusters.push(vec![&pair.a, &pair.b]),
            (Some(cluster), None) if room >= 1 => clusters[cluster].push(&pair.b),
            (None, Some(cluster)) if room >= 1 => clusters[cluster].push(&pair.a),
            (Some(a), Some(b)) if a != b => {
                let later = clusters.remove(a.max(b));
                clusters[a.min(b)].extend(later);
            }
            _ => {}
        }
    }
    clusters.concat()
}
