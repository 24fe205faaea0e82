format: 2
title: Applications in no step raise the first step's percentage limit
severity: unsafe
about: >
  The set totals each step's applications by looking their names up in a map of step indexes. An application that no step selects is
  not in the map, so the lookup gives zero and it is counted in the first step. A `maxUpdate` percentage is then taken of too large
  a total, and more of that step's applications sync at once than it allows.
exposure:
  text: The first step's `maxUpdate` is a percentage, and the set has applications that no step selects.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
workaround:
  text: >
    Write the first step's `maxUpdate` as a count, such as `maxUpdate: 1`.
  fixture: workarounds/unmatched-raise-percentage
read:
  introduced: 2.6.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
rules: [max-update]
measured:
  limits/percentage-and-unmatched: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
