format: 2
title: An application with a long name and a deletion hook cannot be deleted
severity: stuck
about: >
  The controller puts the application's whole name into the instance label of each deletion hook, whatever the tracking method. The
  value of a label has at most 63 characters, so Kubernetes refuses to create the hook. Every attempt fails in the same way, and the
  hook's finalizer keeps the Application.
exposure:
  text: An application has a PreDelete or PostDelete hook and a name of more than 63 characters.
reports:
  - https://github.com/argoproj/argo-cd/issues/27527
  - https://github.com/argoproj/argo-cd/pull/27542
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/27542
read:
  introduced: 3.3.0
  fixed: [3.3.11, 3.4.3, 3.5.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/22288
    - https://github.com/argoproj/argo-cd/pull/27542
rules: [termination]
measured:
  deletion/long-name: {3.3.6: 1 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
