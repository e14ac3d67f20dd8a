//! Turns the network's contract into Rust. protox reads it, so nobody needs `protoc`.
//!
//! It also tells the tests whether they have the corpus of `src/corpus.rs`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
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
