format: 2
title: RespectIgnoreDifferences drops changes to a custom resource's list
severity: stuck
about: >
  To keep ignored fields as they are, the sync copies them from the live object into the manifest with a patch. For a custom
  resource that is a JSON merge patch, which can only replace a list as a whole. One ignored field in an item thus brings the entire
  live list along, and undoes every other change to it. The sync succeeds and the application stays OutOfSync.
exposure:
  text: >
    An application with `RespectIgnoreDifferences=true` ignores a field inside a list of a custom resource, such as a Rollout's
    containers.
reports:
  - https://github.com/argoproj/argo-cd/issues/17694
  - https://github.com/argoproj/argo-cd/issues/23283
standing: acknowledged
evidence:
  text: Two fixes were merged for it, of which the first was reverted.
  links:
    - https://github.com/argoproj/argo-cd/pull/24197
    - https://github.com/argoproj/argo-cd/pull/28220
read:
  # A fix in 3.2.0 was reverted in 3.2.1, and a second one is on master only. Both rely on the CRD's schema, so the history does not
  # show that they cover a list without one, as in the fixture.
  sources:
    - https://github.com/argoproj/argo-cd/pull/24197
    - https://github.com/argoproj/argo-cd/pull/25294
    - https://github.com/argoproj/argo-cd/pull/28220
rules: [hooks]
measured:
  change/ignored-field-in-a-list: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
