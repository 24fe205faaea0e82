format: 2
title: A deletion goes on without waiting for the hook that it has just created
severity: unsafe
about: >
  The controller learns from its cluster cache which deletion hooks exist. A pass that comes before the cache has seen a new hook
  tries to create it again, gets AlreadyExists and skips it. With no hook created and none known to be running, the pass calls the
  phase complete and removes the finalizer. The deletion then goes on while the hook has yet to finish.
exposure:
  text: >
    An application has a PreDelete or PostDelete hook, and the controller's cache is a moment behind the cluster when it is deleted.
reports:
  - https://github.com/argoproj/argo-cd/issues/29100
  - https://github.com/argoproj/argo-cd/pull/29687
standing: acknowledged
evidence:
  text: Its report is triaged as a critical bug of high priority. No fix has been merged.
  links:
    - https://github.com/argoproj/argo-cd/issues/29100
read:
  introduced: 3.4.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/26724
rules: [expect]
measured:
  races/post-delete-hook-unseen: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  races/pre-delete-hook-unseen: {3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
