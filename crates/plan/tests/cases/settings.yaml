# Argo CD's own settings, and a file that cannot be read.
argocd: [3.4.3]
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
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "store-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/secrets.yaml: |
    $ANSIBLE_VAULT;1.1;AES256
  argocd/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-cmd-params-cm}
    data: {server.insecure: "true"}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: argocd-cm}
    data:
      url: https://argocd.example.invalid
      resource.customizations.health.ConfigMap: 'return {status = "Progressing"}'
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
