use rstest::rstest;
use serde_json::{Value, json};

use crate::window::{Access, Initiator, Target, does_hold, should_hold};
use crate::*;

fn texts(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

fn marks(options: &str) -> Marks {
    Marks::read(|name| name.ends_with("/sync-options").then_some(options))
}

#[rstest]
fn a_field_of_the_wrong_type_is_empty_and_spoils_no_other(
    #[values(json!(null), json!(7.5), json!(true), json!("text"), json!(["a", "b"]))] wrong: Value,
) {
    let app: Application = read(&json!({
        "metadata": {"name": "web", "labels": {"env": "dev", "odd": [wrong]}, "deletionTimestamp": wrong},
        "spec": {"destination": wrong, "source": wrong, "syncPolicy": {"automated": wrong}, "project": "shop"},
        "operation": wrong,
        "status": {"resources": [wrong, {"name": "db"}], "sync": {"status": "Synced", "comparedTo": wrong}},
    }));
    let expected: Application = read(&json!({
        "metadata": {"name": "web", "labels": {"env": "dev", "odd": ""}},
        "spec": {"project": "shop"},
        "status": {"resources": [{}, {"name": "db"}], "sync": {"status": "Synced"}},
    }));
    assert_eq!(app, expected);
    assert_eq!((&*app.metadata.name, &*app.status.resources[1].name), ("web", "db"));
    assert_eq!(read::<ApplicationSet>(&wrong), ApplicationSet::default());
}

#[test]
fn a_hydrated_application_syncs_the_branch_that_its_hydrator_writes() {
    let dry = json!({"repoURL": "https://git.invalid/shop", "path": "dry", "targetRevision": "main"});
    let hydrator = json!({"drySource": dry, "syncSource": {"targetBranch": "env/dev", "path": "wet"}});
    let spec: ApplicationSpec = read(&json!({"sourceHydrator": hydrator, "source": {"path": "ignored"}}));
    let synced = json!({"repoURL": "https://git.invalid/shop", "path": "wet", "targetRevision": "env/dev"});
    assert_eq!((&*spec.sources(), spec.written_sources()), (&[Source(synced)][..], &[Source(dry)][..]));
}

#[rstest]
#[case::inherited("", "Prune=false", Release(3, 4), Removal::Keeps)]
#[case::not_yet_inherited("", "Prune=false", Release(3, 3), Removal::Removes)]
#[case::overridden("Prune=true", "Prune=false", Release(3, 4), Removal::Removes)]
#[case::another_option("PruneLast=true", "Prune=confirm", Release(3, 4), Removal::AsksFirst)]
#[case::confirmed("Validate=false, Prune=confirm", "Prune=false", Release(2, 14), Removal::AsksFirst)]
#[case::not_yet_confirmed("Prune=confirm", "", Release(2, 13), Removal::Removes)]
fn an_option_counts_by_level_and_release(
    #[case] resource: &str,
    #[case] application: &str,
    #[case] release: Release,
    #[case] removal: Removal,
) {
    let options = Options { resource: Some(&marks(resource)), application: &texts(&[application]), release };
    assert_eq!((options.on_prune(), options.on_deletion("ConfigMap")), (removal, Removal::Removes));
}

#[test]
fn a_deletion_keeps_crds_and_what_helm_keeps() {
    let on_deletion = |marks: Marks, kind| {
        Options { resource: Some(&marks), application: &[], release: Release::DOCUMENTED }.on_deletion(kind)
    };
    let helm = Marks::read(|name| (name == "helm.sh/resource-policy").then_some("keep"));
    assert_eq!(on_deletion(marks("Delete=confirm"), CRD), Removal::Keeps);
    assert_eq!(on_deletion(helm, "Secret"), Removal::Keeps);
    assert_eq!(on_deletion(marks("Delete=confirm"), "Secret"), Removal::AsksFirst);
}

#[rstest]
#[case(&[], false, true)]
#[case(&[], true, false)]
#[case(&["example.com/keep"], false, false)]
#[case(&["resources-finalizer.argocd.argoproj.io/background"], true, true)]
fn a_set_adds_its_finalizer_only_to_a_template_with_none(
    #[case] finalizers: &[&str],
    #[case] preserves: bool,
    #[case] cascades: bool,
) {
    let spec: SetSpec = read(&json!({"syncPolicy": {"preserveResourcesOnDeletion": preserves}}));
    assert_eq!(spec.cascades_to(&read(&json!({"metadata": {"finalizers": finalizers}}))), cascades);
}

#[rstest]
#[case("2026-01-01T12:00:00Z", true)]
#[case("2026-01-01T13:00:01+01:00", true)]
#[case("2026-01-01T11:59:59Z", false)]
#[case("true", false)]
fn an_approval_counts_from_the_start_of_what_it_approves(#[case] approval: &str, #[case] counts: bool) {
    let annotations = json!({"argocd.argoproj.io/deletion-approved": approval});
    let app: Application = read(&json!({"metadata": {"annotations": annotations}}));
    assert_eq!(is_confirmed(app.approved_at(), "2026-01-01T12:00:00Z".parse().ok()), counts);
}

#[rstest]
#[case(&["*"], "https://git.invalid/a/b", true)]
#[case(&["https://git.invalid/*"], "https://git.invalid/a/b", false)]
#[case(&["https://git.invalid/**"], "https://git.invalid/a/b", true)]
#[case(&["https://git.invalid/{a,c}/[a-c]"], "https://GIT.invalid/a/b.git", true)]
#[case(&["git@git.invalid:a/*"], "ssh://git@git.invalid/a/b.git", true)]
#[case(&["git@git.invalid:a/*"], "https://git.invalid/a/b", false)]
#[case(&["*", "!https://git.invalid/a/*"], "https://git.invalid/a/b", false)]
#[case(&["!https://git.invalid/c/*"], "https://git.invalid/a/b", true)]
#[case(&["https://git.invalid/[a"], "https://git.invalid/a", false)]
fn a_project_admits_a_source(#[case] patterns: &[&str], #[case] url: &str, #[case] is_admitted: bool) {
    assert_eq!(read::<ProjectSpec>(&json!({"sourceRepos": patterns})).admits_source(url), is_admitted);
}

#[rstest]
#[case::by_server(json!({"server": "*", "namespace": "!web"}), [false, false])]
#[case::by_name(json!({"name": "prod", "namespace": "!web"}), [false, true])]
#[case::elsewhere(json!({"server": "!https://prod", "namespace": "db"}), [false, true])]
#[case::no_denial(json!({"server": "https://dev", "namespace": "web"}), [true, true])]
fn a_denial_is_narrower_from_2_14(#[case] entry: Value, #[case] is_admitted: [bool; 2]) {
    let spec: ProjectSpec = read(&json!({"destinations": [{"server": "*", "namespace": "*"}, entry]}));
    let destination = read(&json!({"server": "https://prod", "name": "prod", "namespace": "web"}));
    let answers =
        [Release(2, 13), Release(2, 14)].map(|release| spec.admits_destination(&destination, release));
    assert_eq!(answers, is_admitted);
}

#[test]
fn a_project_admits_kinds_by_its_four_lists() {
    let refusing = |spec: Value, kind, is_namespaced| {
        read::<ProjectSpec>(&spec).refusing_list(["", kind, "team-a"], is_namespaced)
    };
    let named =
        |name| json!({"clusterResourceWhitelist": [{"group": "", "kind": "Namespace", "name": name}]});
    assert_eq!(refusing(json!({}), "Secret", true), None);
    assert!(refusing(json!({"namespaceResourceWhitelist": []}), "Secret", true).is_some());
    assert_eq!(refusing(named("team-*"), "Namespace", false), None);
    assert_eq!(refusing(named("other"), "Namespace", false), Some("clusterResourceWhitelist"));
}

#[test]
fn a_project_inherits_only_within_its_namespace() {
    let project = |namespace: &str, name: &str, spec: Value| -> AppProject {
        read(&json!({"metadata": {"namespace": namespace, "name": name, "labels": {"a": "b"}}, "spec": spec}))
    };
    let projects = Projects {
        all: vec![
            project("one", "global", json!({"syncWindows": [{"kind": "deny"}]})),
            project("one", "shop", json!({"sourceNamespaces": ["team-*"]})),
            project("two", "shop", json!({})),
        ],
        globals: GlobalProject::read_all("- {projectName: global, labelSelector: {matchLabels: {a: b}}}"),
        repositories: vec![Repository { url: "https://git.invalid/shop".into(), project: "shop".into() }],
        clusters: vec![Cluster {
            server: "https://prod".into(),
            project: "shop".into(),
            ..Cluster::default()
        }],
    };
    let windows = |namespace, name| {
        let named = projects.named(namespace, name).into_iter();
        Vec::from_iter(named.map(|project| projects.effective(project).spec.sync_windows.len()))
    };
    assert_eq!(["one", "two", "team-a", "three"].map(|at| windows(at, "shop")), [&[1][..], &[0], &[1], &[]]);
    assert_eq!(windows("one", "global"), [1]);

    let mut shop = projects.effective(&projects.all[1]);
    let [prod, dev]: [Destination; 2] =
        ["https://prod", "https://dev"].map(|url| read(&json!({"server": url})));
    assert!(shop.spec.admits_source("https://git.invalid/shop.git"));
    assert!(shop.spec.admits_destination(&prod, Release::DOCUMENTED));
    shop.spec.permit_only_project_scoped_clusters = true;
    assert!(projects.admits_cluster(&shop, &prod) && !projects.admits_cluster(&shop, &dev));
}

#[rstest]
#[case::as_written("prod", json!({"name": "prod"}), Release(3, 4), Access::Shut)]
#[case::by_its_name("prod", json!({"server": "https://prod"}), Release(2, 12), Access::Open)]
#[case::by_its_url("https://prod", json!({"name": "prod"}), Release(3, 0), Access::Open)]
#[case::by_its_url_once("https://prod", json!({"name": "prod"}), Release(2, 14), Access::Shut)]
fn a_window_that_should_hold_can_miss_a_cluster_s_alias(
    #[case] cluster: &str,
    #[case] destination: Value,
    #[case] release: Release,
    #[case] access: Access,
) {
    let windows =
        [read(&json!({"kind": "deny", "schedule": "* * * * *", "duration": "1h", "clusters": [cluster]}))];
    let (clusters, at) = (texts(&["prod", "https://prod"]), jiff::Timestamp::UNIX_EPOCH);
    let target = Target { name: "web", namespace: "web", clusters: &clusters };
    let seen = read::<Destination>(&destination).seen_by_windows(&clusters, release);
    assert_eq!(should_hold(&windows, target, Initiator::Automated, at), Access::Shut);
    assert_eq!(does_hold(&windows, target, &seen, Initiator::Automated, at), access);
}

#[rstest]
#[case::kept("Prune=false", true, None, Differences::None)]
#[case::kept_by_its_result("", true, Some("ignored (no prune)"), Differences::None)]
#[case::not_pruned("", true, Some("ignored (requires pruning)"), Differences::Surplus)]
#[case::still_in_git("Prune=false", false, None, Differences::Other)]
fn a_kept_surplus_is_excused(
    #[case] option: &str,
    #[case] is_surplus: bool,
    #[case] result_message: Option<&str>,
    #[case] differences: Differences,
) {
    let options = Options { resource: Some(&marks(option)), application: &[], release: Release::DOCUMENTED };
    let difference =
        Difference { options, is_surplus, lacks_kind: false, result_message, sync_message: None };
    assert_eq!(Differences::of(&SyncStatus::OutOfSync, [difference].into_iter()), differences);
    assert_eq!(Differences::of(&SyncStatus::OutOfSync, [].into_iter()), Differences::Other);
}

#[rstest]
#[case(Message::BlockedByWindow, "Sync operation blocked by sync window")]
#[case(Message::AwaitsConfirmation, "Waiting for pruning confirmation of v1/ConfigMap/old")]
#[case(Message::AwaitsHook, "waiting for completion of hook batch/Job/migrate")]
#[case(Message::AwaitsHealth, "waiting for healthy state of apps/Deployment/web and 2 more resources")]
#[case(Message::NoMoreTasks, "successfully synced (no more tasks)")]
#[case(Message::FailedBeforeApplying, "one or more objects failed to apply (dry run)")]
#[case(Message::FailedBeforeApplying, "one or more synchronization tasks are not valid")]
#[case(
    Message::SharedResource,
    "Shared resource found: ConfigMap/web is part of applications argocd/a and b"
)]
#[case(Message::PruneDisabled, "ignored (no prune)")]
#[case(Message::PendingDeletion, "Pending deletion")]
#[case(Message::NoSuchKind, r#"no matches for kind "Widget" in version "example.com/v1""#)]
#[case(Message::KindNotFound, "the server could not find the requested resource")]
#[case(Message::NotPermitted, "resource :Namespace is not permitted in project shop")]
#[case(Message::UnknownProject, "Application referencing project shop which does not exist")]
#[case(Message::ProjectGone, r#"error getting app project "shop": appproject.argoproj.io "shop" not found"#)]
#[case(Message::ClusterGone, "unable to find destination server: there are no clusters with this name: prod")]
#[case(Message::LabelTooLong, r#"metadata.labels: Invalid value: "x": must be no more than 63 bytes"#)]
#[case(Message::Outage, "rpc error: code = Unavailable desc = connection error")]
#[case(Message::Outage, "etcdserver: request timed out")]
#[case(Message::MayPass, "dial tcp 10.0.0.1:443: i/o timeout")]
#[case(
    Message::WriteConflict,
    "the object has been modified; please apply your changes to the latest version"
)]
#[case(Message::MayPass, r#"failed to list refs: Get "https://git.invalid/a.git/info/refs": EOF"#)]
#[case(Message::MayPass, r#"unexpected requesting "https://git.invalid/a.git" status code: 502"#)]
#[case(Message::MayPass, "lookup git.invalid on 10.96.0.10:53: server misbehaving")]
#[case(Message::MayPass, "dial tcp 10.0.0.1:6443: connect: no route to host")]
#[case(Message::MayPass, "net/http: TLS handshake timeout")]
#[case(Message::MayPass, "403 API rate limit exceeded")]
#[case(Message::MayPass, "etcdserver: leader changed")]
#[case(Message::MayPass, "pull QPS exceeded")]
#[case(Message::OfLiveState, "error synchronizing cache state : failed")]
#[case(Message::ConversionFailed, "conversion webhook for example.com/v1, Kind=Widget failed")]
#[case(Message::SetLacksProject, r#"error getting project shop: AppProject.argoproj.io "shop" not found"#)]
#[case(Message::BadTemplate, "failed to execute go template {{.env}}: template: base:1:2: executing")]
#[case(Message::PathNotFound, "web: app path does not exist")]
fn a_message_is_known_before_and_after_it_is_quoted(#[case] message: Message, #[case] text: &str) {
    assert!(message.is_in(text) && !message.is_in("successfully synced (all tasks run)"));
    assert!(message.is_in(&quote::safe(text)), "{}", quote::safe(text));
}

#[rstest]
#[case("https://me:FAKE@git.invalid/a", "https://git.invalid/a")]
#[case("https://me:FA/K@E@git.invalid/a", "https://git.invalid/a")]
#[case("a: https://{{ .token }}@git.invalid\nb: me@git.invalid", "a: https://git.invalid\nb: me@git.invalid")]
#[case("http://[::1]:80/a@b", "http://[::1]:80/a@b")]
#[case("git@git.invalid:a/b", "git@git.invalid:a/b")]
fn a_login_is_taken_out(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(without_login(text), expected);
}
