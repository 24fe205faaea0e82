format: 2
title: An application whose source cannot be rendered shows as Healthy
severity: stuck
about: >
  An application's health starts as Healthy and is lowered by each of its resources. If the manifests have never been rendered,
  there are no resources to lower it. The application is Healthy with nothing deployed, and only its sync status Unknown and a
  ComparisonError say otherwise. Upstream calls this deliberate, as health describes live resources alone.
exposure:
  text: A new application has a wrong path or a chart that does not render, and a person or a parent goes by its health.
reports:
  - https://github.com/argoproj/argo-cd/issues/4558
  - https://github.com/argoproj/argo-cd/issues/10682
  - https://github.com/argoproj/argo-cd/issues/9745
  - https://github.com/argoproj/argo-cd/issues/22124
  - https://github.com/argoproj/argo-cd/issues/10088
standing: deliberate
evidence:
  text: A maintainer calls it intended, since health describes the live resources alone.
  links:
    - https://github.com/argoproj/argo-cd/issues/10682
instead: >
  Go by the sync status as well as the health: Unknown, with a ComparisonError, means that the source cannot be rendered.
rules: [expect]
measured:
  app-of-apps/child-path-missing: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1, 3.4.7: 1 of 1, 3.5.1: 1 of 1}
