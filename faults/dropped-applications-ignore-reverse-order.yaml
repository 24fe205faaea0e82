format: 2
title: Applications that a generator drops are deleted together despite deletionOrder Reverse
severity: unsafe
about: >
  The docs say that `deletionOrder` orders the deletion of applications that are removed from the set. The controller reads it only
  when the set itself is being deleted. Applications that the generators no longer yield go through `deleteInCluster`, which deletes
  them all in one pass, so an earlier step can go while a later one still depends on it.
exposure:
  text: >
    A set has `deletionOrder: Reverse`, and one change to its generators drops applications of more than one step.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
workaround:
  text: Take the applications out of the generator one step at a time, last step first, and wait until each step's have gone.
  fixture: workarounds/dropped-applications-ignore-reverse-order
  variant: elements-removed
read:
  introduced: 3.2.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/23465
rules: [termination]
measured:
  deletion/reverse-elements-removed: {3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
