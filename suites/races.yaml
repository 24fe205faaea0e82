format: 1
about: Controllers whose caches are behind.
fixtures:
  - races/*
