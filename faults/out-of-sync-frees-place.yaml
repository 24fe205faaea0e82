format: 2
title: An application that is still OutOfSync mid-sync loses its place under maxUpdate
severity: unsafe
about: >
  The set moves an application from Pending to Progressing when its operation is Running, and from Progressing back to Waiting
  whenever it is OutOfSync. Both are true at the start of any sync, and for as long as a PreSync hook or an early wave lasts. A
  Waiting application does not count towards `maxUpdate`, so the set starts another while the first is still syncing.
exposure:
  text: A step's `maxUpdate` is below its number of applications; PreSync hooks and sync waves make the fault more likely.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/16881
standing: acknowledged
evidence:
  text: It was reported, and a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [max-update]
measured:
  limits/held-hook: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/held-wave (automated): {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/held-wave (plain): {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/created-together: {2.12.3: 1 of 20, 3.1.9: 2 of 10, 3.3.6: 0 of 10, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
