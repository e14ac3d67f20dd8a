//! Links the shaders, and turns the network's contract into Rust. protox reads it, so nobody needs `protoc`.
//!
//! It also tells the tests whether they have the corpus of `src/corpus.rs`.

use wesl::syntax::{GlobalDeclaration, TranslationUnit};
use wesl::{CompileOptions, Mangler, ModulePath, NoMangler, Wesl};

/// Each WGSL module that is written to `OUT_DIR`, the file that it starts from, and the conditions that hold in it.
const SHADERS: [(&str, &str, &[&str]); 23] = [
    ("scatter", "record::scatter", &[]),
    ("gather", "record::gather", &[]),
    ("locomotion", "select::locomotion", &[]),
    ("clusters", "select::clusters", &[]),
    ("classify", "select::classify", &[]),
    ("select", "select::entries", &[]),
    ("sort", "select::sort", &[]),
    ("occlusion", "select::occlusion", &[]),
    ("pose", "pose::entries", &["DEEP"]),
    ("shallow_pose", "pose::entries", &[]),
    ("lean_pose", "pose::entries", &["LEAN"]),
    ("unrolled_pose", "pose::entries", &["DEEP", "UNROLLED"]),
    ("read_vertices", "draw::read_vertices", &[]),
    ("actors", "draw::actors", &["MIRROR"]),
    ("surfaces", "draw::surfaces", &[]),
    ("backdrop", "draw::backdrop", &[]),
    ("ambient_occlusion", "draw::ambient_occlusion", &[]),
    ("markings", "draw::markings", &[]),
    ("prefilter", "draw::prefilter", &[]),
    ("splat", "far::splat", &["MIRROR"]),
    ("resolve", "far::resolve", &[]),
    ("step", "sim::entries", &[]),
    ("skinning", "draw::placed", &[]),
];

/// For the module that goes before a caller's own WGSL.
struct Prefixed;

impl Mangler for Prefixed {
    fn mangle(&self, _: &ModulePath, name: &str) -> String {
        match name {
            _ if !name.contains(char::is_lowercase) => format!("THRONG_{name}"),
            _ if name.starts_with(char::is_uppercase) => format!("Throng{name}"),
            _ => format!("throng_{name}"),
        }
    }
}

/// Removes the functions that no entry point reaches. They are a quarter of the text, which is parsed at every start.
fn drop_uncalled(module: &mut TranslationUnit) {
    let (text, count) = (module.to_string(), module.global_declarations.len());
    module.global_declarations.retain(|declaration| match declaration.node() {
        GlobalDeclaration::Function(function) if function.attributes.is_empty() => {
            text.matches(&format!("{}(", function.ident)).count() > 1
        }
        _ => true,
    });
    if module.global_declarations.len() < count {
        drop_uncalled(module);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    for (name, root, conditions) in SHADERS {
        let (mut linker, mangle_root) = (Wesl::new("shaders"), name == "skinning");
        // Entry points and override constants are found by name, in whichever file they are.
        linker.set_options(CompileOptions { strip: false, mangle_root, ..Default::default() });
        linker.set_features(conditions.iter().map(|&condition| (condition, true)));
        if mangle_root {
            linker.set_custom_mangler(Prefixed)
        } else {
            linker.set_custom_mangler(NoMangler)
        };
        let linked = linker.compile(&format!("package::{root}").parse()?);
        let mut linked = linked.inspect_err(|error| eprintln!("{error}")).or(Err(name))?;
        if !mangle_root {
            drop_uncalled(&mut linked.syntax);
        }
        linked.write_artifact(name);
    }
    println!("cargo::rerun-if-changed=proto/throng.proto");
    println!("cargo::rerun-if-env-changed=THRONG_CORPUS");
    println!("cargo::rustc-check-cfg=cfg(no_corpus)");
    let corpus = std::env::var_os("THRONG_CORPUS").unwrap_or_else(|| "../shared".into());
    if !std::path::Path::new(&corpus).join("models").is_dir() {
        println!("cargo::rustc-cfg=no_corpus");
    }
    #[cfg(feature = "net")]
    prost_build::Config::new()
        // These hold tokens and passwords, which must not be printable by accident.
        .skip_debug([".throng.LoginRequest", ".throng.LoginReply", ".throng.Hello"])
        .compile_fds(protox::compile(["throng.proto"], ["proto"])?)?;
    Ok(())
}
