format: 1
versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
fixtures:
  app-of-apps/child-deleted-mid-sync:
    - versions: [2.12.3, 3.1.9, 3.3.6]
      rule: termination
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/25323
      when: always
  app-of-apps/child-half-applied:
    - versions: [3.4.3]
      rule: waves
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/27917
      when: always
  app-of-apps/child-path-missing:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: child
      report: https://github.com/argoproj/argo-cd/issues/5126
      when: always
  app-of-apps/child-with-delete-hook:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: loop
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/17433
      when: always
  app-of-apps/delete-parent-mid-sync:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: termination
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/25062
      when: always
  app-of-apps/waves-default:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: waves
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/5126
      when: always
  auto-sync/drift-after-unrelated-commit:
    - versions: [2.12.3, 3.3.6, 3.4.3]
      rule: unasked
      application: web
      report: https://github.com/argoproj/argo-cd/issues/18326
      when: always
  auto-sync/generate-paths:
    - versions: [3.4.3]
      variant: undeclared
      rule: progress
      application: web
      report: https://github.com/argoproj/argo-cd/issues/27875
      when: always
  auto-sync/shared-resource-refused:
    - versions: [2.12.3]
      rule: loop
      application: rival
      report: https://github.com/argoproj/argo-cd/pull/23357
      when: always
  change/cluster-resource-in-sync:
    - versions: [2.12.3]
      rule: unasked
      application: web
      report: https://github.com/argoproj/argo-cd/issues/24242
      when: always
  change/drift:
    - versions: [3.3.6]
      variant: automated
      rule: progress
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/29240
      when: always
    - versions: [3.3.6, 3.4.3]
      variant: plain
      rule: progress
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/29240
      when: always
  change/full-sync-after-selective:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/28701
      when: always
  change/ignored-field-in-a-list:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/17694
      when: always
  change/shared-resource-at-creation:
    - versions: [2.12.3]
      rule: unasked
      application: rival
      report: https://github.com/argoproj/argo-cd/issues/18754
      when: always
  change/skips-a-step:
    - versions: [2.12.3, 3.1.9]
      rule: order
      application: prod
      when: always
  change/template-only:
    - versions: [3.3.6, 3.4.3]
      rule: progress
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/26685
      when: always
  clusters/removed-before-deletion:
    - versions: [2.12.3]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/issues/19571
      when: always
  deletion/directory-removed:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/18070
      when: always
  deletion/hook-with-two-phases:
    - versions: [2.12.3, 3.1.9]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/pull/26420
      when: always
  deletion/long-name:
    - versions: [3.3.6]
      rule: termination
      application: web-with-a-name-that-is-too-long-to-be-the-value-of-a-kubernetes-label
      report: https://github.com/argoproj/argo-cd/issues/27527
      when: always
  deletion/post-delete-hook:
    - versions: [3.4.3]
      rule: expect
      application: web
      report: https://github.com/argoproj/argo-cd/issues/29100
      when: sometimes
  deletion/project-with-its-application:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: plain
      rule: termination
      application: child
      report: https://github.com/argoproj/argo-cd/issues/3175
      when: always
  deletion/reverse:
    - versions: [3.4.3]
      rule: termination
      application: dev
      when: always
  deletion/reverse-elements-removed:
    - versions: [3.3.6, 3.4.3]
      rule: termination
      application: dev
      when: always
    - versions: [3.4.3]
      rule: loop
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  deletion/synced-while-deleted:
    - versions: [3.4.3]
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/28511
      when: sometimes
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: unasked
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/28511
      when: always
  health/ignored-in-a-wave:
    - versions: [3.1.9, 3.3.6, 3.4.3]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/issues/22940
      when: always
  health/missing-crd:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19771
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: loop
      when: sometimes
  health/missing-crd-not-skipped:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: sometimes
  health/missing-crd-resource-removed:
    - versions: [2.12.3, 3.1.9]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19535
      when: sometimes
  health/paused-deployment:
    - versions: [2.12.3, 3.1.9]
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/19422
      when: sometimes
  health/source-error:
    - versions: [2.12.3, 3.1.9]
      rule: order
      application: prod
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      rule: expect
      application: prod
      when: sometimes
  hooks/beside-a-failed-resource:
    - versions: [2.12.3, 3.1.9, 3.3.6]
      variant: no-retry
      rule: termination
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/16446
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: no-retry
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [2.12.3, 3.1.9, 3.3.6]
      variant: retry
      rule: termination
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/16446
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: retry
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  hooks/commit-during-post-sync:
    - versions: [3.1.9, 3.4.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/22795
      when: sometimes
  hooks/direct-operation:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: expect
      report: https://github.com/argoproj/argo-cd/issues/20119
      when: always
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/20119
      when: always
  hooks/finalizer-left-behind:
    - versions: [3.1.9, 3.3.6]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/pull/25916
      when: always
  hooks/named-pre-sync:
    - versions: [3.3.6, 3.4.3]
      rule: progress
      application: dev
      when: sometimes
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/20119
      when: sometimes
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/20119
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  hooks/post-sync-fails:
    - versions: [3.3.6, 3.4.3]
      rule: order
      application: prod
      when: always
  hooks/post-sync-once:
    - versions: [3.3.6, 3.4.3]
      rule: order
      application: prod
      when: sometimes
    - versions: [3.3.6, 3.4.3]
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/21502
      when: sometimes
  hooks/pre-sync-fails:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: sometimes
  hooks/replaced-twice:
    - versions: [2.12.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/24005
      when: always
  hooks/running:
    - versions: [3.3.6, 3.4.3]
      variant: post-sync
      rule: order
      application: prod
      when: sometimes
    - versions: [3.3.6, 3.4.3]
      variant: post-sync
      rule: expect
      application: prod
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      variant: pre-sync
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [3.3.6, 3.4.3]
      variant: sync
      rule: order
      application: prod
      when: sometimes
    - versions: [3.3.6, 3.4.3]
      variant: sync
      rule: expect
      application: prod
      when: sometimes
  hooks/same-generated-name:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: web
      report: https://github.com/argoproj/argo-cd/issues/9184
      when: always
  hooks/sync-fail:
    - versions: [2.12.3, 3.1.9]
      rule: hooks
      application: dev
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: sometimes
  hooks/time-to-live:
    - versions: [2.12.3]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/issues/21055
      when: always
  hooks/waves:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  limits/commit-while-progressing:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: max-update
      when: always
  limits/degraded-keeps-its-place:
    - versions: [2.12.3, 3.1.9]
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
  limits/held-hook:
    - versions: [2.12.3, 3.1.9]
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  limits/held-wave:
    - versions: [2.12.3, 3.1.9]
      variant: automated
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
    - versions: [3.4.3]
      variant: automated
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: automated
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [3.4.3]
      variant: automated
      rule: loop
      application: site2
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  limits/number:
    - versions: [3.1.9]
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
  limits/percentage:
    - versions: [3.1.9]
      variant: half
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
    - versions: [3.1.9]
      variant: tenth
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: sometimes
  limits/percentage-and-unmatched:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: max-update
      when: always
  prune/cli-prune-false:
    - versions: [2.12.3]
      rule: expect
      report: https://github.com/argoproj/argo-cd/issues/8134
      when: always
  prune/confirm:
    - versions: [3.1.9]
      variant: state-cleared
      rule: loop
      when: sometimes
    - versions: [3.4.3]
      variant: state-cleared
      rule: loop
      application: dev
      when: sometimes
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: progress
      application: dev
      when: sometimes
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: prune
      application: dev
      when: always
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: hooks
      application: dev
      when: always
    - versions: [3.1.9]
      variant: state-kept
      rule: loop
      when: sometimes
    - versions: [3.4.3]
      variant: state-kept
      rule: loop
      application: dev
      when: sometimes
  prune/empty-with-copied-annotation:
    - versions: [3.1.9, 3.3.6, 3.4.3]
      rule: prune
      application: web
      report: https://github.com/argoproj/argo-cd/issues/23645
      when: always
  prune/last:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [3.4.3]
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  prune/requires-pruning-flag:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: web
      report: https://github.com/argoproj/argo-cd/issues/17188
      when: always
  prune/rollout-prune-false:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19771
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: loop
      when: sometimes
  prune/surplus-holds:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      when: sometimes
  races/hook-after-a-late-start:
    - versions: [3.3.6, 3.4.3]
      rule: order
      application: prod
      when: always
  races/hook-on-stale-health:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/4669
      when: always
  races/limit-with-a-late-start:
    - versions: [2.12.3, 3.1.9]
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
      when: always
  races/post-delete-hook-unseen:
    - versions: [3.4.3]
      rule: expect
      application: web
      report: https://github.com/argoproj/argo-cd/issues/29100
      when: always
  races/selective-sync-unseen:
    - versions: [2.12.3, 3.1.9]
      rule: hooks
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/29280
      when: always
    - versions: [3.3.6, 3.4.3]
      rule: hooks
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/29280
      when: sometimes
  restarts/application-controller:
    - versions: [2.12.3]
      rule: termination
      application: dev
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  retries/after-a-manual-sync:
    - versions: [3.3.6]
      rule: progress
      application: dev
      report: https://github.com/argoproj/argo-cd/pull/28778
      when: always
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: backwards
      application: dev
      report: https://github.com/argoproj/argo-cd/pull/28778
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: loop
      when: sometimes
  retries/blocks-the-fix:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: endless
      rule: progress
      application: web
      report: https://github.com/argoproj/argo-cd/issues/11494
      when: always
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: long-backoff
      rule: progress
      application: web
      report: https://github.com/argoproj/argo-cd/issues/11494
      when: always
  retries/broken-chart-goes-back:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: backwards
      application: web
      report: https://github.com/argoproj/argo-cd/issues/23547
      when: always
  retries/failed-hook-deleted:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/14046
      when: always
  revision/changed-while-pending:
    - versions: [2.12.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19535
      when: always
  revision/commit-after-operation:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/20230
      when: always
  revision/later-step-refreshed-first:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/12325
      when: always
  revision/overtakes:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/20230
      when: always
  revision/parameter-changed-mid-sync:
    - versions: [2.12.3, 3.1.9]
      rule: hooks
      application: web
      report: https://github.com/argoproj/argo-cd/issues/13187
      when: always
  revision/unrelated-commit-while-pending:
    - versions: [2.12.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/20230
      when: always
  rollout/all-at-once:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  rollout/empty-application:
    - versions: [2.12.3]
      rule: progress
      application: backend
      report: https://github.com/argoproj/argo-cd/issues/15371
      when: always
  rollout/idle-while-waiting:
    - versions: [2.12.3, 3.1.9, 3.4.3]
      variant: automated
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: always
    - versions: [2.12.3, 3.1.9, 3.4.3]
      variant: automated
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: always
  rollout/never-in-sync:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/pull/23186
      when: always
  rollout/no-steps:
    - versions: [2.12.3]
      rule: progress
      report: https://github.com/argoproj/argo-cd/issues/18817
      when: always
  rollout/retry-limit-zero:
    - versions: [2.12.3, 3.1.9, 3.4.3]
      variant: automated
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: always
    - versions: [2.12.3, 3.1.9, 3.4.3]
      variant: automated
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: always
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: loop
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: always
  selectors/catch-all-step:
    - versions: [2.12.3, 3.1.9]
      rule: progress
      application: dev
      when: always
  selectors/post-selector-on-values:
    - versions: [2.12.3, 3.1.9, 3.3.6]
      rule: expect
      application: staging
      report: https://github.com/argoproj/argo-cd/issues/26719
      when: always
  selectors/two-steps:
    - versions: [2.12.3, 3.1.9]
      rule: progress
      application: dev
      when: always
  sources/shared-file:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: jsonnet-library
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/12325
      when: always
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: kustomize-generator
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/12325
      when: always
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: library-chart
      rule: order
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/12325
      when: always
  windows/allow:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/and-operator:
    - versions: [3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/auto-sync-after-the-window:
    - versions: [3.1.9, 3.4.3]
      rule: progress
      application: web
      report: https://github.com/argoproj/argo-cd/issues/21692
      when: always
  windows/closes-mid-rollout:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/cluster-by-name:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: window-has-the-name
      rule: window
      application: web
      report: https://github.com/argoproj/argo-cd/issues/9866
      when: always
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: window-has-the-url
      rule: window
      application: web
      report: https://github.com/argoproj/argo-cd/issues/9866
      when: always
  windows/deny:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/deny-beats-allow:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/lifted-after-a-commit:
    - versions: [3.3.6, 3.4.3]
      rule: progress
      application: dev
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: hooks
      application: dev
      when: sometimes
    - versions: [3.3.6, 3.4.3]
      rule: hooks
      application: dev
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/manual-sync:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/manual-sync-during-rollout:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      report: https://github.com/argoproj/argo-cd/issues/29307
      when: always
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/selectors:
    - versions: [2.12.3, 3.1.9]
      variant: application
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      variant: cluster
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
    - versions: [2.12.3, 3.1.9]
      variant: namespace
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
  windows/terminate-parked-sync:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/issues/25361
      when: always
  windows/time-zone:
    - versions: [2.12.3, 3.1.9]
      rule: loop
      report: https://github.com/argoproj/argo-cd/issues/27577
      when: sometimes
