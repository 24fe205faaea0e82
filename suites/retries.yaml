format: 1
about: Syncs that fail and are retried.
fixtures:
  - retries/*
