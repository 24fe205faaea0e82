format: 2
title: A failed sync blocks the next step although a commit has mended the application
severity: stuck
about: >
  The set moves an application on from Pending only after a sync that succeeded or is running, and asks for no further sync once the
  application is Synced. If a commit brings it into sync after a failed sync, as by removing the resource that failed, the last sync
  stays Failed. The application is Synced and Healthy, and no later step starts.
exposure:
  text: A commit makes an application Synced after its sync has failed, with nothing left to apply.
standing: acknowledged
evidence:
  text: No report of it was found, but a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [progress]
measured:
  health/missing-crd-resource-removed: {2.12.3: 8 of 10, 3.1.9: 5 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
