//! Makes a repository that syncs, and a pull request on it, from a seed.

use rand::rngs::StdRng;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::repository::{Flaw, Form, Group, Kind, Object, Repository, Source};

const KINDS: [Kind; 7] = [
    Kind::ConfigMap,
    Kind::ImmutableConfigMap,
    Kind::Secret,
    Kind::Deployment,
    Kind::Service,
    Kind::Claim,
    Kind::RoleBinding,
];
const SOURCES: [Source; 4] = [Source::Directory, Source::Overlay, Source::Chart, Source::ChartAndValues];
const OF_OBJECTS: [&str; 6] = [
    "Prune=false",
    "Delete=false",
    "Prune=false,Delete=false",
    "Replace=true",
    "Force=true,Replace=true",
    "ServerSideApply=true",
];
const OF_APPLICATIONS: [&str; 5] =
    ["Prune=false", "Delete=false", "Replace=true", "ServerSideApply=true", "ApplyOutOfSyncOnly=true"];

pub struct PullRequest {
    pub seed: u64,
    pub base: Repository,
    pub head: Repository,
    pub edits: Vec<&'static str>,
}

struct Dice {
    rng: StdRng,
    names: u32,
}

impl Dice {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        *all.choose(&mut self.rng).unwrap()
    }

    fn option(&mut self, all: &[&'static str]) -> &'static str {
        if self.rng.random_bool(0.35) { self.pick(all) } else { "" }
    }

    fn name(&mut self, start: char) -> String {
        self.names += 1;
        format!("{start}{}", self.names)
    }

    fn object(&mut self) -> Object {
        let (kind, name, options) = (self.pick(&KINDS), self.name('o'), self.option(&OF_OBJECTS));
        Object {
            kind,
            name,
            options,
            version: 0,
            is_altered: false,
            flaw: None,
            is_kept_by_helm: self.rng.random_bool(0.15),
        }
    }

    fn objects(&mut self) -> Vec<Object> {
        (0..self.rng.random_range(1..=3)).map(|_| self.object()).collect()
    }

    fn group(&mut self) -> Group {
        let form = self.pick(&[Form::Plain, Form::Plain, Form::List, Form::GitDirectories]);
        let members = &["a", "b"][..self.rng.random_range(1..=2)];
        Group {
            name: self.name('g'),
            form,
            source: self.pick(&SOURCES),
            is_rolling: form != Form::Plain && self.rng.random_bool(0.4),
            prunes: self.rng.random_bool(0.8),
            allows_empty: self.rng.random_bool(0.3),
            cascades: self.rng.random_bool(0.75),
            set_deletes: self.rng.random_bool(0.8),
            option: self.option(&OF_APPLICATIONS),
            namespace: "",
            members: members.iter().map(|name| ((*name).to_owned(), self.objects())).collect(),
        }
    }

    /// Returns what it did. `None` if what it chose is not there.
    fn edit(&mut self, repository: &mut Repository) -> Option<&'static str> {
        let (choice, mut new) = (self.rng.random_range(0..34), self.object());
        let place = (0..repository.groups.len()).choose(&mut self.rng)?;
        let group = &mut repository.groups[place];
        let member = group.members.keys().choose(&mut self.rng)?.clone();
        let objects = group.members.get_mut(&member)?;
        let index = (0..objects.len()).choose(&mut self.rng)?;
        let object = &mut objects[index];
        let (what, ()) = match choice {
            0 | 1 => ("change an object", object.version += 1),
            2..=5 => ("change a fixed field", object.is_altered = true),
            6..=8 => (
                "spoil an object",
                object.flaw =
                    Some(self.pick(&[Flaw::BadLabel, Flaw::UnknownField, Flaw::WrongType, Flaw::Big])),
            ),
            9 => ("change an object's options", object.options = self.option(&OF_OBJECTS)),
            10 | 11 => ("rename an object", object.name = new.name),
            12..=14 => ("remove an object", drop(objects.remove(index))),
            15 => ("remove all objects", objects.clear()),
            16 => ("add an object", objects.push(new)),
            17 => {
                new.kind = Kind::ClusterRole;
                ("add a kind that the project refuses", objects.push(new))
            }
            18 => {
                let moved = objects.remove(index);
                let other =
                    repository.groups.choose_mut(&mut self.rng)?.members.values_mut().choose(&mut self.rng);
                ("move an object", other.into_iter().for_each(|objects| objects.push(moved.clone())))
            }
            19..=21 => ("change a shared file", repository.shared[self.rng.random_range(0..4)] += 1),
            22..=24 => ("remove an application", drop(group.members.remove(&member))),
            25 => {
                let objects = group.members.remove(&member)?;
                ("rename an application", drop(group.members.insert(self.name('m'), objects)))
            }
            26 => ("add an application", drop(group.members.insert(self.name('m'), vec![new]))),
            27 | 28 => ("remove a group", drop(repository.groups.remove(place))),
            29 => ("switch pruning", group.prunes ^= true),
            30 => ("change the options", group.option = self.option(&OF_APPLICATIONS)),
            31 => ("change the namespace", group.namespace = self.pick(&["-other", "-refused"])),
            32 => ("change the source", group.source = self.pick(&SOURCES)),
            _ if self.rng.random_bool(0.3) => ("refuse the source", repository.refuses_source = true),
            _ => (
                "refuse a kind",
                repository.refused_kind = Some(self.pick(&["Secret", "Service", "ConfigMap"])),
            ),
        };
        Some(what)
    }
}

impl PullRequest {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice { rng: StdRng::seed_from_u64(seed), names: 0 };
        let groups = (0..dice.rng.random_range(1..=2)).map(|_| dice.group()).collect();
        let base = Repository { groups, ..Repository::default() };
        let mut head = base.clone();
        let edits = (0..dice.rng.random_range(1..=3)).filter_map(|_| dice.edit(&mut head)).collect();
        // A commit needs a change, and a version in the README is the least.
        head.shared[3] += 1;
        Self { seed, base, head, edits }
    }
}
