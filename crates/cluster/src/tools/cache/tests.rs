//! The real installer, against a channel on loopback that misbehaves.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rstest::rstest;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::*;
use crate::tools::toolset::Package;

#[derive(Clone, Copy)]
enum Delivery {
    Whole,
    Cut,
    Garbled,
    /// A sound archive, but not the one that the lock vouches for.
    Swapped,
}

fn archive(program: &str) -> Vec<u8> {
    let mut tar = tar::Builder::new(bzip2::write::BzEncoder::new(Vec::new(), Default::default()));
    for path in ["bin/demo", "bin/unwanted"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(program.len() as u64);
        header.set_mode(0o755);
        tar.append_data(&mut header, path, program.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// Returns a toolset of one package, and how often that has been asked for.
async fn serve(delivery: watch::Receiver<Delivery>) -> (Toolset, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/demo-1-0.tar.bz2", listener.local_addr().unwrap());
    let (whole, downloads) = (archive("program"), Arc::new(AtomicUsize::new(0)));
    let sha256 = Sha256::digest(&whole).iter().map(|byte| format!("{byte:02x}")).collect();
    let count = downloads.clone();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            let mut lines = BufReader::new(&mut stream).lines();
            while lines.next_line().await.unwrap().is_some_and(|line| !line.is_empty()) {}
            count.fetch_add(1, Ordering::SeqCst);
            let (body, missing) = match *delivery.borrow() {
                Delivery::Whole => (whole.clone(), 0),
                Delivery::Cut => (whole.clone(), whole.len() / 2),
                Delivery::Garbled => (whole.iter().rev().copied().collect(), 0),
                Delivery::Swapped => (archive("another"), 0),
            };
            let head =
                format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body[..body.len() - missing]].concat()).await;
        }
    });
    (
        Toolset {
            name: "demo".into(),
            programs: &["demo"],
            packages: vec![Package { url, sha256 }],
            release: None,
        },
        downloads,
    )
}

#[rstest]
#[case::cut(Delivery::Cut)]
#[case::garbled(Delivery::Garbled)]
#[case::swapped(Delivery::Swapped)]
#[tokio::test]
async fn a_bad_download_is_never_used_and_two_later_users_share_a_good_one(#[case] bad: Delivery) {
    let (dir, delivery) = (tempfile::tempdir().unwrap(), watch::Sender::new(bad));
    let (toolset, downloads) = serve(delivery.subscribe()).await;
    let cache = Cache { root: dir.path().into() };
    let provide = async || cache.provide(&toolset, &Progress::silent()).await;

    let error = provide().await.unwrap_err().to_string();
    assert!(error.starts_with("cannot install demo") && !cache.has(&toolset), "{error}");

    delivery.send_replace(Delivery::Whole);
    downloads.store(0, Ordering::SeqCst);
    let (first, second) = tokio::join!(provide(), provide());
    for bin in [first.unwrap(), second.unwrap()] {
        assert_eq!(fs::read_to_string(bin.join("demo")).unwrap(), "program");
        assert!(!bin.join("unwanted").exists());
    }
    assert_eq!(downloads.load(Ordering::SeqCst), 1);
}

#[rstest]
#[case::truncated("bin/demo")]
#[case::interrupted(MARKER)]
#[tokio::test]
async fn a_damaged_installation_is_redone_from_nothing(#[case] damaged: &str) {
    let (dir, delivery) = (tempfile::tempdir().unwrap(), watch::Sender::new(Delivery::Whole));
    let (toolset, _) = serve(delivery.subscribe()).await;
    let cache = Cache { root: dir.path().into() };
    let bin = cache.provide(&toolset, &Progress::silent()).await.unwrap();
    fs::write(bin.with_file_name(damaged), "pro").unwrap();
    fs::write(bin.join("stray"), "").unwrap();

    cache.provide(&toolset, &Progress::silent()).await.unwrap();
    assert_eq!(fs::read_to_string(bin.join("demo")).unwrap(), "program");
    assert!(!bin.join("stray").exists());
}

#[test]
fn the_lock_has_each_toolset_and_each_gets_a_directory_of_its_own() {
    let named =
        BTreeSet::from_iter(["MATRIX=", "BETWEEN="].into_iter().flat_map(crate::tools::versions::listed));
    assert_eq!(named, Toolset::locked_argocd(), "run scripts/lock");
    assert!(named.contains(&crate::tools::default_version()));
    let argocd = named.iter().map(Toolset::argocd);
    for mut toolset in argocd.chain([Toolset::kubernetes(), Toolset::kind(), Toolset::helm_4()]) {
        toolset.check_locked().unwrap();
        let directory = toolset.directory_name();
        toolset.packages[0].sha256 += "0";
        assert_ne!(toolset.directory_name(), directory);
    }
}
