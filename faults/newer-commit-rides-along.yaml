format: 2
title: A commit that lands during a rollout reaches a later step first
severity: unsafe
about: >
  The set decides that a step may start from the revisions that its applications were last compared with, but the `operation` that
  it writes names no revision. The application controller resolves `targetRevision` again when the sync begins. If the branch has
  moved by then, the later step gets a commit that no earlier step has had.
exposure:
  text: The set has two or more steps, and its applications follow a branch or tag that can move before a rollout has ended.
  rehearsed: true
standing: unreported
evidence:
  text: >
    A search of upstream's issues and pull requests found no report. The fix for another fault describes a sync that takes a newer
    commit, but not that it overtakes.
  links:
    - https://github.com/argoproj/argo-cd/pull/20230
basis: intent
workaround:
  text: >
    Point `targetRevision` at a release tag instead of the branch that people merge to, and move the tag only when the last rollout
    has ended.
  fixture: workarounds/newer-commit-rides-along
read:
  introduced: 2.6.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
rules: [order]
measured:
  revision/commit-after-operation: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  revision/overtakes: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 2 of 2}
