//! When two declared objects are one object on a cluster.

use std::collections::HashMap;

use rollcheck_argocd::Declared;

use crate::{Member, Plan};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub cluster: &'a str,
    pub kind: (&'a str, &'a str),
    /// Empty for a kind that has none.
    pub namespace: &'a str,
    pub name: &'a str,
}

/// Whether each kind whose CRD is at hand has a namespace, by group and kind.
pub struct Scopes(HashMap<(String, String), bool>);

impl Scopes {
    pub fn of(plan: &Plan) -> Self {
        let given = plan.input.crds();
        let objects = plan.members().flat_map(|member| member.contents.objects()).chain(given);
        let kinds = objects.filter_map(Declared::defines);
        Self(kinds.map(|((group, kind), scope)| ((group.into(), kind.into()), scope)).collect())
    }

    pub fn is_namespaced(&self, object: &Declared) -> Option<bool> {
        let (group, kind) = object.group_and_kind();
        object.is_namespaced().or_else(|| self.0.get(&(group.to_owned(), kind.to_owned())).copied())
    }

    pub fn key<'a>(&self, member: &'a Member, object: &'a Declared) -> Key<'a> {
        // By custom, a kind with no namespace says so in its name.
        let is_namespaced = self.is_namespaced(object).unwrap_or(!object.head.kind.starts_with("Cluster"));
        let namespace = if is_namespaced { object.namespace_or(&member.view.namespace) } else { "" };
        Key { cluster: member.cluster(), kind: object.group_and_kind(), namespace, name: object.name() }
    }
}
