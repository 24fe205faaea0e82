# Each case has an application named after it. The local backend has no kubelet, so the scripts write the status of pods.
prelude: |
  APP=$ID-$NAME
  # kubectl takes a text that starts with a brace for JSON.
  PLAIN=$'# YAML\n'
  here() { kubectl --namespace="$ID" "$@"; }
  edit() { kubectl patch --namespace=argocd "$1" "$APP" --type=merge -p "$2"; }
  # Takes the project and the namespace.
  app() {
    kubectl create -f - <<END
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: $APP, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}
  spec:
    project: ${1:-$ID}
    source: {repoURL: "${URL:-$REPOSITORY}", targetRevision: ${BRANCH:-main}, path: ${DIR:-$NAME}}
    destination: {server: "${SERVER:-https://kubernetes.default.svc}", namespace: ${2:-$ID}}
  END
  }
  project() {
    kubectl create -f - <<<"$PLAIN{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: $APP, namespace: argocd}, spec: {$1}}"
  }
  # Takes the group, the kind and the version.
  crd() {
    kubectl create -f - <<END
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: ${2,,}s.$1}
  spec:
    group: $1
    scope: Namespaced
    names: {kind: $2, plural: ${2,,}s}
    versions: [{name: $3, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
  END
    kubectl wait "crd/${2,,}s.$1" --for=condition=Established
  }
  ANYWHERE='destinations: [{server: "*", namespace: "*"}]'
  sync() { edit application '{"operation": {"sync": {}}}'; }
  synced() { sync; kubectl wait --namespace=argocd "application/$APP" --for='jsonpath={.status.operationState.phase}=Succeeded' --timeout=120s; }
  # The cluster is gone by the time that someone reads the failure.
  evidence() { kubectl get --namespace=argocd "application/$APP" -o 'jsonpath={.operation}{.status}'; here get events | grep -e "$NAME" -e job/; }
  poll() { for _ in $(seq 120); do "$@" && return; sleep 1; done; evidence; false; }
  pods() { here get pods --selector="case=$NAME" -o name | grep .; }
  status() { poll pods; for pod in $(pods); do here patch "$pod" --subresource=status --type=merge -p "{\"status\": $1}"; done; }
  waiting() { status "{\"containerStatuses\": [{\"name\": \"main\", \"state\": {\"waiting\": {\"reason\": \"$1\"}}, \"lastState\": {$2}}]}"; }
  runs() { status '{"phase": "Running", "containerStatuses": null, "conditions": [{"type": "Ready", "status": "True"}]}'; }
  is_refused() { ! here create --dry-run=server -f - <<<"$PLAIN{apiVersion: v1, kind: ConfigMap, metadata: {name: probe, labels: {case: $NAME}}}"; }
  is_admitted() { ! is_refused; }
  ONLY_IT="objectSelector: {matchLabels: {case: $NAME}}"
  RULES='[{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]'

cases:
  long-annotation:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: long-annotation, labels: {case: long-annotation}}, data: {text: LONG}}"
    arrange: app; sync
    says: Too long
  immutable:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: immutable, labels: {case: immutable}}, immutable: true, data: {version: new}}"
    arrange: |
      here apply -f - <<<"$PLAIN{apiVersion: v1, kind: ConfigMap, metadata: {name: immutable}, immutable: true, data: {version: old}}"
      app; sync
    says: field is immutable
  bad-last-applied:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: bad-last-applied}, data: {version: new}}"
    arrange: |
      here create configmap "$NAME"; here annotate configmap "$NAME" kubectl.kubernetes.io/last-applied-configuration=broken
      app; sync
    says: creating patch
  no-status:
    git: "{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: sealed}}"
    arrange: crd bitnami.com SealedSecret v1alpha1; app; sync
    says: SealedSecret/sealed has no status
    after: |
      here patch sealedsecret sealed --type=merge -p '{"status": {"conditions": [{"type": "Synced", "status": "True"}]}}'
  held-pod:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: held-pod}
      spec:
        selector: {matchLabels: {case: held-pod}}
        template: {metadata: {labels: {case: held-pod}, finalizers: [example.com/gone]}, spec: {containers: [{name: main, image: none}]}}
    arrange: app; synced; poll pods; kubectl delete --namespace=argocd application "$APP" --wait=false
    says: is held by the finalizer example.com/gone
  no-namespace:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: no-namespace, labels: {case: no-namespace}}}"
    arrange: app "" "$APP"; sync
    says: not found
  quota:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: quota, labels: {case: quota}}}"
    arrange: |
      kubectl create namespace "$APP"
      kubectl create quota small --namespace="$APP" --hard=configmaps=0
      kubectl patch quota small --namespace="$APP" --subresource=status -p '{"status": {"hard": {"configmaps": "0"}, "used": {"configmaps": "0"}}}'
      app "" "$APP"; sync
    says: exceeded quota
    before: kubectl delete quota small --namespace="$APP"
  policy:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: policy, labels: {case: policy}}}"
    arrange: |
      kubectl create -f - <<END
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: never}
      spec: {matchConstraints: {$ONLY_IT, resourceRules: $RULES}, validations: [{expression: "false"}]}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: never}
      spec: {policyName: never, validationActions: [Deny]}
      END
      poll is_refused; app; sync
    says: denied request
    before: kubectl delete validatingadmissionpolicybinding never; poll is_admitted
  webhook:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: webhook, labels: {case: webhook}}}"
    arrange: |
      kubectl create -f - <<END
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: gone}
      webhooks:
        - {name: gone.example.com, $ONLY_IT, rules: $RULES, clientConfig: {service: {name: gone, namespace: $ID}}, sideEffects: None, admissionReviewVersions: [v1]}
      END
      poll is_refused; app; sync
    says: failed calling webhook
    before: kubectl delete validatingwebhookconfiguration gone; poll is_admitted
  no-crd:
    git: "{apiVersion: example.com/v1, kind: Widget, metadata: {name: one}}"
    arrange: app; sync
    says: Widget
    before: crd example.com Widget v1
    after: argocd app get "$APP" --refresh
  kind-not-permitted:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: kind-not-permitted, labels: {case: kind-not-permitted}}}"
    arrange: |
      project "$ANYWHERE, sourceRepos: ['*'], namespaceResourceBlacklist: [{group: '', kind: ConfigMap}]"; app "$APP"; sync
    says: is not permitted in project
    before: argocd proj allow-namespace-resource "$APP" "" ConfigMap --list=deny
  repo-not-permitted:
    arrange: project "$ANYWHERE"; app "$APP"
    says: is not permitted
  place-not-permitted:
    arrange: |
      project "sourceRepos: ['*']"; app "$APP"
    says: destination
  no-project:
    arrange: app "$APP"
    says: which does not exist
  no-cluster:
    arrange: |
      kubectl create secret generic "$APP" --namespace=argocd --from-literal=name=far --from-literal=server=https://cluster.invalid --from-literal=config={}
      kubectl label secret "$APP" --namespace=argocd argocd.argoproj.io/secret-type=cluster
      project "$ANYWHERE, sourceRepos: ['*']"; SERVER=https://cluster.invalid app "$APP"
    says: its cluster
    before: |
      edit application '{"spec": {"destination": {"server": "https://kubernetes.default.svc"}}}'
  no-repository:
    arrange: URL=$REPOSITORY-absent app
    says: is not let into its repository
    before: |
      edit application "{\"spec\": {\"source\": {\"repoURL\": \"$REPOSITORY\"}}}"
  no-branch:
    arrange: BRANCH=absent app
    says: a revision that does not exist
    before: git -C "${REPOSITORY#file://}" branch absent main
  no-path:
    arrange: DIR=absent app
    says: a path that its revision lacks
    before: argocd app set "$APP" --path=empty
  broken-source:
    git: "apiVersion: v1\nkind: ConfigMap\nmetadata: ["
    arrange: app
    says: cannot be compared with its source
    before: argocd app set "$APP" --path=empty
  shared:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, labels: {case: shared}}}"
    arrange: app; synced; APP=$APP-too app; APP=$APP-too synced
    says: has lost a resource to another application
    before: argocd app delete "$APP-too" --cascade=false --yes
  always-out-of-sync:
    git: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: "${id}-child", namespace: "${argocd}"}
      spec:
        project: ${id}
        source: {repoURL: "${repo}", targetRevision: main, path: empty, directory: {recurse: false}}
        destination: {server: "https://kubernetes.default.svc", namespace: "${id}"}
    arrange: app; synced; argocd app get "$ID-child" --refresh; argocd app get "$APP" --refresh
    says: no sync removes
    before: |
      edit application '{"spec": {"ignoreDifferences": [{"group": "argoproj.io", "kind": "Application", "jsonPointers": ["/spec/source/directory"]}]}}'
      argocd app get "$APP" --refresh
  finalizer:
    git: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: held, finalizers: [example.com/gone]}}"
    arrange: app; synced; kubectl delete --namespace=argocd application "$APP" --wait=false
    says: ServiceAccount/held is held by the finalizer example.com/gone
  own-finalizer:
    arrange: |
      app; edit application '{"metadata": {"finalizers": ["example.com/gone"]}}'
      kubectl delete --namespace=argocd application "$APP" --wait=false
    says: is held by the finalizer example.com/gone
  create-only:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: create-only, labels: {case: create-only}}}"
    arrange: |
      kubectl create -f - <<END
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: $APP, namespace: argocd}
      spec:
        generators: [{list: {elements: [{env: dev}]}}]
        syncPolicy: {applicationsSync: create-only}
        strategy: {type: RollingSync, rollingSync: {steps: [{matchExpressions: [{key: env, operator: In, values: [dev]}]}]}}
        template:
          metadata: {name: $APP-dev, labels: {env: dev}}
          spec:
            project: $ID
            source: {repoURL: "$REPOSITORY", targetRevision: main, path: $NAME}
            destination: {server: "https://kubernetes.default.svc", namespace: $ID}
      END
    says: applicationsSync forbids it
  own-parent:
    git: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: "${id}-own-parent", namespace: "${argocd}", labels: {health: Progressing}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: own-parent, annotations: {argocd.argoproj.io/sync-wave: "1"}}}
    arrange: |
      check="return {status = obj.metadata.labels and obj.metadata.labels.health or 'Healthy'}"
      kubectl patch configmap argocd-cm --namespace=argocd -p "{\"data\": {\"resource.customizations.health.argoproj.io_Application\": \"$check\"}}"
      app; edit application '{"metadata": {"labels": {"health": "Progressing"}}}'; argocd app get "$APP" --refresh; sync
    says: waits for its own health
    stays: true
  would-be-empty:
    git: "{apiVersion: v1, kind: ConfigMap, metadata: {name: would-be-empty, labels: {case: would-be-empty}}}"
    arrange: |
      app; synced; edit application '{"spec": {"source": {"path": "empty"}, "syncPolicy": {"automated": {"prune": true}}}}'
    says: wipe out all resources
  skipped:
    arrange: app; kubectl annotate --namespace=argocd application "$APP" argocd.argoproj.io/skip-reconcile=true
    says: skip-reconcile
  ingress:
    git: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
    arrange: app; sync
    says: Ingress/web has no address
    after: |
      here patch ingress web --subresource=status -p '{"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}'
  load-balancer:
    git: "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}"
    arrange: app; sync
    says: Service/web has no address
    stays: true
  claim:
    git: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    arrange: app; sync
    says: PersistentVolumeClaim/data is bound to no volume
    after: |
      here patch pvc data --subresource=status -p '{"status": {"phase": "Bound"}}'
  image:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: image}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {case: image}}
        template: {metadata: {labels: {case: image}}, spec: {containers: [{name: main, image: none}]}}
    arrange: app; sync; waiting ImagePullBackOff
    says: cannot pull the image of its container main
    stays: true
  memory:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: memory}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {case: memory}}
        template: {metadata: {labels: {case: memory}}, spec: {containers: [{name: main, image: none}]}}
    arrange: |
      app; sync; waiting CrashLoopBackOff '"terminated": {"reason": "OOMKilled"}'
    says: runs out of memory
    stays: true
  config:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: config}
      spec:
        selector: {matchLabels: {case: config}}
        template: {metadata: {labels: {case: config}}, spec: {containers: [{name: main, image: none}]}}
    arrange: app; sync; waiting CreateContainerConfigError
    says: lacks what its container main is configured from
    after: runs
  crash:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: crash}
      spec:
        selector: {matchLabels: {case: crash}}
        template: {metadata: {labels: {case: crash}}, spec: {containers: [{name: main, image: none}]}}
    arrange: app; sync; waiting CrashLoopBackOff
    says: keeps crashing
    after: runs
  probe:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: probe}
      spec:
        selector: {matchLabels: {case: probe}}
        template: {metadata: {labels: {case: probe}}, spec: {containers: [{name: main, image: none}]}}
    arrange: |
      app; sync; status '{"phase": "Running", "conditions": [{"type": "Ready", "status": "False"}]}'
    says: of Deployment/probe is not ready
    after: runs
  pods-refused:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: pods-refused}
      spec:
        selector: {matchLabels: {case: pods-refused}}
        template: {metadata: {labels: {case: pods-refused}}, spec: {priorityClassName: absent, containers: [{name: main, image: none}]}}
    arrange: app; sync
    says: may not make its pods
    before: kubectl create priorityclass absent; here delete replicaset --selector=case=$NAME
    after: runs
  paused:
    git: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: paused}
      spec:
        paused: true
        selector: {matchLabels: {case: paused}}
        template: {metadata: {labels: {case: paused}}, spec: {containers: [{name: main, image: none}]}}
    arrange: app; sync
    says: is paused
    stays: true
  hook-pod:
    git: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: PreSync}}
      spec:
        template: {metadata: {labels: {case: hook-pod}}, spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
    arrange: |
      app; sync; status '{"conditions": [{"type": "PodScheduled", "status": "False", "message": "0/3 nodes are available"}]}'
    says: of Job/migrate fits on no node
    after: |
      status '{"phase": "Succeeded"}'
