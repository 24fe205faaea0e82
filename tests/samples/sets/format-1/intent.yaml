format: 1
intent:
  - dev before staging before prod
  - prod is manual
  - at most two sites at a time
