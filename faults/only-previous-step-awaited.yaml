format: 2
title: A step waits only for the step directly before it
severity: unsafe
about: >
  `buildAppSyncMap` walks the steps with one flag, `syncEnabled`, and overwrites it at each step instead of stopping at the first
  unfinished one. A middle step that is already Healthy therefore sets the flag again. If a commit changes the first and third steps
  and leaves the second alone, both sync at once.
exposure:
  text: The set has three or more steps, and a commit can leave the applications of a middle step unchanged.
reports:
  - https://github.com/argoproj/argo-cd/pull/22856
  - https://github.com/argoproj/argo-cd/issues/22852
standing: acknowledged
evidence:
  text: It was reported, and a rewrite of the rollout's statuses ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24507
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [order]
measured:
  change/skips-a-step: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
