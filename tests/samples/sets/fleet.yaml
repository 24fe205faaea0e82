# Every directory under apps, on every cluster. The big cluster's applications get a ring of their own.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - git:
              repoURL: git@git.example.invalid:ops/fleet.git
              revision: release
              directories:
                - path: apps/*
          - merge:
              mergeKeys: [server]
              generators:
                - clusters:
                    selector:
                      matchExpressions:
                        - {key: env, operator: Exists}
                - list:
                    elements:
                      - server: https://prod.example.com
                        ring: late
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{key: ring, operator: In, values: [early]}]
        - matchExpressions: [{key: ring, operator: In, values: [late]}]
          maxUpdate: 50%
  template:
    metadata:
      name: "{{ .path.basename }}-{{ .name }}"
    spec:
      project: "{{ .name }}"
      source: {repoURL: "git@git.example.invalid:ops/fleet.git", path: "{{ .path.path }}"}
      destination: {server: "{{ .server }}", namespace: "{{ .path.basename }}"}
  templatePatch: |
    metadata:
      labels:
        ring: {{ dig "ring" "early" . }}
