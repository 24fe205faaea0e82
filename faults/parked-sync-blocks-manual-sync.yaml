format: 2
title: A rollout's sync waits under a sync window and shuts out a manual sync
severity: stuck
about: >
  The set writes an `operation` without looking at the project's sync windows. The application controller keeps that operation
  Running until the window allows it. An application can have only one operation, so a person's sync is refused with "another
  operation is already in progress", even though the window has `manualSync: true`.
exposure:
  text: >
    A rollout reaches an application while a sync window with `manualSync: true` forbids automated syncs of it.
reports:
  - https://github.com/argoproj/argo-cd/issues/29307
  - https://github.com/argoproj/argo-cd/issues/26215
standing: acknowledged
evidence:
  text: Its report is triaged as a major bug. No fix has been merged.
  links:
    - https://github.com/argoproj/argo-cd/issues/29307
workaround:
  text: >
    Set `maxUpdate: 0` on the steps that the window covers before a change reaches them, and keep it while the window is shut. The
    rollout then asks for no sync, and `argocd app sync NAME` is accepted.
  fixture: workarounds/parked-sync-blocks-manual-sync
read:
  introduced: 2.11.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/16492
rules: [expect]
measured:
  windows/manual-sync-during-rollout: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
