format: 2
title: An application that two steps select waits for itself
severity: stuck
about: >
  The set lists such an application under both steps, but keeps one flag for each application to say whether it may sync. The later
  step overwrites what the earlier step allowed. That later step is closed until the earlier one is Healthy, which needs this same
  application to sync, so the rollout never moves.
exposure:
  text: Two steps select the same application, as when a last step with no expressions is meant to take the rest.
standing: acknowledged
evidence:
  text: No report of it was found, but a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
workaround:
  text: >
    Make the steps select different applications. For a step that takes the rest, use `operator: NotIn` with the values that the
    other steps select.
  fixture: selectors/not-in
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [progress]
measured:
  selectors/catch-all-step: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  selectors/two-steps: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
