format: 2
title: An application with nothing to sync stays Pending and blocks the next step
severity: stuck
about: >
  The set can move a new application to Pending before Argo CD has first compared it. If it has no resources, it then turns out
  Synced and Healthy. The set asks for a sync only of an application that is OutOfSync, and ends Pending only on signs of a sync.
  Neither happens, so no later step starts.
exposure:
  text: A new application before the last step renders no resources.
reports:
  - https://github.com/argoproj/argo-cd/issues/15371
standing: acknowledged
evidence:
  text: It was reported, and a fix for another fault ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/20230
read:
  fixed: [2.14.3, 3.0.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/20230
    - https://github.com/argoproj/argo-cd/pull/21948
rules: [progress]
measured:
  rollout/empty-application: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
