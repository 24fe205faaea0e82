//! Renders no more than is needed to judge a change.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::{Declared, is_kubernetes_group};

use super::{Side, noise, pairs, settings};
use crate::identity::Scopes;
use crate::render::{AT_ONCE, Renderer, Tree};
use crate::{Contents, Error, Member, Plan};

/// Renders every application. A chart that fails is tried again with the kinds that the others install.
pub async fn render_all<R: Renderer>(plan: &mut Plan, tree: &mut Tree<'_, R>) -> Result<(), Error> {
    tree.fill(plan.members_mut()).await?;
    let installed = plan.members().flat_map(|member| member.contents.objects()).flat_map(Declared::served);
    let all = installed.chain(tree.api_versions.iter().cloned()).collect();
    let given = std::mem::replace(&mut tree.api_versions, all);
    for member in plan.members_mut().filter(|member| matches!(member.contents, Contents::Broken(_))) {
        if given != tree.api_versions {
            member.contents = tree.contents(member, false).await?;
        }
    }
    tree.api_versions = given;
    Ok(())
}

/// Renders the applications that the change can reach and, if those could clash with others or need them, the others too.
pub async fn render_what_differs<R: Renderer>(
    [base, head]: [&mut Plan; 2],
    [old, new]: [&mut Tree<'_, R>; 2],
) -> Result<(), Error> {
    pairs::name_twins([base, head]);
    if old.conditions() != new.conditions() {
        head.members_mut()
            .for_each(|member| member.reads.inputs.extend(["Argo CD's settings, or the CRDs".to_owned()]));
    }
    if base.input.clusters != head.input.clusters {
        let unknown = head
            .sets
            .iter_mut()
            .filter(|set| set.asks_for_clusters())
            .filter_map(|set| set.stand_in.as_mut());
        unknown.for_each(|member| member.reads.inputs.extend(["the clusters".to_owned()]));
    }
    let before = HashMap::<&str, _>::from_iter(base.in_order().map(|side| (&*side.1.key, side)));
    let is_quiet = |new: &Side| {
        before.get(&*new.1.key).is_some_and(|old| {
            [old, new].iter().all(|(_, member)| member.reads.inputs.is_empty())
                && old.1.contents.is_rendered() == new.1.contents.is_rendered()
                && settings(*old, *new).is_empty()
        })
    };
    let quiet =
        HashSet::<String>::from_iter(head.in_order().filter(is_quiet).map(|(_, member)| member.key.clone()));
    let is_touched = |member: &Member| !quiet.contains(&member.key);
    // The base comes first, since its remote bases say which hosts may be contacted.
    old.fill(base.members_mut().filter(|member| is_touched(member))).await?;
    new.fill(head.members_mut().filter(|member| is_touched(member))).await?;
    leave_out_noise([base, head], [old, new]).await?;

    let projects =
        |plan: &Plan| Vec::from_iter(plan.input.projects.iter().map(|project| project.json.clone()));
    let has_new_rules =
        projects(base) != projects(head) || !base.input.settings.is_same(&head.input.settings);
    if has_new_rules || needs_the_others(base, head, is_touched) {
        render_all(base, old).await?;
        render_all(head, new).await?;
    }
    Ok(())
}

/// Whether an object comes or goes, or one changes whose kind another application may install.
fn needs_the_others(base: &Plan, head: &Plan, is_touched: impl Fn(&Member) -> bool) -> bool {
    let scopes = Scopes::of(head);
    let [old, new] = [base, head].map(|plan| {
        let members = plan.members().filter(|member| is_touched(member));
        let objects =
            members.flat_map(|member| member.contents.objects().iter().map(move |object| (member, object)));
        HashMap::<_, _>::from_iter(
            objects.map(|(member, object)| ((&member.key, scopes.key(member, object)), object)),
        )
    });
    let is_custom = |object: &Declared| {
        let group = object.head.group();
        !is_kubernetes_group(group) && !rollcheck_argocd::KINDS.contains(&&*object.head.kind)
            || object.defines().is_some()
    };
    old.len() != new.len()
        || new
            .iter()
            .any(|(key, object)| old.get(key).is_none_or(|old| old.json != object.json && is_custom(object)))
        || head.members().any(|member| is_touched(member) && matches!(member.contents, Contents::Broken(_)))
}

/// Renders a chart that may be random a second time, and takes what then differs for no change.
async fn leave_out_noise<R: Renderer>(
    [base, head]: [&mut Plan; 2],
    [old, new]: [&Tree<'_, R>; 2],
) -> Result<(), Error> {
    let before = HashMap::<&str, &Member>::from_iter(base.members().map(|member| (&*member.key, member)));
    let texts =
        |member: &Member| Vec::from_iter(member.contents.objects().iter().map(|object| object.json.clone()));
    let pairs = head.members_mut().filter_map(|member| {
        let twin = *before.get(&*member.key)?;
        let are_rendered = twin.contents.is_rendered() && member.contents.is_rendered();
        (are_rendered && texts(twin) != texts(member) && noise::may_be_random(member, new.snapshots))
            .then_some((twin, member))
    });
    let each = stream::iter(pairs).map(async |(twin, member)| {
        let again = [old.contents(twin, true).await?, new.contents(member, true).await?];
        let renderings = [&twin.contents, &again[0], &member.contents, &again[1]].map(Contents::objects);
        member.contents = Contents::Rendered(noise::without(renderings).into());
        Ok(())
    });
    each.buffer_unordered(AT_ONCE).try_collect().await
}
