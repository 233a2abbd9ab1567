use serde::Serialize;

/// Built-in rules. The comment in the first line says what they are for.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Preset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, text: include_str!(concat!("presets/", $name, ".rules")) }),*]
    };
}

pub const PRESETS: &[Preset] =
    presets!["no-kernel", "no-inlined", "no-rust-std", "no-cpp-std", "no-async", "cg-clif"];
