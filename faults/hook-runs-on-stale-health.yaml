format: 2
title: A PostSync hook starts on the health that a workload had before the sync
severity: unsafe
about: >
  After it applies a wave, the sync reads each resource's health from the cluster cache, and does not check that the cached object
  is the one that it wrote. If the watch is behind, it finds the old generation, which is Healthy. The next wave or the PostSync
  hook then starts while the new pods are not ready. Upstream's only guard is a pause between waves, of two seconds by default.
exposure:
  text: >
    A later wave or a PostSync hook follows an update of a workload, and the cluster's watch events lag by more than a few seconds.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/4669
standing: deliberate
evidence:
  text: The docs name the pause between waves as the guard against stale health, and give its setting.
  links:
    - https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/
    - https://github.com/argoproj/argo-cd/issues/4669
instead: Set `ARGOCD_SYNC_WAVE_DELAY` on the application controller to more seconds than the cluster's watch events lag.
rules: [hooks]
measured:
  races/hook-on-stale-health: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
