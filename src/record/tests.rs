//! The recorder, with its watches cut and expired on a real API server, and with a file that fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{Api, ObjectMeta};
use kube::client::Body;
use rollcheck_cluster::backend::{self, Request};
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::{Ending, Event, History, Verdict};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Journal, Renderer, Secrets, Watches};

const SAMPLE: &[u8] = include_bytes!("../../tests/samples/format-1/history-in-order.jsonl");

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a cluster"]
async fn on_a_cluster_a_watch_that_is_cut_misses_nothing_and_one_that_expires_decides_nothing() {
    tokio::time::timeout(std::time::Duration::from_secs(120), cut_then_expire()).await.unwrap();
}

async fn cut_then_expire() {
    let cluster = backend::start(&Request::default(), &Progress::silent()).await.unwrap();
    let (direct, expire) = (cluster.client(), Arc::new(AtomicBool::new(false)));
    // The server ends each watch after a second, and the next of ConfigMaps is let through only when the test says so.
    let (gate, waiting) = (Arc::new(tokio::sync::Semaphore::new(1)), watch::Sender::new(0));
    // The first watch of sets expires at once, as that of a new kind can. The stream must go on.
    let set_watches = watch::Sender::new(0);
    let meddler = {
        let state = (direct.clone(), expire.clone(), gate.clone(), waiting.clone(), set_watches.clone());
        tower::service_fn(move |mut request: http::Request<Body>| {
            let (direct, expire, gate, waiting, set_watches) = state.clone();
            async move {
                let uri = request.uri().to_string();
                if let Some((before, mut version)) = uri.split_once("resourceVersion=") {
                    if uri.contains("/configmaps?") {
                        waiting.send_modify(|count| *count += 1);
                        gate.acquire().await.unwrap().forget();
                    } else if uri.contains("/applications?") && expire.load(Ordering::SeqCst) {
                        // Older than the kind itself.
                        version = "1";
                    } else if uri.contains("/applicationsets?") {
                        set_watches.send_modify(|count| *count += 1);
                        if *set_watches.borrow() == 1 {
                            version = "1";
                        }
                    }
                    let before = before.replace("timeoutSeconds=290", "timeoutSeconds=1");
                    *request.uri_mut() = format!("{before}resourceVersion={version}").parse().unwrap();
                }
                direct.send(request).await
            }
        })
    };
    let (dir, mut header) = (tempfile::tempdir().unwrap(), History::parse(SAMPLE).unwrap().header);
    header.id = "default".to_owned();
    let path = dir.path().join("history.jsonl");
    let journal = Arc::new(Journal::create(&path, header, Secrets::default()).unwrap());
    let client = kube::Client::new(meddler, "default");
    let renderer = Arc::new(Renderer::new(cluster.clone()));
    let watches =
        Watches::start(super::Clients::single(client), journal.clone(), renderer, CancellationToken::new())
            .await
            .unwrap();

    set_watches.subscribe().wait_for(|count| *count > 1).await.unwrap();
    waiting.subscribe().wait_for(|count| *count == 2).await.unwrap();
    let api: Api<ConfigMap> = Api::namespaced(direct, "default");
    let metadata = ObjectMeta { name: Some("brief".into()), ..ObjectMeta::default() };
    api.create(&Default::default(), &ConfigMap { metadata, ..ConfigMap::default() }).await.unwrap();
    api.delete("brief", &Default::default()).await.unwrap();
    gate.add_permits(1);
    journal
        .until(|state| state.last_seen.iter().any(|(key, seen)| key.name() == "brief" && seen.is_gone))
        .await;
    watches.catch_up().await.unwrap();
    let writes = journal
        .state()
        .trace
        .objects
        .writes(&rollcheck_core::history::Key::new("", "ConfigMap", "default", "brief"))
        .len();
    assert_eq!((writes, journal.failure()), (2, None));

    expire.store(true, Ordering::SeqCst);
    journal.log(Event::End { ending: Ending::Failed { cause: journal.failed().await } });
    let judgement = rollcheck_core::judge(&crate::report::open_history(&path).unwrap());
    let reason = judgement.reason.unwrap();
    assert!(
        judgement.verdict == Verdict::Inconclusive && reason.contains("too old resource version"),
        "{reason}"
    );
    cluster.stop().await;
}

#[test]
fn a_write_that_fails_after_the_header_is_reported() {
    use std::os::fd::AsRawFd;

    let (reader, writer) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", writer.as_raw_fd());
    let journal =
        Journal::create(path.as_ref(), History::parse(SAMPLE).unwrap().header, Secrets::default()).unwrap();
    drop(reader);
    // A child that another test is starting may hold the pipe open for a moment.
    while journal.failure().is_none() {
        journal.log(Event::BarrierEnded);
    }
    assert!(journal.lost_lines().unwrap().to_string().contains("broken pipe"));
}
