# A rollout with nothing wrong: a limit, a manual gate, a window and an intent that holds.
argocd: [3.4.3]
intent: [test before live]
every_output: true
files:
  argocd/store.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: a, stage: test}, {name: b, stage: test}, {name: live, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}], maxUpdate: 50%}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}], maxUpdate: 0}
      template:
        metadata: {name: "store-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: store
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: store, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      syncWindows: [{kind: deny, schedule: "0 22 * * *", duration: 8h, applications: ["*-live"]}]
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
