format: 2
title: An application with a PostDelete hook cannot be deleted once its cluster is gone
severity: stuck
about: >
  When the destination cluster is no longer known, the controller gives up on cleaning it and drops the application's finalizers. It
  misses `post-delete-finalizer.argocd.argoproj.io/cleanup`, the second of the two that a PostDelete hook brings. Nothing else
  removes that one, so the Application stays for ever.
exposure:
  text: A cluster is removed from Argo CD before an application on it that has a PostDelete hook is deleted.
reports:
  - https://github.com/argoproj/argo-cd/issues/19571
  - https://github.com/argoproj/argo-cd/pull/24415
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/24415
read:
  introduced: 2.10.0
  fixed: [2.14.18, 3.0.17, 3.1.6, 3.2.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/16595
    - https://github.com/argoproj/argo-cd/pull/24415
rules: [termination]
measured:
  clusters/removed-before-deletion: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
