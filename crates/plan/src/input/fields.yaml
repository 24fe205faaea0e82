# The fields that bear on a rollout, for when no CRD is at hand. `any` is not looked into; `texts` is a map of texts.
x-selector: &selector
  matchLabels: texts
  matchExpressions: [{key: string, operator: string, values: [string]}]
x-source: &source
  {repoURL: string, targetRevision: string, path: string, chart: string, ref: string, name: string, tagPrefix: string,
   helm: any, kustomize: any, directory: any, plugin: any}
x-template: &template
  metadata: {name: string, namespace: string, labels: texts, annotations: texts, finalizers: [string]}
  spec:
    project: string
    source: *source
    sources: [*source]
    sourceHydrator: any
    destination: {server: string, name: string, namespace: string}
    ignoreDifferences: any
    info: any
    revisionHistoryLimit: integer
    syncPolicy:
      automated: {enabled: boolean, prune: boolean, selfHeal: boolean, allowEmpty: boolean}
      syncOptions: [string]
      managedNamespaceMetadata: any
      retry: {limit: integer, refresh: boolean, backoff: {duration: string, factor: integer, maxDuration: string}}
x-leaf: &leaf
  selector: *selector
  list: {elements: [any], elementsYaml: string, template: *template}
  clusters: {selector: *selector, values: texts, flatList: boolean, template: *template}
  git:
    repoURL: string
    revision: string
    directories: [{path: string, exclude: boolean}]
    files: [{path: string, exclude: boolean}]
    pathParamPrefix: string
    requeueAfterSeconds: integer
    values: texts
    template: *template
  scmProvider: any
  pullRequest: any
  clusterDecisionResource: any
  plugin: any
x-nested: &nested
  <<: *leaf
  matrix: {generators: [*leaf]}
  merge: {generators: [*leaf], mergeKeys: [string]}

ApplicationSet:
  apiVersion: string
  kind: string
  metadata: any
  status: any
  spec:
    goTemplate: boolean
    goTemplateOptions: [string]
    applyNestedSelectors: boolean
    templatePatch: string
    preservedFields: any
    ignoreApplicationDifferences: any
    syncPolicy: {preserveResourcesOnDeletion: boolean, applicationsSync: string}
    strategy:
      type: string
      deletionOrder: string
      rollingSync:
        steps: [{maxUpdate: any, matchExpressions: [{key: string, operator: string, values: [string]}]}]
    template: *template
    generators:
      - <<: *leaf
        matrix: {generators: [*nested], template: *template}
        merge: {generators: [*nested], mergeKeys: [string], template: *template}

AppProject:
  apiVersion: string
  kind: string
  metadata: any
  status: any
  spec:
    {description: string, sourceRepos: any, sourceNamespaces: any, destinations: any, destinationServiceAccounts: any,
     clusterResourceWhitelist: any, clusterResourceBlacklist: any, namespaceResourceWhitelist: any,
     namespaceResourceBlacklist: any, orphanedResources: any, permitOnlyProjectScopedClusters: boolean, roles: any,
     signatureKeys: any, sourceIntegrity: any,
     syncWindows: [{kind: string, schedule: string, duration: string, timeZone: string, description: string,
                    applications: [string], namespaces: [string], clusters: [string],
                    andOperator: boolean, manualSync: boolean, syncOverrun: boolean}]}
