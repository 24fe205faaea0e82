format: 2
title: A sync window misses an application that names the same cluster in the other way
severity: unsafe
about: >
  A window's `clusters` are matched against the `name` and `server` in the application's destination, and an application gives only
  one of the two. The cluster is not looked up to find the other. A deny window that has the cluster's name thus does not cover an
  application that has its URL, nor the other way round, and auto-sync deploys during the window.
exposure:
  text: A sync window selects a cluster by name and an application gives its URL, or the other way round.
reports:
  - https://github.com/argoproj/argo-cd/issues/9866
  - https://github.com/argoproj/argo-cd/issues/7813
  - https://github.com/argoproj/argo-cd/pull/21063
standing: acknowledged
evidence:
  text: A first report was closed with a fix that covers only a cluster that both sides name alike. A second is open.
  links:
    - https://github.com/argoproj/argo-cd/pull/7817
    - https://github.com/argoproj/argo-cd/issues/9866
basis: intent
workaround:
  text: List both the cluster's name and its URL under `clusters` in the window.
  fixture: windows/cluster-by-name
  variant: window-has-both
rules: [window]
measured:
  windows/cluster-by-name (window-has-the-name): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  windows/cluster-by-name (window-has-the-url): {2.12.3: 0 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
