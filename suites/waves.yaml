format: 1
about: The order of waves and kinds within one sync, and what stops it.
fixtures:
  - waves/*
