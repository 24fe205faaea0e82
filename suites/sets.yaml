format: 1
about: How a set makes and modifies its applications, and generators that change during a rollout.
fixtures:
  - sets/*
