//! Finds the charts and kustomizations that produce Applications, sets or projects, and takes their files out of the
//! input: those count only as they are rendered.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::files::note;
use super::{Input, Manifest};
use crate::Finding;
use crate::repository::{KUSTOMIZATIONS, Reach, Remote, Snapshot, join, shown};

/// A chart or a kustomization that no other builds on.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Absolute.
    pub dir: PathBuf,
    /// An Application that would render it.
    pub manifest: Manifest,
    /// Whether the user named this very directory.
    pub is_named: bool,
}

struct Candidate<'a> {
    snapshot: &'a Snapshot,
    dir: String,
    /// Its `Chart.yaml` or kustomization.
    file: String,
    reach: Reach,
}

impl<'a> Candidate<'a> {
    /// `None` for a library chart or a component, which cannot be rendered alone.
    fn new(dir: &Path, snapshots: &'a [Snapshot]) -> Option<Self> {
        let within = snapshots.iter().filter_map(|snapshot| Some((snapshot, snapshot.relative(dir)?)));
        let (snapshot, dir) =
            within.filter(|(snapshot, dir)| snapshot.has(dir)).max_by_key(|(_, dir)| dir.len())?;
        let mut marks = ["Chart.yaml"].iter().chain(&KUSTOMIZATIONS).map(|name| join(&dir, name));
        let file = marks.find(|file| snapshot.has(file))?;
        let is_part = snapshot
            .document(&file)
            .is_some_and(|top| top["type"] == "library" || top["kind"] == "Component");
        (!is_part).then(|| Self { snapshot, reach: Reach::of_directory(snapshot, &dir), dir, file })
    }

    /// The files that a kustomization lists, and that have an Application, a set or a project.
    fn listed(&self) -> impl Iterator<Item = &String> {
        self.reach.named.intersection(self.snapshot.of_argocd())
    }

    fn produces(&self) -> bool {
        let is_template = |file: &&String| {
            let chart = file
                .split_once("templates/")
                .or(file.split_once("charts/").filter(|_| file.ends_with(".tgz")));
            chart.is_some_and(|(chart, _)| self.reach.named.contains(chart.trim_end_matches('/')))
        };
        self.listed().next().is_some()
            || self.reach.among(self.snapshot.of_argocd()).iter().any(is_template)
            || self
                .reach
                .remotes()
                .any(|remote| matches!(remote, Remote::Chart { name, .. } if name == "argocd-apps"))
    }

    fn entry(&self, named: &[PathBuf]) -> Entry {
        let dir = self.snapshot.dir.join(&self.dir);
        let name = crate::rehearsal::unique(
            self.dir.rsplit('/').next().unwrap_or_default(),
            53,
            &mut BTreeSet::new(),
        );
        let source = json!({"repoURL": self.snapshot.address, "path": format!("./{}", self.dir)});
        let spec = json!({"project": "default", "source": source, "destination": {"namespace": "argocd"}});
        let json = json!({"kind": "Application", "metadata": {"name": name}, "spec": spec});
        Entry {
            manifest: Manifest::made_up(
                &shown(&self.snapshot.dir.join(&self.file)),
                &join(".", &self.dir),
                json,
            ),
            is_named: named.iter().any(|path| path.canonicalize().is_ok_and(|path| path == dir)),
            dir,
        }
    }
}

impl Input {
    /// `dirs` have a `Chart.yaml` or a kustomization. Returns a note for each manifest that is left out.
    pub fn find_entries(
        &mut self,
        dirs: &BTreeSet<PathBuf>,
        named: &[PathBuf],
        snapshots: &[Snapshot],
    ) -> Vec<Finding> {
        let all = Vec::from_iter(dirs.iter().filter_map(|dir| Candidate::new(dir, snapshots)));
        let producers = Vec::from_iter(all.iter().filter(|candidate| candidate.produces()));
        let absolute = |candidate: &Candidate, path: &str| candidate.snapshot.dir.join(path);
        let mut parts = HashSet::new();
        let (mut listed, mut lists) = (BTreeSet::new(), HashSet::new());
        for producer in &producers {
            let others = producer.reach.named.iter().filter(|path| **path != producer.dir);
            parts.extend(others.map(|path| absolute(producer, path)));
            listed.extend(producer.listed().map(|file| absolute(producer, file)));
        }
        let entries = producers.iter().map(|producer| producer.entry(named));
        self.entries = entries.filter(|entry| entry.is_named || !parts.contains(&entry.dir)).collect();

        let mut raw = Input::default();
        for file in &listed {
            if let Ok((_, text)) = super::files::read(file) {
                // If it cannot be read, Kustomize will say so.
                let _ = raw.read(&shown(file), &text);
            }
        }
        let beside = raw
            .sets
            .iter()
            .chain(&raw.applications)
            .filter_map(|manifest| Some(manifest.path().parent()?.to_owned()));
        lists.extend(beside.filter(|dir| dirs.contains(dir)));
        let mut notes = Vec::new();
        for manifests in [&mut self.sets, &mut self.applications, &mut self.projects] {
            manifests.retain(|manifest| {
                let path = manifest.path();
                let is_asked_for =
                    named.iter().any(|file| file.canonicalize().is_ok_and(|file| file == path));
                // A root is often applied by hand, from beside what it deploys.
                let is_switched_off = path.parent().is_some_and(|dir| lists.contains(dir))
                    && !listed.contains(&path)
                    && !is_root(manifest, snapshots);
                if is_switched_off && !is_asked_for {
                    notes.push(note(manifest.place(""), "the kustomization beside it does not list it"));
                }
                is_asked_for || !is_switched_off && !listed.contains(&path)
            });
        }
        self.listed = [raw.sets, raw.applications, raw.projects].concat();
        notes
    }
}

fn is_root(manifest: &Manifest, snapshots: &[Snapshot]) -> bool {
    let application = rollcheck_argocd::read(&manifest.json);
    crate::repository::Reads::of(&application, snapshots, false)
        .names(manifest.path().with_file_name("").components().as_path())
}
