format: 2
title: An application that is being deleted keeps entering and leaving the set's status
severity: stuck
about: >
  After a successful delete request, the set's client drops the application from its own cache, even if a finalizer keeps the object
  alive. The set then removes the application's entry from `status.applicationStatus`. The next update of the application puts it
  back in the cache, so the set adds the entry and asks for the deletion again. This repeats until the application has gone.
exposure:
  text: The generator of a RollingSync set drops an application whose resources take some time to delete.
standing: acknowledged
evidence:
  text: The fix for the order of deletion ends this too.
  links:
    - https://github.com/argoproj/argo-cd/pull/28999
read:
  introduced: 3.4.0
  fixed: [3.4.6, 3.5.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26578
    - https://github.com/argoproj/argo-cd/pull/28999
    - https://github.com/argoproj/argo-cd/pull/29000
    - https://github.com/argoproj/argo-cd/pull/29006
rules: [loop]
measured:
  deletion/reverse-elements-removed: {3.3.6: 0 of 1, 3.4.3: 10 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
