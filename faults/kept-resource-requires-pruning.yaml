format: 2
title: A resource with Prune=false is listed as requiring pruning
severity: stuck
about: >
  The comparison sets `requiresPruning` on every tracked resource that is live and no longer declared, without reading its sync
  options. Only the sync honours `Prune=false`. The status, and with it the UI and any script that reads it, announces a deletion
  that no sync will carry out.
exposure:
  text: A person or a script reads `requiresPruning` for an application that keeps a surplus resource with `Prune=false`.
reports:
  - https://github.com/argoproj/argo-cd/issues/17188
standing: reported
evidence:
  text: Its report is open. In an older one, maintainers disagreed on whether it is a bug.
  links:
    - https://github.com/argoproj/argo-cd/issues/17188
    - https://github.com/argoproj/argo-cd/issues/2577
rules: [expect]
measured:
  prune/requires-pruning-flag: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 2 of 2}
