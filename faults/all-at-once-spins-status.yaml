format: 2
title: A set with the strategy AllAtOnce rewrites its status for ever
severity: stuck
about: >
  With progressive syncs on, any `strategy` takes a set through the code of a rollout. One half of each pass gives every application
  an entry in `status.applicationStatus`, and the other half clears the entries because the strategy is not RollingSync. Each write
  sets off the next pass. The applications still sync.
exposure:
  text: Progressive syncs are on, and a set has `strategy.type` AllAtOnce.
reports:
  - https://github.com/argoproj/argo-cd/issues/15297
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/22563
read:
  fixed: [2.14.12, 3.1.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/22563
rules: [loop]
measured:
  rollout/all-at-once: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
