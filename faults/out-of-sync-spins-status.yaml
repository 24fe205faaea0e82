format: 2
title: The set's status cycles for as long as a running sync leaves an application OutOfSync
severity: stuck
about: >
  An application whose operation is Running goes from Pending to Progressing. Because it is OutOfSync, the next pass sends it to
  Waiting, and from there to Pending again. The set's status is rewritten round this cycle for as long as the sync waits for a hook,
  a wave or a sync window, although nothing about the application changes.
exposure:
  text: A rollout's sync waits for a hook, a wave or a sync window while its application is still OutOfSync.
  rehearsed: true
standing: acknowledged
evidence:
  text: No report of it was found, but a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [expect, loop]
measured:
  hooks/named-pre-sync: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 10, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/running (pre-sync): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/waves: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/held-hook: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/held-wave (automated): {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  limits/held-wave (plain): {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/confirm (state-cleared): {3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/last: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  restarts/application-controller: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/idle-while-waiting (automated): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/idle-while-waiting (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/allow: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/and-operator: {3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/closes-mid-rollout: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/deny: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
  windows/deny-beats-allow: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/lifted-after-a-commit: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/manual-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/manual-sync-during-rollout: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/selectors (application): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/selectors (cluster): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/selectors (namespace): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  windows/time-zone: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
