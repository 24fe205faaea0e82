format: 2
title: A rollout's sync takes over the resource list of a person's selective sync
severity: unsafe
about: >
  The set writes its `operation` as a merge patch against its cached copy of the application. If a person has just asked for a
  selective sync and the cache does not show it yet, the patch leaves `operation.sync.resources` in place. The rollout's sync then
  applies only those resources and still succeeds. As a selective sync, it also skips the hooks.
exposure:
  text: Someone syncs chosen resources of an application at about the time that a rollout reaches it.
reports:
  - https://github.com/argoproj/argo-cd/issues/29280
  - https://github.com/argoproj/argo-cd/pull/29281
standing: acknowledged
evidence:
  text: Its report is triaged as a major bug of high priority. No fix has been merged.
  links:
    - https://github.com/argoproj/argo-cd/issues/29280
rules: [hooks]
measured:
  races/selective-sync-unseen: {2.12.3: 10 of 10, 3.1.9: 10 of 10, 3.3.6: 9 of 10, 3.4.3: 5 of 10, 3.4.7: 0 of 1, 3.5.1: 1 of 1}
