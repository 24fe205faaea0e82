//! All that a source could read, found without rendering it. It may be too much, and must never be too little.

use std::collections::BTreeSet;

use rollcheck_argocd::{Source, normalize_path, text};
use serde_json::Value;

use super::snapshot::under;
use super::{Remote, Snapshot};

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// The fields of a kustomization that hold names, which a directory may happen to have too.
const NO_PATHS: &str = "namespace name namePrefix nameSuffix releaseName images labels commonLabels \
    commonAnnotations replicas metadata target literals valuesInline";

#[derive(Debug, Clone, Default)]
pub struct Reach {
    /// Files and whole directories, which need not exist.
    pub paths: BTreeSet<String>,
    /// The directories that are rendered, and the files that a kustomization lists.
    pub named: BTreeSet<String>,
    /// The innermost first.
    pub needs: Vec<Need>,
}

/// Something that must be put in place before a source renders offline.
#[derive(Debug, Clone)]
pub enum Need {
    /// A chart that belongs in this directory.
    Chart { remote: Remote, into: String },
    /// A `file://` dependency, which Argo CD would build together with the remote ones.
    LocalChart { path: String, into: String },
    /// An entry of this kustomization.
    Base { remote: Remote, path: String, file: String, written: String },
}

impl Need {
    pub fn remote(&self) -> Option<&Remote> {
        match self {
            Self::Chart { remote, .. } | Self::Base { remote, .. } => Some(remote),
            Self::LocalChart { .. } => None,
        }
    }
}

/// A path that starts with a slash is taken from the repository's root.
pub fn join(dir: &str, path: &str) -> String {
    normalize_path(&if path.starts_with('/') { path.to_owned() } else { format!("{dir}/{path}") })
}

/// The directories before the first glob, template or variable.
fn before_pattern(path: &str) -> &str {
    let Some(start) = path.find(['*', '?', '[', '{', '$']) else { return path };
    path[..start].rsplit_once('/').map_or("", |(dir, _)| dir)
}

impl Reach {
    /// What `source` reads in its repository. The application's other sources may name files there too.
    pub fn of(snapshot: &Snapshot, source: &Source, all: &[Source], generate_paths: &[String]) -> Self {
        let mut walk = Walk { snapshot, reach: Self::default() };
        if let Some(path) = source.chart().or(source.path()).or((all.len() == 1).then_some("")) {
            walk.source(path, source);
            let has_jsonnet = snapshot
                .files_in(&snapshot.real(&join("", path)).unwrap_or(join("", path)))
                .any(|file| file.ends_with(".jsonnet"));
            if source.has_plugin() && !generate_paths.is_empty() {
                generate_paths.iter().for_each(|path| walk.read(before_pattern(path)));
            } else if source.has_plugin() || has_jsonnet || source.reads_its_commit() {
                walk.read("");
            }
        }
        let prefix = source.reference().map(|name| name + "/");
        let lent =
            all.iter().flat_map(Source::helm_files).filter_map(|file| file.strip_prefix(prefix.as_ref()?));
        lent.for_each(|file| walk.read(&join("", before_pattern(file))));
        walk.finish()
    }

    pub fn of_directory(snapshot: &Snapshot, dir: &str) -> Self {
        let mut walk = Walk { snapshot, reach: Self::default() };
        walk.enter(dir);
        walk.finish()
    }

    pub fn of_patterns<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        Self { paths: patterns.map(|pattern| join("", before_pattern(pattern))).collect(), ..Self::default() }
    }

    pub fn covers(&self, path: &str) -> bool {
        let dirs = path.match_indices('/').map(|(end, _)| &path[..end]);
        dirs.chain(["", path]).any(|dir| self.paths.contains(dir))
    }

    /// Those of `files` that it covers.
    pub fn among<'a>(&self, files: &'a BTreeSet<String>) -> BTreeSet<&'a String> {
        self.paths.iter().flat_map(|path| under(files, path)).collect()
    }

    /// Whether it reads within this submodule, or reads all of it.
    pub fn touches(&self, submodule: &str) -> bool {
        self.covers(submodule) || under(&self.paths, submodule).next().is_some()
    }

    pub fn remotes(&self) -> impl Iterator<Item = &Remote> {
        self.needs.iter().filter_map(Need::remote)
    }
}

