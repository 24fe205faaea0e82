format: 1
title: The set's status cycles for as long as a running sync leaves an application OutOfSync
severity: stuck
about: >
  An application whose operation is Running goes from Pending to Progressing. Because it is OutOfSync, the next pass sends it to
  Waiting, and from there to Pending again. The set's status is rewritten round this cycle for as long as the sync waits for a hook,
  a wave or a sync window, although nothing about the application changes.
exposure:
  text: A rollout's sync waits for a hook, a wave or a sync window while its application is still OutOfSync.
  rehearsed: true
read:
  introduced: 2.6.0
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/24507
