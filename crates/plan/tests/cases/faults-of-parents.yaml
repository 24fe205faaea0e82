# A parent that is exposed to known faults by its children and its health check.
argocd: [3.3.6, 3.4.3]
files:
  argocd/root.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: root}
    spec:
      project: default
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: children}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-cm}
    data:
      resource.customizations.health.argoproj.io_Application: return obj.status.health
  children/all.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: store, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: a-child-whose-name-is-longer-than-the-value-of-any-label-may-ever-be, finalizers: [resources-finalizer.argocd.argoproj.io], annotations: {argocd.argoproj.io/sync-wave: "1"}}
    spec:
      project: store
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: hooked}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: broken, annotations: {argocd.argoproj.io/sync-wave: "2"}}
    spec:
      project: default
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: nowhere}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
  hooked/hook.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: drain, annotations: {argocd.argoproj.io/hook: "PostDelete"}}
