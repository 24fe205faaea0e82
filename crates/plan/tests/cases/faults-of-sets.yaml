# Sets that are exposed to known faults by what they deploy, and by their options.
argocd: [2.12.3, 3.4.3]
files:
  argocd/roll.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: roll, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: hooks, stage: test}, {name: empty, stage: test}, {name: web, stage: staging}, {name: page, stage: live}]}}]
      strategy:
        type: RollingSync
        deletionOrder: Reverse
        rollingSync:
          steps:
            - {matchExpressions: [{key: stage, operator: In, values: [test]}], maxUpdate: 1}
            - {matchExpressions: [{key: stage, operator: In, values: [staging]}]}
            - {matchExpressions: [{key: stage, operator: In, values: [live]}]}
      template:
        metadata: {name: "roll-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: store
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "{{.name}}"}
          destination: {server: "https://east.example.invalid", namespace: store}
          syncPolicy: {syncOptions: [ApplyOutOfSyncOnly=true, RespectIgnoreDifferences=true]}
          ignoreDifferences: [{kind: Namespace, jsonPointers: [/metadata/labels]}, {group: example.com, kind: Gadget, jsonPointers: [/spec/parts/0/size]}]
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata: {name: store, namespace: argocd}
    spec:
      sourceRepos: ["*"]
      destinations: [{server: "*", namespace: "*"}]
      clusterResourceWhitelist: [{group: "*", kind: "*"}]
      syncWindows: [{kind: deny, schedule: "0 22 * * *", duration: 8h, applications: ["*"], manualSync: true}]
  argocd/inline.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: inline, namespace: argocd}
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
        metadata: {name: "inline-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: chart, helm: {values: "size: 2"}}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {retry: {limit: 0}}
  argocd/auto.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: auto, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{git: {repoURL: "https://git.example.invalid/team/store.git", revision: main, directories: [{path: "sites/*"}]}, selector: {matchExpressions: [{key: values.stage, operator: DoesNotExist}]}}]
      strategy: {type: AllAtOnce}
      template:
        metadata: {name: "auto-{{.path.basename}}", annotations: {argocd.argoproj.io/manifest-generate-paths: .}}
        spec:
          project: store
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "{{.path.path}}"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
          syncPolicy: {automated: {selfHeal: true}, retry: {limit: -1}, syncOptions: [FailOnSharedResource=true]}
  argocd/stepless.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: stepless, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{name: test, stage: test}, {name: live, stage: live}]}}]
      strategy: {type: RollingSync, rollingSync: {steps: []}}
      template:
        metadata: {name: "stepless-{{.name}}", labels: {stage: "{{.stage}}"}}
        spec:
          project: default
          source: {repoURL: "https://git.example.invalid/team/store.git", targetRevision: main, path: "web"}
          destination: {server: "https://kubernetes.default.svc", namespace: store}
  hooks/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: kept, annotations: {argocd.argoproj.io/sync-options: "Prune=false"}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: replaced, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: unwatched, annotations: {argocd.argoproj.io/ignore-healthcheck: "true"}}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: store}
    ---
    apiVersion: example.com/v1
    kind: Gadget
    metadata: {name: one, annotations: {argocd.argoproj.io/sync-options: "SkipDryRunOnMissingResource=true"}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {generateName: check-, annotations: {argocd.argoproj.io/hook: "PreSync"}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {generateName: check-, annotations: {argocd.argoproj.io/hook: "PreSync"}}
    spec: {backoffLimit: 0}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: "Sync"}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: smoke, annotations: {argocd.argoproj.io/hook: "PostSync"}}
    spec: {ttlSecondsAfterFinished: 0}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: tidy, annotations: {argocd.argoproj.io/hook: "PreSync,PostDelete"}}
  empty/README: |
    Nothing is deployed from here.
  page/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
  chart/Chart.yaml: |
    {apiVersion: v2, name: chart, version: 1.0.0}
  chart/templates/hook.yaml: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: prepare, annotations: {argocd.argoproj.io/hook: "PreSync"}}
  sites/east/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shared}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: warm, annotations: {argocd.argoproj.io/hook: "PostSync"}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: drain, annotations: {argocd.argoproj.io/hook: "PostDelete"}}
  sites/west/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: shared}
  web/page.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: page}
