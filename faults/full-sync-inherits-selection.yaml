format: 2
title: A full sync inherits the list of resources of an earlier selective sync
severity: stuck
about: >
  The controller saves `status.operationState` with a merge patch, which keeps every field that the new operation omits. After a
  selective sync, the old `sync.resources` thus survives in the state of a full one. The first pass works from memory, but later
  passes read the saved state, so they skip all other resources and the sync still succeeds. The API server and auto-sync clear the
  state first, so only an operation that is written straight into the Application is affected.
exposure:
  text: After a selective sync, a rollout or a script writes `operation` into an application that has several waves or hooks.
reports:
  - https://github.com/argoproj/argo-cd/issues/28701
  - https://github.com/argoproj/argo-cd/issues/29332
standing: acknowledged
evidence:
  text: A maintainer fixed the merge patch that causes it, and the fix was picked for three release branches.
  links:
    - https://github.com/argoproj/argo-cd/pull/28778
    - https://github.com/argoproj/argo-cd/pull/29431
    - https://github.com/argoproj/argo-cd/pull/29432
    - https://github.com/argoproj/argo-cd/pull/29433
workaround:
  text: >
    Add `"status": {"operationState": null}` to the merge patch that writes `operation` into the Application.
  fixture: workarounds/full-sync-inherits-selection
read:
  # The cherry-picks were merged after 2026-08-28, and which patch first has each is not known.
  fixed: [3.6.0]
  merged: [3.3.15, 3.4.8, 3.5.2]
  sources:
    - https://github.com/argoproj/argo-cd/pull/28778
    - https://github.com/argoproj/argo-cd/pull/29431
    - https://github.com/argoproj/argo-cd/pull/29432
    - https://github.com/argoproj/argo-cd/pull/29433
rules: [hooks]
measured:
  change/full-sync-after-selective: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
