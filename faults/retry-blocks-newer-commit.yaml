format: 2
title: The retries of a failed sync keep out the commit that repairs it
severity: stuck
about: >
  An automated sync is pinned to the commit that started it, and its retries are part of the same operation. Auto-sync starts
  nothing while an operation is running, so a commit that repairs the failure waits until the retries are used up. With `limit: -1`
  they never are. Upstream keeps this as the default on purpose, and offers a setting to change it.
exposure:
  text: An automated application has unlimited retries or a long backoff, and a commit cannot be applied.
reports:
  - https://github.com/argoproj/argo-cd/issues/11494
standing: deliberate
evidence:
  text: The docs offer `retry.refresh` as an option, and leave it off by default.
  links:
    - https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/#automatic-retry-refresh-on-new-revisions
workaround:
  text: >
    Set `spec.syncPolicy.retry.refresh: true`, if your release has that field. Each retry then takes the newest commit.
  fixture: retries/blocks-the-fix
  variant: refresh
rules: [progress]
measured:
  retries/blocks-the-fix (endless): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  retries/blocks-the-fix (long-backoff): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
