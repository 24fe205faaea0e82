format: 2
title: An application that manages itself cannot be deleted with its resources
severity: stuck
about: >
  A cascading deletion waits while any of the application's resources is being deleted. It leaves the application itself out of
  what it deletes, but not out of what it waits for, so it deletes nothing and never ends.
exposure:
  text: An application's own manifest is among its resources, and it has the resources finalizer.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
basis: intent
rules: [termination]
measured:
  deletion/manages-itself: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
