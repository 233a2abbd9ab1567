//! `bindgen MODULE.wasm FOLDER [PACKED.gz]` writes the module's JavaScript glue and its TypeScript
//! types, and if asked the module itself, gzipped.

use std::{fs::File, num::NonZero, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, packed @ ..] = arguments.as_slice() else {
        return Err("usage: bindgen MODULE.wasm FOLDER [PACKED.gz]".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("SELFTIME_WASM_NAMES").is_none())
        .generate(folder)?;
    let Some(packed) = packed.first() else { return Ok(()) };
    // Zopfli packs 4% tighter than zlib, and the page has to stay under 2 MB.
    let options = zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
    let plain = File::open(Path::new(folder).join("selftime_bg.wasm"))?;
    Ok(zopfli::compress(options, zopfli::Format::Gzip, plain, File::create(packed)?)?)
}
