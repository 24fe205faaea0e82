//! An ApplicationSet.

use jiff::Timestamp;
use serde_json::Value;

use crate::lenient::objects;
use crate::{Application, Automated, Claim, Expression, LabelSelector, Metadata, TAKEN_OVER};

const LOST_REFRESH: &str = "RefreshApplicationError";

objects! {
    ApplicationSet { metadata: Metadata, spec: SetSpec, status: SetStatus }
    SetSpec {
        /// `None` in a patch of a set.
        generators: Option<Vec<Generator>>,
        go_template: bool,
        template: Application,
        template_patch: Option<String>,
        strategy: SetStrategy,
        sync_policy: SetSyncPolicy,
    }
    /// Only the generators that rollcheck looks into have a field.
    Generator {
        list: Option<ListGenerator>,
        clusters: Option<ClusterGenerator>,
        git: Option<GitGenerator>,
        matrix: Option<Nested>,
        merge: Option<Nested>,
        /// Selects among the parameters that it has generated.
        selector: Option<LabelSelector>,
    }
    ListGenerator { elements: Option<Vec<Value>>, elements_yaml: Option<String>, template: Option<Application> }
    GitGenerator {
        #[serde(rename = "repoURL")]
        repo_url: String,
        directories: Vec<Value>,
        files: Vec<Value>,
    }
    ClusterGenerator { selector: LabelSelector }
    Nested { generators: Vec<Generator>, template: Option<Application> }
    SetStrategy { r#type: Option<String>, rolling_sync: Option<RollingSync>, deletion_order: Option<String> }
    RollingSync { steps: Vec<RolloutStep> }
    /// `max_update` is a number or a text, and Argo CD tells the two apart.
    RolloutStep { match_expressions: Vec<Expression>, max_update: Value }
    SetSyncPolicy { preserve_resources_on_deletion: bool, applications_sync: String }
    SetStatus { conditions: Vec<SetCondition>, application_status: Vec<SetEntry>, resources: Vec<Listed> }
    SetCondition {
        r#type: String,
        status: String,
        reason: String,
        message: String,
        last_transition_time: Option<Timestamp>,
    }
    /// What a set's rollout says of one application.
    SetEntry {
        application: String,
        status: Claim,
        message: String,
        target_revisions: Vec<String>,
        last_transition_time: Option<Timestamp>,
    }
    /// An application that the set has made.
    Listed { name: String }
    /// What a set had before rollcheck's reference controller took it over.
    Takeover { strategy: SetStrategy, automated: Automated }
}

impl ApplicationSet {
    /// `None` unless the reference controller drives the set.
    pub fn takeover(&self) -> Option<Takeover> {
        crate::read(&serde_json::from_str(self.metadata.annotation(TAKEN_OVER)?).ok()?)
    }
}

impl SetStatus {
    /// A refresh that loses a write conflict shows as an error too. That is no fault of the set, and is left out.
    pub fn error(&self) -> Option<&SetCondition> {
        self.errors().find(|error| error.reason != LOST_REFRESH)
    }

    /// The controller could not take off the refresh annotation. Saying so overwrites any error that the set has.
    pub fn lost_refresh(&self) -> Option<&SetCondition> {
        self.errors().find(|error| error.reason == LOST_REFRESH)
    }

    fn errors(&self) -> impl Iterator<Item = &SetCondition> {
        self.conditions
            .iter()
            .filter(|condition| condition.r#type == "ErrorOccurred" && condition.status == "True")
    }
}

impl SetCondition {
    pub fn is_of_a_generator(&self) -> bool {
        self.reason == "ApplicationGenerationFromParamsError"
    }

    /// Whether it says nothing that [`SetStatus::error`] and [`SetStatus::lost_refresh`] do not.
    pub fn is_routine(&self) -> bool {
        match self.r#type.as_str() {
            "ErrorOccurred" | "RolloutProgressing" => true,
            "ParametersGenerated" | "ResourcesUpToDate" => {
                self.status == "True" || self.reason == "ErrorOccurred" || self.reason == LOST_REFRESH
            }
            _ => self.status == "False",
        }
    }
}

impl SetSyncPolicy {
    /// Whether the set may change an application that exists. A rollout's sync is such a change.
    pub fn updates(&self) -> bool {
        !matches!(self.applications_sync.as_str(), "create-only" | "create-delete")
    }

    pub fn deletes(&self) -> bool {
        !matches!(self.applications_sync.as_str(), "create-only" | "create-update")
    }
}

impl SetSpec {
    /// Whether the deletion of an application that it renders deletes that application's resources.
    /// The set adds the finalizer only where the template has none at all.
    pub fn cascades_to(&self, rendered: &Application) -> bool {
        rendered.cascades()
            || rendered.metadata.finalizers.is_empty() && !self.sync_policy.preserve_resources_on_deletion
    }

    /// Whether a timer wakes the set. Lists do not change and clusters are watched, but every other source is polled.
    pub fn polls(&self) -> bool {
        self.all_generators().iter().any(|generator| {
            generator.list.is_none()
                && generator.clusters.is_none()
                && generator.matrix.is_none()
                && generator.merge.is_none()
        })
    }

    /// How many applications it must make, going by its plain lists alone.
    pub fn least_applications(&self) -> usize {
        let plain = self.generators.iter().flatten().filter(|generator| generator.selector.is_none());
        plain.filter_map(|generator| generator.list.as_ref()?.elements.as_ref()).map(Vec::len).sum()
    }

    /// The `targetRevision` of each of its template's sources, where that is the same for every application.
    pub fn fixed_revisions(&self) -> Vec<Option<String>> {
        let has_template = |generator: &&Generator| {
            let of_list = generator.list.iter().map(|list| &list.template);
            let nested = generator.matrix.iter().chain(&generator.merge).map(|nested| &nested.template);
            of_list.chain(nested).flatten().any(|template| !template.spec.sources().is_empty())
        };
        let is_overridden = self.template_patch.is_some() || self.all_generators().iter().any(has_template);
        let is_fixed = |revision: &String| !is_overridden && !revision.is_empty() && !revision.contains("{{");
        let sources = self.template.spec.sources();
        sources.iter().map(|source| Some(source.target_revision().to_owned()).filter(is_fixed)).collect()
    }

    /// Also those within a matrix or a merge.
    pub fn all_generators(&self) -> Vec<&Generator> {
        self.generators.iter().flatten().flat_map(Generator::with_nested).collect()
    }
}

/// The generators of a set whole, with the fields that [`Generator`] lacks.
pub fn written_generators(set: &Value) -> &[Value] {
    set["spec"]["generators"].as_array().map_or(&[], Vec::as_slice)
}

impl Generator {
    fn with_nested(&self) -> Vec<&Self> {
        let nested = self.matrix.iter().chain(&self.merge).flat_map(|nested| &nested.generators);
        nested.flat_map(Self::with_nested).chain([self]).collect()
    }
}

impl SetStrategy {
    pub const TYPES: [&str; 2] = ["RollingSync", "AllAtOnce"];
    /// Argo CD reads these in any case.
    pub const DELETION_ORDERS: [&str; 2] = ["Reverse", "AllAtOnce"];
    /// Of a step's expressions.
    pub const OPERATORS: [&str; 2] = ["In", "NotIn"];

    pub fn is_rolling(&self) -> bool {
        self.r#type.as_deref() == Some("RollingSync")
    }

    /// The steps that count: none unless the type is RollingSync.
    pub fn steps(&self) -> &[RolloutStep] {
        self.rolling_sync.as_ref().filter(|_| self.is_rolling()).map_or(&[], |rolling| &rolling.steps)
    }

    /// Argo CD tells this from a RollingSync with no `rollingSync` at all.
    pub fn has_empty_steps(&self) -> bool {
        self.is_rolling() && self.rolling_sync.is_some() && self.steps().is_empty()
    }

    pub fn deletes_in_reverse(&self) -> bool {
        self.is_rolling()
            && self.deletion_order.as_ref().is_some_and(|order| order.eq_ignore_ascii_case("Reverse"))
    }
}
