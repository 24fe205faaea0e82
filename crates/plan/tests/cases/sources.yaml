# What the applications deploy is broken, unknown, or comes too late.
argocd: [3.4.3]
files:
  argocd/absent.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: absent, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: live, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "absent-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "nowhere"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/remote.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: remote, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: live, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "remote-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/other.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/gadgets.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: gadgets, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: live, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "gadgets-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "{{.stage}}"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  test/gadget.yaml: |
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: one}
  live/crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: gadgets.example.com}
    spec: {group: example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets}}
