# A change that the API server refuses, that swaps two steps, and that gives two applications one object.
argocd: [3.4.3]
files:
  argocd/set.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{env: east, ring: late}, {env: west, ring: early}]}}]
      syncPolicy: {applicationsSync: create-only}
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - matchExpressions: [{key: ring, operator: In, values: [early]}]
            - matchExpressions: [{key: ring, operator: In, values: [late]}]
      template:
        metadata: {name: "store-{{.env}}", labels: {ring: "{{.ring}}"}}
        spec:
          project: default
          destination: {name: in-cluster, namespace: store}
          source: {repoURL: "https://git.example.invalid/team/store.git", path: "{{.env}}"}
  east/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: frozen}
    immutable: true
    data: {colour: green}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: forced, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
    immutable: true
    data: {colour: green}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: grown}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  west/all.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec:
      ports: [{port: 70000}]
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: grown}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  forgotten/map.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}"
before:
  argocd/set.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: store, namespace: argocd}
    spec:
      goTemplate: true
      generators: [{list: {elements: [{env: east, ring: early}, {env: west, ring: late}]}}]
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - matchExpressions: [{key: ring, operator: In, values: [early]}]
            - matchExpressions: [{key: ring, operator: In, values: [late]}]
      template:
        metadata: {name: "store-{{.env}}", labels: {ring: "{{.ring}}"}}
        spec:
          project: default
          destination: {name: in-cluster, namespace: store}
          source: {repoURL: "https://git.example.invalid/team/store.git", path: "{{.env}}"}
  east/all.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, immutable: true, data: {colour: blue}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: forced}, immutable: true, data: {colour: blue}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: grown}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  west/all.yaml: "{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {ports: [{port: 80}]}}"
  forgotten/map.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: old}}"
