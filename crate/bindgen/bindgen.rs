//! `bindgen MODULE.wasm FOLDER` writes the module's JavaScript glue and TypeScript types.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("usage: bindgen MODULE.wasm FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("SELFTIME_WASM_NAMES").is_none())
        .generate(folder)?;
    Ok(())
}
