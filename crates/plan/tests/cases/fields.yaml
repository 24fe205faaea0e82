# Fields that the API server would drop or refuse.
argocd: [3.4.3]
crds:
  - spec:
      names: {kind: AppProject}
      versions: [{schema: {openAPIV3Schema: {type: object, additionalProperties: {}, properties: {spec: {type: object, required: [description]}}}}}]
files:
  argocd/store.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: live, stage: live}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test, no]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}], maxUpdates: 1}
      template:
        metadata: {name: "store-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/project.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: store, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
