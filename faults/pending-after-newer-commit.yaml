format: 1
title: An application stays Pending for good after a newer commit
severity: stuck
about: >
  The set moves an application on from Pending only when its last sync is the one that it expects, and asks for no further sync once
  the application is Synced. A newer commit can defeat this in two ways. If it lands while the application is Pending, the sync
  applies it, and so ends at another revision than the `targetRevisions` that the set recorded. If it brings the application into
  sync after a failed sync, as by removing the resource that failed, the last sync stays Failed. Either way the application is
  Synced and Healthy, and no later step starts.
exposure:
  text: A commit lands in the repository while an application is Pending, or makes an application Synced after its sync has failed.
  needs: [rolling]
reports:
  - https://github.com/argoproj/argo-cd/issues/19535
  - https://github.com/argoproj/argo-cd/pull/20230
read:
  # The mismatch of revisions came in 2.12.0, and was fixed in 2.14.3 and 3.0.0. The case of the failed sync lasted until 3.3.0.
  fixed: [3.3.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/17296
    - https://github.com/argoproj/argo-cd/pull/20230
    - https://github.com/argoproj/argo-cd/pull/21948
    - https://github.com/argoproj/argo-cd/pull/24507
