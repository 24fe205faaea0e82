title: Deletion
link: https://argo-cd.readthedocs.io/en/stable/user-guide/app_deletion/
promises:
  - says: With the finalizer, an application goes with its resources
    fixture: deletion/delete-false
    swap: {"      finalizers: [resources-finalizer.argocd.argoproj.io]\n": ""}
  - says: Without it, the resources stay
    fixture: deletion/cascade
    swap: {"      name: ${id}-bare\n": "      name: ${id}-bare\n      finalizers: [resources-finalizer.argocd.argoproj.io]\n"}
  - says: By default the deletion is in the foreground, and waits for what the resources own
    fixture: deletion/cascade
    swap: {"argocd.argoproj.io]": "argocd.argoproj.io/background]"}
  - says: With the finalizer `/background`, it does not wait
    fixture: deletion/cascade
    swap: {"argocd.argoproj.io/background]": "argocd.argoproj.io]"}
  - says: "`argocd app delete` adds the finalizer"
    fixture: deletion/with-the-cli
    swap: {"--yes, --selector": "--yes, --cascade=false, --selector"}
  - says: With `--cascade=false`, it takes the finalizer away
    fixture: deletion/with-the-cli
    swap: {"--yes, --cascade=false, ": "--yes, "}
  - says: With a selector, it deletes only what matches
    fixture: deletion/with-the-cli
    swap: {"${id}-blue": "${id}-red"}
  - says: Later waves are deleted first, and an earlier one waits until they have gone
    fixture: deletion/by-wave
    swap: {"{stock: ConfigMap, wave: -1}": "{stock: ConfigMap, wave: 0}"}
  - says: The resources of one wave are deleted together
    fixture: deletion/by-wave
    swap: {'"web/last{1..2}.yaml": {stock: ConfigMap, wave: 1}': '"web/last{1..2}.yaml": {stock: ConfigMap, wave: "${each}"}'}
  - says: What the project does not permit is not deleted
    fixture: deletion/not-permitted
    swap: {"kind: ConfigMap}]": "kind: Secret}]"}
  - says: "`Delete=false` keeps a resource"
    fixture: deletion/delete-false
    swap: {"sync-options: Delete=false": "sync-options: Delete=true"}
  - says: "`Delete=confirm` holds the deletion"
    fixture: deletion/delete-confirm
    swap: {"sync-options: Delete=confirm": "sync-options: Delete=true"}
  - says: An approval from before the deletion does not count
    fixture: deletion/delete-confirm
    swap: {"2020-01-01": "2098-01-01"}
  - says: A later approval lets it go on
    fixture: deletion/delete-confirm
    swap: {"2099-01-01": "2021-01-01"}
  - says: "`Delete=false` on the application holds for its resources"
    fixture: deletion/options-of-the-application
    swap: {", syncOptions: [Delete=false]": ""}
  - says: So does `Delete=confirm`
    fixture: deletion/options-of-the-application
    swap: {", syncOptions: [Delete=confirm]": ""}
  - says: A resource's own option overrides the application's
    fixture: deletion/options-of-the-application
    swap: {", annotations: {argocd.argoproj.io/sync-options: Delete=true}": ""}
  - says: An application whose cluster has been removed goes without a cleanup
    fixture: clusters/removed-before-deletion
    swap: {"      finalizers: [resources-finalizer.argocd.argoproj.io]": "      finalizers: [example.com/never-removed]"}
  - says: A PreDelete hook runs in no sync, and the resources stay until it has succeeded
    fixture: deletion/pre-delete-hook
    swap: {"hook: PreDelete": "hook: Skip"}
  - says: A PostDelete hook starts only once the resources have gone
    fixture: deletion/all-at-once
    swap: {"hook: PostDelete": "hook: PostSync, annotations: {argocd.argoproj.io/sync-options: Delete=false}"}
  - says: The application stays until that hook has succeeded
    fixture: deletion/post-delete-hook
    swap: {"hook: PostDelete": "hook: Skip"}
  - says: With `HookSucceeded`, the hook is then deleted
    fixture: deletion/post-delete-hook
    swap: {"hook-delete-policy: HookSucceeded": "hook-delete-policy: HookFailed"}
  - says: A failed hook of either kind blocks the deletion with a `DeletionError`, and is tried again
    fixture: deletion/hook-fails
    swap: {"hook: PreDelete": "hook: Skip", "hook: PostDelete": "hook: Skip"}
  - says: Deleting a set deletes its applications and their resources
    fixture: deletion/mid-rollout
    swap: {"      goTemplate: true": "      goTemplate: true\n      syncPolicy: {preserveResourcesOnDeletion: true}"}
  - says: "`preserveResourcesOnDeletion` keeps the resources"
    fixture: deletion/preserve-resources
    swap: {"preserveResourcesOnDeletion: true": "preserveResourcesOnDeletion: false"}
  - says: A template's finalizers take the place of the usual one
    fixture: deletion/all-at-once
    swap: {"          finalizers: [resources-finalizer.argocd.argoproj.io/background]\n": ""}
  - says: Deleting a set with `--cascade=orphan` keeps its applications
    none: the garbage collector of Kubernetes does that, and Argo CD has no part in it
  - says: The web UI offers the same three ways of deleting in every view
    none: no run has the web UI
