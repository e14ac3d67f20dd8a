//! `bindgen FOLDER MODULE...` does the work of wasm-bindgen's program, which takes far longer to build. The lock file keeps it at
//! the version that the modules have.

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().unwrap_or_default();
    arguments.try_for_each(|module| {
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
        bindgen.remove_name_section(true).generate(&folder)
    })
}
