format: 2
title: A step is held on purpose
severity: stuck
about: A sample of the keys that format 2 adds.
exposure:
  text: A set has two steps.
reports: [https://example.com/report]
standing: deliberate
evidence:
  text: A maintainer says so.
  links: [https://example.com/answer]
instead: Sync it yourself.
basis: intent
read:
  fixed: [3.4.5, 3.5.0, 3.7.0]
  returned: [3.4.8, 3.5.2, 3.6.0]
  merged: [3.6.4]
rules: [progress]
measured:
  area/stall: {3.4.3: 1 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
