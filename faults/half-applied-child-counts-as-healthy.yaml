format: 2
title: A child whose sync failed halfway is Healthy, so the next wave starts
severity: unsafe
about: >
  An application's health leaves out the resources that do not exist, and is Missing only if none of them does. A child that applied
  its ConfigMap but had its Deployment refused is therefore OutOfSync and Healthy. The documented health check for Applications
  copies that health, so the parent goes on to its next wave. Upstream changed the meaning of Missing on purpose, and the effect on
  waves is reported as a regression.
exposure:
  text: An app-of-apps orders its children by waves, with a health check for Applications that reads only `status.health`.
reports:
  - https://github.com/argoproj/argo-cd/issues/27917
standing: deliberate
evidence:
  text: The upgrade notes for 3.4 announce that missing resources no longer count towards health. Users call it a regression.
  links:
    - https://argo-cd.readthedocs.io/en/stable/operator-manual/upgrading/3.3-3.4/
    - https://github.com/argoproj/argo-cd/pull/25962
workaround:
  text: >
    Make the script in `resource.customizations.health.argoproj.io_Application` return Progressing unless `obj.status.sync.status`
    is `Synced`.
  fixture: workarounds/half-applied-child-counts-as-healthy
read:
  introduced: 3.4.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/25962
rules: [waves]
measured:
  app-of-apps/child-half-applied: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
