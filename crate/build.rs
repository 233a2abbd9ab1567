//! Puts the page into the command, if it has been built.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    // The page is made from the wasm, which must not be built again for it.
    let is_native = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|it| it != "wasm32");
    println!("cargo::rerun-if-changed={}", if is_native { "page" } else { "build.rs" });
    let page = fs::read("page/index.html").ok().filter(|_| is_native).unwrap_or_default();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("page.html"), page)
}
