//! A generated GitOps repository, and its files. They have a fixture's placeholders.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub type Files = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    ConfigMap,
    ImmutableConfigMap,
    Secret,
    Deployment,
    Service,
    Claim,
    RoleBinding,
    /// No project admits this kind.
    ClusterRole,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    BadLabel,
    UnknownField,
    WrongType,
    /// Too big for kubectl's copy in an annotation.
    Big,
}

#[derive(Debug, Clone)]
pub struct Object {
    pub kind: Kind,
    pub name: String,
    pub version: u32,
    /// Sets a field that most of the kinds cannot change.
    pub is_altered: bool,
    pub flaw: Option<Flaw>,
    pub options: &'static str,
    pub is_kept_by_helm: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Source {
    Directory,
    /// On a base that all share.
    Overlay,
    /// A chart that all share, with a value file of the application's own.
    Chart,
    /// The same, with the value files from a second source.
    ChartAndValues,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    List,
    GitDirectories,
}

/// Applications that are made alike.
#[derive(Debug, Clone)]
pub struct Group {
    pub name: String,
    pub form: Form,
    pub source: Source,
    pub is_rolling: bool,
    pub prunes: bool,
    pub allows_empty: bool,
    /// It has the finalizer, or its set lacks `preserveResourcesOnDeletion`.
    pub cascades: bool,
    pub set_deletes: bool,
    pub option: &'static str,
    /// Follows the run's id.
    pub namespace: &'static str,
    /// The objects of each application.
    pub members: BTreeMap<String, Vec<Object>>,
}

#[derive(Debug, Clone, Default)]
pub struct Repository {
    pub groups: Vec<Group>,
    /// The versions of the base, the chart, the common values and the README.
    pub shared: [u32; 4],
    pub refused_kind: Option<&'static str>,
    pub refuses_source: bool,
}

impl Object {
    fn to_json(&self) -> Value {
        let variant = if self.is_altered { "second" } else { "first" };
        let pod = json!({"metadata": {"labels": {"app": variant}}, "spec": {"containers": [{"name": "main", "image": "none"}]}});
        let (api, kind, mut object) = match self.kind {
            Kind::ConfigMap => ("v1", "ConfigMap", json!({"data": {"value": variant}})),
            Kind::ImmutableConfigMap => {
                ("v1", "ConfigMap", json!({"immutable": true, "data": {"value": variant}}))
            }
            Kind::Secret => ("v1", "Secret", json!({"type": format!("example.com/{variant}")})),
            Kind::Deployment => {
                let spec =
                    json!({"replicas": 0, "selector": {"matchLabels": {"app": variant}}, "template": pod});
                ("apps/v1", "Deployment", json!({"spec": spec}))
            }
            Kind::Service => {
                ("v1", "Service", json!({"spec": {"clusterIP": "None", "selector": {"app": variant}}}))
            }
            Kind::Claim => {
                let mode = if self.is_altered { "ReadWriteMany" } else { "ReadWriteOnce" };
                let spec = json!({"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}});
                ("v1", "PersistentVolumeClaim", json!({"spec": spec}))
            }
            Kind::RoleBinding => {
                let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": variant});
                ("rbac.authorization.k8s.io/v1", "RoleBinding", json!({"roleRef": role}))
            }
            Kind::ClusterRole => ("rbac.authorization.k8s.io/v1", "ClusterRole", json!({})),
        };
        (object["apiVersion"], object["kind"]) = (json!(api), json!(kind));
        object["metadata"] = json!({"name": format!("${{id}}-{}", self.name), "labels": {"version": format!("v{}", self.version)}});
        let options = Some(("argocd.argoproj.io/sync-options", self.options.to_owned()))
            .filter(|_| !self.options.is_empty());
        let keep = self.is_kept_by_helm.then(|| ("helm.sh/resource-policy", "keep".to_owned()));
        let big = (self.flaw == Some(Flaw::Big)).then(|| ("text", "x".repeat(140_000)));
        for (name, value) in [options, keep, big].into_iter().flatten() {
            object["metadata"]["annotations"][name] = json!(value);
        }
        match self.flaw {
            Some(Flaw::BadLabel) => object["metadata"]["labels"]["bad"] = json!("not a label"),
            Some(Flaw::UnknownField) => object["unknown"] = json!(true),
            Some(Flaw::WrongType) => object["metadata"]["finalizers"] = json!(1),
            _ => {}
        }
        object
    }
}

/// Argo CD drops these values when it writes one of its own objects, which would leave the parent OutOfSync.
fn drop_defaults(value: &mut Value) {
    let Some(fields) = value.as_object_mut() else { return };
    fields.retain(|_, field| ![json!(false), json!(0), json!([])].contains(field));
    fields.values_mut().for_each(drop_defaults);
}

fn of_argocd(kind: &str, mut object: Value) -> String {
    drop_defaults(&mut object);
    (object["apiVersion"], object["kind"]) = (json!("argoproj.io/v1alpha1"), json!(kind));
    object["metadata"]["namespace"] = json!("${argocd}");
    serde_yaml::to_string(&object).unwrap()
}

fn destination(namespace: &str) -> Value {
    json!({"server": "https://kubernetes.default.svc", "namespace": namespace})
}

/// The application that deploys all the others.
pub fn root() -> String {
    let source = json!({"repoURL": "${repo}", "targetRevision": "main", "path": "argocd"});
    let policy = json!({"automated": {"prune": true}, "retry": {"limit": 0}});
    let spec = json!({"project": "${id}", "source": source, "destination": destination("${argocd}"), "syncPolicy": policy});
    of_argocd("Application", json!({"metadata": {"name": "${id}-root"}, "spec": spec}))
}

impl Group {
    fn application(&self, member: &str) -> Value {
        let (dir, at) = (format!("envs/{}/{member}", self.name), |mut source: Value| {
            (source["repoURL"], source["targetRevision"]) = (json!("${repo}"), json!("main"));
            source
        });
        let chart = |top: &str| {
            let files = [format!("{top}/common.yaml"), format!("{top}/{dir}/values.yaml")];
            at(json!({"path": "chart", "helm": {"valueFiles": files}}))
        };
        let automated = json!({"prune": self.prunes, "allowEmpty": self.allows_empty});
        let options = Vec::from_iter(Some(self.option).filter(|option| !option.is_empty()));
        let mut spec = json!({
            "project": "${id}-team",
            "destination": destination(&format!("${{id}}{}", self.namespace)),
            "syncPolicy": {"automated": automated, "syncOptions": options, "retry": {"limit": 0}},
        });
        match self.source {
            Source::Directory => spec["source"] = at(json!({"path": dir, "directory": {"recurse": true}})),
            Source::Overlay => spec["source"] = at(json!({"path": dir})),
            Source::Chart => spec["source"] = chart(".."),
            Source::ChartAndValues => {
                spec["sources"] = json!([chart("$values"), at(json!({"ref": "values"}))])
            }
        }
        let mut metadata =
            json!({"name": format!("${{id}}-{}-{member}", self.name), "labels": {"member": member}});
        if self.form == Form::Plain && self.cascades {
            metadata["finalizers"] = json!(["resources-finalizer.argocd.argoproj.io"]);
        }
        json!({"metadata": metadata, "spec": spec})
    }

    fn set(&self) -> String {
        let (generator, member) = match self.form {
            Form::GitDirectories => {
                let directories = json!([{"path": format!("envs/{}/*", self.name)}]);
                (
                    json!({"git": {"repoURL": "${repo}", "revision": "main", "directories": directories}}),
                    "{{.path.basename}}",
                )
            }
            _ => (
                json!({"list": {"elements": Vec::from_iter(self.members.keys().map(|name| json!({"name": name})))}}),
                "{{.name}}",
            ),
        };
        let policy = json!({
            "preserveResourcesOnDeletion": !self.cascades,
            "applicationsSync": if self.set_deletes { "sync" } else { "create-update" },
        });
        let mut spec = json!({"goTemplate": true, "generators": [generator], "syncPolicy": policy, "template": self.application(member)});
        if self.is_rolling {
            let step = |operator| json!({"matchExpressions": [{"key": "member", "operator": operator, "values": ["a"]}]});
            spec["strategy"] =
                json!({"type": "RollingSync", "rollingSync": {"steps": [step("In"), step("NotIn")]}});
        }
        of_argocd(
            "ApplicationSet",
            json!({"metadata": {"name": format!("${{id}}-{}", self.name)}, "spec": spec}),
        )
    }

    fn write(&self, files: &mut Files) {
        if self.form != Form::Plain {
            files.insert(format!("argocd/{}.yaml", self.name), self.set());
        }
        for (member, objects) in &self.members {
            if self.form == Form::Plain {
                files.insert(
                    format!("argocd/{}-{member}.yaml", self.name),
                    of_argocd("Application", self.application(member)),
                );
            }
            let mut put = |name: &str, content: Value| {
                files.insert(
                    format!("envs/{}/{member}/{name}", self.name),
                    serde_yaml::to_string(&content).unwrap(),
                );
            };
            put("README.md", json!("An application."));
            let file = |object: &Object| format!("objects/{}.yaml", object.name);
            match self.source {
                Source::Directory | Source::Overlay => {
                    objects.iter().for_each(|object| put(&file(object), object.to_json()))
                }
                _ => put(
                    "values.yaml",
                    json!({"objects": Vec::from_iter(objects.iter().map(Object::to_json))}),
                ),
            }
            if self.source == Source::Overlay {
                let resources = Vec::from_iter(objects.iter().map(file).chain(["../../../base".to_owned()]));
                put(
                    "kustomization.yaml",
                    json!({"resources": resources, "nameSuffix": format!("-{}-{member}", self.name)}),
                );
            }
        }
    }
}

impl Repository {
    fn project(&self) -> String {
        let mut spec = json!({
            "sourceRepos": [if self.refuses_source { "https://other.example.invalid/*" } else { "${repo}" }],
            "destinations": [destination("${id}"), destination("${id}-other")],
        });
        if let Some(kind) = self.refused_kind {
            spec["namespaceResourceBlacklist"] = json!([{"group": "*", "kind": kind}]);
        }
        // It comes first, so that its applications are held to it as the change has it.
        let metadata = json!({"name": "${id}-team", "annotations": {"argocd.argoproj.io/sync-wave": "-1"}});
        of_argocd("AppProject", json!({"metadata": metadata, "spec": spec}))
    }

    pub fn files(&self) -> Files {
        let [base, chart, common, readme] = self.shared;
        let map = |name: &str, value: String| {
            format!(
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: '{name}'}}\ndata: {{value: '{value}'}}\n"
            )
        };
        let files = [
            ("root.yaml", root()),
            ("argocd/project.yaml", self.project()),
            ("README.md", format!("Edition {readme}\n")),
            ("base/kustomization.yaml", "resources: [map.yaml]\n".to_owned()),
            ("base/map.yaml", map("base", base.to_string())),
            ("common.yaml", format!("common: {common}\n")),
            ("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}\n".to_owned()),
            (
                "chart/templates/map.yaml",
                map("{{ .Release.Name }}", format!("{chart} {{{{ .Values.common }}}}")),
            ),
            (
                "chart/templates/objects.yaml",
                "{{ range .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}\n".to_owned(),
            ),
        ];
        let mut files = Files::from_iter(files.map(|(path, text)| (path.to_owned(), text)));
        self.groups.iter().for_each(|group| group.write(&mut files));
        files
    }
}
