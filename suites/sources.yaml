format: 1
about: Helm, Kustomize, several sources, and files that applications share.
fixtures:
  - sources/*
