format: 2
title: With manifest-generate-paths, a commit made under a deny window is never synced
severity: stuck
about: >
  The annotation's paths are checked for changes since `status.sync.revision`, which is the last commit compared and not the last
  one synced. The refresh that first sees the commit moves that field, while the window keeps auto-sync from acting. Once the window
  is open, each refresh finds no changes, and auto-sync treats the commit as already attempted. A sync that is still running when
  the commit lands has the same effect as the window.
exposure:
  text: An automated application has `manifest-generate-paths`, and a commit changes it while a sync window is shut.
reports:
  - https://github.com/argoproj/argo-cd/issues/21692
  - https://github.com/argoproj/argo-cd/pull/27716
  - https://github.com/argoproj/argo-cd/issues/27875
standing: acknowledged
evidence:
  text: A fix was merged, and then reverted on every branch.
  links:
    - https://github.com/argoproj/argo-cd/pull/28227
    - https://github.com/argoproj/argo-cd/pull/28692
    - https://github.com/argoproj/argo-cd/pull/29224
    - https://github.com/argoproj/argo-cd/pull/29225
workaround:
  text: Remove the annotation `argocd.argoproj.io/manifest-generate-paths` from applications that have sync windows.
  fixture: workarounds/generate-paths-forgets-commit-under-window
read:
  # The fixture's source is a plain directory, for which 3.3.0 to 3.3.12, 3.4.0 and 3.4.1 ignore the annotation, so it passes on
  # those. The fix was reverted on master, and on its two branches after 3.4.7 and 3.5.1.
  introduced: 2.13.0
  fixed: [3.4.5, 3.5.0]
  returned: [3.4.8, 3.5.2, 3.6.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/19799
    - https://github.com/argoproj/argo-cd/pull/28227
    - https://github.com/argoproj/argo-cd/pull/25151
    - https://github.com/argoproj/argo-cd/pull/28692
    - https://github.com/argoproj/argo-cd/pull/29224
    - https://github.com/argoproj/argo-cd/pull/29225
rules: [progress]
measured:
  windows/auto-sync-after-the-window: {2.12.3: 0 of 1, 3.1.9: 1 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
