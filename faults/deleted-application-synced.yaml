format: 2
title: A rollout syncs an application that is being deleted
severity: unsafe
about: >
  The set does not look at an application's `deletionTimestamp`. If its generator still yields the application, a rollout moves it
  to Pending and writes an `operation` into it like any other. That sync creates resources that the deletion has already removed,
  and the two can go on undoing each other.
exposure:
  text: Someone deletes an application of a RollingSync set directly, and a finalizer or a slow resource makes the deletion last.
reports:
  - https://github.com/argoproj/argo-cd/issues/28511
  - https://github.com/argoproj/argo-cd/pull/28515
standing: reported
evidence:
  text: Its report awaits triage, and a proposed fix is open.
  links:
    - https://github.com/argoproj/argo-cd/issues/28511
    - https://github.com/argoproj/argo-cd/pull/28515
workaround:
  text: Take the application out of the set's generator instead of deleting it directly, so that the set deletes it.
  fixture: workarounds/deleted-application-synced
rules: [unasked]
measured:
  deletion/synced-while-deleted: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
