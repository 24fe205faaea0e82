format: 1
about: What one application destroys of another's.
fixtures:
  - collateral/*
