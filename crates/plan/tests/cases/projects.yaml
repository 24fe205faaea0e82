# What projects admit. Only `shallow` and `closed` refuse their application.
argocd: [3.4.3]
files:
  argocd/scoped.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: scoped, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "scoped-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: scoped
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: scoped, namespace: argocd}
    spec:
      sourceRepos: []
      destinations: [{server: "*", namespace: "*"}]
    ---
    kind: Secret
    metadata: {name: store, namespace: argocd, labels: {argocd.argoproj.io/secret-type: repository}}
    stringData: {project: scoped, url: "https://git.example.invalid/team/store.git"}
  argocd/named.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: named, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "named-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: named
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "space"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: named, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      clusterResourceWhitelist: [{group: "*", kind: "*"}]
      clusterResourceBlacklist: [{group: "", kind: Namespace, name: "system-*"}]
  argocd/shallow.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: shallow, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "shallow-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: shallow
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: shallow, namespace: argocd}
    spec:
      sourceRepos: ["https://git.example.invalid/*"]
      destinations: [{server: "*", namespace: "*"}]
  argocd/closed.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: closed, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "closed-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: closed
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "space"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: closed, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: other}]
  space/namespace.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: store}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
