format: 2
title: An application that is being deleted counts as done
severity: unsafe
about: >
  The set does not look at an application's `deletionTimestamp`, and takes Healthy back only for a new revision or spec. An
  application that is being deleted therefore stays Healthy in the set's status while its resources go, and later steps start as
  if it were still up.
exposure:
  text: Someone deletes an application of a RollingSync set directly, and a finalizer or a slow resource makes the deletion last.
standing: unreported
evidence:
  text: No report was found. An open fix for syncs of such applications would leave them out of the rollout's status.
  links:
    - https://github.com/argoproj/argo-cd/pull/28515
basis: intent
rules: [expect]
measured:
  deletion/dying-application: {3.3.6: 1 of 1, 3.4.3: 1 of 1}
