title: Automated sync
link: https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/
promises:
  - says: A change that leaves an application OutOfSync is synced
    fixture: auto-sync/switched-on
    swap: {"--sync-policy, automated": "--sync-policy, none"}
  - says: Nothing is synced without the policy
    fixture: auto-sync/switched-on
    swap: {"{retry: {limit: 0}}": "{automated: {}}"}
  - says: "`enabled: false` turns it off, whatever else is set"
    fixture: auto-sync/enabled
    swap: {"enabled: false,": "enabled: true,"}
  - says: Resources are pruned with `prune`
    fixture: auto-sync/prune
    swap: {"{prune: true}": "{}"}
  - says: Without it they stay, and a mere removal starts no sync
    fixture: auto-sync/prune
    swap: {"{automated: {}}": "{automated: {prune: true}}", "{prune: false}": "{prune: true}"}
  - says: A person's sync prunes if it is asked to
    fixture: prune/required
    swap: {", --prune]": "]"}
  - says: An application is emptied with `allowEmpty`
    fixture: auto-sync/empty
    variant: allowed
    swap: {"allows: true": "allows: false"}
  - says: Without it, the last resource stays
    fixture: auto-sync/empty
    variant: refused
    swap: {"allows: false": "allows: true"}
  - says: Drift is repaired with `selfHeal`
    fixture: auto-sync/self-heal
    variant: enabled
    swap: {"heals: true": "heals: false"}
  - says: Without it, drift stays
    fixture: auto-sync/self-heal
    variant: disabled
    swap: {"heals: false": "heals: true"}
  - says: Self-heal makes a deleted resource again, even with `IgnoreExtraneous`, and syncs nothing else
    fixture: auto-sync/self-heal-scope
    swap: {"selfHeal: true": "selfHeal: false"}
  - says: Self-heal waits a while between attempts
    none: the rules bound that wait only from above, since its length differs from release to release
  - says: An application that is Synced, or cannot be compared, is not synced
    fixture: auto-sync/only-when-out-of-sync
    swap: {"same/README: Not a manifest.": "same/new.yaml: {stock: ConfigMap}"}
  - says: There is one attempt for each commit and set of parameters, with one source or several
    fixture: auto-sync/changed-source
    swap: {"{automated: {}}": "{automated: {selfHeal: true}}"}
  - says: A sync that failed is not repeated, and is reported until a commit mends it
    fixture: auto-sync/failed-then-fixed
    swap: {"not a key": "a-key"}
  - says: A failed sync is retried `limit` times
    fixture: retries/limit
    swap: {"limit: 2,": "limit: 3,"}
  - says: A limit of -1 has no end
    fixture: retries/never-succeeds
    variant: endless
    swap: {"limit: -1": "limit: 1"}
  - says: "`duration` and `factor` set the back-off"
    fixture: retries/backoff
    swap: {"factor: 1000": "factor: 1"}
  - says: "`maxDuration` caps it"
    fixture: retries/backoff
    swap: {"maxDuration: 3s": "maxDuration: 1h"}
  - says: Auto-sync has five retries by default, and a terminated sync has none
    fixture: retries/terminated
    swap: {"{automated: {}}": "{automated: {}, retry: {limit: 4}}"}
  - says: With `retry.refresh`, a retry takes the newest revision of the source that it began with
    fixture: retries/refresh-keeps-source
    swap: {'B, files: {"{web,many}/config.yaml"': 'B, files: {"{web,many}/config.yaml": {stock: ConfigMap, version: A}, "other/config.yaml"'}
  - says: A rollback is refused while auto-sync is on, and works once it is off
    fixture: auto-sync/rollback
    swap: {"{syncPolicy: null}": "{syncPolicy: {automated: {prune: true}}}"}
  - says: Nothing is applied of an application that its project refuses
    fixture: auto-sync/project-refuses
    swap: {"kind: ServiceAccount}]": "kind: Secret}]"}
  - says: Of two sources that declare a resource, the later counts
    fixture: sources/later-source-wins
    swap: {"path: second}": "path: first}"}
  - says: Git is polled every three minutes
    none: barrier rounds stand in for the timer
  - says: A project admits only the kinds on its allow lists
    fixture: auto-sync/project-lists
    swap: {"{group: apps, kind: \"*\"}": "{group: \"\", kind: \"*\"}"}
  - says: Its deny list overrides its allow list
    fixture: auto-sync/project-lists
    swap: {"\"*\", kind: ClusterRoleBinding}": "\"*\", kind: Node}"}
  - says: It refuses a repository or a cluster that it excludes with `!`
    fixture: auto-sync/project-lists
    swap: {"\"!${repo}\"": "\"${repo}\"", "\"!https:": "\"https:"}
  - says: With `permitOnlyProjectScopedClusters`, it refuses a cluster that it does not own
    fixture: auto-sync/project-lists
    swap: {"ScopedClusters: true": "ScopedClusters: false"}
  - says: A sync of what cannot be rendered prunes nothing, and its error is retried
    fixture: auto-sync/only-when-out-of-sync
    swap: {"limit: 1,": "limit: 0,"}
  - says: A back-off with no unit is in seconds
    fixture: retries/backoff
    swap: {"\"1800\"": "1800ms"}
