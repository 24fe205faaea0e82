format: 2
title: Auto-sync ignores an edit of an application that has several sources
severity: stuck
about: >
  Without self-heal, auto-sync leaves an application with several sources alone unless one of its revisions has changed. An edit of
  a path or of Helm's values changes none, so the application stays OutOfSync until the next commit.
exposure:
  text: An automated application has several sources and no `selfHeal`, and one of them is edited.
reports:
  - https://github.com/argoproj/argo-cd/issues/23615
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/23655
read:
  introduced: 2.13.0
  fixed: [3.2.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/19512
    - https://github.com/argoproj/argo-cd/pull/23655
rules: [progress]
measured:
  auto-sync/changed-source: {2.12.3: 0 of 2, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1}
