format: 2
title: A Job that has been suspended counts as Healthy as soon as it is resumed
severity: unsafe
about: >
  The health check of a Job takes any condition of the type `Suspended` to mean that the Job is no longer running. Kubernetes keeps
  that condition on a resumed Job, with the status `False`, so the Job is Healthy while its pods run. A hook then counts as
  succeeded, and the next phase or wave starts, whatever becomes of the Job.
exposure:
  text: A Job in a hook or a wave is suspended and then resumed, by a person or by a queue for batch work.
standing: unreported
evidence:
  text: A search of upstream's issues and pull requests found no report.
read:
  introduced: 2.6.0
  sources:
    - https://github.com/argoproj/gitops-engine/pull/484
    - https://github.com/argoproj/argo-cd/pull/11626
rules: [hooks]
measured:
  health/resumed-job: {2.12.3: 1 of 1, 3.1.9: 1 of 1, 3.3.6: 1 of 1, 3.4.3: 1 of 1}
