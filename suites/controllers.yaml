format: 1
about: The controllers' options, such as the source hydrator, other namespaces, the sync timeout and the sets' policies.
fixtures:
  - controllers/*
