format: 2
title: The CLI reports a failed sync when a surplus resource has Prune=false
severity: stuck
about: >
  If a sync succeeds but leaves the application OutOfSync, `argocd app sync` counts the results with the status PruneSkipped and
  fails with "resources require pruning". A resource that `Prune=false` protects has that status too. The command thus exits with an
  error even with `--prune`, though the sync did all that it should.
exposure:
  text: A pipeline runs `argocd app sync` on an application that has a resource with `Prune=false` which Git no longer declares.
reports:
  - https://github.com/argoproj/argo-cd/issues/8134
  - https://github.com/argoproj/argo-cd/issues/21890
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/21941
workaround:
  text: >
    Also give the resource the annotation `argocd.argoproj.io/compare-options: IgnoreExtraneous`.
  fixture: prune/ignore-extraneous
read:
  fixed: [3.0.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/21941
rules: [expect]
measured:
  prune/cli-prune-false: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 2}
