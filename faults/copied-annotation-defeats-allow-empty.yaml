format: 2
title: A copied tracking annotation lets auto-sync empty an application without allowEmpty
severity: unsafe
about: >
  Auto-sync refuses to empty an application only if every resource in its status requires pruning. An object that carries a copy of
  another's tracking annotation is listed among those resources, but never requires pruning, as the annotation does not name it. One
  such object turns the guard off, and a commit that renders nothing prunes all the real resources.
exposure:
  text: >
    An automated application with `prune` is tracked by annotation, and an operator copies its annotations onto objects of its own.
reports:
  - https://github.com/argoproj/argo-cd/issues/23645
standing: reported
evidence:
  text: It has a report, and no fix or triage was found.
  links:
    - https://github.com/argoproj/argo-cd/issues/23645
workaround:
  text: >
    Give the resources that must not be lost the annotation `argocd.argoproj.io/sync-options: Prune=confirm`. A sync then waits for
    a person before it prunes them.
  fixture: workarounds/copied-annotation-defeats-allow-empty
rules: [prune]
measured:
  prune/empty-with-copied-annotation: {3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
