# An automated template under a step with a limit.
argocd: [3.4.3]
files:
  argocd/store.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: east, stage: live}, {name: west, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}], maxUpdate: 1}
      template:
        metadata: {name: "store-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {selfHeal: true}}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
