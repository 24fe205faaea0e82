format: 2
title: A prune or a deletion takes a resource that another application declares
severity: unsafe
about: >
  A live resource belongs to the application that applied it last. When that one is deleted, or prunes the resource, Argo CD does
  not ask whether another declares it. A resource that moves between applications is thus destroyed if the old one syncs first, and
  a shared Namespace takes everything in it along.
exposure:
  text: Two applications declare one resource, or a commit moves it from one that prunes to another.
reports:
  - https://github.com/argoproj/argo-cd/issues/22607
standing: reported
evidence:
  text: The report is open, and has only the label that its form gives it.
  links:
    - https://github.com/argoproj/argo-cd/issues/22607
basis: intent
workaround:
  text: Give the resource `Delete=false` and `Prune=false`. To move one, sync its new application first.
  fixture: collateral/shared-namespace
  variant: kept
rules: [collateral]
measured:
  collateral/resource-moved (old-first): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
  collateral/shared-namespace (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
