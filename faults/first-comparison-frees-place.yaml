format: 2
title: A new application loses its place when it is first compared, and maxUpdate is exceeded
severity: unsafe
about: >
  The set can call a new application Pending before it has seen Argo CD's first comparison of it. That comparison gives the
  application a revision, which the set takes for a new change, so it sends the application back to Waiting and gives its place to
  another. The sync that it had already decided on still starts.
exposure:
  text: A step with a `maxUpdate` below its size has applications that have just been created.
  rehearsed: true
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report of this way to exceed `maxUpdate`.
rules: [max-update]
measured:
  limits/created-together: {2.12.3: 0 of 20, 3.1.9: 1 of 10, 3.3.6: 0 of 10, 3.4.3: 0 of 10, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
