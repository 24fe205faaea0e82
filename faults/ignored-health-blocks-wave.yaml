format: 2
title: A resource marked ignore-healthcheck still holds up the next wave
severity: stuck
about: >
  The annotation `argocd.argoproj.io/ignore-healthcheck` is read only where the application's health is added up. The sync engine
  assesses each resource of a wave for itself and does not know of the annotation. The application can thus be Healthy while its
  sync waits for that resource, and later waves and PostSync hooks never start.
exposure:
  text: A resource with `ignore-healthcheck` does not become healthy, and a later wave or a PostSync hook follows it.
reports:
  - https://github.com/argoproj/argo-cd/issues/22940
  - https://github.com/argoproj/argo-cd/pull/29623
standing: deliberate
evidence:
  text: The docs promise only that the application's health ignores the resource. For waves, a separate sync option is proposed.
  links:
    - https://argo-cd.readthedocs.io/en/stable/operator-manual/health/#ignoring-child-resource-health-check-in-applications
    - https://github.com/argoproj/argo-cd/pull/29623
workaround:
  text: >
    Give the resource the highest `argocd.argoproj.io/sync-wave` of its application, as a sync does not wait for its last wave. This
    does not help if there is a PostSync hook.
  fixture: workarounds/ignored-health-blocks-wave
read:
  introduced: 2.14.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/20462
rules: [termination]
measured:
  health/ignored-in-a-wave: {3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
