# The end of health/missing-crd on Argo CD 3.4.3, with its names and URL replaced.
apiVersion: v1
items:
- apiVersion: argoproj.io/v1alpha1
  kind: AppProject
  metadata:
    creationTimestamp: '2026-12-29T17:16:46Z'
    generation: 1
    labels:
      rollcheck.dev/run: shop
    name: shop
    namespace: argocd
    resourceVersion: '4643'
    uid: b211114d-d6b2-45e2-805a-3f2fbca64bb8
  spec:
    clusterResourceWhitelist:
    - group: '*'
      kind: '*'
    destinations:
    - namespace: '*shop*'
      server: '*'
    - namespace: argocd
      server: '*'
    sourceRepos:
    - '*'
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: '2026-12-29T17:16:46Z'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 19
    labels:
      env: dev
    name: shop-dev
    namespace: argocd
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shop-web
      uid: 0cd5037a-29b9-416c-9c9d-4e0ca311215a
    resourceVersion: '5157'
    uid: cb4a3dbf-aeea-4046-9090-9bb6cd8fca8f
  spec:
    destination:
      namespace: shop
      server: https://kubernetes.default.svc
    project: shop
    source:
      path: dev
      repoURL: https://git.example.invalid/shop.git
      targetRevision: main
    syncPolicy:
      retry: {}
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: '2026-12-29T17:16:51Z'
      status: Healthy
    operationState:
      finishedAt: '2026-12-29T17:17:01Z'
      message: 'one or more synchronization tasks completed unsuccessfully, reason: resource mapping not found for name: "dev-widget" namespace: "shop" from "/dev/shm/458386505": no matches for kind
        "Widget" in version "shop.example.com/v1"

        ensure CRDs are installed first'
      operation:
        info:
        - name: Reason
          value: ApplicationSet RollingSync triggered a sync of this Application resource
        initiatedBy:
          automated: true
          username: applicationset-controller
        retry: {}
        sync: {}
      phase: Failed
      startedAt: '2026-12-29T17:16:55Z'
      syncResult:
        resources:
        - group: ''
          hookPhase: Succeeded
          kind: ConfigMap
          message: configmap/dev-config unchanged
          name: dev-config
          namespace: shop
          status: Synced
          syncPhase: Sync
          version: v1
        - group: shop.example.com
          hookPhase: Failed
          kind: Widget
          message: 'resource mapping not found for name: "dev-widget" namespace: "shop" from "/dev/shm/458386505": no matches for kind "Widget" in version "shop.example.com/v1"

            ensure CRDs are installed first'
          name: dev-widget
          namespace: shop
          status: SyncFailed
          syncPhase: Sync
          version: v1
        revision: 1d9435adfc1a238be2c3c8e236614635d3e81b8f
        source:
          path: dev
          repoURL: https://git.example.invalid/shop.git
          targetRevision: main
    reconciledAt: '2026-12-29T17:17:16Z'
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: dev-config
      namespace: shop
      status: Synced
      version: v1
    - group: shop.example.com
      kind: Widget
      name: dev-widget
      namespace: shop
      status: OutOfSync
      version: v1
    sourceHydrator: {}
    sourceType: Directory
    summary: {}
    sync:
      comparedTo:
        destination:
          namespace: shop
          server: https://kubernetes.default.svc
        source:
          path: dev
          repoURL: https://git.example.invalid/shop.git
          targetRevision: main
      revision: 1d9435adfc1a238be2c3c8e236614635d3e81b8f
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: '2026-12-29T17:16:46Z'
    finalizers:
    - resources-finalizer.argocd.argoproj.io
    generation: 7
    labels:
      env: prod
    name: shop-prod
    namespace: argocd
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ApplicationSet
      name: shop-web
      uid: 0cd5037a-29b9-416c-9c9d-4e0ca311215a
    resourceVersion: '5164'
    uid: bf0874d4-a77f-4960-a698-5d1b5330077e
  spec:
    destination:
      namespace: shop
      server: https://kubernetes.default.svc
    project: shop
    source:
      path: prod
      repoURL: https://git.example.invalid/shop.git
      targetRevision: main
    syncPolicy:
      retry: {}
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: '2026-12-29T17:16:47Z'
      status: Missing
    reconciledAt: '2026-12-29T17:17:17Z'
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: prod-config
      namespace: shop
      status: OutOfSync
      version: v1
    sourceHydrator: {}
    sourceType: Directory
    summary: {}
    sync:
      comparedTo:
        destination:
          namespace: shop
          server: https://kubernetes.default.svc
        source:
          path: prod
          repoURL: https://git.example.invalid/shop.git
          targetRevision: main
      revision: 1d9435adfc1a238be2c3c8e236614635d3e81b8f
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    creationTimestamp: '2026-12-29T17:16:46Z'
    generation: 2
    labels:
      rollcheck.dev/run: shop
    name: shop-web
    namespace: argocd
    resourceVersion: '5185'
    uid: 0cd5037a-29b9-416c-9c9d-4e0ca311215a
  spec:
    generators:
    - list:
        elements:
        - env: dev
        - env: prod
        template:
          metadata: {}
          spec:
            destination: {}
            project: ''
    goTemplate: true
    strategy:
      rollingSync:
        steps:
        - matchExpressions:
          - key: env
            operator: In
            values:
            - dev
        - matchExpressions:
          - key: env
            operator: In
            values:
            - prod
      type: RollingSync
    template:
      metadata:
        labels:
          env: '{{.env}}'
        name: shop-{{.env}}
      spec:
        destination:
          namespace: shop
          server: https://kubernetes.default.svc
        project: shop
        source:
          path: '{{.env}}'
          repoURL: https://git.example.invalid/shop.git
          targetRevision: main
        syncPolicy:
          retry: {}
  status:
    applicationStatus:
    - application: shop-dev
      lastTransitionTime: '2026-12-29T17:16:56Z'
      message: Application resource became Progressing, updating status from Pending to Progressing
      status: Progressing
      step: '1'
      targetRevisions:
      - 1d9435adfc1a238be2c3c8e236614635d3e81b8f
    - application: shop-prod
      lastTransitionTime: '2026-12-29T17:16:47Z'
      message: No Application status found, defaulting status to Waiting
      status: Waiting
      step: '2'
      targetRevisions:
      - 1d9435adfc1a238be2c3c8e236614635d3e81b8f
    conditions:
    - lastTransitionTime: '2026-12-29T17:16:46Z'
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: 'False'
      type: ErrorOccurred
    - lastTransitionTime: '2026-12-29T17:16:46Z'
      message: Successfully generated parameters for all Applications
      reason: ParametersGenerated
      status: 'True'
      type: ParametersGenerated
    - lastTransitionTime: '2026-12-29T17:16:46Z'
      message: All applications have been generated successfully
      reason: ApplicationSetUpToDate
      status: 'True'
      type: ResourcesUpToDate
    - lastTransitionTime: '2026-12-29T17:16:47Z'
      message: ApplicationSet is performing rollout of step 1
      reason: ApplicationSetModified
      status: 'True'
      type: RolloutProgressing
    health:
      message: ApplicationSet is performing rollout of step 1
      status: Progressing
    resources:
    - group: argoproj.io
      health:
        status: Healthy
      kind: Application
      name: shop-dev
      namespace: argocd
      status: OutOfSync
      version: v1alpha1
    - group: argoproj.io
      health:
        status: Missing
      kind: Application
      name: shop-prod
      namespace: argocd
      status: OutOfSync
      version: v1alpha1
    resourcesCount: 2
kind: List
