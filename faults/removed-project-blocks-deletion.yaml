format: 2
title: An application cannot be deleted once its project has gone
severity: stuck
about: >
  The controller needs an application's project to decide which resources it may delete. An AppProject has no finalizer by default,
  so when both are pruned together the project goes at once. Each further attempt to finalize the application fails with "not
  found", and it stays, with any resources that it had yet to delete. Upstream's answer is a finalizer that users add to the
  project.
exposure:
  text: >
    One commit removes both an AppProject that has no finalizer and an application of that project that has the resources finalizer.
reports:
  - https://github.com/argoproj/argo-cd/issues/3175
  - https://github.com/argoproj/argo-cd/issues/4369
  - https://github.com/argoproj/argo-cd/issues/1329
standing: deliberate
evidence:
  text: The docs give a project a finalizer that keeps it until no application refers to it.
  links:
    - https://argo-cd.readthedocs.io/en/stable/operator-manual/declarative-setup/#projects
workaround:
  text: Give the AppProject the finalizer `resources-finalizer.argocd.argoproj.io`. It then stays until its applications have gone.
  fixture: deletion/project-with-its-application
  variant: finalizer
rules: [termination]
measured:
  deletion/project-with-its-application (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
