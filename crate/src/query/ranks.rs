/// The least duration, the median, 90p, 99p and the greatest, by LLVM's rule: index ⌊n × p⌋, with no
/// averaging.
pub fn ranks(durations: &mut [u64]) -> Option<[u64; 5]> {
    let (count, mut start) = (Some(durations.len()).filter(|&count| count > 0)?, 0);
    // Each selection leaves the larger durations behind its index, so the next has less to do.
    let [median, p90, p99] = [0.5, 0.9, 0.99].map(|fraction| {
        let index = (count as f64 * fraction) as usize;
        let duration = *durations[start..].select_nth_unstable(index - start).1;
        start = index;
        duration
    });
    let min = *durations[..=count / 2].iter().min()?;
    Some([min, median, p90, p99, *durations[start..].iter().max()?])
}
