//! Runs wasm-bindgen on the compiled bindings, so that nobody has to install its command.
//!
//! This is an example and not a binary, because `cargo install --git` refuses a repository in which
//! two packages have binaries.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [wasm, folder] = &arguments[..] else {
        return Err("give the WebAssembly file, and the folder for the result".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
