format: 2
title: A retry deletes the failed hook and does not run it again
severity: stuck
about: >
  A retry starts by clearing the sync's result, but the merge patch that saves the state cannot remove it. The first pass deletes
  the old hook, as `BeforeHookCreation` asks, and records nothing. The next pass reads the saved result, in which the hook has
  already failed, and fails the attempt. The retry is spent without a run, and if it was the last, the Job and its logs are gone.
exposure:
  text: A hook with a fixed name and the delete policy `BeforeHookCreation`, which is the default, fails in a sync that has retries.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/14046
  - https://github.com/argoproj/argo-cd/issues/11872
standing: acknowledged
evidence:
  text: A maintainer fixed the merge patch that causes it, and the fix was picked for three release branches.
  links:
    - https://github.com/argoproj/argo-cd/pull/28778
    - https://github.com/argoproj/argo-cd/pull/29431
    - https://github.com/argoproj/argo-cd/pull/29432
    - https://github.com/argoproj/argo-cd/pull/29433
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
  retries/failed-hook-deleted: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
