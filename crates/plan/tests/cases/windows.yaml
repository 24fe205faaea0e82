# Windows that cannot be read, or cover more than they seem to.
argocd: [3.4.3]
files:
  argocd/project.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: store, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      syncWindows:
        - {kind: deny, schedule: "0 22 * * *", duration: 1d, applications: ["*"]}
        - {kind: deny, schedule: "* 9 * * *", duration: 1h, applications: [web], namespaces: [store]}
        - {kind: allow, schedule: "0 9 * * *", duration: 1h}
