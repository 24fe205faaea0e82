format: 2
title: An edit of the source joins a running sync, after the sync's PreSync hook has run
severity: unsafe
about: >
  A sync keeps its revision from one pass to the next, but takes the source from the application's current spec each time. A Helm
  parameter that is changed while the PreSync hook runs is therefore rendered into the waves that follow. The new value goes live
  though the hook ran with the old one, and the application is then Synced, so no further sync runs the hook.
exposure:
  text: The source's parameters are edited, for example by an image updater, while a sync with hooks or waves is running.
reports:
  - https://github.com/argoproj/argo-cd/issues/13187
  - https://github.com/argoproj/argo-cd/issues/16419
standing: acknowledged
evidence:
  text: It was reported, and a fix for another fault ended it.
  links:
    - https://github.com/argoproj/argo-cd/pull/23356
read:
  # The change was made for another fault. It renders every pass from the source that the sync recorded at its start.
  fixed: [3.2.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/23356
rules: [hooks]
measured:
  revision/parameter-changed-mid-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
