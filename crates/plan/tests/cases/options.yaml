# Sync options that count on one level, or from one release on.
argocd: [3.3.6, 3.4.3]
files:
  argocd/store.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "store-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {syncOptions: [Prune=false, Delete=false, Force=true, CreateNamespaces=true]}
  web/objects.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: pruned, annotations: {argocd.argoproj.io/sync-options: "Prune=true"}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: local, annotations: {argocd.argoproj.io/sync-options: "CreateNamespace=true"}}
