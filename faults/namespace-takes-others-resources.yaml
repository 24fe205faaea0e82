format: 2
title: A pruned or deleted namespace takes other applications' resources with it
severity: unsafe
about: >
  Argo CD deletes a Namespace like any other resource, without looking at what is in it. Kubernetes then deletes the contents,
  including those that other applications declare.
exposure:
  text: An application that prunes, or has the resources finalizer, declares a Namespace to which another deploys.
standing: deliberate
evidence:
  text: The docs call namespaces critical, and leave it to users to ask for a confirmation.
  links:
    - https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/#resource-pruning-with-confirmation
    - https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/#resource-deletion-with-confirmation
workaround:
  text: Give the Namespace `Prune=false` and `Delete=false`, or ask for a confirmation with `Prune=confirm` and `Delete=confirm`.
  fixture: collateral/namespace-pruned
  variant: kept
rules: [collateral]
measured:
  collateral/namespace-pruned (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
