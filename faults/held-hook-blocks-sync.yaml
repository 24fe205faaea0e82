format: 2
title: A sync deletes a hook that is in use, and waits for ever for it to go
severity: stuck
about: >
  By default a sync deletes the last run of a named hook before it creates the next. If the hook is a volume claim that a pod
  mounts, Kubernetes holds it with a finalizer for as long as the pod lives. The sync never gets to that pod, and the data goes as
  soon as the pod does.
exposure:
  text: A hook with no other delete policy is held by a finalizer, as a mounted claim is.
reports:
  - https://github.com/argoproj/argo-cd/issues/3846
  - https://github.com/argoproj/argo-cd/issues/3837
standing: reported
evidence:
  text: Both reports are open, and neither is triaged.
  links:
    - https://github.com/argoproj/argo-cd/issues/3846
    - https://github.com/argoproj/argo-cd/issues/3837
basis: intent
workaround:
  text: Give the hook the delete policy `HookFailed`, so that a sync leaves it in place.
  fixture: hooks/claim-in-use
  variant: kept
rules: [termination]
measured:
  hooks/claim-in-use (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
