/// It asks the system for large pages, and page faults are much of the time that loading takes.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    selftime::cli::main()
}

/// In a browser, the page calls the library.
#[cfg(target_arch = "wasm32")]
fn main() {}
