format: 1
about: Sync options, on applications and on resources.
fixtures:
  - options/*
