title: Controllers' options, outages, claims and addresses
link: https://argo-cd.readthedocs.io/en/stable/operator-manual/argocd-cmd-params-cm-yaml/
promises:
  - says: The hydrator pushes each dry commit to the sync branch, if it is enabled
    fixture: controllers/hydrator
    swap: {"hydrator.enabled: true": "hydrator.enabled: false"}
  - says: With `hydrateTo`, nothing reaches the sync branch
    fixture: controllers/hydrator
    swap: {"        hydrateTo: {targetBranch: env/staged-next}\n": ""}
  - says: A dry source is rendered with its Helm options
    fixture: controllers/hydrator-tools
    swap: {", helm: {parameters: [{name: colour, value: green}]}": ""}
  - says: A dry source is rendered with its Kustomize options
    fixture: controllers/hydrator-tools
    swap: {", kustomize: {commonLabels: {colour: blue}}": ""}
  - says: A dry source is rendered with its directory options
    fixture: controllers/hydrator-tools
    swap: {"recurse: true": "recurse: false"}
  - says: A dry source that the project does not admit is not hydrated
    fixture: controllers/hydrator-tools
    swap: {"https://elsewhere.invalid/*": "*"}
  - says: A dry commit that changes no manifest makes no hydrated commit
    fixture: controllers/hydrator-tools
    swap: {"plain/NOTES.md: Nothing here is a manifest.": "plain/config.yaml: {stock: ConfigMap}"}
  - says: The hydrator pushes with a repository's write credentials, and renders with plugins
    none: the local backend has neither a git server that asks for a login nor plugins
  - says: An application is reconciled in a namespace that `application.namespaces` matches, and in no other
    fixture: controllers/any-namespace
    swap: {"application.namespaces: ${id}-team-*": "application.namespaces: ${id}-*"}
  - says: An application in another namespace needs a project whose `sourceNamespaces` has it
    fixture: controllers/any-namespace
    swap: {'sourceNamespaces: ["${id}-team-a",': 'sourceNamespaces: ["${id}-team-*",'}
  - says: A set is reconciled in a namespace that `applicationsetcontroller.namespaces` matches
    fixture: controllers/any-namespace
    swap: {"applicationsetcontroller.namespaces: ${id}-team-a": "applicationsetcontroller.namespaces: ${id}-team-b"}
  - says: An application in another namespace self-heals only if it is told to
    fixture: controllers/any-namespace
    swap: {"selfHeal: true": "selfHeal: false"}
  - says: Applications of one name in two namespaces do not clash
    none: a history tells applications apart only by name
  - says: A sync is ended once `controller.sync.timeout.seconds` have passed
    fixture: controllers/sync-timeout
    swap: {"timeout.seconds: 6": "timeout.seconds: 0"}
  - says: A set with `create-only` does not update its applications
    fixture: controllers/set-policies
    swap: {"applicationsSync: create-only": "applicationsSync: create-update"}
  - says: A set with `create-update` updates its applications, and deletes none
    fixture: controllers/set-policies
    swap: {"applicationsSync: create-update": "applicationsSync: sync"}
  - says: A set with `create-delete` deletes applications, and updates none
    fixture: controllers/set-policies
    swap: {"applicationsSync: create-delete": "applicationsSync: sync"}
  - says: A set that may not delete leaves its applications when it is deleted, if it has the finalizer
    fixture: controllers/set-policies
    swap: {'"${id}-only", finalizers: *finalizers': '"${id}-only"'}
  - says: The controller's policy binds every set, whatever the set's own is
    fixture: controllers/controller-policy
    variant: binding
    swap: {"override: null": "override: true"}
  - says: With overrides allowed, the controller's policy still binds a set that states none
    fixture: controllers/controller-policy
    variant: overridden
    swap: {"policy: create-only": "policy: sync"}
  - says: With overrides allowed, a set's own policy counts
    fixture: controllers/controller-policy
    variant: overridden
    swap: {"override: true": "override: false"}
  - says: The API server restarts gracefully when its settings change
    none: it bears on no sync, and no step probes the server
  - says: A later step waits through an outage of git
    fixture: sources/git-outage-mid-rollout
    mutant: ignores-health
  - says: An outage of git prunes nothing and deletes no application, and a commit from that time is synced after it
    fixture: sources/git-outage-prunes-nothing
    swap: {"  - gitUp\n": ""}
  - says: A claim is healthy only once it is bound
    fixture: health/claim-and-addresses-hold-waves
    swap: {"hold: [claim, ": "hold: ["}
  - says: A claim that has lost its volume is degraded
    fixture: health/claim-and-addresses-hold-waves
    swap: {"fail: lost": "hold: lost"}
  - says: A Service of the type LoadBalancer is healthy only once it has an address
    fixture: health/claim-and-addresses-hold-waves
    swap: {"hold: [claim, balancer, ": "hold: [claim, "}
  - says: An Ingress is healthy only once it has an address
    fixture: health/claim-and-addresses-hold-waves
    swap: {"hold: [claim, balancer, ingress]": "hold: [claim, balancer]"}
  - says: A step waits for an earlier one's load balancer
    fixture: health/address-holds-step
    mutant: ignores-health
