format: 2
title: Removing an application's directory skips its PostDelete hook
severity: unsafe
about: >
  Deletion hooks are not stored, but rendered from the source's current revision. When a commit removes the directory, the
  comparison fails and finds no hooks, so the controller takes the hook's finalizers off the Application. The set then deletes the
  application and its resources, and the hook never runs. If the deletion comes first, it stalls on the same failure to render.
exposure:
  text: A git generator makes an application with a PostDelete hook from a directory, and a commit removes that directory.
reports:
  - https://github.com/argoproj/argo-cd/issues/18070
standing: reported
evidence:
  text: Its report is open, and no fix or triage was found.
  links:
    - https://github.com/argoproj/argo-cd/issues/18070
workaround:
  text: >
    Drop the application from the generator first, with `{path: DIRECTORY, exclude: true}`. Remove the directory only when the
    application has gone.
  fixture: workarounds/removed-source-skips-delete-hook
read:
  introduced: 2.10.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/16595
rules: [hooks]
measured:
  deletion/directory-removed: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
