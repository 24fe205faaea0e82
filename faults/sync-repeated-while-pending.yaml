format: 2
title: A rollout syncs one change several times, and runs its hooks each time
severity: stuck
about: >
  The set writes an `operation` on every pass in which an application is Pending. It leaves Pending only when a sync has started,
  and the application has been reconciled, later than it became Pending. Those times are stored in whole seconds, so a sync that
  starts within the same second does not count. When it ends the set asks for another, and the hooks run again.
exposure:
  text: An application of a RollingSync set has hooks that should run only once for each change.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/21502
standing: reported
evidence:
  text: Its report is open, and a user has confirmed it on 3.5.0.
  links:
    - https://github.com/argoproj/argo-cd/issues/21502
read:
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [expect]
measured:
  hooks/post-sync-once: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 4 of 10, 3.4.3: 1 of 10, 3.4.7: 1 of 1, 3.5.1: 0 of 1}
