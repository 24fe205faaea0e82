//! One state of the user's files, as it is read before anything is rendered.

use std::collections::HashSet;
use std::path::PathBuf;

use rollcheck_argocd::IN_CLUSTER;

use crate::input::files::{self, Reader};
use crate::render::value_file;
use crate::repository::Snapshot;
use crate::{Cluster, Error, Finding, Input, Parameters};

pub struct Revision {
    pub input: Input,
    pub parameters: Parameters,
    pub findings: Vec<Finding>,
}

/// Where one revision's input lies.
pub struct Paths {
    pub files: Vec<PathBuf>,
    pub clusters: Vec<PathBuf>,
    pub parameters: Option<PathBuf>,
}

impl Revision {
    /// With `is_lenient`, a file that cannot be read is left out: a change that mends it must still be planned.
    pub fn read(paths: &Paths, snapshots: &[Snapshot], is_lenient: bool) -> Result<Self, Error> {
        let Paths { files, clusters, parameters } = paths;
        let read = |path: &PathBuf| {
            let (origin, text) = files::read(path)?;
            Ok::<_, Error>(Parameters::parse(&origin, &text)?)
        };
        let parameters = parameters.as_ref().map(read).filter(|read| read.is_ok() || !is_lenient);
        let parameters = parameters.transpose()?.unwrap_or_default();
        let (mut input, findings) = Reader::new(snapshots, is_lenient).read_all(files)?;
        for path in clusters {
            let read = || {
                let (origin, text) = files::read(path)?;
                Ok::<_, Error>(Cluster::read_all(&origin, &text)?)
            };
            input.clusters.extend(if is_lenient { read().unwrap_or_default() } else { read()? });
        }
        let mut seen = HashSet::new();
        input.clusters.retain(|cluster| seen.insert((cluster.name.clone(), cluster.server.clone())));
        // A repository often has a Secret for Argo CD's own cluster, and keeps the others elsewhere.
        input.has_fleet =
            !clusters.is_empty() || input.clusters.iter().any(|cluster| cluster.server != IN_CLUSTER[1]);
        for manifest in input.sets.iter_mut().chain(&mut input.applications).chain(&mut input.listed) {
            let path = manifest.path();
            manifest.home =
                snapshots.iter().find_map(|snapshot| snapshot.relative(&path)).unwrap_or_default().into();
        }
        notice_own_chart(&mut input, snapshots);
        Ok(Self { input, parameters, findings })
    }

    pub fn has_work(&self) -> bool {
        let Input { sets, applications, entries, .. } = &self.input;
        !sets.is_empty() || !applications.is_empty() || !entries.is_empty()
    }
}

/// Where Argo CD installs itself from its chart, and all of the values are at hand, they say what is switched on.
fn notice_own_chart(input: &mut Input, snapshots: &[Snapshot]) {
    for manifest in input.applications.iter().chain(&input.listed) {
        let application: rollcheck_argocd::Application = rollcheck_argocd::read(&manifest.json);
        let sources = application.spec.written_sources();
        for source in sources.iter().filter(|source| source.chart() == Some("argo-cd")) {
            let read = |file| {
                value_file(file, source, sources, snapshots).and_then(|(snapshot, path)| snapshot.text(&path))
            };
            if let Some(texts) = source.helm_files().map(read).collect::<Option<Vec<_>>>() {
                input
                    .settings
                    .take_whole_values(manifest.place("/spec"), &(source.0.to_string() + &texts.concat()));
            }
        }
    }
}
