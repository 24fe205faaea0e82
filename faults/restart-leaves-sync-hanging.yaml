format: 1
title: A restart of the application controller fails a running sync, and the next one hangs
severity: stuck
about: >
  The controller starts its informers for applications and projects together. If the applications are indexed first, each gets an
  InvalidSpecError that says its project does not exist, and that condition ends a running sync with Error. A rollout then writes a
  new operation, which inherits the old result with its hook still Running. That sync deletes the hook in order to create it anew,
  and then waits for it to complete instead.
exposure:
  text: The application controller restarts while a rollout's sync waits for a hook with a fixed name.
reports:
  - https://github.com/argoproj/argo-cd/pull/27672
read:
  # It is a race, so a release that has it may pass. The false InvalidSpecError is fixed in 3.3.11, 3.4.3 and 3.5.0, and the wait
  # for a missing hook in 3.4.0. Either fix prevents the hang.
  fixed: [3.3.11, 3.4.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/27672
    - https://github.com/argoproj/argo-cd/pull/26286
