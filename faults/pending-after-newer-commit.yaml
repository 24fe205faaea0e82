format: 2
title: An application stays Pending for good after a newer commit
severity: stuck
about: >
  The set moves an application on from Pending only when its last sync ended at the `targetRevisions` that the set recorded. If a
  commit lands while the application is Waiting or Pending, the sync applies that commit, and so ends at another revision. The set asks for no
  further sync, since the application is Synced and Healthy, and no later step starts.
exposure:
  text: A commit lands in the repository while an application is Waiting or Pending.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/19535
  - https://github.com/argoproj/argo-cd/pull/20230
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/20230
read:
  introduced: 2.12.0
  fixed: [2.14.3, 3.0.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/17296
    - https://github.com/argoproj/argo-cd/pull/20230
    - https://github.com/argoproj/argo-cd/pull/21948
rules: [progress]
measured:
  revision/changed-while-pending: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
  revision/unrelated-commit-while-pending: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
