//! What the kernel keeps a component from doing.

use std::collections::BTreeMap;
use std::io;
use std::process::{Child, Command};

use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, SeccompRule};

use super::{doorman, files};

#[derive(Debug, Default)]
pub enum Bounds {
    #[default]
    None,
    /// Its `listen` calls succeed, but open no port.
    Deaf,
    /// It answers only this user, and opens no files but these and the system's programs.
    Confined(files::Reach),
}

/// A command, and the bounds of its process and all that process's children.
pub struct Launch {
    pub command: Command,
    pub bounds: Bounds,
}

impl From<Command> for Launch {
    fn from(command: Command) -> Self {
        Self { command, bounds: Bounds::None }
    }
}

impl Launch {
    pub fn spawn(mut self) -> io::Result<Child> {
        match &self.bounds {
            Bounds::None => self.command.spawn(),
            Bounds::Deaf => on_spare_thread(|| deafen().and_then(|()| self.command.spawn())),
            Bounds::Confined(reach) => {
                let post = doorman::hire(doorman::own_user()?)?;
                on_spare_thread(|| {
                    files::confine(reach)?;
                    post.guard_this_thread()?;
                    self.command.spawn()
                })
            }
        }
    }
}

/// Whether this kernel can confine a process, or else what it lacks.
pub fn check_confinement() -> io::Result<()> {
    let post = doorman::hire(doorman::own_user()?)?;
    on_spare_thread(|| files::confine(&files::Reach::default()).and_then(|()| post.guard_this_thread()))
}

/// Landlock and seccomp bind a thread and its children for good, and leave the other threads alone.
pub fn on_spare_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A seccomp filter that takes `action` on a call that meets one of the `rules`, or on every call if there are none.
pub fn filter(call: i64, rules: Vec<SeccompRule>, action: SeccompAction) -> io::Result<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into().map_err(io::Error::other)?;
    SeccompFilter::new(BTreeMap::from([(call, rules)]), SeccompAction::Allow, action, architecture)
        .and_then(BpfProgram::try_from)
        .map_err(io::Error::other)
}

/// Met by a call in which each of these arguments, by its index, has this value.
pub fn with_arguments(arguments: &[(u8, libc::c_int)]) -> io::Result<SeccompRule> {
    use seccompiler::{SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, SeccompCondition};
    let each = arguments
        .iter()
        .map(|(index, value)| SeccompCondition::new(*index, Dword, Eq, value.unsigned_abs().into()));
    each.collect::<Result<_, _>>().and_then(SeccompRule::new).map_err(io::Error::other)
}

/// `listen` succeeds and does nothing, and `accept4` never has a connection.
fn deafen() -> io::Result<()> {
    [(libc::SYS_listen, 0), (libc::SYS_accept4, libc::EAGAIN)].into_iter().try_for_each(|(call, errno)| {
        let program = filter(call, Vec::new(), SeccompAction::Errno(errno.unsigned_abs()))?;
        seccompiler::apply_filter(&program).map_err(io::Error::other)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_without_landlock_is_refused() {
        let refusal = on_spare_thread(|| {
            let absent = SeccompAction::Errno(libc::ENOSYS.unsigned_abs());
            let program = filter(libc::SYS_landlock_create_ruleset, Vec::new(), absent)?;
            seccompiler::apply_filter(&program).unwrap();
            check_confinement()
        });
        assert!(refusal.unwrap_err().to_string().contains("Landlock"));
        check_confinement().unwrap();
    }
}
