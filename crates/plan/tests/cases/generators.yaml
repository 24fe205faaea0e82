# Sets whose generators lack something, or give nothing.
argocd: [3.4.3]
files:
  argocd/git.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: git, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{git: {repoURL: "https://git.example.invalid/team/other.git", revision: main, directories: [{path: "*"}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "git-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/pulls.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: pulls, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{pullRequest: {github: {owner: team, repo: store}}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "pulls-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/fleet.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: fleet, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{clusters: {selector: {matchLabels: {stage: live}}}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "fleet-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  argocd/empty.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: empty, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: []}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "empty-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
