format: 2
title: A sync waits for ever for a hook Job that its time to live has removed
severity: stuck
about: >
  A sync learns how a hook ended by reading the live object. Kubernetes can remove a Job with a short `ttlSecondsAfterFinished`
  before the controller has seen it complete. The hook's task then stays Running with no object to read, and the sync stays at
  "waiting for completion of hook".
exposure:
  text: A hook Job has a `ttlSecondsAfterFinished` of zero or a few seconds, as some Helm charts set.
reports:
  - https://github.com/argoproj/argo-cd/issues/21055
  - https://github.com/argoproj/argo-cd/issues/18884
  - https://github.com/argoproj/argo-cd/issues/6880
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/gitops-engine/pull/646
read:
  # 2.14.3 also has the fix, through an upgrade of gitops-engine that 2.14.4 took back.
  fixed: [3.0.0]
  sources:
    - https://github.com/argoproj/gitops-engine/pull/646
    - https://github.com/argoproj/argo-cd/pull/21113
rules: [termination]
measured:
  hooks/time-to-live: {2.12.3: 5 of 5, 3.1.9: 0 of 5, 3.3.6: 0 of 5, 3.4.3: 0 of 5, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
