format: 2
title: The next step starts while a Sync or PostSync hook is still running
severity: unsafe
about: >
  The set calls an application Healthy as soon as it is Synced and Healthy, even if its operation is still Running. Hooks count
  towards neither status, so the next step starts while the sync waits for a Sync or PostSync hook. A PreSync hook does hold the
  step, because the application is OutOfSync until that hook has ended.
exposure:
  text: >
    An application before the last step has a Sync or PostSync hook that is still running when its resources have become healthy.
  rehearsed: true
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
basis: intent
workaround:
  text: >
    Make the hook a Sync hook, and put a ConfigMap that every release changes in a later `argocd.argoproj.io/sync-wave`. The
    application then stays OutOfSync until the hook has succeeded.
  fixture: workarounds/failed-hook-counts-as-done
  variant: succeeds
read:
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [order, expect]
measured:
  hooks/post-sync-once: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 6 of 10, 3.4.3: 9 of 10, 3.4.7: 0 of 1, 3.5.1: 1 of 1}
  hooks/running (post-sync): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  hooks/running (sync): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
