title: Sync windows
link: https://argo-cd.readthedocs.io/en/stable/user-guide/sync_windows/
promises:
  - says: An active deny window blocks syncs
    fixture: windows/direct-operation
    swap: {"kind: deny": "kind: allow"}
  - says: One that is not active blocks nothing
    fixture: windows/inactive-deny
    swap: {"cron +3h": "cron -10m"}
  - says: An allow window blocks syncs outside itself, unless another is open
    fixture: windows/allow
    swap: {"cron +3h": "cron -10m"}
  - says: Deny beats allow
    fixture: windows/deny-beats-allow
    swap: {"kind: deny": "kind: allow"}
  - says: A window lasts for its `duration`
    fixture: windows/reach
    swap: {"duration: 110m": "duration: 3h"}
  - says: A window holds no application that it does not select
    fixture: windows/reach
    swap: {"[other-namespace]": '["*"]'}
  - says: A window selects by an application's name, with wildcards
    fixture: windows/selectors
    variant: application
    swap: {'"*-dev"': none}
  - says: It selects by namespace
    fixture: windows/selectors
    variant: namespace
    swap: {'"rc-*"': none}
  - says: It selects by a cluster's URL
    fixture: windows/selectors
    variant: cluster
    swap: {'cluster: "https://kubernetes.default.svc"': "cluster: none"}
  - says: It selects by a cluster's name
    fixture: windows/cluster-by-name
    variant: window-has-both
    swap: {'[in-cluster, "https://kubernetes.default.svc"]': "[none]"}
  - says: "`andOperator` asks for all selectors"
    fixture: windows/and-operator
    swap: {"andOperator: true": "andOperator: false"}
  - says: That goes for the cluster and the namespace too, if the window names any
    fixture: windows/and-selectors
    swap: {"[other-cluster]": '["*"]'}
  - says: "`timeZone` shifts the schedule"
    fixture: windows/time-zone
    swap: {"timeZone: Asia/Tokyo": "timeZone: UTC"}
  - says: "`manualSync` admits a person, and no automated sync"
    fixture: windows/direct-operation-manual-sync
    variant: person
    swap: {"manualSync: true": "manualSync: false"}
  - says: It does so only if every window in the way has it, deny or allow
    fixture: windows/person
    swap: {'["*-deny-last"]}': '["*-deny-last"], manualSync: true}', '["*-allow-mixed"]}': '["*-allow-mixed"], manualSync: true}'}
  - says: A window stops a sync that is running
    fixture: windows/closes-mid-sync
    swap: {"kind: deny": "kind: allow"}
  - says: Syncs go on once the window allows
    fixture: windows/closes-mid-rollout
    swap: {"{syncWindows: null}": "{description: edited}"}
  - says: With `syncOverrun` on every window in the way, a sync that began while it was allowed goes on
    fixture: windows/overrun
    swap: {"syncOverrun: true": "syncOverrun: false"}
  - says: A project inherits the windows and bans of a global project that selects it
    fixture: windows/global-project
    swap: {"{tier: guarded}": "{tier: other}"}
  - says: An allow window is closed by the clock of its own zone
    fixture: windows/reach
    swap: {"timeZone: Asia/Tokyo": "timeZone: UTC"}
  - says: A window that cannot be read blocks syncs
    fixture: windows/unreadable
    swap: {"a while": "1h"}
