format: 2
title: An automated sync policy in the template lets a step exceed maxUpdate
severity: unsafe
about: >
  If the template has `automated`, the set sees a changed spec on every pass, because it compares the template with applications in
  which it has switched `automated` off. It sends an application that is in the middle of its sync back to Waiting, where that no
  longer counts towards `maxUpdate`. The free place goes to the first Waiting application in the list, which may be another one.
exposure:
  text: The template has `syncPolicy.automated`, and a step's `maxUpdate` is below its number of applications.
  rehearsed: true
standing: acknowledged
evidence:
  text: The fix for the loop of statuses ends this too.
  links:
    - https://github.com/argoproj/argo-cd/pull/29044
workaround:
  text: >
    Leave `syncPolicy.automated` out of the template. The rollout still syncs, but it no longer prunes, since it takes `prune` from
    there.
  fixture: limits/held-wave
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
rules: [max-update]
measured:
  limits/held-wave (automated): {2.12.3: 0 of 10, 3.1.9: 0 of 10, 3.3.6: 0 of 1, 3.4.3: 10 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
