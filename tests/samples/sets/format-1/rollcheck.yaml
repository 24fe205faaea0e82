format: 1
files: [apps.yaml]
argocd: ["3.4.3"]
ignore:
  - no-rollout
  - {code: known-fault, fault: automated-spins-status, file: apps.yaml}
