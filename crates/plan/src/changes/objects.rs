//! Which of an application's objects come, change and go.

use indexmap::IndexMap;
use rollcheck_argocd::{Declared, Removal, is_confirmed};
use serde::Serialize;

use super::{Comparison, Fate, Side, lines};
use crate::identity::{Key, Scopes};

/// Each as `Kind/name`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Objects {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub pruned: Vec<String>,
    /// Those of `pruned` that go only once a person has confirmed it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<String>,
    /// What the sync deletes and makes anew, changed or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recreated: Vec<String>,
    /// Objects that leave git and stay on the cluster.
    pub kept: Vec<String>,
    /// With `--diff`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diffs: Vec<Diff>,
    /// Hooks that no longer run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped_hooks: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Diff {
    pub object: String,
    /// Unified, with no Secret's values.
    pub lines: String,
}

impl Objects {
    pub fn is_empty(&self) -> bool {
        [&self.added, &self.changed, &self.pruned, &self.kept, &self.dropped_hooks]
            .iter()
            .all(|list| list.is_empty())
    }
}

/// Hooks that have only a `generateName` may share it, so each key has a number.
pub fn by_key<'a>(side: Option<Side<'a>>, scopes: &Scopes) -> IndexMap<(Key<'a>, usize), &'a Declared> {
    let mut all = IndexMap::new();
    for (member, object) in side
        .iter()
        .flat_map(|(_, member)| member.contents.objects().iter().map(move |object| (*member, object)))
    {
        let key = scopes.key(member, object);
        let is_free =
            |number: &usize| !object.head.metadata.name.is_empty() || !all.contains_key(&(key, *number));
        all.insert((key, (0..).find(is_free).unwrap_or_default()), object);
    }
    all
}

impl Comparison<'_> {
    pub fn objects(&self, old: Option<Side>, new: Option<Side>, fate: Option<Fate>) -> Objects {
        let (before, after) = (by_key(old, &self.scopes), by_key(new, &self.scopes));
        let is_approved =
            new.or(old).is_some_and(|(_, member)| is_confirmed(member.app.approved_at(), Some(self.now)));
        let mut objects = Objects::default();
        let mut note =
            |list: fn(&mut Objects) -> &mut Vec<String>, old: Option<&Declared>, new: Option<&Declared>| {
                let title = new.or(old).map(Declared::title).unwrap_or_default();
                objects.diffs.extend(
                    self.with_lines.then(|| Diff { object: title.clone(), lines: lines::between(old, new) }),
                );
                list(&mut objects).push(title);
            };
        for (key, object) in &after {
            match before.get(key) {
                None => note(|objects| &mut objects.added, None, Some(object)),
                Some(old) if old.json != object.json => {
                    note(|objects| &mut objects.changed, Some(old), Some(object))
                }
                Some(_) => {}
            }
        }
        let mut unconfirmed = Vec::new();
        for (_, object) in before.iter().filter(|(key, _)| !after.contains_key(*key)) {
            let removal = match (old, new) {
                (_, None) if object.marks.hook.is_some() => continue,
                (_, Some(_)) if object.marks.hook.is_some() => {
                    note(|objects| &mut objects.dropped_hooks, Some(object), None);
                    continue;
                }
                (Some(old), Some(new)) => self.owners.on_prune(old, new, object),
                (Some(old), None) if fate == Some(Fate::Deleted) => self.owners.on_deletion(old, object),
                _ => Removal::Keeps,
            };
            unconfirmed.extend((removal == Removal::AsksFirst && !is_approved).then(|| object.title()));
            match removal {
                Removal::Keeps => note(|objects| &mut objects.kept, Some(object), None),
                _ => note(|objects| &mut objects.pruned, Some(object), None),
            }
        }
        let recreated = new.filter(|_| !objects.is_empty()).into_iter().flat_map(|(_, member)| {
            let skips_unchanged =
                member.view.sync_options.iter().any(|option| option == "ApplyOutOfSyncOnly=true");
            let before = &before;
            after.iter().filter(move |(key, object)| {
                let options = member.options(Some(object), self.owners.release);
                object.marks.hook.is_none()
                    && before.get(*key).is_some_and(|old| {
                        self.owners
                            .head
                            .renderer
                            .as_ref()
                            .is_some_and(|version| options.rebinds(old, object, version))
                            || options.recreates() && (old.json != object.json || !skips_unchanged)
                    })
            })
        });
        let recreated = recreated.map(|(_, object)| object.title()).collect();
        Objects { unconfirmed, recreated, ..objects }
    }
}
