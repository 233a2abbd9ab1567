#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    selftime::cli::cargo_main(selftime::report::Budget::USUAL)
}

/// No browser runs cargo.
#[cfg(target_arch = "wasm32")]
fn main() {}
