format: 2
title: Deleting a set deletes an earlier step before a later one has gone
severity: unsafe
about: >
  With `deletionOrder: Reverse`, the controller deletes one application and reads its cache to learn when that has gone. But its
  client drops the application from the cache as soon as the delete request succeeds, while a finalizer still holds the object. The
  next pass takes it for gone and deletes the earlier step. The set's own finalizer is released early in the same way.
exposure:
  text: >
    A set with `deletionOrder: Reverse` is deleted, and the resources of a later step take some time to go.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/pull/28999
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/28999
workaround:
  text: >
    Take the applications out of the generator one step at a time, last step first, and wait until each step's have gone. Delete the
    set when only the first step is left.
  fixture: workarounds/dropped-applications-ignore-reverse-order
  variant: set-deleted
read:
  introduced: 3.4.0
  fixed: [3.4.6, 3.5.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26578
    - https://github.com/argoproj/argo-cd/pull/28999
    - https://github.com/argoproj/argo-cd/pull/29000
    - https://github.com/argoproj/argo-cd/pull/29006
rules: [termination]
measured:
  deletion/reverse: {3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
