//! Turns the network's contract into Rust. protox reads it, so nobody needs `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto/throng.proto");
    #[cfg(feature = "net")]
    prost_build::Config::new()
        // These hold tokens and passwords, which must not be printable by accident.
        .skip_debug([".throng.LoginRequest", ".throng.LoginReply", ".throng.Hello"])
        .compile_fds(protox::compile(["throng.proto"], ["proto"])?)?;
    Ok(())
}
