//! Follows sets and parents down to every application, and renders each.

use std::collections::HashSet;

use rollcheck_scenario::plan::contents::is_argocd;
use rollcheck_scenario::plan::{
    Code, Contents, Finding, Input, Manifest, Parameters, Rewriter, SetPlan, reads_addresses,
};
use serde_json::Value;

use super::sources::Tree;
use super::{Checkout, Renderer};
use crate::run::Error;

/// Parents of parents of parents are rare, and a chart could make new ones for ever.
const DEEPEST: usize = 5;

impl Renderer {
    /// `side` keeps the checkouts of two revisions apart. Projects that the applications deploy are added to `input`.
    pub async fn expand(
        &self,
        side: &str,
        input: &mut Input,
        checkouts: &[Checkout],
        parameters: &Parameters,
    ) -> Result<(Vec<SetPlan>, Vec<Finding>), Error> {
        let (repositories, clusters, settings) =
            (&self.copy(side, checkouts).await?, &input.clusters, &input.settings);
        let rewriter = Rewriter {
            clusters,
            repositories,
            parameters,
            keeps_addresses: input.sets.iter().any(reads_addresses),
        };
        self.register(&rewriter).await?;
        let tree = Tree { checkouts, repositories, settings };
        let (mut plans, mut findings, mut sets) = (Vec::<SetPlan>::new(), Vec::new(), input.sets.clone());
        let contents =
            self.contents(&Vec::from_iter(input.applications.iter().map(|own| &own.json)), &tree).await?;
        let mut candidates = Vec::from_iter(input.applications.iter().cloned().zip(contents));
        let lone = candidates.iter().filter_map(|(manifest, own)| {
            if let Contents::Broken(cause) = own { Some((manifest.clone(), cause.clone())) } else { None }
        });
        let lone = Vec::from_iter(lone);
        let key = |object: &Value| (object["kind"].to_string(), object["metadata"]["name"].to_string());
        let mut seen = HashSet::<_>::from_iter(sets.iter().chain(&input.projects).map(|own| key(&own.json)));

        for _ in 0..DEEPEST {
            let mut parents = Vec::new();
            for (manifest, contents) in candidates.drain(..) {
                let those = |kind| {
                    Vec::from_iter(
                        contents
                            .objects()
                            .iter()
                            .filter(|own| is_argocd(own, kind))
                            .map(|own| manifest.child(own.clone())),
                    )
                };
                sets.extend(those("ApplicationSet").into_iter().filter(|own| seen.insert(key(&own.json))));
                input
                    .projects
                    .extend(those("AppProject").into_iter().filter(|own| seen.insert(key(&own.json))));
                // A parent often manages itself too.
                let children = Vec::from_iter(
                    those("Application")
                        .into_iter()
                        .filter(|own| own.name() != manifest.name())
                        .map(|own| own.json),
                );
                parents.extend(
                    (!children.is_empty() && seen.insert(key(&manifest.json)))
                        .then_some((manifest, Some(children))),
                );
            }
            let generated = self
                .generate(&sets, &rewriter)
                .await?
                .into_iter()
                .map(|own| own.map_err(|lacks| findings.extend(lacks)).ok());
            for (manifest, applications) in Vec::from_iter(sets.drain(..).zip(generated).chain(parents)) {
                let mut plan = SetPlan::new(manifest, applications, &input.projects, clusters);
                let contents = self
                    .contents(&Vec::from_iter(plan.rendered.iter().flatten().map(|own| &own.json)), &tree)
                    .await?;
                for (member, contents) in plan.rendered.iter_mut().flatten().zip(contents) {
                    if contents.objects().iter().any(|own| {
                        ["Application", "ApplicationSet", "AppProject"]
                            .iter()
                            .any(|kind| is_argocd(own, kind))
                    }) {
                        let mut json = member.json.clone();
                        json["kind"] = "Application".into();
                        candidates.push((plan.manifest.child(json), contents.clone()));
                    }
                    member.contents = contents;
                }
                plans.push(plan);
            }
        }
        let planned = HashSet::<&str>::from_iter(
            plans.iter().flat_map(SetPlan::members).map(|own| own.view.name.as_str()),
        );
        findings.extend(
            lone.iter()
                .filter(|(own, _)| !planned.contains(own.name()))
                .map(|(manifest, cause)| broken(manifest, cause, plans.is_empty())),
        );
        Ok((plans, findings))
    }
}

/// An application that is in no rollout holds none up, unless it is the parent that was meant to be planned.
fn broken(manifest: &Manifest, cause: &str, is_all: bool) -> Finding {
    let (place, message) =
        (manifest.place("/spec/source"), format!("{} cannot be rendered: {cause}", manifest.name()));
    let fix = "mend the path, the file or the chart that this names";
    if is_all {
        place.error(Code::SourceError, message, fix)
    } else {
        place.warning(Code::SourceError, message, fix)
    }
}
