format: 2
title: With manifest-generate-paths, auto-sync misses commits to an undeclared repository
severity: stuck
about: >
  The repo server looks for changes under the annotation's paths only if the repository's type is `git`, and otherwise answers that
  there are none. A repository that no Secret declares has an empty type. Auto-sync takes that answer to mean that the new commit
  has already been attempted, so the application stays OutOfSync and no sync starts.
exposure:
  text: >
    An automated application has `manifest-generate-paths`, and no Secret declares its repository with `type: git`.
reports:
  - https://github.com/argoproj/argo-cd/pull/28113
  - https://github.com/argoproj/argo-cd/issues/27971
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/28113
workaround:
  text: >
    Declare the repository in a repository Secret that has `type: git`.
  fixture: auto-sync/generate-paths
  variant: declared
read:
  # 3.4.0 and 3.4.1 ignore the annotation for a plain directory, which is what the fixture uses.
  introduced: 3.4.0
  fixed: [3.4.4, 3.5.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/25531
    - https://github.com/argoproj/argo-cd/pull/28113
rules: [progress]
measured:
  auto-sync/generate-paths (undeclared): {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 0 of 1, 3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
