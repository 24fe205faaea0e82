# A global project's window holds `global`. The window of `alias` names its cluster by name, and misses it.
argocd: [3.4.3]
files:
  argocd/global.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: global, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "global-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: member
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: member, namespace: argocd, labels: {freeze: nightly}}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: everyone, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      syncWindows: [{kind: deny, schedule: "0 22 * * *", duration: 8h, applications: ["*"]}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-cm}
    data:
      globalProjects: "[{projectName: everyone, labelSelector: {matchLabels: {freeze: nightly}}}]"
  argocd/alias.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: alias, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "alias-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: alias
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://east.example.invalid", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: alias, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      syncWindows: [{kind: deny, schedule: "0 22 * * *", duration: 8h, clusters: [east]}]
    ---
    kind: Secret
    metadata: {name: east, labels: {argocd.argoproj.io/secret-type: cluster}}
    stringData: {name: east, server: "https://east.example.invalid"}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
