format: 2
title: A sync that a window has parked cannot be terminated
severity: stuck
about: >
  While a window forbids a sync, each pass over the operation returns before it reaches the sync engine. Termination is carried out
  by that engine too, so a request for it only sets the phase to Terminating. The operation stays until the window opens, and until
  then no other sync of the application can start.
exposure:
  text: A window shuts on a running sync, or a rollout starts one under a shut window, and someone tries to terminate it.
reports:
  - https://github.com/argoproj/argo-cd/issues/25361
  - https://github.com/argoproj/argo-cd/issues/20799
  - https://github.com/argoproj/argo-cd/issues/26215
standing: reported
evidence:
  text: Two reports of it were closed, and it still shows.
  links:
    - https://github.com/argoproj/argo-cd/issues/25361
    - https://github.com/argoproj/argo-cd/issues/20799
read:
  introduced: 2.11.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/16492
rules: [termination]
measured:
  windows/terminate-parked-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
