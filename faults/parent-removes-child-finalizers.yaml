format: 2
title: A parent keeps removing the finalizers of its child's deletion hooks
severity: stuck
about: >
  The controller adds two finalizers to an Application that has a PostDelete hook, and two more for a PreDelete hook. If the
  parent's manifest of that child has a list of finalizers, the additions make the parent OutOfSync, and its sync replaces the whole
  list. The child's next refresh adds them again, so a self-healing parent syncs without end.
exposure:
  text: A parent declares a child Application with `metadata.finalizers`, and that child has a PostDelete or PreDelete hook.
reports:
  - https://github.com/argoproj/argo-cd/issues/17433
  - https://github.com/argoproj/argo-cd/issues/27533
standing: reported
evidence:
  text: Its report is open, and is labelled as an enhancement.
  links:
    - https://github.com/argoproj/argo-cd/issues/17433
workaround:
  text: >
    For a PostDelete hook, list `post-delete-finalizer.argocd.argoproj.io` and then
    `post-delete-finalizer.argocd.argoproj.io/cleanup` after the child's other finalizers in Git.
  fixture: workarounds/parent-removes-child-finalizers
read:
  introduced: 2.10.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/16595
rules: [loop]
measured:
  app-of-apps/child-with-delete-hook: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
