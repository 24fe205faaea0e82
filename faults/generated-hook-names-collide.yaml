format: 2
title: Two hooks with the same generateName get the same name
severity: unsafe
about: >
  Argo CD does not leave `generateName` to the API server. It builds the name from that prefix, the revision, the phase and the
  second at which the sync started. All of these are equal for two hooks of one phase that share a prefix, so both are applied to
  one object. For Jobs that differ, the second apply is refused and the sync fails. Now and then the refusal is overwritten
  by the other's result, and the sync succeeds with only one of them run.
exposure:
  text: Two hooks of the same kind, namespace and phase have the same `generateName`.
reports:
  - https://github.com/argoproj/argo-cd/issues/9184
standing: reported
evidence:
  text: Its report is open, and no fix or triage was found.
  links:
    - https://github.com/argoproj/argo-cd/issues/9184
rules: [expect, hooks]
measured:
  hooks/same-generated-name: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
