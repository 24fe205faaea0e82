format: 2
title: A rollout syncs an application without end while it stays OutOfSync
severity: stuck
about: >
  The set writes an `operation` into any Pending application that is OutOfSync, and sends an OutOfSync application back to Pending
  by way of Waiting. It keeps no record that it has already synced this revision. So a new sync follows each one that ends, whether
  that failed or succeeded. `retry.limit` has no effect on this, and the hooks run again and again.
exposure:
  text: >
    An application stays OutOfSync after its sync, because the sync fails, a resource is not pruned or the cluster alters a field.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/22639
  - https://github.com/argoproj/argo-cd/pull/23186
  - https://github.com/argoproj/argo-cd/issues/25444
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [loop]
measured:
  health/missing-crd: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
  health/missing-crd-not-skipped: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
  hooks/pre-sync-fails: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/sync-fail: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 0 of 10, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/rollout-prune-false: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
  prune/surplus-holds: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  retries/after-a-manual-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/never-in-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/retry-limit-zero (automated): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/retry-limit-zero (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
