format: 2
title: An application cannot be deleted while its sync waits
severity: stuck
about: >
  The controller finalizes a deleted Application only when it has no `operation`, and a deletion does not terminate the one that is
  running. By default a sync has no time limit. If it waits for a resource that never becomes healthy, the application and all its
  resources stay, and so does any parent or set that waits for it to go.
exposure:
  text: An application with the resources finalizer is deleted while its sync waits for a wave or a hook that does not finish.
reports:
  - https://github.com/argoproj/argo-cd/issues/25062
  - https://github.com/argoproj/argo-cd/issues/17894
  - https://github.com/argoproj/argo-cd/issues/1644
standing: deliberate
evidence:
  text: Upstream's test `TestDeletingAppStuckInSync` asserts that the deletion waits until the sync is terminated.
  links:
    - https://github.com/argoproj/argo-cd/blob/v3.5.1/test/e2e/app_deletion_test.go
workaround:
  text: Run `argocd app terminate-op APP` on the application that is being deleted. The deletion then goes on.
  fixture: workarounds/running-sync-blocks-deletion
rules: [termination]
measured:
  app-of-apps/delete-parent-mid-sync: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
