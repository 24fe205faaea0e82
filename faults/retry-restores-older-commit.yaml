format: 1
title: The retry of a failed sync applies the commit of an earlier sync
severity: unsafe
about: >
  The controller saves `status.operationState` with a merge patch. If a new operation names no revision, the one that an earlier
  operation named survives in the saved copy. The first attempt works from memory and takes the current commit, but a retry reads
  the saved copy. It applies the older commit and succeeds, which rolls the application back unasked.
exposure:
  text: >
    A rollout or a script writes an `operation` with retries and no revision, after a sync that named one, as those of the CLI do.
reports:
  - https://github.com/argoproj/argo-cd/issues/23547
  - https://github.com/argoproj/argo-cd/pull/28778
workaround:
  text: >
    If a script of yours writes `operation` into the Application, add `"status": {"operationState": null}` to the same merge patch.
    This does not cover the operations that a rollout writes.
  fixture: workarounds/retry-restores-older-commit
read:
  # The fix is on master, and in no tag up to 3.5.1. Cherry-picks for 3.3, 3.4 and 3.5 were merged after that tag.
  fixed: [3.6.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/28778
rules: [progress, backwards]
measured:
  retries/after-a-manual-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  retries/broken-chart-goes-back: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
