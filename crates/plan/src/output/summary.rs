//! The words that a plan's text and its Markdown share.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::changes::{Action, Fate};
use crate::{ApplicationChange, Code, Finding, Plan, Severity, listed};

pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

impl Plan {
    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// A word for scripts, and the same for people.
    pub(super) fn verdict(&self) -> (&'static str, &'static str) {
        if self.has_errors() {
            ("unsafe", "Not safe")
        } else if self.count(Severity::Warning) > 0 || !self.destroyed().is_empty() {
            ("care", "Take care")
        } else if !self.is_fully_checked() {
            ("unchecked", "Not fully checked")
        } else {
            ("safe", "Safe")
        }
    }

    /// Safe or not, how many applications change, and what was not checked.
    pub(super) fn heading(&self) -> String {
        let size = match self
            .changes
            .as_ref()
            .map(|all| BTreeSet::from_iter(all.iter().map(|change| &change.application)).len())
        {
            None => format!("{} planned", counted(self.members().count(), "application")),
            Some(0) if self.is_fully_checked() => "No application changes".to_owned(),
            Some(0) => "No application is known to change".to_owned(),
            Some(1) => "1 application changes".to_owned(),
            Some(count) => format!("{count} applications change"),
        };
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for unchecked in &self.unchecked {
            names.entry(unchecked.what).or_default().insert(&unchecked.name);
        }
        let counts =
            Vec::from_iter(names.iter().map(|(what, names)| counted(names.len(), &what.to_string())));
        let gaps =
            if counts.is_empty() { String::new() } else { format!(" Not checked: {}.", counts.join(", ")) };
        format!("{}. {size}.{gaps}", self.verdict().1)
    }

    pub(super) fn totals(&self) -> String {
        let new = if self.changes.is_some() { "new " } else { "" };
        let [errors, warnings] = [Severity::Error, Severity::Warning]
            .map(|severity| counted(self.count(severity), &format!("{new}{severity}")));
        let unrendered = if self.changes.is_some() { 0 } else { self.unrendered() };
        let parts = [
            Some(format!("{errors}, {warnings}")),
            (self.old > 0).then(|| format!("{} that the base has too", self.old)),
            (self.ignored > 0).then(|| format!("{} ignored by rollcheck.yaml", self.ignored)),
            self.renderer.as_ref().map(|version| format!("rendered by Argo CD {version}")),
            (unrendered > 0).then(|| {
                format!("the manifests of {} were not rendered", counted(unrendered, "application"))
            }),
            (self.fetchable() > 0)
                .then(|| format!("--fetch would add {}", counted(self.fetchable(), "application"))),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }

    /// A line for each application that is deleted, or deletes something.
    pub(super) fn destroyed(&self) -> Vec<String> {
        let each = self.changes.iter().flatten().filter_map(|change| {
            let (name, pruned) = (&change.application, &change.objects.pruned);
            match (change.fate, pruned.is_empty()) {
                (Some(Fate::Deleted), false) => {
                    Some(format!("the application {name}, with {}", listed(pruned)))
                }
                (Some(Fate::Deleted), true) if !change.rendered => {
                    Some(format!("the application {name}, whose objects are not known"))
                }
                (Some(Fate::Deleted), true) => {
                    Some(format!("the application {name}, and none of its objects"))
                }
                (_, false) => Some(format!("{} of {name}", listed(pruned))),
                _ => None,
            }
        });
        let recreating = self.changes.iter().flatten().filter(|change| !change.objects.recreated.is_empty());
        let recreated = recreating.map(|change| {
            format!("{} of {}, to be made anew", listed(&change.objects.recreated), change.application)
        });
        each.chain(recreated).collect()
    }

    /// The findings of one kind together. A note's kind includes its fix, as does a request for input.
    pub(super) fn by_kind(&self) -> Vec<Vec<&Finding>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for finding in &self.findings {
            let fix = matches!(finding.code, Code::NotRendered | Code::NotChecked).then_some(&finding.fix);
            groups
                .entry((finding.severity, finding.code.to_string(), &finding.fault, fix))
                .or_default()
                .push(finding);
        }
        groups.into_values().collect()
    }
}

/// All the notes of one kind, in one line.
pub fn note(notes: &[&Finding]) -> String {
    let more =
        if notes.len() > 1 { format!(" (and {} more like it)", notes.len() - 1) } else { String::new() };
    notes.first().map(|first| format!("{}{more}. Fix: {}", first.message, first.fix)).unwrap_or_default()
}

/// Where the findings are that are not shown in full.
pub fn rest(findings: &[&Finding]) -> String {
    let places = findings.iter().map(|finding| format!("{}:{}", finding.place.file, finding.place.line));
    format!("and {} more like it, at {}", findings.len(), listed(indexmap::IndexSet::<_>::from_iter(places)))
}

pub fn step_of(change: &ApplicationChange) -> String {
    change.step.map_or("no step".to_owned(), |step| format!("step {step}"))
}

pub fn effects(change: &ApplicationChange) -> String {
    let objects = &change.objects;
    let lists = [
        ("differs in its", &change.settings),
        ("adds", &objects.added),
        ("changes", &objects.changed),
        (if change.action == Action::Remove { "deletes" } else { "prunes" }, &objects.pruned),
        ("deletes and makes anew", &objects.recreated),
        ("waits for a person to confirm the removal of", &objects.unconfirmed),
        ("leaves behind", &objects.kept),
        ("no longer runs", &objects.dropped_hooks),
    ];
    let fate = change.fate.and_then(|fate| match fate {
        Fate::Deleted => None,
        Fate::AwaitsPrune => Some("it stays until somebody prunes its parent".to_owned()),
        Fate::Stays => Some("it leaves git, and stays on the cluster".to_owned()),
    });
    let lists = lists.into_iter().filter(|(_, titles)| !titles.is_empty());
    let mut parts = Vec::from_iter(
        fate.into_iter().chain(lists.map(|(verb, titles)| format!("{verb} {}", listed(titles)))),
    );
    if !change.rendered {
        parts.extend((!change.inputs.is_empty()).then(|| format!("through {}", listed(&change.inputs))));
        parts.push("its objects are not known".to_owned());
    } else if objects.is_empty() {
        parts.push("no object changes".to_owned());
    }
    parts.extend(change.pause.map(|pause| format!("the rollout pauses here, for a {pause}")));
    parts.join("; ")
}
