format: 2
title: One element that the template cannot render stops the rollout of all the others
severity: stuck
about: >
  If the template fails for any element, the set reports the error and ends its pass. A RollingSync has switched auto-sync off, so
  none of its applications is synced until that element is mended.
exposure:
  text: A generator can yield an element that lacks a key, and the set has `missingkey=error`.
reports:
  - https://github.com/argoproj/argo-cd/issues/24874
  - https://github.com/argoproj/argo-cd/issues/16832
standing: reported
evidence:
  text: It is asked for as an enhancement, which awaits triage.
  links:
    - https://github.com/argoproj/argo-cd/issues/24874
basis: intent
rules: [progress]
measured:
  change/one-bad-element: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
