format: 2
title: An application that is deleted and made again is never synced
severity: stuck
about: >
  The set keeps each application's status by name, and drops it only in a pass that does not find the application. If the
  application goes in the middle of a pass, that pass makes it again and keeps the old entry. Once the new one has been compared,
  its revision is the one in that entry, so the set calls it Healthy and asks for no sync. It stays Missing until the next commit.
exposure:
  text: Someone deletes an application of a RollingSync set directly, and counts on the set to bring it back.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
read:
  introduced: 3.3.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/24507
rules: [progress]
measured:
  deletion/made-again: {2.12.3: 0 of 1, 3.1.9: 0 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
