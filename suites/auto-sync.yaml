format: 1
about: Automated sync, self-heal and sync options.
fixtures:
  - auto-sync/*
