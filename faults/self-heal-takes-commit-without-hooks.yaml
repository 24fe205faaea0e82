format: 2
title: A commit that lands during a sync is applied by self-heal, without its hooks
severity: unsafe
about: >
  With `manifest-generate-paths`, a commit counts as a change only in the first refresh that sees it. If a sync is running then,
  auto-sync cannot act, and later refreshes find no changes and treat the commit as already attempted. Self-heal takes what is
  OutOfSync for drift, and syncs just those resources at the new commit. Such a selective sync runs no hooks, so a migration in
  PreSync is skipped.
exposure:
  text: An application has `selfHeal`, hooks and `manifest-generate-paths`, and a commit changes it while a sync is running.
reports:
  - https://github.com/argoproj/argo-cd/issues/22795
  - https://github.com/argoproj/argo-cd/pull/28308
  - https://github.com/argoproj/argo-cd/issues/27875
standing: acknowledged
evidence:
  text: A fix was merged, and then reverted on every branch.
  links:
    - https://github.com/argoproj/argo-cd/pull/28227
    - https://github.com/argoproj/argo-cd/pull/28692
    - https://github.com/argoproj/argo-cd/pull/29224
    - https://github.com/argoproj/argo-cd/pull/29225
workaround:
  text: Remove the annotation `argocd.argoproj.io/manifest-generate-paths` from self-healing applications that have hooks.
  fixture: workarounds/self-heal-takes-commit-without-hooks
read:
  # The fixture's source is a plain directory, for which 3.3.0 to 3.3.12, 3.4.0 and 3.4.1 ignore the annotation, so it passes on
  # those. The fix was reverted on master, and on its two branches after 3.4.7 and 3.5.1.
  introduced: 2.13.0
  fixed: [3.4.5, 3.5.0]
  returned: [3.4.8, 3.5.2, 3.6.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/19799
    - https://github.com/argoproj/argo-cd/pull/28227
    - https://github.com/argoproj/argo-cd/pull/25151
    - https://github.com/argoproj/argo-cd/pull/28692
    - https://github.com/argoproj/argo-cd/pull/29224
    - https://github.com/argoproj/argo-cd/pull/29225
rules: [hooks]
measured:
  hooks/commit-during-post-sync: {2.12.3: 0 of 1, 3.1.9: 10 of 10, 3.3.6: 0 of 10, 3.4.3: 10 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
