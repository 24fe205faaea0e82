//! All that a plan could not account for.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::changes::Side;
use crate::contents::FETCH;
use crate::repository::{Snapshot, is_manifest, join, shown};
use crate::{Code, Contents, Finding, Input, Member, Place, Plan, SetPlan, listed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum What {
    Application,
    Set,
    /// A chart or a kustomization that makes applications.
    Directory,
    File,
    Kind,
    Revision,
}

rollcheck_core::display_as_serialized!(What);

#[derive(Debug, Clone, Serialize)]
pub struct Unchecked {
    pub what: What,
    pub name: String,
    pub why: String,
    pub fix: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Unchecked {
    /// Of an application, or of a set whose applications are not known.
    pub(crate) fn of((set, member): Side, (why, fix): (String, String)) -> Self {
        let (what, name) = if set.is_stand_in(member) {
            (What::Set, set.name())
        } else {
            (What::Application, &*member.view.name)
        };
        Self { what, name: name.to_owned(), why, fix, place: set.place_of(member) }
    }
}

impl Plan {
    /// What a plan of one revision did not render.
    pub(crate) fn note_unrendered(&mut self) {
        let each = self.with_stand_ins().filter_map(|(set, member)| {
            let gap = match (&member.contents, &member.reads.elsewhere) {
                (Contents::Unknown { cause, fix }, _) => (cause.clone(), fix.clone()),
                (_, Some(revision)) => {
                    (format!("it follows {revision:?}, and was rendered from these files"), FETCH.to_owned())
                }
                _ => return None,
            };
            Some(Unchecked::of((set, member), gap))
        });
        let all = Vec::from_iter(each.chain(self.failed_entries().map(|(_, unchecked)| unchecked)));
        self.unchecked.extend(all);
    }

    fn failed_entries(&self) -> impl Iterator<Item = (&Member, Unchecked)> {
        self.entries.iter().flat_map(|entry| entry.members().map(move |member| (entry, member))).filter_map(
            |(entry, member)| {
                let (why, fix) = match &member.contents {
                    Contents::Unknown { cause, fix } => (cause.clone(), fix.clone()),
                    Contents::Broken(cause) => (
                        format!("it does not render as it is: {cause}"),
                        "give what you render from it with `-`".to_owned(),
                    ),
                    _ => return None,
                };
                let name = if entry.manifest.home.is_empty() { "." } else { &entry.manifest.home }.to_owned();
                Some((
                    member,
                    Unchecked { what: What::Directory, name, why, fix, place: entry.manifest.place("") },
                ))
            },
        )
    }

    /// What a change may touch beside the applications that it lists.
    pub(crate) fn note_unseen(&mut self, base: &Plan, [old, new]: [&[Snapshot]; 2]) {
        let listed = BTreeSet::from_iter(self.unchecked.iter().map(|unchecked| &unchecked.name));
        let passed = self
            .in_order()
            .filter(|(_, member)| member.reads.is_passed_by && !listed.contains(&member.view.name));
        let why = "it follows another branch, and changes only when these files are merged there";
        let fix = "if this change is for that branch, write --since origin/BRANCH";
        let mut all =
            Vec::from_iter(passed.map(|side| Unchecked::of(side, (why.to_owned(), fix.to_owned()))));
        all.extend(
            self.failed_entries()
                .filter(|(member, _)| !member.reads.inputs.is_empty())
                .map(|(_, unchecked)| unchecked),
        );

        let readers = Vec::from_iter([base, self].into_iter().flat_map(|plan| {
            plan.with_stand_ins()
                .map(|(_, member)| member)
                .chain(plan.entries.iter().flat_map(SetPlan::members))
        }));
        // An application that was not rendered may make others, and those may read anything.
        let may_hide =
            readers.iter().any(|member| member.reads.may_be_parent && !member.contents.is_rendered());
        let mut seen = BTreeSet::new();
        for (old, new) in old.iter().zip(new) {
            for path in &new.differing {
                let is_read = |snapshot: &Snapshot| {
                    readers.iter().any(|member| member.reads.covers(&snapshot.dir.join(path)))
                };
                let file = shown(&new.dir.join(path));
                let is_left_out = |(snapshot, input): &(&Snapshot, &Input)| {
                    may_be_deployed(snapshot, input, path, may_hide)
                };
                if [(old, &base.input), (new, &self.input)].iter().any(is_left_out)
                    && !is_read(old)
                    && !is_read(new)
                    && seen.insert(file.clone())
                {
                    all.push(Unchecked {
                        what: What::File,
                        name: file.clone(),
                        why: "it differs, and no application that was found reads it".to_owned(),
                        fix: "if something deploys it, add that to the input".to_owned(),
                        place: Place { file, line: 1 },
                    });
                }
            }
        }
        self.unchecked.extend(all);
    }

    /// One note for each cause.
    pub(crate) fn notes_of_unchecked(&self) -> Vec<Finding> {
        let mut groups = IndexMap::<_, (&Place, IndexSet<&str>)>::new();
        for Unchecked { what, name, why, fix, place } in &self.unchecked {
            groups.entry((what, why, fix)).or_insert((place, IndexSet::new())).1.insert(name);
        }
        let each = groups.into_iter().map(|((what, why, fix), (place, names))| match what {
            What::Application => place.clone().finding(
                Code::NotRendered,
                format!("what {} would deploy is not checked, since {why}", listed(names)),
                fix,
            ),
            _ => place.clone().finding(
                Code::NotChecked,
                format!("the {what} {} is not checked, since {why}", listed(names)),
                fix,
            ),
        });
        each.collect()
    }

    /// How many more applications `--fetch` would render.
    pub(crate) fn fetchable(&self) -> usize {
        self.unchecked
            .iter()
            .filter(|unchecked| unchecked.what == What::Application && unchecked.fix == FETCH)
            .count()
    }
}

fn may_be_deployed(snapshot: &Snapshot, input: &Input, path: &str, may_hide: bool) -> bool {
    let mut dirs = path.match_indices('/').map(|(end, _)| &path[..end]);
    let is_in_a_source = dirs
        .any(|dir| ["Chart.yaml", "kustomization.yaml"].iter().any(|mark| snapshot.has(&join(dir, mark))));
    let is_manifest = is_manifest(path)
        && snapshot.text(path).is_some_and(|text| {
            // What the input has was planned as it is.
            let is_planned = input.files.contains(&snapshot.dir.join(path)) && !is_in_a_source;
            !is_planned && (may_hide || text.contains("apiVersion") || path.contains("values"))
        });
    snapshot.listing.hollow.contains_key(path)
        || !path.starts_with('.') && !path.ends_with(".md") && (is_manifest || is_in_a_source)
}
