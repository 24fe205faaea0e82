format: 2
title: A rollout never repairs a live resource that has drifted
severity: stuck
about: >
  An application that the set calls Healthy goes back to Waiting only for a new revision or spec, and not for being OutOfSync. After
  drift the set therefore goes on calling it Healthy and asks for no sync, although the docs say that RollingSync picks up outside
  changes. Self-heal cannot step in, because RollingSync switches automated sync off. The drift lasts until the next commit.
exposure:
  text: Someone edits or deletes a live resource of an application in a RollingSync set, and counts on Argo CD to put it back.
  variant: automated
reports:
  - https://github.com/argoproj/argo-cd/issues/29240
  - https://github.com/argoproj/argo-cd/pull/29439
standing: reported
evidence:
  text: It has a report and an open fix. The docs say that a rollout picks up outside changes.
  links:
    - https://github.com/argoproj/argo-cd/issues/29240
    - https://github.com/argoproj/argo-cd/pull/29439
workaround:
  text: Sync the drifted application by hand, with `argocd app sync NAME`.
  fixture: workarounds/drift-not-repaired
read:
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [progress]
measured:
  change/drift (automated): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 0 of 1, 3.4.7: 6 of 6, 3.5.1: 6 of 6}
  change/drift (plain): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 6 of 6, 3.5.1: 6 of 6}
