format: 2
title: A forced sync makes a namespace or a CRD anew, and so destroys other applications' resources
severity: unsafe
about: >
  With force, an object whose update is refused is deleted and created again. Argo CD spares namespaces and CRDs only when it
  replaces, and not when it applies. Their deletion takes everything in them along, and `Prune=false` does not prevent it.
exposure:
  text: A sync is forced, or has a resource with `Force=true`, and cannot update a namespace, a CRD or a shared resource.
reports:
  - https://github.com/argoproj/argo-cd/issues/29739
standing: acknowledged
evidence:
  text: A report is triaged as an urgent bug, and a maintainer has warned of forcing a CRD.
  links:
    - https://github.com/argoproj/argo-cd/issues/29739
    - https://github.com/argoproj/argo-cd/issues/5214
basis: intent
rules: [collateral]
measured:
  collateral/crd-forced: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
