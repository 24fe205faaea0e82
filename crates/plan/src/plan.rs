//! What the user's rollouts would do, and what is wrong with them.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use rollcheck_argocd::{AppProject, Release};
use rollcheck_scenario::register::Register;
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use crate::changes::Side;
use crate::input::Config;
use crate::render::Expanded;
use crate::repository::Snapshot;
use crate::revision::Revision;
use crate::unchecked::Unchecked;
use crate::{ApplicationChange, Contents, Finding, Input, Intent, Member, SetPlan, Severity, findings};

#[derive(Debug)]
pub struct Plan {
    /// Sets, parents, and the applications that stand alone.
    pub(crate) sets: Vec<SetPlan>,
    /// The charts and kustomizations that some of those come from.
    pub(crate) entries: Vec<SetPlan>,
    pub(crate) input: Input,
    pub(crate) intent: Intent,
    pub findings: Vec<Finding>,
    pub(crate) unchecked: Vec<Unchecked>,
    /// The Argo CD that rendered the applications, if any were.
    pub renderer: Option<Version>,
    pub at: Timestamp,
    /// Set if it was compared with an earlier revision.
    pub(crate) changes: Option<Vec<ApplicationChange>>,
    /// How many errors and warnings are left out since the earlier revision had them.
    pub(crate) old: usize,
    /// How many findings `rollcheck.yaml` leaves out.
    pub(crate) ignored: usize,
}

/// What the sets are checked against.
pub struct Standards<'a> {
    pub versions: &'a [Version],
    pub register: &'a Register,
    pub expectations: &'a Expectations,
    pub now: Timestamp,
    /// Gives what may be shown of a message from Argo CD, which can hold a user's values.
    pub quote: fn(&str) -> String,
}

impl Standards<'_> {
    /// The oldest release ignores the most options that would keep an object.
    pub(crate) fn oldest(&self) -> Release {
        self.versions.iter().min().map_or(Release::DOCUMENTED, Release::of)
    }
}

impl Plan {
    pub(crate) fn new(revision: Revision, expanded: Expanded, intent: Intent, at: Timestamp) -> Self {
        let (Revision { input, findings, .. }, Expanded { sets, entries, .. }) = (revision, expanded);
        Self {
            sets,
            entries,
            input,
            intent,
            findings,
            at,
            unchecked: vec![],
            renderer: None,
            changes: None,
            old: 0,
            ignored: 0,
        }
    }

    /// Adds the findings about what was rendered to those from reading it.
    pub(crate) fn examine(&mut self, standards: &Standards, snapshots: &[Snapshot]) {
        self.apply_projects(standards.oldest());
        let mut found = findings::all(self, standards, snapshots);
        self.findings.append(&mut found);
        let mut seen = HashSet::new();
        self.findings.retain(|finding| seen.insert((finding.place.clone(), finding.message.clone())));
        self.findings.sort_by_key(|finding| finding.severity);
    }

    /// Lines move, so a finding is old if the base has its words as often.
    pub(crate) fn keep_what_is_new(&mut self, base: &Self) {
        let mut known = HashMap::<_, usize>::new();
        base.findings
            .iter()
            .for_each(|finding| *known.entry((finding.severity, finding.message.clone())).or_default() += 1);
        let old = self.findings.extract_if(.., |finding| {
            let left = known.get_mut(&(finding.severity, finding.message.clone())).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        });
        self.old = old.filter(|finding| finding.severity != Severity::Info).count();
    }

    pub(crate) fn conclude(&mut self, config: &Config) {
        self.findings.extend(self.notes_of_unchecked());
        self.ignored = self.findings.extract_if(.., |finding| config.ignores(finding)).count();
        self.findings.sort_by_key(|finding| finding.severity);
    }

    /// Each project with its sync windows, those of global projects included.
    pub(crate) fn projects(&self) -> Vec<AppProject> {
        let projects = self.input.model();
        projects.all.iter().map(|project| projects.effective(project)).collect()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member> {
        self.sets.iter().flat_map(SetPlan::members)
    }

    pub(crate) fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.sets.iter_mut().flat_map(SetPlan::members_mut)
    }

    /// Set by set, and step by step.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Side<'_>> {
        self.sets.iter().flat_map(|set| {
            let mut members = Vec::from_iter(set.members());
            members.sort_by_key(|member| set.step_of(member).unwrap_or(usize::MAX));
            members.into_iter().map(move |member| (set, member))
        })
    }

    /// Also the template of each set whose applications are not all known.
    pub(crate) fn with_stand_ins(&self) -> impl Iterator<Item = Side<'_>> {
        self.in_order().chain(self.sets.iter().filter_map(|set| Some((set, set.stand_in.as_ref()?))))
    }

    /// How many applications there are whose manifests are not known.
    pub fn unrendered(&self) -> usize {
        self.members().filter(|member| matches!(member.contents, Contents::Unknown { .. })).count()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    pub fn is_fully_checked(&self) -> bool {
        self.unchecked.is_empty()
    }
}
