format: 1
about: Destinations other than Argo CD's own cluster.
fixtures:
  - clusters/*
