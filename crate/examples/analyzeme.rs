//! The benchmark's peer for self-profiles: all that measureme's `summarize` does, less its printing.

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let path = std::env::args_os().nth(1).ok_or("usage: analyzeme FILE")?;
    let results = analyzeme::ProfilingData::new(path.as_ref())?.perform_analysis();
    println!("{} rows, {:?}", results.query_data.len(), results.total_time);
    Ok(())
}
