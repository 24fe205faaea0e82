format: 2
title: An application whose manifests cannot be rendered lets the next step start
severity: unsafe
about: >
  When Argo CD cannot render an application, its sync status is Unknown and its health can still be Healthy. The set's test for a
  finished application rules out only OutOfSync, so it calls this one Healthy. The next step then gets a change that the earlier
  step never applied.
exposure:
  text: A commit can break the rendering of an application before the last step, while a later step's application still renders.
standing: acknowledged
evidence:
  text: No report of it was found, but a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [order, expect]
measured:
  health/source-error: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
