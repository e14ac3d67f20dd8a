//! The `throng` program. All of it is in `throng::app`, so that Python's wheel can carry it too.

use std::process::ExitCode;

fn main() -> ExitCode {
    quieten_drivers();
    throng::app::run(std::env::args_os()).into()
}

/// Where no desktop session has set `XDG_RUNTIME_DIR`, Mesa prints errors about it that mean nothing. A program can't
/// safely change its own environment, so this starts it again with a value that leads nowhere.
fn quieten_drivers() {
    #[cfg(target_os = "linux")]
    if std::env::var_os("XDG_RUNTIME_DIR").is_none()
        && let Ok(program) = std::env::current_exe()
    {
        use std::os::unix::process::CommandExt;
        let mut again = std::process::Command::new(program);
        // It returns only if it fails, and then the noise is all that comes of it.
        drop(again.args(std::env::args_os().skip(1)).env("XDG_RUNTIME_DIR", "/dev/null").exec());
    }
}
