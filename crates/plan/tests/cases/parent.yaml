# A parent whose children are in waves.
argocd: [3.4.3]
every_output: true
files:
  argocd/root.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: root}
    spec:
      project: default
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: children}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
  children/all.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: first, annotations: {argocd.argoproj.io/sync-wave: "1"}}
    spec:
      project: default
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: web}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: second, annotations: {argocd.argoproj.io/sync-wave: "2"}}
    spec:
      project: default
      source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: web}
      destination: {server: "https://kubernetes.default.svc", namespace: store}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
