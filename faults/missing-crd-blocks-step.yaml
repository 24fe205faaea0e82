format: 2
title: A resource whose CRD is missing blocks the next step
severity: stuck
about: >
  A resource with `SkipDryRunOnMissingResource=true` stays OutOfSync while the cluster does not serve its kind. Its application is
  Healthy, and the docs name health as the gate between steps, but the set also waits for it to be Synced. No later step starts.
exposure:
  text: An application before the last step has a resource with `SkipDryRunOnMissingResource=true` whose CRD is not installed.
reports:
  - https://github.com/argoproj/argo-cd/issues/19771
standing: deliberate
evidence:
  text: >
    A maintainer's change holds an application that stays OutOfSync until a person steps in. The docs say only that a step must be
    Healthy, which supports the open report.
  links:
    - https://github.com/argoproj/argo-cd/pull/23187
    - https://github.com/argoproj/argo-cd/pull/24507
workaround:
  text: Install the CRD. If the application has used up its retries by then, sync it by hand.
  fixture: health/missing-crd-installed
read:
  introduced: 2.6.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
rules: [progress]
measured:
  health/missing-crd: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 2 of 2}
