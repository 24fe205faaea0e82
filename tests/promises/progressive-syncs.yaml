title: Progressive syncs
link: https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Progressive-Syncs/
promises:
  - says: A step waits until the earlier ones are healthy
    fixture: rollout/in-order
    mutant: ignores-health
  - says: A step waits only if the type is RollingSync
    fixture: rollout/in-order
    swap: {"type: RollingSync": "type: AllAtOnce"}
  - says: It waits for every application of those steps
    fixture: rollout/whole-step
    mutant: one-healthy-is-enough
  - says: It waits for a step on another cluster
    fixture: clusters/in-order
    mutant: ignores-health
  - says: It waits for every earlier step, even if the one just before has nothing to do
    fixture: change/skips-a-step
    mutant: skips-the-gate
  - says: A Degraded application holds the next step
    fixture: health/degraded
    mutant: takes-degraded-for-done
  - says: So does one that is Healthy and still OutOfSync
    fixture: prune/surplus-holds
    mutant: excuses-every-surplus
  - says: So does one whose hook has failed
    fixture: hooks/post-sync-fails
    mutant: ignores-a-failed-hook
  - says: The next step then starts, with no prompting
    fixture: rollout/in-order
    mutant: wakes-only-when-refreshed
  - says: With no `maxUpdate`, a step's applications start together
    fixture: rollout/whole-step
    swap: {"values: [dev]}]": "values: [dev]}]\n              maxUpdate: 1"}
  - says: A step that selects nothing is passed over
    fixture: selectors/empty-step
    mutant: stops-at-an-empty-step
  - says: Each new commit goes through the steps again
    fixture: change/third-rollout
    mutant: sticks-on-an-old-revision
  - says: So does an edit of the template
    fixture: change/template-only
    mutant: ignores-the-template
  - says: So does drift, since syncs are set off by OutOfSync applications
    fixture: change/drift
    variant: plain
    mutant: ignores-drift
  - says: A commit that leaves an application in sync applies nothing
    fixture: change/touches-nothing
    swap: {"{README.md: Nothing deploys this.}": "{dev/config.yaml: {stock: ConfigMap}}"}
  - says: With AllAtOnce, no application waits for another
    fixture: rollout/all-at-once
    swap:
      "strategy: {type: AllAtOnce}": >-
        strategy: {type: RollingSync, rollingSync: {steps: [{matchExpressions: [{key: env, operator: In, values: [dev]}]},
        {matchExpressions: [{key: env, operator: In, values: [prod]}]}]}}
      "syncPolicy: {automated: {}}": ""
  - says: All of a step's expressions must match
    fixture: selectors/several-expressions
    mutant: ors-expressions
  - says: "`In` matches any of its values"
    fixture: selectors/in
    swap: {"values: [dev, qa]": "values: [dev]"}
  - says: "`In` does not match an application without the label"
    fixture: selectors/unmatched
    swap: {"operator: In, values: [prod]": "operator: NotIn, values: [dev, other]"}
  - says: "`NotIn` does match one"
    fixture: selectors/not-in
    mutant: not-in-needs-the-label
  - says: "`NotIn` beats `In`"
    fixture: selectors/not-in-beats-in
    swap: {", {key: env, operator: NotIn, values: [prod]}": ""}
  - says: An application that two steps select goes with the first
    fixture: selectors/two-steps
    mutant: last-step-wins
  - says: An application in no step waits for a person
    fixture: selectors/unmatched
    mutant: syncs-unmatched-applications
  - says: An empty list of steps syncs nothing
    fixture: rollout/empty-steps
    swap: {"{steps: []}": "{steps: [{matchExpressions: []}]}"}
  - says: No more applications are updated at once than `maxUpdate`
    fixture: limits/number
    mutant: max-update-off-by-one
  - says: Nor fewer
    fixture: limits/number
    mutant: max-update-one-short
  - says: The limit holds for applications that are created together
    fixture: limits/created-together
    mutant: max-update-off-by-one
  - says: A percentage is rounded down
    fixture: limits/percentage
    variant: half
    mutant: rounds-percentages-up
  - says: A percentage above 0% gives at least 1
    fixture: limits/percentage
    variant: tenth
    mutant: max-update-one-short
  - says: A percentage is of the step's own applications
    fixture: limits/percentage-of-a-later-step
    mutant: percentage-of-the-whole-set
  - says: "`maxUpdate: 0` waits for a person"
    fixture: limits/manual-gate
    mutant: opens-manual-gates
  - says: So does `0%`
    fixture: limits/zero-percent
    mutant: opens-manual-gates
  - says: Auto-sync is turned off in the applications
    fixture: rollout/automated-is-off
    swap: {"type: RollingSync": "type: AllAtOnce"}
  - says: A rollout's sync respects windows
    fixture: windows/deny
    mutant: writes-past-a-window
  - says: It has the application's retry settings
    fixture: rollout/retry-succeeds
    swap: {"{retry: {limit: 10, backoff: {duration: 2s, factor: 1}}}": "{retry: {limit: 2, backoff: {duration: 2s, factor: 1}}}"}
  - says: Without any, it is retried five times
    fixture: rollout/status
    swap: {"          project: ${id}": "          project: ${id}\n          syncPolicy: {retry: {limit: 4}}"}
  - says: It has the application's sync options
    fixture: rollout/sync-options
    swap: {"syncOptions: [CreateNamespace=true], ": ""}
  - says: It prunes if the template's auto-sync would
    fixture: prune/rollout-prunes
    swap: {"dev/old.yaml: {stock: ConfigMap}": "dev/old.yaml: {stock: ConfigMap, annotations: {argocd.argoproj.io/sync-options: Prune=false, argocd.argoproj.io/compare-options: IgnoreExtraneous}}"}
  - says: It prunes only then
    fixture: prune/surplus-holds
    mutant: always-prunes
  - says: The set's status gives each application's step and state, and the step at hand
    fixture: rollout/status
    swap: {"          steps:\n": "          steps:\n            - matchExpressions: [{key: env, operator: In, values: [lab]}]\n"}
  - says: That status goes with the strategy
    fixture: rollout/status
    swap: {"{strategy: null}": "{strategy: {deletionOrder: AllAtOnce}}"}
  - says: A step waits for an application that a cluster generator adds mid-rollout
    fixture: sets/cluster-generator
    mutant: one-healthy-is-enough
  - says: It waits for one that a matrix adds
    fixture: sets/matrix-generator
    mutant: one-healthy-is-enough
  - says: It waits for one that a merge moves to an earlier step
    fixture: sets/merge-generator
    mutant: one-healthy-is-enough
  - says: By default, a set's applications are deleted together
    fixture: deletion/all-at-once
    swap: {"type: RollingSync": "type: RollingSync\n        deletionOrder: Reverse"}
  - says: "With `deletionOrder: Reverse`, the set gets a finalizer and deletes later steps first"
    fixture: deletion/reverse
    swap: {"        deletionOrder: Reverse\n": ""}
  - says: After two minutes, a reverse deletion checks its cache against the API server
    none: a run does not wait that long for a cache that is behind
  - says: An application with an invalid spec goes from Pending to Progressing
    none: both states hold the step and count against its limit, so no sync differs
  - says: An application that a commit leaves in sync still holds the next step until it is healthy
    fixture: change/later-step-while-unhealthy
    mutant: ignores-health
  - says: An application that cannot be made holds the next step
    none: the rule `progress` does not count an application that was never made as holding a step
  - says: The step at hand is the first in which any application is not healthy
    fixture: rollout/status
    swap: {"values: [dev, docs]": "values: [docs]", "values: [prod]": "values: [dev, prod]"}
  - says: A window that closes mid-rollout stops the later steps
    fixture: windows/closes-mid-rollout
    mutant: writes-past-a-window
  - says: A step waits for an earlier application that cannot be made
    fixture: rollout/unmade-application-holds
    swap: {"${id}-absent": "${id}"}
