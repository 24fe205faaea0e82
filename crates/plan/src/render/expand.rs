//! Follows sets, parents, charts and kustomizations down to every application.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::{Declared, KINDS, digest};

use super::rewrite::reads_addresses;
use super::{AT_ONCE, Renderer, Rewriter, Tree, generate};
use crate::input::Entry;
use crate::repository::{KUSTOMIZATIONS, join, shown};
use crate::revision::Revision;
use crate::set::Role;
use crate::{Contents, Error, Finding, Input, Manifest, Member, Schemas, SetPlan};

/// Parents of parents of parents are rare, and a chart could make new ones for ever.
const DEEPEST: usize = 10;

pub struct Expansion<'a, R> {
    tree: &'a Tree<'a, R>,
    rewriter: Rewriter<'a>,
    schemas: &'a Schemas,
    /// Whether to render only the applications that may be parents.
    is_lazy: bool,
    /// The manifests as they are written, for their lines. `true` for those that are planned as they are.
    written: Vec<(Manifest, bool)>,
    /// The kind, the name, the `spec` and the home of all that has been taken up.
    seen: HashSet<[String; 4]>,
    input: &'a mut Input,
    findings: &'a mut Vec<Finding>,
    expanded: Expanded,
}

#[derive(Default)]
pub struct Expanded {
    pub sets: Vec<SetPlan>,
    /// The charts and kustomizations that no application deploys, each as an Application that would render it.
    pub entries: Vec<SetPlan>,
    /// Those of them that make the same application or set in different ways.
    pub rivals: BTreeSet<String>,
}

fn of_argocd(member: &Member) -> impl Iterator<Item = &Declared> {
    member.contents.objects().iter().filter(|object| KINDS.iter().any(|kind| object.head.is_argocd(kind)))
}

impl<R: Renderer> Tree<'_, R> {
    /// Adds to `revision` the projects that its applications deploy, and a finding for each set that does not render.
    pub async fn expand(
        &self,
        revision: &mut Revision,
        schemas: &Schemas,
        is_lazy: bool,
    ) -> Result<Expanded, Error> {
        let Revision { input, parameters, findings } = revision;
        let keeps_addresses = input.sets.iter().chain(&input.listed).any(reads_addresses);
        let clusters = &input.clusters.clone();
        let rewriter = Rewriter { clusters, repositories: &self.repositories, parameters, keeps_addresses };
        self.workshop.renderer.set_clusters(rewriter.stand_ins().collect()).await?;
        let loose = [&input.sets[..], &input.applications, &std::mem::take(&mut input.projects)].concat();
        let written = loose.iter().map(|manifest| (manifest.clone(), true));
        let written = written.chain(input.listed.iter().map(|manifest| (manifest.clone(), false))).collect();
        let (seen, expanded) = Default::default();
        let mut expansion =
            Expansion { tree: self, rewriter, schemas, is_lazy, written, seen, input, findings, expanded };
        expansion.follow(loose).await?;
        expansion.enter().await?;
        expansion.fall_back().await?;
        Ok(expansion.finish())
    }
}

