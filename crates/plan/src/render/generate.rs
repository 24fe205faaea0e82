//! One set's applications, as Argo CD generates them.

use rollcheck_argocd::{AnyObject, ApplicationSet, Message, read};
use serde_json::Value;

use super::{Renderer, Rewriter, Tree};
use crate::findings::GIVE_CLUSTERS;
use crate::repository::{Reach, Reads};
use crate::{Code, Contents, Error, Finding, Manifest, Member, SetPlan};

/// The set with its applications, or with none and the findings that say why.
pub async fn plan<R: Renderer>(
    tree: &Tree<'_, R>,
    rewriter: &Rewriter<'_>,
    set: Manifest,
    has_fleet: bool,
) -> Result<(SetPlan, Vec<Finding>), Error> {
    let generated =
        match rewriter.set(&set) {
            Ok(safe) => tree.workshop.renderer.generate(safe).await?.map_err(|cause| {
                vec![failure(&set, &rewriter.with_real_addresses(&cause), tree.workshop.quote)]
            }),
            Err(missing) => Err(missing),
        };
    let findings = generated.as_ref().err().cloned().unwrap_or_default();
    let mut applications = generated.ok();
    // A merge generator returns the applications in a different order each time.
    applications
        .iter_mut()
        .for_each(|all| all.sort_by_cached_key(|application| read::<AnyObject>(application).metadata.name));
    let logins = Vec::from_iter(
        applications.iter_mut().flatten().map(|application| rewriter.restore(application, &set)),
    );
    let mut plan = SetPlan::new(set, applications, rewriter.clusters);
    plan.rendered.iter_mut().flatten().zip(logins).for_each(|(member, logins)| member.logins = logins);
    let gap = match findings.first() {
        Some(finding) => Some(Contents::unknown(&finding.message, &finding.fix)),
        None => (plan.asks_for_clusters() && !has_fleet).then(|| {
            Contents::unknown(
                format!("{} asks for clusters, and none were given", plan.name()),
                GIVE_CLUSTERS,
            )
        }),
    };
    plan.stand_in = gap.map(|contents| {
        let template = Member::new(plan.manifest.json["spec"]["template"].clone(), &[]);
        Member { reads: reads(tree, &plan.manifest), contents, ..template }
    });
    Ok((plan, findings))
}

/// What an Application could read, or any application of a set.
pub fn reads<R>(tree: &Tree<'_, R>, manifest: &Manifest) -> Reads {
    if manifest.kind() != "ApplicationSet" {
        return Reads::of(&read(&manifest.json), tree.snapshots, false);
    }
    let spec = read::<ApplicationSet>(&manifest.json).spec;
    let mut reads = Reads::of(&spec.template, tree.snapshots, false);
    let generators = spec.all_generators();
    let has_own_template = generators
        .iter()
        .any(|generator| generator.list.as_ref().is_some_and(|list| list.template.is_some()));
    for snapshot in tree.snapshots {
        let gits = generators.iter().filter_map(|generator| generator.git.as_ref());
        let own = gits.filter(|git| git.repo_url.contains("{{") || snapshot.stands_for(&git.repo_url));
        let patterns =
            own.flat_map(|git| git.directories.iter().chain(&git.files)).map(|entry| &entry["path"]);
        // A patch or a generator's own template can give any source at all.
        let is_open =
            has_own_template || spec.template_patch.as_ref().is_some_and(|patch| patch.contains("source"));
        reads.add(
            snapshot,
            Reach::of_patterns(patterns.filter_map(Value::as_str).chain(is_open.then_some(""))),
            true,
            false,
        );
    }
    reads
}

fn failure(set: &Manifest, cause: &str, quote: fn(&str) -> String) -> Finding {
    let fix = match Message::RepositoryNotFound.is_in(cause) {
        true => "give that repository with --checkout URL=DIR, spelt as the template spells it",
        false => "mend the generator or the template that this names",
    };
    let has_patch = read::<ApplicationSet>(&set.json).spec.template_patch.is_some();
    let at = if has_patch && Message::BadTemplatePatch.is_in(cause) {
        "templatePatch"
    } else if Message::BadTemplate.is_in(cause) {
        "template"
    } else {
        "generators"
    };
    let message = format!("Argo CD cannot render {}: {}", set.name(), quote(cause));
    set.place(&format!("/spec/{at}")).finding(Code::RenderFailed, message, fix)
}
