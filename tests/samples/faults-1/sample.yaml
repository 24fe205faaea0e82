format: 1
title: A step is held for no reason
severity: stuck
about: >
  A sample of the format,
  with every key.
exposure:
  text: A set has two steps.
  needs: [two-steps]
  variant: slow
  rehearsed: true
reports:
  - https://example.com/report
workaround:
  text: Go faster.
  fixture: area/race
  variant: fast
# The fix was not picked for 3.4.
read:
  introduced: 3.2.0
  fixed: [3.3.9, 3.5.0]
  sources: [https://example.com/fix]
rules: [progress]
measured:
  area/stall: {3.1.9: 0 of 3, 3.3.6: 3 of 3, 3.4.3: 3 of 3}
  area/race (slow): {3.3.6: 7 of 10, 3.4.3: 2 of 2}
