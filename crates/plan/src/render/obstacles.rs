//! What can be told of a source from its files alone: that it cannot be rendered here, or that it is broken anywhere.

use rollcheck_argocd::Source;
use serde::Deserialize;

use crate::repository::{Snapshot, join};
use crate::{Contents, Member};

pub fn obstacle(member: &Member, snapshots: &[Snapshot]) -> Option<Contents> {
    let sources = member.app.spec.written_sources();
    if sources.is_empty() {
        return Some(Contents::unknown("it has no source", "give it one"));
    }
    let is_open = |text: &str| text.contains("{{") || text.contains("${") || text.starts_with('$');
    if sources.iter().any(|source| is_open(source.repo_url()) || source.path().is_some_and(is_open)) {
        let fix = "fill it in as you do before you apply it, and give the result with `-`";
        return Some(Contents::unknown("its source is a template", fix));
    }
    for (snapshot, reach) in member.reads.within(snapshots) {
        if let Some(path) = snapshot.listing.hollow.keys().find(|path| reach.touches(path)) {
            let cause = format!("the submodule {path} is not checked out at its commit");
            return Some(Contents::unknown(cause, "run `git submodule update --init --recursive`"));
        }
        if let Some(path) = reach.among(snapshot.pointers()).first() {
            return Some(Contents::unknown(format!("{path} is a pointer of git LFS"), "run `git lfs pull`"));
        }
    }
    let broken = sources.iter().find_map(|source| broken_values(source, sources, snapshots));
    broken.map(Contents::Broken).or_else(|| {
        let fix = "see what the plugin gives yourself; rollcheck runs no command of yours";
        sources.iter().any(Source::has_plugin).then(|| Contents::unknown("it is rendered by a plugin", fix))
    })
}

/// The repository and the path of a value file, if it is at hand.
pub fn value_file<'a>(
    file: &str,
    source: &Source,
    all: &[Source],
    snapshots: &'a [Snapshot],
) -> Option<(&'a Snapshot, String)> {
    let lent = file.split_once('/').and_then(|(name, path)| {
        Some((all.iter().find(|other| other.reference().as_deref() == Some(name))?, "", path))
    });
    let (holder, dir, path) = lent.or(source.path().map(|dir| (source, dir, file)))?;
    let snapshot = snapshots.iter().find(|snapshot| snapshot.stands_for(holder.repo_url()))?;
    let is_plain =
        !path.contains(['*', '?', '[', '{', '$', ':']) && snapshot.follows(holder.target_revision());
    is_plain.then(|| (snapshot, join(dir, path)))
}

/// A chart that needs another host may never be rendered, but the values that it takes from here can be looked at.
fn broken_values(source: &Source, all: &[Source], snapshots: &[Snapshot]) -> Option<String> {
    let locate = |file: &str| value_file(file, source, all, snapshots);
    let is_missing = |file: &&str| {
        file.starts_with('$')
            && locate(file)
                .is_some_and(|(snapshot, path)| !snapshot.dir.join(path).exists() && !snapshot.is_partial())
    };
    if let Some(file) = source.required_value_files().find(is_missing) {
        return Some(format!("the value file {file} does not exist"));
    }
    let is_chart = locate("Chart.yaml").is_some_and(|(snapshot, path)| snapshot.has(&path));
    let files =
        source.0["helm"]["valueFiles"].as_array().into_iter().flatten().filter_map(|file| file.as_str());
    let texts = files.chain(is_chart.then_some("values.yaml")).filter_map(|file| {
        let (snapshot, path) = locate(file)?;
        Some((snapshot.text(&path)?, path))
    });
    let inline =
        source.0["helm"]["values"].as_str().map(|text| (text.to_owned(), "`helm.values`".to_owned()));
    texts.chain(inline).find_map(|(text, name)| {
        // Only the syntax counts, since Helm takes a key that comes twice.
        let first = serde_yaml::Deserializer::from_str(&text).next()?;
        let error = serde::de::IgnoredAny::deserialize(first).err()?;
        Some(format!("{name} is not YAML: {}", rollcheck_argocd::quote::brief(&error.to_string())))
    })
}
