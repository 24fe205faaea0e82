format: 1
versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
fixtures:
  app-of-apps/child-deleted-mid-sync:
    - versions: [2.12.3, 3.1.9, 3.3.6]
      rule: termination
      application: parent
      report: https://github.com/argoproj/argo-cd/issues/25323
      when: always
  app-of-apps/child-path-missing:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: child
      report: https://github.com/argoproj/argo-cd/issues/5126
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
  health/missing-crd:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19771
      when: always
  health/missing-crd-resource-removed:
    - versions: [2.12.3, 3.1.9]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/19535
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
    - versions: [2.12.3, 3.1.9, 3.3.6]
      variant: retry
      rule: termination
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/16446
      when: always
  hooks/direct-operation:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: expect
      report: https://github.com/argoproj/argo-cd/issues/20119
      when: always
  hooks/named-pre-sync:
    - versions: [3.4.3]
      rule: progress
      application: dev
      when: sometimes
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/20119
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
      variant: plain
      rule: max-update
      report: https://github.com/argoproj/argo-cd/issues/16881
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
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: progress
      application: dev
      when: always
    - versions: [3.1.9, 3.3.6, 3.4.3]
      variant: state-kept
      rule: prune
      application: dev
      when: always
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
  restarts/application-controller:
    - versions: [2.12.3]
      rule: termination
      application: dev
      when: sometimes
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
  revision/unrelated-commit-while-pending:
    - versions: [2.12.3]
      rule: progress
      application: prod
      report: https://github.com/argoproj/argo-cd/issues/20230
      when: always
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
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/27577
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
    - versions: [2.12.3, 3.1.9]
      variant: plain
      rule: expect
      application: dev
      report: https://github.com/argoproj/argo-cd/issues/22639
      when: always
  selectors/catch-all-step:
    - versions: [2.12.3, 3.1.9]
      rule: progress
      application: dev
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
  windows/lifted-after-a-commit:
    - versions: [3.3.6, 3.4.3]
      rule: progress
      application: dev
      when: always
  windows/manual-sync-during-rollout:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: expect
      report: https://github.com/argoproj/argo-cd/issues/29307
      when: always
  windows/terminate-parked-sync:
    - versions: [2.12.3, 3.1.9, 3.3.6, 3.4.3]
      rule: termination
      application: web
      report: https://github.com/argoproj/argo-cd/issues/25361
      when: always
