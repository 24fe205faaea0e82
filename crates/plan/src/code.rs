//! The kinds of finding. `docs/findings.md` is generated from this list.

use serde::Serialize;

macro_rules! codes {
    ($($(#[doc = $line:literal])+ $code:ident: $severity:ident,)*) => {
        /// Scripts match on these words, so they never change.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Code {
            $($(#[doc = $line])+ $code,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            /// The usual severity. The description says when a finding has another.
            pub fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity,)* }
            }

            /// In Markdown.
            pub fn description(self) -> &'static str {
                match self { $(Self::$code => concat!($($line),+).trim(),)* }
            }
        }
    };
}

codes! {
    /// A git generator reads a repository that has no checkout.
    NeedsCheckout: Error,
    /// A generator asks an outside service, and `--parameters` does not give its answer.
    NeedsParameters: Error,
    /// The set asks for clusters, and none were given. A warning if it or another such set still has applications.
    NeedsClusters: Error,
    /// Argo CD could not render the set; its message is quoted.
    RenderFailed: Error,
    /// A path or a value file is missing, or a chart or a kustomization fails by its own fault.
    SourceError: Error,
    /// A schema, an immutable field or a size limit refuses an object, and its sync options do not get round that.
    ApplyRefused: Error,
    /// The set's `applicationsSync` forbids updates, and a rollout's sync is one.
    CreateOnly: Error,
    /// A kind is used in an earlier step, phase or wave than the one that installs its CRD on that cluster. A warning
    /// within one step.
    CrdOrder: Error,
    /// The application's project is in the input, and does not admit a source, a destination or a kind.
    /// With `--since`, also a project that is removed while in use.
    ProjectRefuses: Error,
    /// The input has Argo CD's settings, and nothing in it switches progressive syncs on.
    ProgressiveSyncsOff: Error,
    /// The generators give nothing. Only a note if the set selects none of the clusters that were given.
    NoApplications: Error,
    /// Go templates without `goTemplate: true`, or the other syntax with it.
    TemplateSyntax: Error,
    /// A name, label, project, destination or source is left with `{{…}}`, `<no value>` or a whole map.
    UnresolvedParameter: Error,
    /// Two applications have one name. Only a warning if they come from different sets, which may be overlays of one
    /// set.
    DuplicateName: Error,
    /// Kubernetes would refuse a rendered name or label.
    InvalidName: Error,
    /// The API server would refuse a value, such as an unquoted `no`.
    WrongType: Error,
    /// The CRD requires a field that is absent.
    MissingField: Error,
    /// A misspelt or misplaced field, or any unknown one in `strategy`. Only a warning if a newer Argo CD has the
    /// field, or if it is outside `strategy` and resembles no known field.
    IgnoredField: Error,
    /// Steps without `type: RollingSync`, or the reverse. A warning under `AllAtOnce`, and info with no strategy at
    /// all.
    NoRollout: Error,
    /// A step uses an operator other than `In` and `NotIn`. The steps shown are those that Argo CD then makes.
    InvalidOperator: Error,
    /// `maxUpdate` is not a count or a percentage. Argo CD reads any string that is not a percentage as 1, even
    /// `"0"`. A warning for `"1"`.
    InvalidMaxUpdate: Error,
    /// An application is in no step.
    Unmatched: Error,
    /// Argo CD cannot read a window. A warning if it selects nothing.
    InvalidWindow: Error,
    /// A [stated intent](your-set.md#intent) does not hold, or a word of it leaves out a near match.
    Intent: Error,
    /// An application is in two steps.
    SeveralSteps: Warning,
    /// A step has no application.
    EmptyStep: Warning,
    /// A step selects a label that looks like a misspelling of one that the applications have.
    NearMiss: Warning,
    /// RollingSync switches `automated` off.
    AutomatedOff: Warning,
    /// A window's selectors are ORed, or its schedule starts it again every minute, so that it lasts longer than its
    /// `duration`.
    WideWindow: Warning,
    /// The set can run into a [known fault](known-behaviour.md) of the chosen version, because of a resource or a
    /// setting that it has. It names that, the fault and its fixture.
    KnownFault: Warning,
    /// A sync option does nothing: it is misspelt, on the wrong level, or unknown to the chosen version.
    NoEffect: Warning,
    /// A health check in your settings never gives Healthy.
    NeverHealthy: Warning,
    /// Two applications declare one object or, with `--since`, one deletes what another needs.
    SharedObject: Warning,
    /// With `--since`, an application is deleted. If its set goes and has a policy that deletes nothing, that is a race,
    /// and it "may be deleted".
    DeletesApplication: Warning,
    /// With `--since`, a volume, its claim, a Namespace or a CRD is deleted.
    DeletesData: Warning,
    /// With `--since`, the strategy differs.
    StrategyChanged: Warning,
    /// With `--since`, an application moves to another step.
    StepChanged: Warning,
    /// The faults of the chosen version that any such rollout can meet.
    CommonFaults: Info,
    /// What each word of an intent took.
    IntentHolds: Info,
    /// What an application deploys is not checked, since it needs the network, a plugin or a checkout.
    NotRendered: Info,
    /// A set, a directory, a changed file or a kind is not checked.
    NotChecked: Info,
    /// A file was not read, or a setting is not used.
    PassedOver: Info,
    /// The version's CRDs were not available, so only the fields that affect a rollout were checked.
    PartialCheck: Info,
}

impl Code {
    pub fn asks_for_input(self) -> bool {
        matches!(self, Self::NeedsCheckout | Self::NeedsParameters | Self::NeedsClusters)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

rollcheck_core::display_as_serialized!(Code, Severity);
