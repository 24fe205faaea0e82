format: 1
about: The workarounds that the register of faults names.
fixtures:
  - workarounds/*
