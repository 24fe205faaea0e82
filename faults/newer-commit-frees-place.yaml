format: 2
title: A newer commit lets more applications update at once than maxUpdate allows
severity: unsafe
about: >
  Only Pending and Progressing applications count towards `maxUpdate`. A newer commit sends an application back to Waiting even
  though its pods are still coming up with the commit before. Its place is free from then on, and the set can give it to another
  application of the step, so both are unavailable at once.
exposure:
  text: A step's `maxUpdate` is below its number of applications, and a commit lands while one of them is still Progressing.
  rehearsed: true
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report of this way to exceed `maxUpdate`.
read:
  introduced: 2.6.0
  sources:
    - https://github.com/argoproj/argo-cd/pull/10048
rules: [max-update]
measured:
  limits/commit-while-progressing (changes-both): {3.3.6: 3 of 3, 3.4.3: 10 of 10, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
  limits/commit-while-progressing (changes-the-other): {2.12.3: 0 of 3, 3.1.9: 3 of 3, 3.3.6: 0 of 3, 3.4.3: 0 of 3, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
