format: 2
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
    If a script of yours writes `operation` into the Application, add `"status": {"operationState": null}` to the same merge patch.
    This does not cover the operations that a rollout writes.
  fixture: workarounds/retry-restores-older-commit
read:
  # The cherry-picks were merged after 2026-08-28, and which patch first has each is not known.
  fixed: [3.6.0]
  merged: [3.3.15, 3.4.8, 3.5.2]
  sources:
    - https://github.com/argoproj/argo-cd/pull/28778
    - https://github.com/argoproj/argo-cd/pull/29431
    - https://github.com/argoproj/argo-cd/pull/29432
    - https://github.com/argoproj/argo-cd/pull/29433
rules: [progress, backwards]
measured:
  retries/after-a-manual-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  retries/broken-chart-goes-back: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
