title: Helm
link: https://argo-cd.readthedocs.io/en/stable/user-guide/helm/
promises:
  - says: "`pre-install` is PreSync"
    fixture: hooks/helm
    swap: {"hook: pre-install, helm": "hook: post-install, helm"}
  - says: "`pre-upgrade` is PreSync"
    fixture: hooks/helm
    swap: {"helm.sh/hook: pre-upgrade": "argocd.argoproj.io/hook: Sync"}
  - says: "`post-install` is PostSync"
    fixture: hooks/helm
    swap: {"hook: post-install": "hook: pre-install"}
  - says: "`post-upgrade` is PostSync"
    fixture: hooks/helm
    swap: {"helm.sh/hook: post-upgrade": "argocd.argoproj.io/hook: Sync"}
  - says: A hook waits for those of lower weight
    fixture: hooks/helm
    swap: {', helm.sh/hook-weight: "-1"': ""}
  - says: Hooks for tests and rollbacks are ignored
    fixture: hooks/helm
    swap: {"test-success,": "post-install,"}
  - says: Helm's hook is ignored on an object that has one of Argo CD's
    fixture: hooks/helm
    swap: {"hook: SyncFail, ": ""}
  - says: All of Helm's hooks are ignored if any object has one of Argo CD's
    none: the docs say so, but Argo CD decides for each object, so the rule `hooks` accepts both
  - says: "`hook-weight` is a wave, also on Argo CD's own hooks"
    fixture: hooks/helm-weight
    swap: {'hook-weight: "-1"': 'hook-weight: "0"'}
  - says: "`sync-wave` overrides `hook-weight`"
    fixture: hooks/helm-weight
    swap: {"wave: 1, ": ""}
  - says: "`hook-succeeded` is HookSucceeded"
    fixture: hooks/helm-delete-policies
    swap: {"policy: hook-succeeded": "policy: before-hook-creation"}
  - says: "`hook-failed` is HookFailed"
    fixture: hooks/helm-delete-policies
    swap: {"policy: hook-failed": "policy: before-hook-creation"}
  - says: "`before-hook-creation` is BeforeHookCreation"
    fixture: hooks/before-creation
    swap: {"hook-failed,before-hook-creation": hook-failed}
  - says: A CRD with `crd-install`, or in `crds/`, is an ordinary resource
    fixture: hooks/helm-crds
    swap: {"hook: crd-install": "hook: test-success"}
  - says: "`pre-delete` is PreDelete"
    fixture: hooks/pre-delete-fails
    swap: {"hook: pre-delete": "hook: pre-rollback"}
  - says: "`post-delete` is PostDelete"
    fixture: hooks/post-delete-never-synced
    swap: {"hook: post-delete": "hook: post-rollback"}
  - says: "`resource-policy: keep` is `Delete=false`"
    fixture: hooks/helm-keep
    swap: {", annotations: {helm.sh/resource-policy: keep}": ""}
  - says: A missing values file is an error, unless `ignoreMissingValueFiles` is set
    fixture: sources/helm-values
    swap: {"ignoreMissingValueFiles: true": "ignoreMissingValueFiles: false"}
  - says: A chart gets the application's parameters, Kubernetes version and APIs
    fixture: sources/helm-values
    swap: {"kubeVersion: 1.99.0": ""}
