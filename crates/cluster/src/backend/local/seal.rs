//! Keeps Argo CD, and the programs that it runs on users' files, from reaching any other host.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use nix::libc;
use seccompiler::SeccompAction;

use super::bounds::{filter, with_arguments};

/// Nothing can listen on port 0.
const NOWHERE: &str = "127.0.0.1:0";
/// These fetch URLs that users' files name. Go bypasses proxies for loopback, so they need a seccomp filter too.
const RENDERERS: [&str; 2] = ["helm", "kustomize"];
const OWN_COPY: &str = "offline";

/// If this variable is set, the process installs the filter and then executes the program that it names.
const OFFLINE_PROGRAM: &str = "ROLLCHECK_OFFLINE_PROGRAM";

/// A shell script cannot install the filter, so the shims run this executable again. It may be a user's test,
/// whose `main` is not ours, so the loader calls this hook before `main` in every program that links this crate.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = become_offline_program;

extern "C" fn become_offline_program() {
    if let Some(program) = std::env::var_os(OFFLINE_PROGRAM) {
        let cause =
            run_offline(Command::new(&program).args(std::env::args_os().skip(1)).env_remove(OFFLINE_PROGRAM));
        eprintln!("cannot run {} offline: {cause}", program.display());
        std::process::exit(1);
    }
}

pub fn seal(command: &mut Command) {
    command
        .env("HTTP_PROXY", format!("http://{NOWHERE}"))
        .env("HTTPS_PROXY", format!("http://{NOWHERE}"))
        .env("ALL_PROXY", format!("socks5://{NOWHERE}"))
        .env("NO_PROXY", "127.0.0.1")
        .env("GIT_ALLOW_PROTOCOL", "file");
}

/// Writes scripts into `dir` that run the renderers in `tools` with no network.
pub fn write_shims(dir: &Path, tools: &Path) -> io::Result<()> {
    // A copy, since the executable may be rebuilt or removed while a kept cluster lasts, and is out of the repo server's reach.
    std::fs::copy("/proc/self/exe", dir.join(OWN_COPY))?;
    RENDERERS.iter().try_for_each(|name| write_shim(dir, tools, name))
}

pub fn write_shim(dir: &Path, tools: &Path, name: &str) -> io::Result<()> {
    let quoted =
        |path: &Path| shlex::try_quote(&path.to_string_lossy()).map(String::from).map_err(io::Error::other);
    let (real, copy) = (quoted(&tools.join(name))?, quoted(&dir.join(OWN_COPY))?);
    write_script(&dir.join(name), &format!("{OFFLINE_PROGRAM}={real} exec {copy} \"$@\""))
}

pub fn write_script(path: &Path, line: &str) -> io::Result<()> {
    std::fs::write(path, format!("#!/bin/sh\n{line}\n"))?;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o700))
}

/// Becomes `program`, which can then open no IP socket, and nor can its children. Returns only if that fails.
fn run_offline(program: &mut Command) -> io::Error {
    let forbid = || {
        let families = vec![with_arguments(&[(0, libc::AF_INET)])?, with_arguments(&[(0, libc::AF_INET6)])?];
        let refusal = SeccompAction::Errno(libc::ENETUNREACH.unsigned_abs());
        seccompiler::apply_filter(&filter(libc::SYS_socket, families, refusal)?).map_err(io::Error::other)
    };
    forbid().err().unwrap_or_else(|| program.exec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renderer_that_a_test_starts_can_open_no_connection() {
        let (shims, tools) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink("/bin/bash", tools.path().join("helm")).unwrap();
        write_shims(shims.path(), tools.path()).unwrap();
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let connect = format!(": </dev/tcp/127.0.0.1/{}", listener.local_addr().unwrap().port());

        assert!(Command::new(tools.path().join("helm")).args(["-c", &connect]).status().unwrap().success());
        let sealed =
            Command::new("sh").arg(shims.path().join("helm")).args(["-c", &connect]).output().unwrap();
        assert!(String::from_utf8_lossy(&sealed.stderr).contains("unreachable"), "{sealed:?}");
    }
}