impl<R: Renderer> Expansion<'_, R> {
    fn members(&self) -> impl Iterator<Item = &Member> {
        self.expanded.sets.iter().flat_map(SetPlan::members)
    }

    fn is_new(&mut self, role: &str, manifest: &Manifest) -> bool {
        let what = digest([&manifest.json["spec"], &manifest.json["metadata"]["namespace"]]);
        // Copies are for different Argo CDs, and a change may reach only one of them.
        let is_apart = self.is_lazy && !matches!(role, "parent" | "AppProject");
        let home = if is_apart { &*manifest.home } else { "" };
        self.seen.insert([role, manifest.name(), &what, home].map(str::to_owned))
    }

    async fn follow(&mut self, mut manifests: Vec<Manifest>) -> Result<(), Error> {
        let mut plans = Vec::new();
        for depth in 0..=DEEPEST {
            let mut sets = Vec::new();
            for mut manifest in manifests.drain(..) {
                let findings = self.schemas.check(&mut manifest);
                if self.is_new(manifest.kind(), &manifest) {
                    self.findings.extend(findings);
                    match manifest.kind() {
                        "ApplicationSet" => sets.push(manifest),
                        "AppProject" => self.input.projects.push(manifest),
                        _ => plans.push(SetPlan::lone(manifest, &self.input.clusters)),
                    }
                }
            }
            let each = stream::iter(sets)
                .map(|set| generate::plan(self.tree, &self.rewriter, set, self.input.has_fleet));
            for (plan, findings) in each.buffered(AT_ONCE).try_collect::<Vec<_>>().await? {
                self.findings.extend(findings);
                plans.push(plan);
            }
            for member in plans.iter_mut().flat_map(SetPlan::members_mut) {
                self.tree.survey(member);
                if depth == DEEPEST {
                    let cause = format!("it lies more than {DEEPEST} parents deep");
                    member.contents = Contents::unknown(cause, "name its own manifest");
                }
            }
            let members = plans.iter_mut().flat_map(SetPlan::members_mut);
            self.tree.fill(members.filter(|member| !self.is_lazy || member.reads.may_be_parent)).await?;
            for plan in std::mem::take(&mut plans) {
                for member in plan.members().filter(|member| of_argocd(member).next().is_some()) {
                    plans.extend(self.open(&plan, member, &mut manifests));
                }
                self.expanded.sets.push(plan);
            }
        }
        Ok(())
    }

    /// Adds the sets and projects that an application deploys to `manifests`, and returns its children.
    fn open(&mut self, plan: &SetPlan, member: &Member, manifests: &mut Vec<Manifest>) -> Option<SetPlan> {
        let mut json = member.json.clone();
        json["kind"] = "Application".into();
        let parent = match plan.role {
            Role::Lone => plan.manifest.clone(),
            _ => member.origin.as_ref().unwrap_or(&plan.manifest).rendered_as(
                json,
                member.origin.is_some(),
                &plan.manifest,
            ),
        };
        let mut children = Vec::new();
        for (manifest, is_loose) in of_argocd(member).map(|object| self.locate(object, member, &parent)) {
            match manifest.kind() {
                // A parent often manages itself too.
                "Application" if manifest.name() == parent.name() => {}
                "Application" => children.push(manifest),
                _ => manifests.extend((!is_loose).then_some(manifest)),
            }
        }
        (!children.is_empty() && self.is_new("parent", &parent))
            .then(|| SetPlan::parent(parent, children, &self.input.clusters))
    }

    /// A rendered object with the lines of the file that it comes from, and whether that file is planned anyway.
    fn locate(&self, object: &Declared, member: &Member, holder: &Manifest) -> (Manifest, bool) {
        let is_it = |(written, _): &&(Manifest, bool)| {
            written.name() == object.name()
                && written.kind() == object.head.kind
                && written.is_whole()
                && member.reads.covers(&written.path())
        };
        match self.written.iter().find(is_it) {
            Some((written, is_loose)) => (written.rendered_as(object.json.clone(), true, holder), *is_loose),
            None => (holder.rendered_as(object.json.clone(), false, holder), false),
        }
    }

    /// Renders the charts and kustomizations that no application deploys, and follows what they make.
    async fn enter(&mut self) -> Result<(), Error> {
        let mut open = Vec::new();
        for entry in self.input.entries.clone().into_iter().filter(|entry| !self.is_deployed(entry)) {
            let mut plan = SetPlan::lone(entry.manifest.clone(), &[]);
            plan.members_mut().for_each(|member| self.tree.survey(member));
            open.push((entry, plan));
        }
        self.tree.fill(open.iter_mut().flat_map(|(_, plan)| plan.members_mut())).await?;
        let mut made = Vec::from_iter(open.iter().map(|(entry, plan)| self.made_by(entry, plan)));
        // One that another's applications could deploy comes later, since it may then be rendered with their values.
        let reads = Vec::from_iter(
            made.iter().map(|all| Vec::from_iter(all.iter().map(|one| generate::reads(self.tree, one)))),
        );
        let is_aimed_at = |index: usize| {
            let others = reads.iter().enumerate().filter(|(other, _)| *other != index);
            others.flat_map(|(_, reads)| reads).any(|reads| reads.covers(&open[index].0.dir))
        };
        let mut order = Vec::from_iter(0..open.len());
        order.sort_by_cached_key(|index| (is_aimed_at(*index), open[*index].0.dir.components().count()));

        let (mut makers, mut clashes, mut used) = (HashMap::new(), Vec::new(), HashSet::new());
        for index in order {
            let entry = &open[index].0;
            if self.is_deployed(entry) {
                continue;
            }
            let named = made[index].iter().filter(|manifest| manifest.kind() != "AppProject");
            let mut rival = None;
            for manifest in named {
                let (key, spec) =
                    ([manifest.kind(), manifest.name()].map(str::to_owned), digest([&manifest.json["spec"]]));
                let (maker, first) = makers.entry(key).or_insert((index, spec.clone()));
                rival = rival.or((*maker != index && *first != spec).then_some(*maker));
            }
            match rival.filter(|rival| !(entry.is_named && open[*rival].0.is_named)) {
                Some(rival) => clashes.push((index, rival)),
                None => {
                    self.follow(std::mem::take(&mut made[index])).await?;
                    used.insert(index);
                }
            }
        }
        clashes.retain(|(index, _)| !self.is_deployed(&open[*index].0));
        self.expanded.rivals =
            clashes.into_iter().flat_map(<[usize; 2]>::from).map(|index| shown(&open[index].0.dir)).collect();
        let plans = open.into_iter().enumerate().filter(|(index, _)| used.contains(index));
        self.expanded.entries = plans.map(|(_, (_, plan))| plan).collect();
        Ok(())
    }

    fn is_deployed(&self, entry: &Entry) -> bool {
        self.members().any(|member| member.reads.names(&entry.dir) && member.reads.elsewhere.is_none())
    }

    /// If it makes an application that deploys it in turn, that one alone, which may give it other values.
    fn made_by(&self, entry: &Entry, plan: &SetPlan) -> Vec<Manifest> {
        let objects = plan.members().flat_map(|member| of_argocd(member).map(move |object| (member, object)));
        let all =
            Vec::from_iter(objects.map(|(member, object)| self.locate(object, member, &plan.manifest).0));
        let is_root = |manifest: &&Manifest| {
            let reads = generate::reads(self.tree, manifest);
            manifest.kind() == "Application" && reads.names(&entry.dir) && reads.elsewhere.is_none()
        };
        all.iter().find(is_root).cloned().map_or(all.clone(), |root| vec![root])
    }

    /// What a kustomization lists is taken as it is written, if that kustomization could not be rendered.
    async fn fall_back(&mut self) -> Result<(), Error> {
        let all =
            Vec::from_iter(self.members().chain(self.expanded.entries.iter().flat_map(SetPlan::members)));
        let is_left = |manifest: &&Manifest| {
            let path = manifest.path();
            let readers = Vec::from_iter(all.iter().filter(|member| member.reads.names(&path)));
            let is_lost =
                |member: &&&Member| !member.contents.is_rendered() && !self.may_patch(member, manifest);
            manifest.is_whole() && !readers.is_empty() && readers.iter().all(is_lost)
        };
        let left = Vec::from_iter(self.input.listed.iter().filter(is_left).cloned());
        self.follow(left).await
    }

    /// A base that an overlay patches may be no more than a placeholder.
    fn may_patch(&self, reader: &Member, manifest: &Manifest) -> bool {
        let is_a_patch = |other: &Manifest| !other.is_whole() && other.name() == manifest.name();
        let mut kustomizations = reader.reads.within(self.tree.snapshots).flat_map(|(snapshot, reach)| {
            let files = reach.named.iter().flat_map(|dir| KUSTOMIZATIONS.map(|name| join(dir, name)));
            files.filter_map(|file| snapshot.text(&file))
        });
        self.input.listed.iter().any(is_a_patch)
            || kustomizations.any(|text| {
                text.split(|letter: char| !letter.is_alphabetic()).any(|word| word == manifest.kind())
            })
    }

    /// An Application in a file stands alone unless a parent or a set makes it, from that file or from none.
    fn finish(mut self) -> Expanded {
        let key = |member: &Member| {
            let sources = member.app.spec.written_sources().iter();
            (
                member.view.name.clone(),
                Vec::from_iter(sources.map(|source| source.chart().or(source.path()).map(str::to_owned))),
            )
        };
        let owned =
            self.expanded.sets.iter().filter(|plan| plan.role != Role::Lone).flat_map(SetPlan::members);
        let mut made = HashMap::<_, Vec<_>>::new();
        for member in owned {
            let origin = member.origin.as_ref().map(Manifest::path);
            made.entry(key(member)).or_default().push((origin, member.json["spec"].clone()));
        }
        self.expanded.sets.retain(|plan| {
            let is_made = |member: &Member| {
                made.get(&key(member)).into_iter().flatten().any(|(origin, spec)| {
                    origin.as_ref().is_none_or(|path| *path == plan.manifest.path())
                        || !self.is_lazy && *spec == member.json["spec"]
                })
            };
            plan.role != Role::Lone || !plan.members().any(is_made)
        });
        let first =
            self.expanded.sets.iter().filter(|plan| plan.role == Role::Set).map(|plan| &plan.manifest);
        self.findings.extend(
            first.chain(&self.input.projects).next().into_iter().flat_map(|first| self.schemas.gaps(first)),
        );
        self.expanded
    }
}
