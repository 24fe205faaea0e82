format: 2
title: A post selector cannot see a generator's values when the set uses Go templates
severity: unsafe
about: >
  To apply a post selector, the controller flattens the parameters into dotted keys. With `goTemplate: true`, a generator's `values`
  and a cluster's labels and annotations are maps of strings, which the flattening does not descend into. A key such as `values.env`
  is therefore absent. `NotIn` lets everything through, so the set makes applications that it should leave out, and `In` matches
  nothing.
exposure:
  text: >
    A set has `goTemplate: true` and a post selector on a key under `values`, `metadata.labels` or `metadata.annotations`.
reports:
  - https://github.com/argoproj/argo-cd/issues/26719
  - https://github.com/argoproj/argo-cd/pull/26717
standing: acknowledged
evidence:
  text: A fix was merged for it.
  links:
    - https://github.com/argoproj/argo-cd/pull/26717
workaround:
  text: Select on the parameter that the value is made from, such as `path.basename`, instead of a key under `values`.
  fixture: workarounds/post-selector-ignores-values
read:
  fixed: [3.4.0]
  sources:
    - https://github.com/argoproj/argo-cd/pull/26717
rules: [expect]
measured:
  selectors/post-selector-on-values: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 0 of 1, 3.4.7: 0 of 1, 3.5.1: 0 of 1}
