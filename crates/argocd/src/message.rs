//! What Argo CD says, recognised by its words.

use crate::ConditionType;
use crate::lenient::objects;

objects! {
    /// One of an Application's conditions.
    Condition { r#type: ConditionType, message: String, last_transition_time: Option<jiff::Timestamp> }
}

impl Condition {
    /// Splits the form in which histories keep it, which `Display` writes.
    pub fn split(stored: &str) -> (ConditionType, &str) {
        let (kind, message) = stored.split_once(": ").unwrap_or(("", stored));
        (kind.into(), message)
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.r#type, self.message)
    }
}

impl ConditionType {
    pub fn is_error(&self) -> bool {
        self.as_str().ends_with("Error")
    }
}

/// Each line names a message and its words. `&` joins words that must all be there, and `|` parts alternatives.
macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident: $($($words:literal)&+)|+,)*) => {
        /// One text can be several of these. A stored text may have been through `quote::safe`, so each is known by
        /// words that survive it.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Message {
            $($(#[$doc])* $name,)*
        }

        impl Message {
            pub fn is_in(self, text: &str) -> bool {
                match self {
                    $(Self::$name => $($(text.contains($words))&&+)||+,)*
                }
            }
        }
    };
}

messages! {
    // Of a sync.
    BlockedByWindow: "blocked by sync window",
    AwaitsConfirmation: "pruning confirmation",
    AwaitsHook: "waiting for completion of hook",
    AwaitsHealth: "waiting for healthy state",
    AwaitsDeletion: "waiting for deletion of",
    /// What else a sync says while all is well.
    UnderWay: "waiting for" | "tasks are running" | "Retrying operation" | "pruning confirmation" | "successfully synced",
    /// It found nothing left to do. A sync that applies its last wave itself says "all tasks run".
    NoMoreTasks: "no more tasks",
    FailedBeforeApplying: "(dry run)" | "not valid",
    SharedResource: "Shared resource",

    // Of one resource in a sync.
    PruneDisabled: "no prune",
    PendingDeletion: "Pending deletion",
    /// The apply failed, since the cluster does not serve the kind.
    NoSuchKind: "no matches for kind",
    /// The same, found before the apply.
    KindNotFound: "could not find",
    NotPermitted: "is not permitted in project",
    Unchanged: " unchanged",
    AnnotationTooLong: "metadata.annotations: Too long",
    /// kubectl could not read the copy of the last manifest that it keeps in an annotation.
    BadLastApplied: "creating patch with" & "invalid JSON" | "creating patch with" & "invalid character",
    WebhookUnreachable: "failed calling webhook",
    Denied: "denied the request" | "denied request" | "violates PodSecurity",
    OverQuota: "exceeded quota" | "failed quota",
    NamespaceTerminating: "because it is being terminated",
    NoSuchNamespace: "namespaces \"" & "not found",
    /// Kubernetes' RBAC refuses Argo CD's account.
    Forbidden: "is forbidden: User",
    /// kubectl cannot merge a list that has two items with one key.
    UnmergeableList: "order in patch list" | "duplicate entries for key",

    // In an application's conditions.
    UnknownProject: "which does not exist",
    ProjectGone: "app project" & "not found",
    ClusterGone: "unable to find destination server",
    RepositoryNotPermitted: "application repo" & "is not permitted",
    DestinationNotPermitted: "application destination" & "project",
    NamespaceNotPermitted: "is not permitted to use project",
    UnknownCluster: "unable to find destination server" | "cluster" & "not found" | "no clusters with this name",
    /// One kind that cannot be listed keeps Argo CD from reading its whole cluster.
    ConversionFailed: "conversion webhook for",
    /// What failed was the look at the destination, and not at the source.
    OfLiveState: "load live state" | "error synchronizing cache state" | "failed to get cluster"
        | "failed to get server version" | "error getting cluster",
    LoginRefused: "authentication required" | "Authentication failed" | "unable to authenticate" | "Unauthorized"
        | "could not read Username" | "authorization failed" | "SSH agent",
    UnknownHostKey: "knownhosts" | "Host key verification failed",
    UntrustedCertificate: "x509" | "SSL certificate problem" | "certificate verification failed",
    /// What failed was the comparison of the manifests with the live objects, both of which Argo CD had.
    OfDiff: "compare desired state to live state" | "failed to calculate diff",
    /// The schema that Argo CD compares by is built into it, or is the cluster's as it last read that.
    FieldNotInSchema: "field not declared in schema",
    /// The cluster's Secret limits Argo CD to some namespaces.
    OutsideItsNamespaces: "is not managed" | "can not be managed when in namespaced mode",
    UnknownRevision: "nable to resolve" & "to a commit",
    WouldEmpty: "wipe out all resources",
    LabelTooLong: "must be no more than 63",
    /// A part of the cluster did not answer: from the repo server's client, etcd, or Go's network stack.
    Outage: "code = Unavailable" | "code = DeadlineExceeded" | "context deadline exceeded" | "etcdserver:"
        | "i/o timeout" | "TLS handshake timeout",
    /// kubectl deleted an object to make it anew, and did not wait for its finalizers. Any request's error names a URL.
    ForcedDeletionUnfinished: "failed to apply, reason: context deadline exceeded",
    /// A server could not be reached or was too busy, and may answer the next time.
    MayPass: "deadline exceeded" | "connection refused" | "i/o timeout" | "connection reset" | "no such host"
        | "no route to host" | "network is unreachable" | "server misbehaving" | "TLS handshake timeout" | "\": EOF"
        | "code = Unavailable" | "Service Unavailable" | "Bad Gateway" | "Gateway Timeout" | "status code: 50"
        | "etcdserver: request timed out" | "etcdserver: leader changed"
        | "rate limit" | "Too Many Requests" | "toomanyrequests" | "QPS exceeded",

    // Of a set.
    /// The controller lost a race for a write, and tries again.
    WriteConflict: "has been modified" | "already exists",
    /// It has rendered an application that Argo CD would refuse, and goes on with the others.
    InvalidApplication: "application references project" | "application destination spec is invalid",
    /// A git generator looks for the project before any application is made.
    SetLacksProject: "references project" & "which does not exist" | "error getting project" & "not found",
    RepositoryNotFound: "repository not found",
    BadTemplatePatch: "templatePatch" | "converting template to json",
    BadTemplate: "failed to parse template" | "failed to execute go template" | "invalid template" | "templatePatch"
        | "converting template to json" | "template is empty",
    /// The stack of a controller that a RollingSync with no steps has crashed.
    NoStepsPanic: "index out of range [0] with length 0" & "ApplicationSetApplicationStatusProgress",

    // Of the `argocd` command.
    RequiresPruning: "require pruning",
    AnotherOperation: "another operation is already in progress",

    // Of the repo server.
    PathNotFound: "does not exist",
    /// Helm or Kustomize went for something on another host.
    NeedsNetwork: "dial tcp" | "proxyconnect" | "network is unreachable" | "no such host" | "unable to access"
        | "helm dependency" | "helm repo add" | "helm pull" | "missing in charts" | "git fetch" | "transport '"
        | "scheme" & "is not allowed" | "Get \"http" | "/git" & "fetch",
    /// Kustomize would have to run a program of the user's.
    NeedsPlugin: "external plugins" | "unable to load plugin" | "loading generator plugins",

    // Of the API server.
    /// A cause for which it refuses to change an object that it would take as a new one.
    RefusedChange: "immutable" | "updates to statefulset spec" | "pod updates may not change" | "cannot change roleRef"
        | "may not change" | "may not be changed" | "can not be less than" | "updates to" & "are forbidden",
    /// A cause that lies in how the cluster is set up, and not in the object.
    RefusedBySetUp: "disallowed by cluster policy" | "not in the valid range" | "already allocated"
        | "not configured on this cluster" | "not configured for dual-stack" | "failed to allocate"
        | "feature gate" | "feature-gate" | "status.storedVersions",
    /// Server-side apply met a field that the kind lacks, or a value of the wrong type.
    AgainstSchema: "failed to create typed patch object",
}

impl Message {
    /// Whether a sync's message names this resource as the one that it waits for.
    pub fn names(text: &str, kind: &str, name: &str) -> bool {
        text.split_whitespace().any(|word| word.ends_with(&format!("/{kind}/{name}")))
    }
}
