format: 2
title: ApplyOutOfSyncOnly still applies cluster-scoped resources that are in sync
severity: unsafe
about: >
  The sync looks up each task in the results of the diff to see whether it can be skipped. The task of a cluster-scoped resource has
  the destination's namespace in its key and the diff's entry has none, so the lookup misses and the resource is applied. That
  overwrites any live field that `ignoreDifferences` had kept out of the diff.
exposure:
  text: >
    An application with `ApplyOutOfSyncOnly=true` has a cluster-scoped resource with a field that is changed in the cluster and
    ignored.
reports:
  - https://github.com/argoproj/argo-cd/issues/24242
  - https://github.com/argoproj/argo-cd/issues/17643
  - https://github.com/argoproj/argo-cd/issues/8138
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/gitops-engine/pull/765
read:
  fixed: [3.0.21, 3.1.4, 3.2.0]
  sources:
    - https://github.com/argoproj/gitops-engine/pull/765
    - https://github.com/argoproj/argo-cd/pull/25548
    - https://github.com/argoproj/argo-cd/pull/24418
rules: [unasked]
measured:
  change/cluster-resource-in-sync: {2.12.3: 1 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
