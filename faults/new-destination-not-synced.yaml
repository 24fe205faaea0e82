format: 2
title: Auto-sync does not follow an application to a new destination
severity: stuck
about: >
  Auto-sync makes one attempt for each commit and source, and does not look at the destination. An application that is pointed at
  another cluster or namespace therefore stays OutOfSync and Missing there until the next commit.
exposure:
  text: An automated application has no `selfHeal`, and nothing but its destination changes.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
basis: intent
workaround:
  text: Turn on `selfHeal`, or sync the application once by hand.
  fixture: clusters/destination-moved
  variant: self-heal
rules: [progress]
measured:
  clusters/destination-moved (plain): {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
