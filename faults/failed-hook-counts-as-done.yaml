format: 2
title: The next step starts although a PostSync hook has failed
severity: unsafe
about: >
  The set calls an application Healthy as soon as it is Synced and Healthy, and does not look at how its sync ended. Hooks count
  towards neither status. So an application whose manifests were applied and whose PostSync hook then failed lets the next step
  start, although the docs recommend hooks as smoke tests for a rollout.
exposure:
  text: >
    An application before the last step has a hook, such as a smoke test, that runs after its manifests are applied and can fail.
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
  variant: fails
read:
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [order]
measured:
  hooks/post-sync-fails: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
