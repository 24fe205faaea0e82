format: 2
title: A new application's first sync takes a resource despite FailOnSharedResource
severity: unsafe
about: >
  The sync looks for a SharedResourceWarning among the application's conditions before it runs the comparison that sets them. An
  application that is synced as soon as it is created has no conditions yet. The check passes, and the sync overwrites the resource
  and takes it from its owner.
exposure:
  text: >
    An application with `FailOnSharedResource=true` is synced right after its creation, and declares a resource that another one
    owns.
reports:
  - https://github.com/argoproj/argo-cd/issues/18754
  - https://github.com/argoproj/argo-cd/issues/18166
standing: acknowledged
evidence:
  text: It was reported, and a fix for another fault ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/23357
read:
  # The change was made for another fault. It moves the check after the comparison.
  fixed: [2.14.15, 3.0.10, 3.1.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/23357
    - https://github.com/argoproj/argo-cd/pull/23639
    - https://github.com/argoproj/argo-cd/pull/23640
rules: [unasked]
measured:
  change/shared-resource-at-creation: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
