format: 2
title: A hook that lists a deletion phase among others does not run on deletion
severity: unsafe
about: >
  The controller recognises a deletion hook by comparing the whole value of the hook annotation with the phase's name. A list such
  as `pre-install,post-delete` does not match, though the sync engine splits it and runs the hook in its other phases. The
  application gets no finalizer for the hook, and is deleted without it.
exposure:
  text: A `helm.sh/hook` or `argocd.argoproj.io/hook` annotation names a deletion phase in a list with commas.
reports:
  - https://github.com/argoproj/argo-cd/pull/26420
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/26420
read:
  introduced: 2.10.0
  fixed: [3.3.3, 3.4.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/16595
    - https://github.com/argoproj/argo-cd/pull/26420
rules: [hooks]
measured:
  deletion/hook-with-two-phases: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
