format: 2
title: An automated sync policy in the template makes a rollout restart on every pass
severity: stuck
about: >
  A rollout writes its applications with `automated.enabled: false`, but detects edits by comparing them with the template as it was
  before that change. If the template has `automated`, the two specs always differ. Every pass therefore sends the application back
  to Waiting, and then to Pending if it is OutOfSync. The status keeps changing while a sync waits, and a failed sync is started
  again whatever `retry.limit` says.
exposure:
  text: The template of a RollingSync set has `syncPolicy.automated`.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/27577
  - https://github.com/argoproj/argo-cd/pull/29044
standing: acknowledged
evidence:
  text: A fix was merged for the report.
  links:
    - https://github.com/argoproj/argo-cd/pull/29044
workaround:
  text: >
    Leave `syncPolicy.automated` out of the template. The rollout still syncs, but it no longer prunes, since it takes `prune` from
    there.
  fixture: rollout/idle-while-waiting
  variant: plain
read:
  # The cause was cherry-picked to the 3.3 branch, and the fix was not. The 3.4 branch has the cause from 3.4.0.
  introduced: 3.3.7
  fixed: [3.4.7, 3.5.1]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26811
    - https://github.com/argoproj/argo-cd/pull/27130
    - https://github.com/argoproj/argo-cd/pull/29044
    - https://github.com/argoproj/argo-cd/pull/29141
    - https://github.com/argoproj/argo-cd/pull/29139
rules: [expect, loop]
measured:
  limits/held-wave (automated): {2.12.3: 0 of 10, 3.1.9: 0 of 10, 3.3.6: 0 of 1, 3.4.3: 10 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/confirm (state-cleared): {3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/confirm (state-kept): {3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  prune/last: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/idle-while-waiting (automated): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  rollout/retry-limit-zero (automated): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
