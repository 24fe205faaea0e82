//! Keeps Argo CD, and the programs that it runs on users' files, from reaching any other host.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// Nothing can listen on port 0.
const NOWHERE: &str = "127.0.0.1:0";
/// They fetch what a chart or a kustomization names, and Go takes no proxy to a loopback address.
const RENDERERS: [&str; 2] = ["helm", "kustomize"];

/// Whether this program is the command, which has the subcommand `offline`, and not somebody's test.
pub static IS_THE_COMMAND: AtomicBool = AtomicBool::new(false);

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
    // The file may be rebuilt or removed while a kept cluster lasts.
    let own = format!("/proc/{}/exe", std::process::id());
    for name in RENDERERS.into_iter().filter(|_| IS_THE_COMMAND.load(Ordering::Relaxed)) {
        let real = tools.join(name).to_string_lossy().into_owned();
        let words = shlex::try_join([&own, "offline", &real]).map_err(io::Error::other)?;
        std::fs::write(dir.join(name), format!("#!/bin/sh\nexec {words} \"$@\"\n"))?;
        std::fs::set_permissions(dir.join(name), std::fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// Becomes `program`, which can then open no IP socket, and nor can its children. Returns only if that fails.
pub fn run_offline(program: &OsString, args: &[OsString]) -> io::Error {
    let forbid = || -> Result<(), seccompiler::Error> {
        let is_family = |family: libc::c_int| {
            SeccompRule::new(vec![SeccompCondition::new(
                0,
                SeccompCmpArgLen::Dword,
                SeccompCmpOp::Eq,
                family.unsigned_abs().into(),
            )?])
        };
        let rules =
            BTreeMap::from([(libc::SYS_socket, vec![is_family(libc::AF_INET)?, is_family(libc::AF_INET6)?])]);
        let refusal = SeccompAction::Errno(libc::ENETUNREACH.unsigned_abs());
        let filter =
            SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
    };
    forbid().map_or_else(io::Error::other, |()| Command::new(program).args(args).exec())
}
