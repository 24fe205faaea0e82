format: 2
title: A sync waits for ever for a resource that has been deleted
severity: stuck
about: >
  A sync keeps the task of an applied resource Running until the live object is Healthy or Degraded. If the object is deleted
  meanwhile, there is no health to read, and the task is neither failed nor applied again. The sync stays at "waiting for healthy
  state" and keeps every other sync out. An app-of-apps meets this when a child is deleted while the parent waits for it.
exposure:
  text: A resource, such as a child Application, is deleted while a sync waits for its wave to become healthy.
reports:
  - https://github.com/argoproj/argo-cd/issues/25323
  - https://github.com/argoproj/argo-cd/issues/10561
  - https://github.com/argoproj/argo-cd/issues/5126
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/26286
read:
  fixed: [3.4.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26286
rules: [termination]
measured:
  app-of-apps/child-deleted-mid-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
