format: 2
title: A sync waits for ever for a hook that it has deleted itself
severity: stuck
about: >
  When a resource fails to apply, the attempt ends with the hook of the same wave still recorded as Running. The next attempt first
  deletes the old hook, as `BeforeHookCreation` asks. The state is saved with a merge patch, so the old results survive that pass.
  The pass after it takes the hook for one that it has started, never creates it, and waits for it to complete.
exposure:
  text: A resource fails to apply in the wave of a Sync hook with a fixed name, and the sync is retried or a rollout starts another.
reports:
  - https://github.com/argoproj/argo-cd/issues/16446
  - https://github.com/argoproj/argo-cd/issues/27507
standing: acknowledged
evidence:
  text: It was reported, and a fix for another fault ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/26286
read:
  # The fix ends the wait for a resource that is missing. The old results still survive.
  fixed: [3.4.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26286
rules: [termination]
measured:
  hooks/beside-a-failed-resource (no-retry): {2.12.3: 5 of 5, 3.1.9: 5 of 5, 3.3.6: 5 of 5, 3.4.3: 0 of 5, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/beside-a-failed-resource (retry): {2.12.3: 5 of 5, 3.1.9: 5 of 5, 3.3.6: 5 of 5, 3.4.3: 0 of 5, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
