format: 2
title: The waves of an app-of-apps do not wait for the children to be healthy
severity: unsafe
about: >
  Argo CD has no built-in health check for the kind Application, and a resource without one counts as done once it is applied. The
  parent therefore creates each wave of children a few seconds after the last, whatever state those are in. Upstream removed the
  check on purpose, and documents how to put it back.
exposure:
  text: An app-of-apps orders its children with `sync-wave`, and argocd-cm has no health check for Applications.
reports:
  - https://github.com/argoproj/argo-cd/issues/5126
standing: deliberate
evidence:
  text: The health check for Applications was removed on purpose in 1.8, and the docs say how to restore it.
  links:
    - https://argo-cd.readthedocs.io/en/stable/operator-manual/health/#argocd-app
    - https://github.com/argoproj/argo-cd/pull/4489
workaround:
  text: >
    Set `resource.customizations.health.argoproj.io_Application` in argocd-cm to a script that returns the child's `status.health`,
    and Progressing while it has none.
  fixture: app-of-apps/waves-with-health-check
read:
  introduced: 1.8.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/4489
rules: [waves]
measured:
  app-of-apps/waves-default: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 2 of 2}
