format: 2
title: A rollout's sync starts with the last sync's results and skips what they list
severity: unsafe
about: >
  The API server of Argo CD clears `status.operationState` when it starts a sync, but a rollout writes `operation` straight into the
  Application. The application controller saves the new state as a merge patch, so the old `syncResult` survives until the sync has
  results of its own. If the sync has to wait before then, or the controller restarts, it resumes from the old results and takes
  every resource and hook in them as done. It can succeed without running a hook, applying the commit or pruning.
exposure:
  text: >
    A rollout's sync has to wait at its start: for a sync window, for the deletion of a named hook, or for `Prune=confirm`.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/20119
  - https://github.com/argoproj/argo-cd/issues/25193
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
    Before each commit, clear the application's last result with
    `kubectl patch application NAME --type merge -p '{"status":{"operationState":null}}'`.
  fixture: hooks/direct-operation
  variant: state-cleared
read:
  # The cherry-picks were merged after 2026-08-28, and which patch first has each is not known.
  fixed: [3.6.0]
  merged: [3.3.15, 3.4.8, 3.5.2]
  sources:
    - https://github.com/argoproj/argo-cd/pull/28778
    - https://github.com/argoproj/argo-cd/pull/29431
    - https://github.com/argoproj/argo-cd/pull/29432
    - https://github.com/argoproj/argo-cd/pull/29433
rules: [progress, prune, expect, hooks]
measured:
  hooks/direct-operation (state-kept): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  hooks/named-pre-sync: {2.12.3: 9 of 10, 3.1.9: 7 of 10, 3.3.6: 7 of 10, 3.4.3: 6 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/sync-fail: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 3 of 10, 3.4.3: 2 of 10, 3.4.7: 1 of 1, 3.5.1: 0 of 1}
  prune/confirm (state-kept): {3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  windows/lifted-after-a-commit: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
