format: 2
title: A sync's dry run deletes and recreates a resource that has Force and Replace
severity: unsafe
about: >
  The sync passes the force option to kubectl's replace in its dry run too, and a forced replace ignores the dry-run setting. The
  resource is really deleted and created before any hook or wave has run, and then again in its own turn. A Job thus runs twice, the
  first time out of order.
exposure:
  text: A resource has the sync options `Force=true,Replace=true`.
reports:
  - https://github.com/argoproj/argo-cd/issues/24005
  - https://github.com/argoproj/gitops-engine/issues/623
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/gitops-engine/pull/633
read:
  fixed: [3.0.16, 3.1.4, 3.2.0]
  sources:
    - https://github.com/argoproj/gitops-engine/pull/633
    - https://github.com/argoproj/argo-cd/pull/24419
    - https://github.com/argoproj/argo-cd/pull/24418
    - https://github.com/argoproj/argo-cd/pull/24348
rules: [hooks]
measured:
  hooks/replaced-twice: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
  hooks/replaced-by-a-person: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1}
