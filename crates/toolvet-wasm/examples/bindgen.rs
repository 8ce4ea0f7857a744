//! Writes the JavaScript glue for the wasm module. As a dev-dependency, the generator always matches `Cargo.lock`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [module, folder] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(module)
        .out_name("toolvet")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate(folder)?)
}
