#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    selftime::cli::main()
}

/// In a browser, the page calls the library.
#[cfg(target_arch = "wasm32")]
fn main() {}
