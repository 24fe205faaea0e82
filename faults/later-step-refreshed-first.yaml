format: 2
title: A later step that notices a commit first also syncs first
severity: unsafe
about: >
  Argo CD refreshes each application on its own schedule, and the set does not check that earlier steps have been compared with the
  same commit as a later one. An earlier application that has not noticed the commit is still Synced and Healthy at the old one, so
  its step counts as done. A later application that has noticed it is synced at once.
exposure:
  text: The set has two or more steps, and one commit changes applications in more than one of them.
  rehearsed: true
reports:
  - https://github.com/argoproj/argo-cd/issues/12325
  - https://github.com/argoproj/argo-cd/issues/29347
  - https://github.com/argoproj/argo-cd/issues/29410
standing: acknowledged
evidence:
  text: Its reports are triaged as major bugs, and a change that refreshes the applications before a step starts was merged.
  links:
    - https://github.com/argoproj/argo-cd/issues/29347
    - https://github.com/argoproj/argo-cd/issues/29410
    - https://github.com/argoproj/argo-cd/pull/27467
workaround:
  text: >
    Give the later step `maxUpdate: 0`, and sync its applications by hand once the earlier steps are healthy with the commit.
  fixture: workarounds/later-step-refreshed-first
read:
  # The fix was merged after 2026-08-22. Builds of master from before it also call themselves 3.6.0.
  introduced: 2.6.0
  merged: [3.6.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
    - https://github.com/argoproj/argo-cd/pull/27467
rules: [order]
measured:
  revision/later-step-refreshed-first: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  sources/shared-file (jsonnet-library): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  sources/shared-file (kustomize-generator): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  sources/shared-file (library-chart): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
