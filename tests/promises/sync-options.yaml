title: Sync options
link: https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/
promises:
  - says: A resource's options are split at commas, and white space is trimmed
    fixture: options/server-side-apply
    swap: {"PruneLast=true, ServerSideApply=true": "PruneLast=true; ServerSideApply=true"}
  - says: "`Prune=false` keeps a resource, and leaves its application OutOfSync"
    fixture: auto-sync/prune
    swap: {"sync-options: Prune=false": "sync-options: Validate=true"}
  - says: With `IgnoreExtraneous` too, the application is Synced
    fixture: prune/ignore-extraneous
    swap: {"compare-options: IgnoreExtraneous": "compare-options: none"}
  - says: An application's `Prune=false` is the default for its resources
    fixture: prune/application-default
    swap: {"[Prune=false]": "[]"}
  - says: A resource's `Prune` option overrides its application's
    fixture: prune/application-default
    swap: {"sync-options: Prune=": "sync-options: Validate="}
  - says: "`Prune=confirm` keeps a sync running until a person confirms"
    fixture: prune/confirm
    variant: state-cleared
    swap: {"sync-options: Prune=confirm": "sync-options: Validate=true"}
  - says: An application's `Prune=confirm` is the default for its resources
    fixture: prune/confirm-by-default
    swap: {"[Prune=confirm]": "[]"}
  - says: An approval counts only for a sync that had begun by then
    fixture: prune/confirm-by-default
    swap: {"2020-01-01": "2099-01-01"}
  - says: "`Delete=false` protects a resource from its application's deletion"
    fixture: deletion/delete-false
    swap: {"sync-options: Delete=false": "sync-options: Validate=true"}
  - says: "`Validate=false` on a resource or an application skips kubectl's validation"
    none: >-
      Argo CD [drops an unknown field](https://github.com/argoproj/argo-cd/issues/16817) with or without the option, so
      `options/validate` passes either way
  - says: The API server validates a resource even so
    fixture: options/validate
    swap: {"immutable: perhaps": "immutable: false"}
  - says: A kind that the cluster lacks fails the dry run, unless the resource has `SkipDryRunOnMissingResource`
    fixture: options/missing-kind
    variant: resource
    swap: {"sync-options: SkipDryRunOnMissingResource=true": "sync-options: Validate=true"}
  - says: An application's `SkipDryRunOnMissingResource` holds for all its resources
    fixture: options/missing-kind
    variant: application
    swap: {"[SkipDryRunOnMissingResource=true]": "[]"}
  - says: A CRD in the same sync needs no such option
    fixture: options/crd-in-the-same-sync
    swap: {"web/crd.yaml": "elsewhere/crd.yaml"}
  - says: "`ApplyOutOfSyncOnly` leaves out what is in sync, and still runs hooks and joins the history"
    fixture: auto-sync/apply-out-of-sync-only
    swap: {"[ApplyOutOfSyncOnly=true]": "[]"}
  - says: A prune is in the foreground, unless `PrunePropagationPolicy` is `background`
    fixture: prune/foreground
    swap: {"Policy=background": "Policy=foreground"}
  - says: With `orphan`, what a pruned resource owns stays
    fixture: prune/propagation-policy
    variant: orphan
    swap: {"policy: orphan": "policy: background"}
  - says: "`PruneLast` on a resource prunes it after all else is healthy"
    fixture: prune/last
    swap: {"sync-options: PruneLast=true": "sync-options: Validate=true"}
  - says: "`PruneLast` on an application prunes after its last wave"
    fixture: prune/last-by-default
    swap: {"[PruneLast=true]": "[]"}
  - says: "`Replace` on an application writes whole objects"
    fixture: auto-sync/replace
    swap: {"[Replace=true]": "[]"}
  - says: "`Replace` on a resource does so for that one"
    fixture: options/replace-one-resource
    swap: {"sync-options: Replace=true": "sync-options: Validate=true"}
  - says: "`Replace` updates a CRD or a namespace in place, even with `Force`"
    fixture: options/crd-in-the-same-sync
    swap: {"Replace=true": "Replace=false"}
  - says: "`Force` deletes and creates the object"
    fixture: options/force
    swap: {"Force=true,Replace=true\"": "Replace=true\""}
  - says: "`Force` and `Replace` also count on the live object"
    fixture: options/force
    swap: {"sync-options: Force=true}": "sync-options: Validate=true}", "sync-options: Replace=true}": "sync-options: Validate=true}"}
  - says: A change of an immutable field takes a forced sync
    fixture: options/immutable-change
    swap: {", --force]": "]"}
  - says: "`ServerSideApply` on an application applies on the server, and wins conflicts"
    fixture: options/server-side-apply
    swap: {"[ServerSideApply=true]": "[]"}
  - says: "`Replace` goes before `ServerSideApply`"
    fixture: options/server-side-apply
    swap: {"sync-options: Replace=true": "sync-options: Validate=true"}
  - says: "`ServerSideApply=false` exempts a resource"
    fixture: options/client-side-exception
    swap: {"sync-options: ServerSideApply=false": "sync-options: Validate=true"}
  - says: A server-side apply takes a resource that is too big for the client's annotation
    fixture: options/too-big-for-the-client
    swap: {", --server-side]": "]"}
  - says: A server-side apply takes a partial manifest
    fixture: options/partial-manifest
    swap: {"[ServerSideApply=true, Validate=false]": "[]"}
  - says: It takes over a client-side apply's fields, unless `ClientSideApplyMigration=false`
    fixture: options/apply-migration
    swap: {", ClientSideApplyMigration=false]": "]"}
  - says: An annotation names another manager to take over from
    fixture: options/apply-migration
    swap: {"migration-manager: old-operator": "migration-manager: another"}
  - says: "`FailOnSharedResource` refuses another application's resource, which is otherwise taken over"
    fixture: options/shared-resource
    swap: {"[FailOnSharedResource=true]": "[]"}
  - says: "`RespectIgnoreDifferences` keeps the ignored fields of a live resource, and applies the others"
    fixture: options/respect-ignore-differences
    swap: {"[RespectIgnoreDifferences=true]": "[]"}
  - says: "`CreateNamespace` makes the namespace, for lack of which a sync otherwise fails"
    fixture: options/create-namespace
    swap: {"retry: {limit: 0}}\n\nsteps": "retry: {limit: 0}, syncOptions: [CreateNamespace=true]}\n\nsteps"}
  - says: "`managedNamespaceMetadata` labels and annotates the namespace, and only with `CreateNamespace`"
    fixture: options/namespace-metadata
    swap: {"syncOptions: []": "syncOptions: [CreateNamespace=true]"}
  - says: A manifest of the namespace goes before that metadata
    fixture: options/namespace-metadata
    swap: {"declared/namespace.yaml": "elsewhere/namespace.yaml"}
  - says: A namespace with such metadata is not pruned
    fixture: options/namespace-leaves-git
    swap: {"{managedNamespaceMetadata: {labels: {team: shop}}}": "{}"}
  - says: A dry run changes nothing, not even a hook
    fixture: options/dry-run
    swap: {", --dry-run]": "]"}
  - says: The history keeps `revisionHistoryLimit` syncs
    fixture: options/dry-run
    swap: {"revisionHistoryLimit: 2": "revisionHistoryLimit: 3"}
  - says: A resource with a copy of another's tracking annotation is not pruned
    fixture: prune/copied-annotation
    swap: {"${id}/web-config": "${id}/web-copy"}
