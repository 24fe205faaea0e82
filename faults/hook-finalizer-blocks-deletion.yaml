format: 2
title: A failed sync leaves its finalizer on a hook, which blocks the application's deletion
severity: stuck
about: >
  A sync puts `argocd.argoproj.io/hook-finalizer` on each hook, and removes it on seeing the hook complete. If another resource of
  the same wave fails to apply, the sync ends at once and never sees that. The finalizer stays, so deleting the application leaves
  the hook terminating, and the application waits for it for ever.
exposure:
  text: A resource fails to apply in the same wave as a hook, and the application is then deleted with its resources.
reports:
  - https://github.com/argoproj/argo-cd/pull/25916
  - https://github.com/argoproj/gitops-engine/pull/754
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/25916
read:
  # 2.14.3 also has the finalizer, through an upgrade of gitops-engine that 2.14.4 took back.
  introduced: 3.0.0
  fixed: [3.4.0]
  sources:
    - https://github.com/argoproj/gitops-engine/pull/646
    - https://github.com/argoproj/argo-cd/pull/25916
rules: [termination]
measured:
  hooks/finalizer-left-behind: {2.12.3: 0 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
