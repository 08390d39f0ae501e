//! Turns each build's launches of one kernel into times that can be compared.

use std::collections::BTreeMap;

use crate::timer_log::Launch;

/// Fewer launches of one shape cannot outvote an outlier, so they are judged with the other rare shapes.
const LAUNCHES_FOR_OWN_GROUP: usize = 5;

/// The fastest of each launch, over several runs of one build.
pub fn fastest<'a>(runs: impl IntoIterator<Item = Vec<&'a Launch>>) -> Vec<&'a Launch> {
    let mut best: Vec<&Launch> = Vec::new();
    for (index, launch) in runs.into_iter().flat_map(|run| run.into_iter().enumerate()) {
        match best.get_mut(index) {
            Some(best) if best.nanoseconds <= launch.nanoseconds => {}
            Some(best) => *best = launch,
            None => best.push(launch),
        }
    }
    best
}

/// How many launches every build made, and each build's nanoseconds for them.
///
/// Launches may differ in their work, so each is set against the same launch in the fastest build. A build's time is
/// the sum of those fastest times, scaled by its median slowdown. The first launch is cold, and has no vote unless it is
/// alone.
pub fn common_times(builds: &[Vec<&Launch>]) -> (usize, Vec<f64>) {
    let count = builds.iter().map(Vec::len).min().unwrap_or(0);
    let least = |index: usize| builds.iter().map(|build| build[index].nanoseconds).min().unwrap_or(0).max(1) as f64;
    let mut by_shape = BTreeMap::<_, Vec<usize>>::new();
    for (index, launch) in builds.iter().flatten().take(count).enumerate() {
        by_shape.entry(launch.shape).or_default().push(index);
    }
    let (mut groups, rare): (Vec<_>, Vec<_>) =
        by_shape.into_values().partition(|group| group.len() >= LAUNCHES_FOR_OWN_GROUP);
    groups.push(rare.concat());

    let time = |build: &[&Launch], group: &[usize]| {
        let voters = group.iter().filter(|&&index| index > 0 || group.len() == 1);
        let slowdowns = voters.map(|&index| (build[index].nanoseconds as f64 / least(index), least(index)));
        group.iter().map(|&index| least(index)).sum::<f64>() * weighted_median(slowdowns.collect())
    };
    (count, builds.iter().map(|build| groups.iter().map(|group| time(build, group)).sum()).collect())
}

/// Of values with weights. Noise only adds time, so a near tie goes to the lower value.
fn weighted_median(mut values: Vec<(f64, f64)>) -> f64 {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = 0.45 * values.iter().map(|(_, weight)| weight).sum::<f64>();
    let median = values.into_iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    median.map_or(1.0, |(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launches(times: &[u64], blocks: u64) -> Vec<Launch> {
        let launch =
            |&nanoseconds| Launch { symbol: "k".into(), start: 0, nanoseconds, registers: 8, shape: (blocks, 32) };
        times.iter().map(launch).collect()
    }

    fn common(builds: [Vec<Launch>; 2]) -> (usize, Vec<f64>) {
        common_times(&builds.iter().map(|build| build.iter().collect()).collect::<Vec<_>>())
    }

    #[test]
    fn only_launches_that_both_made_count() {
        assert_eq!(common([launches(&[10, 20, 40, 80, 160], 1), launches(&[20, 40, 80], 1)]), (3, vec![70.0, 140.0]));
        assert_eq!(common([launches(&[10], 1), launches(&[30], 1)]), (1, vec![10.0, 30.0]));
        assert_eq!(common([launches(&[10], 1), Vec::new()]), (0, vec![0.0, 0.0]));
    }

    #[test]
    fn a_cold_launch_and_an_outlier_do_not_decide() {
        assert_eq!(common([launches(&[900, 10], 1), launches(&[10, 10], 1)]), (2, vec![20.0, 20.0]));
        assert_eq!(common([launches(&[10, 10, 10], 1), launches(&[10, 5000, 10], 1)]), (3, vec![30.0, 30.0]));
    }

    #[test]
    fn a_loss_on_one_shape_shows() {
        let build = |small| [launches(&[100; 5], 64), launches(&[small; 5], 1)].concat();
        assert_eq!(common([build(20), build(60)]), (10, vec![600.0, 800.0]));
    }

    #[test]
    fn repeats_keep_the_fastest_of_each_launch() {
        let runs = [launches(&[5, 9], 1), launches(&[7, 6, 8], 1)];
        let best = fastest(runs.iter().map(|run| run.iter().collect()));
        assert_eq!(best.iter().map(|launch| launch.nanoseconds).collect::<Vec<_>>(), [5, 6, 8]);
    }
}
