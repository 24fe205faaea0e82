title: Phases and waves
link: https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/
promises:
  - says: The resources wait for the PreSync hooks
    fixture: hooks/phases
    swap: {"hook: PreSync": "hook: Sync"}
  - says: A Sync hook starts together with the resources
    fixture: hooks/phases
    swap: {"hook: Sync}": "hook: PostSync}"}
  - says: A PostSync hook waits until the resources are healthy
    fixture: hooks/phases
    swap: {"hook: PostSync": "hook: Sync"}
  - says: A SyncFail hook does not run in a sync that succeeds
    fixture: hooks/phases
    swap: {"hook: SyncFail": "hook: PostSync"}
  - says: A manifest with `Skip` is not applied
    fixture: hooks/skip
    swap: {", hook: Skip": ""}
  - says: A hook can be of any kind, with or without a namespace
    fixture: hooks/cluster-scoped
    swap: {"hook: PreSync": "hook: Skip"}
  - says: A hook can list several phases, and with `generateName` gets a name for each
    fixture: hooks/generated-name
    swap: {"PreSync, PostSync": PreSync}
  - says: A failed PreSync hook stops the sync before any resource
    fixture: hooks/failures
    swap: {"Pod, hook: PreSync": "Pod, hook: Sync"}
  - says: A failed Sync hook fails the sync, and no PostSync hook runs
    fixture: hooks/failures
    swap: {"Pod, hook: Sync}": "Pod, hook: PostSync}"}
  - says: A failed PostSync hook fails the sync, and counts towards neither status
    fixture: hooks/failures
    swap: {"Pod, hook: PostSync}": "Pod}"}
  - says: SyncFail hooks run after a failed hook or resource
    fixture: hooks/failures
    swap: {"hook: SyncFail": "hook: Skip"}
  - says: A resource that is refused fails the sync, and sets off the SyncFail hooks
    fixture: hooks/failures
    swap: {two words: one-word}
  - says: A failed sync waits for its SyncFail hooks, and does no more if one fails
    fixture: hooks/sync-fail-fails
    swap: {"undo.yaml: {stock: Pod, hook: SyncFail}": "undo.yaml: {stock: Pod, hook: Skip}"}
  - says: A sync in which one hook is refused waits for the others
    fixture: hooks/refused
    swap: {"beside/slow.yaml: {stock: Pod, hook: Sync}": "beside/slow.yaml: {stock: Pod, hook: PostSync}"}
  - says: A sync that fails its dry run applies nothing
    fixture: waves/dry-run-first
    swap: {"generateName: web-extra-": "name: web-extra"}
  - says: A selective sync runs no hooks
    fixture: hooks/selective-sync
    swap: {', --resource, ":ConfigMap:all-config"': ""}
  - says: A selective sync applies only what it names, in the namespace that it names
    fixture: hooks/selective-sync
    swap: {"${id}-other/named-twin": named-twin}
  - says: A sync with the strategy `apply` runs no hooks
    fixture: hooks/selective-sync
    swap: {"--strategy, apply": "--strategy, hook"}
  - says: Terminating a sync deletes the hooks that are running, and keeps the others
    fixture: hooks/terminated
    swap: {terminate-op: get}
  - says: A finalizer keeps a hook until the sync has seen it end
    fixture: hooks/finalizer
    swap: {", annotations: {argocd.argoproj.io/hook: PostSync}": ""}
  - says: "`HookSucceeded` deletes a hook that has succeeded"
    fixture: hooks/delete-policies
    variant: succeeded
    swap: {"policy: HookSucceeded": "policy: BeforeHookCreation"}
  - says: "`HookSucceeded` keeps a hook that has failed"
    fixture: hooks/delete-policies
    variant: failed-and-kept
    swap: {"policy: HookSucceeded": "policy: HookFailed"}
  - says: "`HookFailed` deletes a hook that has failed"
    fixture: hooks/delete-policies
    variant: failed
    swap: {"policy: HookFailed": "policy: BeforeHookCreation"}
  - says: "`HookFailed` keeps a hook that has succeeded"
    fixture: hooks/delete-policies
    variant: succeeded-and-kept
    swap: {"policy: HookFailed": "policy: HookSucceeded"}
  - says: "`BeforeHookCreation` deletes the last sync's hook, and no other policy does"
    fixture: hooks/before-creation
    swap: {"HookFailed,BeforeHookCreation": HookFailed}
  - says: "`BeforeHookCreation` is the default"
    fixture: hooks/before-creation
    swap: {"hook: Sync}": "hook: Sync, annotations: {argocd.argoproj.io/hook-delete-policy: HookFailed}}"}
  - says: A PreDelete hook does not run in a sync
    fixture: hooks/pre-delete-fails
    swap: {"{stock: Pod, hook: PreDelete}": "{stock: Pod, hook: PreSync}"}
  - says: A failed PreDelete hook is run again, and the resources stay until it has succeeded
    fixture: hooks/pre-delete-fails
    swap: {"{stock: Pod, hook: PreDelete}": "{stock: Pod, hook: Skip}"}
  - says: A PostDelete hook runs when its application is deleted, and stays unless a policy deletes it
    fixture: hooks/post-delete-never-synced
    swap: {"hook: PostDelete": "hook: Skip"}
  - says: A negative wave comes before the resources with no wave
    fixture: waves/in-order
    swap: {", wave: -1": ""}
  - says: A resource with no wave is in wave 0
    fixture: waves/in-order
    swap: {"{stock: Deployment}": "{stock: Deployment, wave: 1}"}
  - says: A wave waits until the one before is healthy
    fixture: waves/in-order
    swap: {", wave: 1}": "}"}
  - says: The phase counts before the wave
    fixture: waves/in-order
    swap: {"hook: PreSync, wave: 5": "hook: Sync, wave: 5"}
  - says: A wave that never turns healthy holds the sync for ever
    fixture: health/wave-waits-for-ever
    swap: {", wave: 1": ""}
  - says: A Degraded resource fails the sync, and no later wave is applied
    fixture: waves/degraded
    swap: {", wave: 1": ""}
  - says: A sync fails if a resource that it waits for is deleted
    fixture: waves/awaited-resource-deleted
    swap: {"delete: Deployment/web-app": "release: web-app"}
  - says: A sync does not wait for the health of its last wave
    fixture: waves/last-not-awaited
    swap: {"{stock: Deployment, wave: 1}": "{stock: Deployment, wave: -1}"}
  - says: Within a wave, resources go by kind
    fixture: waves/kinds
    swap: {"name: g}": "name: g, wave: 1}"}
  - says: Kinds with no place in that order go by name
    fixture: waves/kinds
    swap: {"{name: a}": "{name: z}"}
  - says: Resources of one kind go by name
    none: they are applied side by side
  - says: A namespace is applied before what is in it, whatever its wave
    fixture: waves/needed-early
    swap: {'{name: "${id}-late"': '{name: "${id}-unrelated"'}
  - says: A CRD is applied before its resources, whatever its wave
    fixture: waves/needed-early
    swap: {"names: {kind: Gear,": "names: {kind: Cog,"}
  - says: Higher waves are pruned first, and have gone before the next is pruned
    fixture: waves/pruned-in-reverse
    swap: {"wave: 1": "wave: -2"}
  - says: A prune that fails stops the lower waves
    fixture: waves/prune-refused
    swap: {"wave: 1": "wave: -1"}
  - says: Two seconds pass between waves
    none: no verdict rests on a length of time; `races/hook-on-stale-health` shows what the pause guards against
  - says: "`HookSucceeded` also deletes a hook when the sync ends with a wave of resources"
    fixture: waves/last-not-awaited
    swap: {"policy: HookSucceeded": "policy: HookFailed"}
  - says: A selective sync does not join the history
    fixture: hooks/selective-sync
    swap: {"--resource, \":ConfigMap:all-config\"": "--strategy, apply"}
