format: 2
title: Drift is reverted without self-heal after a commit to another directory
severity: unsafe
about: >
  Without self-heal, auto-sync leaves an OutOfSync application alone only if its last sync was to the current revision. A commit to
  another directory moves that revision and starts no sync. The next edit in the cluster is then taken for a commit that has yet to
  be synced, and is reverted. `manifest-generate-paths` is meant to prevent this, but a refresh that does not consult the annotation
  assumes that the revision has changes.
exposure:
  text: >
    An automated application without `selfHeal` shares its repository with others, and someone edits its resources in the cluster.
reports:
  - https://github.com/argoproj/argo-cd/issues/18326
  - https://github.com/argoproj/argo-cd/pull/26770
  - https://github.com/argoproj/argo-cd/issues/13598
standing: acknowledged
evidence:
  text: It was fixed once as a bug, and came back with a later change.
  links:
    - https://github.com/argoproj/argo-cd/pull/19799
read:
  # A revert removed the cause from 3.3.13, but the revert in 3.4.2 left part of it in place. In 3.5.0 and 3.5.1, another fix has
  # revisions compared whenever an application is OutOfSync, and that one was reverted too.
  fixed: [2.13.0, 3.3.13, 3.5.2, 3.6.0]
  returned: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/19799
    - https://github.com/argoproj/argo-cd/pull/25151
    - https://github.com/argoproj/argo-cd/pull/27241
    - https://github.com/argoproj/argo-cd/pull/28227
    - https://github.com/argoproj/argo-cd/pull/28692
    - https://github.com/argoproj/argo-cd/pull/29224
rules: [unasked]
measured:
  auto-sync/drift-after-unrelated-commit: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
