# One service in two stages, with a gate before the second, and a nightly freeze.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: gitops
spec:
  generators:
    - list:
        elements:
          - {stage: dev, server: "https://dev.example.invalid"}
          - {stage: prod, server: "https://prod.example.invalid"}
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions:
            - {key: stage, operator: In, values: [dev]}
        - matchExpressions:
            - {key: stage, operator: In, values: [prod]}
          maxUpdate: 0
  template:
    metadata:
      name: "shop-{{stage}}"
      labels:
        stage: "{{stage}}"
    spec:
      project: retail
      source: {repoURL: "https://git.example.invalid/shop.git", targetRevision: main, path: "{{stage}}"}
      destination: {server: "{{server}}", namespace: shop}
      syncPolicy:
        automated: {prune: true}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: retail
  namespace: gitops
spec:
  syncWindows:
    - kind: deny
      schedule: "0 22 * * *"
      duration: 8h
      timeZone: Europe/Oslo
      applications: ["*-dev"]
