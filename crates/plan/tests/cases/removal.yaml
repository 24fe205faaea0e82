# Objects leave git, and applications leave their sets, under each option on each level.
argocd: [2.12.3, 3.3.6, 3.4.3]
files:
  argocd/plain.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: plain, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "plain-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}}
  argocd/keeping.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: keeping, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "keeping-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}, syncOptions: [Prune=false, Delete=false]}
  argocd/asking.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: asking, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "asking-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}, syncOptions: [Prune=confirm, Delete=confirm]}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
before:
  argocd/plain.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: plain, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}, {name: goes, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "plain-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}}
  argocd/keeping.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: keeping, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}, {name: goes, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "keeping-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}, syncOptions: [Prune=false, Delete=false]}
  argocd/asking.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: asking, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: stays, stage: test}, {name: goes, stage: test}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
      template:
        metadata: {name: "asking-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {prune: true}, syncOptions: [Prune=confirm, Delete=confirm]}
  web/old.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: unmarked}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: kept, annotations: {argocd.argoproj.io/sync-options: "Prune=false,Delete=false"}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: confirmed, annotations: {argocd.argoproj.io/sync-options: "Prune=confirm,Delete=confirm"}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: overriding, annotations: {argocd.argoproj.io/sync-options: "Prune=true,Delete=true"}}
