format: 2
title: Auto-sync repeats without end a sync that FailOnSharedResource refuses
severity: stuck
about: >
  The check for shared resources fails the operation before a `syncResult` has been recorded. Auto-sync reads the revision in that
  result to tell whether it has already tried a commit. It finds none, and starts the same sync again as soon as the last has
  failed.
exposure:
  text: An automated application has `FailOnSharedResource=true` and declares a resource that another application owns.
reports:
  - https://github.com/argoproj/argo-cd/pull/23357
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/23357
read:
  fixed: [2.14.15, 3.0.10, 3.1.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/23357
    - https://github.com/argoproj/argo-cd/pull/23639
    - https://github.com/argoproj/argo-cd/pull/23640
rules: [loop]
measured:
  auto-sync/shared-resource-refused: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
