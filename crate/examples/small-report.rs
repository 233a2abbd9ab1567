//! `cargo selftime` with a report that is small enough to be the page's example.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    use selftime::report::Budget;
    selftime::cli::cargo_main(Budget { whole_bytes: 0, spans: 4000, keys: 300, most_share: 1.0 })
}

#[cfg(target_arch = "wasm32")]
fn main() {}
