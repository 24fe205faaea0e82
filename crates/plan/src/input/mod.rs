//! Picks what bears on a rollout out of manifests as people keep them.

mod clusters;
mod config;
mod entries;
mod fields;
pub mod files;
mod intent;
mod manifest;
mod parameters;
mod settings;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use rollcheck_argocd::{self as argocd, CRD, Declared, Projects, Repository, SECRET_TYPE};

pub use self::clusters::Cluster;
pub use self::config::Config;
pub use self::entries::Entry;
pub use self::fields::Schemas;
pub use self::intent::{Intent, Selector, Statement, Wish};
pub use self::manifest::{Manifest, place_in, take_logins};
pub use self::parameters::{OUTSIDE, Parameters};
pub use self::settings::Settings;
use rollcheck_scenario::yaml::{Content, Document, Error, Node, Part};

const KINDS: [&str; 4] = ["ApplicationSet", "AppProject", "Secret", "Application"];
const CLUSTERS_FORMAT: i32 = 1;
const MAX_CLUSTERS: usize = 2_000;

#[derive(Debug, Default)]
pub struct Input {
    pub sets: Vec<Manifest>,
    pub projects: Vec<Manifest>,
    pub applications: Vec<Manifest>,
    /// The charts and kustomizations that make more of those.
    pub entries: Vec<Entry>,
    /// What such kustomizations list, as it is written.
    pub listed: Vec<Manifest>,
    pub clusters: Vec<Cluster>,
    /// Whether those are taken to be all the clusters that there are.
    pub has_fleet: bool,
    repositories: Vec<Repository>,
    /// The URLs of those that are declared with `type: git`.
    pub git_repositories: Vec<String>,
    pub settings: Settings,
    /// The files that were read whole, by their absolute paths.
    pub files: HashSet<PathBuf>,
    /// The file and a digest of each object so far, since a file may be named twice, or also lie in a directory that is named.
    seen: HashSet<(PathBuf, String)>,
    /// The texts of CRDs, which are parsed only when they are needed.
    crds: Vec<String>,
    parsed_crds: std::sync::OnceLock<Vec<Declared>>,
}

impl Cluster {
    /// Takes cluster Secrets, or a list of names and labels.
    pub fn read_all(origin: &str, text: &str) -> Result<Vec<Self>, Error> {
        let mut input = Input::default();
        input.read(origin, text)?;
        let mut clusters = input.clusters;
        for part in Part::all(text).iter().filter(|part| part.kind().is_none()) {
            let Some(document) = part.parse(origin)? else { continue };
            let is_manifest = |node: &Node| node.get("kind").is_some();
            match &document.root {
                root if root.items().iter().any(is_manifest) => {}
                // A bare list has no `format` key, so it is always read as format 1.
                root if matches!(root.content, Content::List(_)) => {
                    clusters.extend(Self::from_list(root).map_err(|problem| document.locate(problem))?);
                }
                _ => clusters.extend(document.read(CLUSTERS_FORMAT, |root| {
                    let [_, listed] = root.fields(["format", "clusters"])?;
                    Self::from_list(listed.required()?)
                })?),
            }
        }
        let error = |cause: String| Err(Error::new(origin, 1, cause));
        match clusters.len() {
            0 => error(format!(
                "there is no cluster here; give Secrets labelled `{SECRET_TYPE}: cluster`, \
                 or a list such as `- {{name: dev, labels: {{env: dev}}}}`"
            )),
            1..=MAX_CLUSTERS => Ok(clusters),
            count => error(format!("there are {count} clusters; give at most {MAX_CLUSTERS}")),
        }
    }
}

impl Input {
    /// The projects, in the order of their manifests, and all that adds to them.
    pub fn model(&self) -> Projects {
        Projects {
            all: self.projects.iter().map(|project| argocd::read(&project.json)).collect(),
            globals: self.settings.global_projects(),
            repositories: self.repositories.clone(),
            clusters: self.clusters.iter().map(Cluster::model).collect(),
        }
    }

    pub fn crds(&self) -> &[Declared] {
        let parse =
            || self.crds.iter().flat_map(|text| serde_yaml::from_str(text)).map(Declared::new).collect();
        self.parsed_crds.get_or_init(parse)
    }

    /// Whether a file found in a directory is worth parsing, since directories also hold charts and values.
    pub fn may_concern(text: &str) -> bool {
        let declares = |line: &str| {
            line.contains("kind") && ["Application", "AppProject", CRD].iter().any(|kind| line.contains(kind))
        };
        text.lines().any(declares) || text.contains(SECRET_TYPE) || Settings::may_be_in(text)
    }

