//! Limits the files that a process can open, with Landlock.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
};

/// The first that covers truncating a file. An older kernel enforces the rest.
const RIGHTS: ABI = ABI::V3;

/// The parts of an installation that hold programs. Not all of `/usr`, since people keep checkouts in `/usr/src`.
const PROGRAMS: [&str; 6] = ["bin", "sbin", "lib", "lib64", "libexec", "share/git-core"];
const SYSTEM: [&str; 13] = [
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/etc/gitattributes",
    "/etc/group",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/ssl/certs",
];

/// What a process may open besides the system's programs.
#[derive(Debug, Default)]
pub struct Reach {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// A directory in which it may put a socket in place of an old one.
    pub sockets: Option<PathBuf>,
}

/// Binds this thread and its children. Paths that do not exist are passed over.
pub fn confine(Reach { readable, writable, sockets }: &Reach) -> io::Result<()> {
    let prefixes = ["/", "/usr", "/usr/local"].map(PathBuf::from).into_iter().chain(git_prefixes());
    let programs = prefixes.flat_map(|prefix| PROGRAMS.map(|part| prefix.join(part)));
    let readable = programs.chain(SYSTEM.map(PathBuf::from)).chain(readable.iter().cloned());
    let writable = writable.iter().map(PathBuf::as_path).chain([Path::new("/dev/null")]);
    let restrict = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(RIGHTS))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(RIGHTS)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(RIGHTS)))?
            .add_rules(path_beneath_rules(sockets, AccessFs::MakeSock | AccessFs::RemoveFile))?
            .restrict_self()
    };
    match restrict().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::other("this kernel has no Landlock, or has it off")),
        _ => Ok(()),
    }
}

/// Where each `git` on `PATH` is installed. The first may be a script that runs the next.
fn git_prefixes() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let programs = std::env::split_paths(&path).filter_map(|dir| dir.join("git").canonicalize().ok());
    programs.filter_map(|git| Some(git.parent()?.parent()?.to_owned())).collect()
}
