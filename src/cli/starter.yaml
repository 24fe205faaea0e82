# Play this with `rollcheck run FILE`. It passes as it is: change it one thing at a time.
# For completion, save `rollcheck schema` as fixture.schema.json, and make this the first line:
#   "# yaml-language-server: $schema=fixture.schema.json"
format: 1

# Say what happens and what is right, not what Argo CD does today.
about: A second commit reaches prod only once dev is healthy with it.
# `documented` if Argo CD's docs promise that, `intent` if a report or a reason asks for it.
basis: documented
links:
  - https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Progressive-Syncs/

# The git repository's first commit, which is named A. A file is its text after `|`, or a stock
# Deployment, ConfigMap, Job or Pod, named after its path: dev-web. `hook: PreSync` makes it a hook.
files:
  "{dev,prod}/web.yaml": {stock: Deployment}

# ${id} keeps this run's names apart from others', and is also its namespace and its project.
manifests:
  - apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata:
      name: ${id}-web
    spec:
      goTemplate: true
      generators:
        - list: {elements: [{env: dev}, {env: prod}]}
      strategy:
        type: RollingSync
        rollingSync:
          steps:
            - matchExpressions: [{key: env, operator: In, values: [dev]}]
            - matchExpressions: [{key: env, operator: In, values: [prod]}]
      template:
        metadata:
          name: ${id}-{{.env}} # the steps below call these `dev` and `prod`
          labels: {env: "{{.env}}"}
        spec:
          project: ${id}
          source: {repoURL: "${repo}", targetRevision: main, path: "{{.env}}"}
          destination: {server: "https://kubernetes.default.svc", namespace: "${id}"}

# Order, maxUpdate, progress, windows and pruning are judged in every fixture, so they need no `expect`.
steps:
  # `wait` names a state that the scenario must reach.
  - wait: {"{dev,prod}": {applied: A, done: true}}
  # `settle` lets Argo CD do all that it is going to.
  - settle

  # Pods become ready at once, unless they are held. `fail` degrades them.
  - hold: dev
  # A stock object changes with each commit that lists it.
  - commit:
      name: B
      files:
        "{dev,prod}/web.yaml": {stock: Deployment}
  - wait: {dev: {applied: B, health: Progressing}}
  # `expect` settles, and then states a claim of this fixture's own.
  - expect: {prod: {applied: A, sync: OutOfSync}}

  - release: dev
  - wait: {prod: {applied: B, done: true}}