    pub fn read(&mut self, origin: &str, text: &str) -> Result<(), Error> {
        self.settings.notice_switches(text);
        for part in Part::all(text) {
            // Documents of other kinds are not parsed, so they may be huge or invalid.
            match part.kind().filter(|_| kind_by_fields(part.text).is_none()) {
                Some(CRD) => self.crds.push(part.text.to_owned()),
                Some("Secret") if !part.text.contains(SECRET_TYPE) => {}
                Some("ConfigMap") if Settings::may_be_in(part.text) => {
                    if let Some(document) = part.parse(origin)? {
                        self.settings.take(origin, &document.root);
                    }
                }
                Some(kind)
                    if !kind.ends_with("List")
                        && !KINDS.iter().any(|known| known.eq_ignore_ascii_case(kind)) => {}
                _ => {
                    if let Some(document) = part.parse(origin)? {
                        self.take(&origin.into(), &document, &document.root)?;
                        let kind = document.root.get("kind").and_then(Node::as_str);
                        if let Some(meant) = kind_by_fields(part.text).filter(|meant| kind != Some(meant)) {
                            let cause = format!("this has the fields of an {meant}; write `kind: {meant}`");
                            return Err(document.locate(document.root.problem(cause)));
                        }
                    }
                }
            }
        }
        self.files.extend(std::fs::canonicalize(origin));
        Ok(())
    }

    fn take(&mut self, file: &Arc<str>, document: &Document, node: &Node) -> Result<(), Error> {
        let kind = node.get("kind").and_then(Node::as_str).unwrap_or_default();
        let items = if kind.ends_with("List") { node.get("items") } else { Some(node) };
        if let Some(Content::List(items)) = items.map(|items| &items.content) {
            return items.iter().try_for_each(|item| self.take(file, document, item));
        }
        let refuse = |node: &Node, cause: String| Err(document.locate(node.problem(cause)));
        self.settings.take(file, node);
        let list = match kind {
            // Other projects have a kind of this name too.
            "Application"
                if node.find("spec.destination").is_some() && node.find("metadata.name").is_some() =>
            {
                &mut self.applications
            }
            "Application" | "application" => return Ok(()),
            "ApplicationSet" => &mut self.sets,
            "AppProject" => &mut self.projects,
            "Secret" => {
                let cluster = Cluster::from_secret(node).map_err(|problem| document.locate(problem))?;
                self.clusters.extend(cluster);
                let field = |name| clusters::secret_field(node, name).ok().flatten().unwrap_or_default();
                if clusters::secret_type(node) == Some("repository") {
                    let url = argocd::without_login(field("url"));
                    self.git_repositories.extend((field("type") == "git").then(|| url.clone()));
                    self.repositories.push(Repository { url, project: field("project") });
                }
                return Ok(());
            }
            CRD => {
                self.crds.push(node.to_json().to_string());
                return Ok(());
            }
            _ if let Some(meant) = KINDS.iter().find(|known| known.eq_ignore_ascii_case(kind)) => {
                return refuse(
                    node.get("kind").unwrap_or(node),
                    format!("Kubernetes has no kind `{kind}`; write `{meant}`"),
                );
            }
            _ => return Ok(()),
        };
        if node.find("metadata.name").and_then(Node::as_str).is_none() {
            return refuse(node, format!("this {kind} lacks `metadata.name`; add it"));
        }
        let json = node.to_json();
        if self.seen.insert((
            std::fs::canonicalize(&**file).unwrap_or_default(),
            argocd::digest_of_text(&json.to_string()),
        )) {
            list.push(Manifest::new(file, node, json));
        }
        Ok(())
    }
}

/// The kind that a document of Argo CD's group has the fields of, so that a slip in `kind` does not hide it.
fn kind_by_fields(text: &str) -> Option<&'static str> {
    let has = |start: &str| text.lines().any(|line| line.starts_with(start));
    let signs = [
        ("  generators:", "ApplicationSet"),
        ("  sourceRepos:", "AppProject"),
        ("  syncWindows:", "AppProject"),
    ];
    let (_, kind) = signs.into_iter().find(|(field, _)| has(field))?;
    (has("apiVersion: argoproj.io/") && !has("items:")).then_some(kind)
}

#[cfg(test)]
mod tests {
    use super::Input;

    #[test]
    fn a_set_whose_kind_is_misspelt_is_not_passed_over() {
        let read = |kind: &str, field: &str| {
            let text = format!(
                "apiVersion: argoproj.io/v1alpha1\n{kind}\nmetadata: {{name: a}}\nspec:\n  {field}: []\n"
            );
            Input::default().read("f", &text).map_err(|error| error.cause)
        };
        for kind in ["kind: AplicationSet", "kind: ApplicationSet.", ""] {
            assert!(read(kind, "generators").unwrap_err().contains("write `kind: ApplicationSet`"), "{kind}");
        }
        assert_eq!(read("kind: ApplicationSet", "generators"), Ok(()));
        assert_eq!(read("kind: Workflow", "templates"), Ok(()));
    }
}