impl Snapshot {
    /// The path that a remote base has in this very repository.
    pub fn own_path(&self, remote: &Remote, path: &str) -> Option<String> {
        match remote.as_git().unwrap_or((remote.clone(), path.to_owned())) {
            (Remote::Git { url, revision }, path) if self.stands_for(&url) && self.follows(&revision) => {
                Some(join("", &path))
            }
            _ => None,
        }
    }
}

struct Walk<'a> {
    snapshot: &'a Snapshot,
    reach: Reach,
}

impl Walk<'_> {
    fn source(&mut self, written: &str, source: &Source) {
        let dir = join("", before_pattern(written));
        if before_pattern(written) == written {
            self.enter(&dir);
        } else {
            // A set's template, which could give any directory there.
            self.read(&dir);
            let marks = self
                .snapshot
                .files_in(&dir)
                .filter(|file| file.ends_with("Chart.yaml") || is_kustomization(file));
            marks.for_each(|file| self.enter(&join(file, "..")));
            self.reach.named.clear();
        }
        for file in
            source.helm_files().filter(|file| !file.starts_with("http://") && !file.starts_with("https://"))
        {
            // A plugin of Helm's takes a file after its scheme, or a key and then a file: `secrets+age-import://KEY?FILE`.
            let paths = file.split_once("://").map_or(vec![file], |(_, rest)| rest.split('?').collect());
            paths.into_iter().for_each(|path| self.read(&join(&dir, before_pattern(path))));
        }
        self.follow(&dir, &source.0["kustomize"]);
        let overrides = self.snapshot.files_in(&dir).filter(|file| file.contains(".argocd-source"));
        for document in overrides.filter_map(|file| self.snapshot.document(file)) {
            self.follow(&dir, &document);
            Source((*document).clone())
                .helm_files()
                .for_each(|file| self.read(&join(&dir, before_pattern(file))));
        }
    }

    fn read(&mut self, path: &str) {
        self.reach.paths.insert(path.to_owned());
    }

    fn enter(&mut self, dir: &str) {
        if !self.reach.named.insert(dir.to_owned()) {
            return;
        }
        self.read(dir);
        let files = &self.snapshot.listing.files;
        for file in KUSTOMIZATIONS.map(|name| join(dir, name)).iter().filter(|file| files.contains(*file)) {
            match self.snapshot.document(file) {
                Some(kustomization) => self.kustomization(dir, file, &kustomization),
                None => self.read(""),
            }
        }
        for file in ["Chart.yaml", "requirements.yaml"].map(|name| join(dir, name)) {
            if let Some(chart) = files.get(&file).and_then(|file| self.snapshot.document(file)) {
                self.dependencies(dir, &chart, &file.replace(".yaml", ".lock"));
            }
        }
    }

    /// Takes each text for a path, so that no field of Kustomize's is missed.
    fn follow(&mut self, dir: &str, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.follow(dir, item)),
            Value::Object(fields) => fields
                .iter()
                .filter(|(key, _)| !NO_PATHS.split_whitespace().any(|name| name == *key))
                .for_each(|(_, field)| self.follow(dir, field)),
            Value::String(word)
                if !word.is_empty() && !word.contains(['\n', ':']) && !word.starts_with('/') =>
            {
                // A generator's file may be written `KEY=PATH`.
                for word in word.split_once('=').map(|(_, path)| path).into_iter().chain([&**word]) {
                    let path = join(dir, word);
                    let is_linked = || {
                        self.snapshot.links().iter().any(|(link, _)| path.starts_with(&format!("{link}/")))
                    };
                    if self.snapshot.has(&path) {
                        self.enter(&path);
                    } else if word.contains("..") || is_linked() {
                        self.read(&path);
                    }
                }
            }
            _ => {}
        }
    }

    fn kustomization(&mut self, dir: &str, file: &str, kustomization: &Value) {
        self.follow(dir, kustomization);
        let list = |field: &str| kustomization[field].as_array().into_iter().flatten();
        // These list the settings of further generators and transformers, which name files too.
        for settings in list("generators").chain(list("transformers")).map(|path| join(dir, &text(path))) {
            let parts = self.snapshot.text(&settings).unwrap_or_default();
            parts
                .split("\n---")
                .flat_map(serde_yaml::from_str)
                .for_each(|part: Value| self.follow(dir, &part));
        }
        for written in ["resources", "bases", "components"].into_iter().flat_map(list).map(text) {
            let Some((remote, path)) = Remote::of_base(&written) else { continue };
            if let Some(own) = self.snapshot.own_path(&remote, &path) {
                self.enter(&own);
            }
            self.reach.needs.push(Need::Base { remote, path, file: file.to_owned(), written });
        }
        let home = join(dir, kustomization["helmGlobals"]["chartHome"].as_str().unwrap_or("charts"));
        for chart in list("helmCharts") {
            let (name, version) = (text(&chart["name"]), chart.get("version").map(text).unwrap_or_default());
            let folder = if version.is_empty() { name.clone() } else { format!("{name}-{version}/{name}") };
            match chart["repo"].as_str().map(|repository| (repository, join(&home, &folder))) {
                Some((repository, into)) if !self.snapshot.has(&into) => {
                    self.reach
                        .needs
                        .push(Need::Chart { remote: Remote::chart(repository, &name, &version), into });
                }
                Some((_, vendored)) => self.enter(&vendored),
                None => self.enter(&join(&home, &name)),
            }
        }
    }

    fn dependencies(&mut self, dir: &str, chart: &Value, lock: &str) {
        let locked = self.snapshot.document(lock).unwrap_or_default();
        let charts = join(dir, "charts");
        for (index, dependency) in chart["dependencies"].as_array().into_iter().flatten().enumerate() {
            let (name, repository) =
                (text(&dependency["name"]), dependency["repository"].as_str().unwrap_or(""));
            let is_it = |file: &String| {
                let rest = file.strip_prefix(&join(&charts, &name)).unwrap_or_default();
                rest == "/Chart.yaml"
                    || rest.ends_with(".tgz")
                        && rest.trim_start_matches(['-', 'v']).starts_with(char::is_numeric)
            };
            let is_vendored = self.snapshot.files_in(&charts).any(is_it);
            let into = join(&charts, &format!("fetched-{index}"));
            if let Some(path) = repository.strip_prefix("file://").map(|path| join(dir, path)) {
                self.enter(&path);
                self.reach.needs.extend((!is_vendored).then_some(Need::LocalChart { path, into }));
            } else if is_vendored || repository.is_empty() {
                self.enter(&join(&charts, &name));
            } else {
                let wanted = dependency.get("version").map(text).unwrap_or_default();
                let mut remote = Remote::chart(repository, &name, &wanted);
                let lock =
                    locked["dependencies"].as_array().into_iter().flatten().find(|lock| lock["name"] == name);
                if let Some(lock) = lock.filter(|_| !remote.is_fixed()) {
                    remote = Remote::chart(repository, &name, &text(&lock["version"]));
                }
                self.reach.needs.push(Need::Chart { remote, into });
            }
        }
    }

    /// Adds what links lead to.
    fn finish(mut self) -> Reach {
        let mut links = Vec::from_iter(self.snapshot.links());
        while let Some(index) = links.iter().position(|(link, _)| self.reach.touches(link)) {
            let (link, target) = links.swap_remove(index);
            let through = under(&self.reach.paths, link).map(|path| path.replacen(link, target, 1));
            Vec::from_iter(through).iter().chain([target]).for_each(|path| self.enter(path));
            self.read(link);
        }
        self.reach
    }
}

fn is_kustomization(file: &str) -> bool {
    KUSTOMIZATIONS.iter().any(|name| file.rsplit('/').next() == Some(name))
}
