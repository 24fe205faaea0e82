format: 1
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
read:
  # The history is not one range. The fault was fixed in 2.13.0 and came back in 3.3.0. A revert removed it from 3.3.13, but the
  # revert in 3.4.2 left part of the change in place. From 3.4.5 to 3.5.1, revisions are compared whenever an application is
  # OutOfSync.
  sources:
    - https://github.com/argoproj/argo-cd/pull/19799
    - https://github.com/argoproj/argo-cd/pull/25151
    - https://github.com/argoproj/argo-cd/pull/27241
    - https://github.com/argoproj/argo-cd/pull/28227
rules: [unasked]
measured:
  auto-sync/drift-after-unrelated-commit: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
