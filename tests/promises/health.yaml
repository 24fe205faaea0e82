title: Health
link: https://argo-cd.readthedocs.io/en/stable/operator-manual/health/
promises:
  - says: A new StatefulSet, DaemonSet, ReplicaSet, Pod or Job is Progressing until its pods are ready or have finished
    fixture: health/built-in
    swap: {"hold: &all": "release: &all"}
  - says: A workload that is Progressing holds the next wave
    fixture: health/built-in
    swap: {", wave: 1": ""}
  - says: An updated workload is Progressing until its new pods are ready
    fixture: health/updated
    swap: {"hold: &all": "release: &all"}
  - says: A StatefulSet or DaemonSet with `OnDelete` is Healthy with its old pods
    fixture: health/updated
    swap: {"type: OnDelete": "type: RollingUpdate"}
  - says: A StatefulSet need not update the pods below its partition
    fixture: health/updated
    swap: {"partition: 1": "partition: 0"}
  - says: A Deployment that passes its deadline is Degraded, and holds the next step
    fixture: health/degraded
    swap: {"fail: dev": "hold: dev"}
  - says: A paused Deployment is Suspended
    fixture: health/paused-deployment
    swap: {"paused: true": "paused: false"}
  - says: A suspended Job is Suspended
    fixture: health/worst-counts
    swap: {"suspend: true": "suspend: false"}
  - says: A CronJob is Degraded if its last Job failed
    none: it takes one run that succeeds and one that fails, which are a minute apart
  - says: An APIService, a HorizontalPodAutoscaler, a Workflow and the kinds with a bundled script have checks
    none: their controllers do not run in the cluster
  - says: An application has the worst health of its resources
    fixture: health/worst-counts
    swap: {"fail: degraded-broken": "hold: degraded-broken"}
  - says: Unknown is worse than Degraded, and Missing than Progressing
    fixture: health/custom-checks
    swap: {"worst/{unknown,": "worst/{healthy,"}
  - says: A resource that is being deleted is Progressing
    fixture: health/worst-counts
    swap: {"delete: ConfigMap/leaving-config": refresh}
  - says: A resource with the hook `Skip` does not count
    fixture: health/worst-counts
    swap: {"{stock: Deployment, hook: Skip}": "{stock: Deployment, name: progressing-slow-too}"}
  - says: An application is Missing only while it has none of its resources
    fixture: health/missing
    swap: {":ConfigMap:some-config\"]": ":ConfigMap:some-config\", --dry-run]"}
  - says: A resource with `ignore-healthcheck` does not count
    fixture: workarounds/ignored-health-blocks-wave
    swap: {'ignore-healthcheck: "true"': 'ignore-healthcheck: "false"'}
  - says: A check in `argocd-cm` decides a resource's health, and so the next wave
    fixture: health/custom-checks
    swap: {"health.ConfigMap:": "health.Secret:"}
  - says: Such a check overrides a built-in one, and can match by wildcards
    fixture: health/custom-checks
    swap: {"ap*/Deploy*": "ap*/Stateful*"}
  - says: "`useOpenLibs` gives a check Lua's libraries"
    fixture: health/custom-checks
    swap: {'useOpenLibs.ConfigMap: "true"': 'useOpenLibs.ConfigMap: "false"'}
  - says: A child application that is Missing or Unknown does not count
    fixture: health/custom-checks
    swap: {"labels: {health: Missing}": "labels: {health: Degraded}"}
  - says: With a check for Applications, a wave waits for its children
    fixture: app-of-apps/waves-with-health-check
    swap: {"return {status = reported.status,": 'return {status = "Healthy",'}
  - says: A check that breaks gives Unknown
    fixture: health/custom-checks
    swap: {"faulty/1.yaml": "faulty/healthy.yaml"}
  - says: Degraded is worse than Missing
    fixture: health/custom-checks
    swap: {"worse/{degraded,": "worse/{healthy,"}
