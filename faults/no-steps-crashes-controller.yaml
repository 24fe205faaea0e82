format: 2
title: A RollingSync with no steps crashes the ApplicationSet controller
severity: stuck
about: >
  The controller keeps a count for each step, and counts an application that no step selects under the first. With an empty list of
  steps there is no first count, so it panics with an index out of range. It meets the same set again after each restart, which
  holds up every other set too.
exposure:
  text: >
    A set has `type: RollingSync` and a `rollingSync` with no steps.
reports:
  - https://github.com/argoproj/argo-cd/issues/18817
  - https://github.com/argoproj/argo-cd/pull/20357
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/20357
workaround:
  text: Give `rollingSync.steps` at least one step.
  fixture: rollout/in-order
read:
  fixed: [2.13.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/20357
    - https://github.com/argoproj/argo-cd/pull/20492
rules: [progress]
measured:
  rollout/no-steps: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
