format: 2
title: An edit of the template is not rolled out unless the commit changes too
severity: stuck
about: >
  The set starts a rollout when an application's revision changes, and an edit of Helm values or Kustomize settings in the template
  leaves the revision as it was. The applications get the new spec and become OutOfSync, but the set goes on calling them Healthy.
  Where the set also compares specs, it does so before it has written the new one. The application is still Synced at that moment,
  so it goes from Waiting back to Healthy in the same pass.
exposure:
  text: The template or a generator holds values that change the manifests, such as Helm values or an image tag.
reports:
  - https://github.com/argoproj/argo-cd/issues/26685
  - https://github.com/argoproj/argo-cd/issues/26585
  - https://github.com/argoproj/argo-cd/issues/27949
standing: acknowledged
evidence:
  text: A fix was merged for it, and a later report shows that the fix leaves a gap.
  links:
    - https://github.com/argoproj/argo-cd/pull/26811
    - https://github.com/argoproj/argo-cd/issues/27949
workaround:
  text: >
    Once the applications are OutOfSync with the edit, push any commit to the branch that they follow. It need not change their
    files.
  fixture: workarounds/template-change-ignored
read:
  # The second pull request added the comparison of specs, which does not end the fault.
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
    - https://github.com/argoproj/argo-cd/pull/26811
rules: [progress]
measured:
  change/template-only: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
