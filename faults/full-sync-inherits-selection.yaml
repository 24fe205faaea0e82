format: 1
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
workaround:
  text: >
    Add `"status": {"operationState": null}` to the merge patch that writes `operation` into the Application.
  fixture: workarounds/full-sync-inherits-selection
read:
  # The fix is on master, and in no tag up to 3.5.1. Cherry-picks for 3.3, 3.4 and 3.5 were merged after that tag.
  fixed: [3.6.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/28778
rules: [hooks]
measured:
  change/full-sync-after-selective: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
