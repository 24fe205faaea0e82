//! Cuts every connection that another user makes to a server that asks for no login.
//!
//! Go sets `TCP_NODELAY` on each connection before it reads from it. A seccomp filter holds that call until a thread
//! of ours has looked up who owns the other end. A stranger's connection is replaced by `/dev/null`, unread.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc;

use nix::errno::Errno;
use nix::libc::{self, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use seccompiler::SeccompAction;

use super::bounds::{filter, with_arguments};

nix::ioctl_readwrite!(receive, b'!', 0, seccomp_notif);
nix::ioctl_readwrite!(answer, b'!', 1, seccomp_notif_resp);
nix::ioctl_write_ptr!(replace_file, b'!', 3, seccomp_notif_addfd);

/// The kernel's table may skip a row while others come and go.
const LOOKS: usize = 3;

/// The way to hand a seccomp filter's notifications to the thread that decides on them.
pub struct Post(mpsc::Sender<OwnedFd>);

pub fn own_user() -> io::Result<u32> {
    Ok(fs::metadata("/proc/self")?.uid())
}

/// Starts the thread that admits `user`. It ends with the last process that it guards.
pub fn hire(user: u32) -> io::Result<Post> {
    let (post, door) = mpsc::channel();
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    std::thread::Builder::new().spawn(move || door.recv().map(|calls| serve(&calls, user, &nothing)))?;
    Ok(Post(post))
}

impl Post {
    /// Guards this thread and its children. It must have given up new privileges, as Landlock makes it.
    pub fn guard_this_thread(self) -> io::Result<()> {
        let no_delay = with_arguments(&[(1, libc::IPPROTO_TCP), (2, libc::TCP_NODELAY)])?;
        // seccompiler has no action that notifies, so another stands in for it.
        let mut program = filter(libc::SYS_setsockopt, vec![no_delay], SeccompAction::Trace(0))?;
        for step in program.iter_mut().filter(|step| step.k == libc::SECCOMP_RET_TRACE) {
            step.k = libc::SECCOMP_RET_USER_NOTIF;
        }
        let len = program.len().try_into().map_err(io::Error::other)?;
        let program = libc::sock_fprog { len, filter: program.as_mut_ptr().cast() };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        // SAFETY: seccompiler's instructions have the kernel's layout, and outlive the call.
        let calls = Errno::result(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })
            .map_err(|errno| io::Error::other(format!("seccomp gives no notifications ({errno})")))?;
        // SAFETY: the descriptor is new, and nothing else owns it.
        let calls = unsafe { OwnedFd::from_raw_fd(calls as libc::c_int) };
        self.0.send(calls).map_err(io::Error::other)
    }
}

fn serve(calls: &OwnedFd, user: u32, nothing: &File) {
    loop {
        let mut waiting = [PollFd::new(calls.as_fd(), PollFlags::POLLIN)];
        if poll(&mut waiting, PollTimeout::NONE).is_err() {
            continue;
        }
        if waiting[0].revents().is_some_and(|events| events.contains(PollFlags::POLLHUP)) {
            return;
        }
        // A call that a signal interrupts is made again, so an error here lets nobody in.
        let _ = decide(calls, user, nothing);
    }
}

fn decide(calls: &OwnedFd, user: u32, nothing: &File) -> nix::Result<()> {
    // SAFETY: it is all integers, and the kernel wants them zero.
    let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: here and below, the pointer is to a live value of the type that the request names.
    unsafe { receive(calls.as_raw_fd(), &mut call) }?;
    let socket = call.data.args[0] as u32;
    if !(0..LOOKS).any(|_| leads_to(user, call.pid, socket).unwrap_or(false)) {
        let swap = seccomp_notif_addfd {
            id: call.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: nothing.as_raw_fd().cast_unsigned(),
            newfd: socket,
            newfd_flags: libc::O_CLOEXEC.cast_unsigned(),
        };
        match unsafe { replace_file(calls.as_raw_fd(), &swap) } {
            Ok(_) => {}
            Err(interrupted @ (Errno::ENOENT | Errno::ESRCH)) => return Err(interrupted),
            // A server that cannot be rid of a stranger must not go on.
            Err(_) => return kill(Pid::from_raw(call.pid.cast_signed()), Signal::SIGKILL),
        }
    }
    let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
    let mut go_on = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
    unsafe { answer(calls.as_raw_fd(), &mut go_on) }.map(drop)
}

/// Whether a thread's socket is connected to a socket that `user` holds, or to a port on which `user` listens.
fn leads_to(user: u32, thread: u32, socket: u32) -> io::Result<bool> {
    let inode = fs::metadata(format!("/proc/{thread}/fd/{socket}"))?.ino().to_string();
    let table = fs::read_to_string("/proc/net/tcp")?;
    let Some(near) = rows_with(&table, &format!(" {inode} ")).into_iter().find(|row| row.inode == inode)
    else {
        return Ok(false);
    };
    // A socket that has been closed has no inode, and is listed as root's.
    Ok(rows_with(&table, &format!(": {} ", near.remote)).iter().any(|far| {
        [near.local, "00000000:0000"].contains(&far.remote)
            && far.inode != "0"
            && far.user.parse() == Ok(user)
    }))
}

struct Row<'a> {
    local: &'a str,
    remote: &'a str,
    user: &'a str,
    inode: &'a str,
}

/// Parses only these, since the table has a row for each of the thousands of connections of the last minute.
fn rows_with<'a>(table: &'a str, text: &str) -> Vec<Row<'a>> {
    let row = |found: usize| {
        let line = table[table[..found].rfind('\n')? + 1..].lines().next()?;
        let [_, local, remote, _, _, _, _, user, _, inode, ..] = Vec::from_iter(line.split_whitespace())[..]
        else {
            return None;
        };
        Some(Row { local, remote, user, inode })
    };
    memchr::memmem::find_iter(table.as_bytes(), text).filter_map(row).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};

    use rstest::rstest;

    use super::super::bounds::on_spare_thread;
    use super::*;

    #[rstest]
    #[case::its_own_user(0, false, "request")]
    #[case::another_user(1, false, "")]
    #[case::one_who_has_left_and_cannot_be_told(0, true, "")]
    fn a_guarded_server_hears(#[case] user_offset: u32, #[case] leaves: bool, #[case] heard: &str) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(b"request").unwrap();
        let _client = (!leaves).then_some(client);
        let post = hire(own_user().unwrap() + user_offset).unwrap();

        let read = on_spare_thread(|| {
            nix::sys::prctl::set_no_new_privs()?;
            post.guard_this_thread()?;
            let (connection, mut bytes) = (listener.accept()?.0, [0; 16]);
            let _ = connection.set_nodelay(true);
            let length = File::from(OwnedFd::from(connection)).read(&mut bytes)?;
            Ok(bytes[..length].to_vec())
        });

        assert_eq!(read.unwrap(), heard.as_bytes());
    }
}
