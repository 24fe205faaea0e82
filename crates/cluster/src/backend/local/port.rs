//! Finds loopback ports for components that cannot report one they chose themselves.

use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

use procfs::process::{FDTarget, Process};

/// Below the kernel's ephemeral range, so that no outgoing connection takes one meanwhile.
const PORTS: Range<u16> = 20000..32000;

/// A free TCP port. Holding the same UDP port keeps other rollchecks off it until the component listens.
#[derive(Debug)]
pub struct Reservation {
    pub port: u16,
    _twin: UdpSocket,
}

impl Reservation {
    pub fn any() -> Option<Self> {
        (0..200).find_map(|_| Self::of(rand::random_range(PORTS)))
    }

    fn of(port: u16) -> Option<Self> {
        let twin = UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        Some(Self { port, _twin: twin })
    }
}

/// Whether `pid` owns the port. A probe cannot tell, since another program that took it would answer too.
pub fn is_held_by(port: u16, pid: u32) -> bool {
    let sockets = procfs::net::tcp().unwrap_or_default();
    let is_on_port = |inode: u64| {
        sockets.iter().any(|socket| socket.inode == inode && socket.local_address.port() == port)
    };
    let files = Process::new(pid.cast_signed()).and_then(|process| process.fd()).into_iter().flatten();
    files.flatten().any(|file| matches!(file.target, FDTarget::Socket(inode) if is_on_port(inode)))
}

pub async fn accepts(port: u16) -> Result<(), String> {
    let connection = tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await;
    connection.map(drop).map_err(|error| format!("port {port}: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_over_a_reserved_or_listening_port() {
        let reserved = Reservation::any().unwrap();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        assert!(Reservation::of(reserved.port).is_none());
        assert!(Reservation::of(listener.local_addr().unwrap().port()).is_none());
    }
}
