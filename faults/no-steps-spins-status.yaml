format: 2
title: A RollingSync with an empty list of steps rewrites its status for ever
severity: stuck
about: >
  One half of each pass gives every application an entry in `status.applicationStatus`, because the set has a `rollingSync`. The other
  half clears the entries, because that has no steps. Each write sets off the next pass.
exposure:
  text: "A set has `type: RollingSync` and a `rollingSync` with no steps."
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
workaround:
  text: Give `rollingSync.steps` at least one step.
  fixture: rollout/in-order
read:
  introduced: 2.13.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/20357
rules: [loop]
measured:
  rollout/empty-steps: {3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
