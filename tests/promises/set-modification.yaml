title: How a set modifies its applications
link: https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Controlling-Resource-Modification/
promises:
  - says: An edit of the template's spec reaches the applications
    fixture: sets/template-edited
    swap: {"      goTemplate: true": "      goTemplate: true\n      ignoreApplicationDifferences: [{jsonPointers: [/spec/source/path]}]"}
  - says: So does an edit of its labels and annotations
    fixture: sets/template-edited
    swap: {"      goTemplate: true": "      goTemplate: true\n      ignoreApplicationDifferences: [{jsonPointers: [/metadata/labels]}]"}
  - says: Helm's `valuesObject` is filled in, and a key that an edit removes is gone
    fixture: sets/helm-values
    swap: {"debug: null, size: large": "size: large"}
  - says: An edit of an application is undone, with no prompting
    fixture: sets/edits-reverted
    swap: {"      goTemplate: true": "      goTemplate: true\n      ignoreApplicationDifferences: [{jsonPointers: [/spec/revisionHistoryLimit]}]"}
  - says: "`preservedFields` keeps the annotations that it lists"
    fixture: sets/edits-reverted
    swap: {"annotations: [ticket], ": ""}
  - says: It keeps the labels that it lists
    fixture: sets/edits-reverted
    swap: {", labels: [shift]": ""}
  - says: The state of notifications is kept in any case
    fixture: sets/edits-reverted
    swap: {"added, notified.notifications": "added, other.notifications"}
  - says: "`ignoreApplicationDifferences` lets a person switch off auto-sync"
    fixture: sets/ignored-differences
    swap: {"        - jsonPointers: [/spec/syncPolicy]\n": ""}
  - says: A rule may use `jqPathExpressions`
    fixture: sets/ignored-differences
    swap: {"[.spec.source.targetRevision]": "[.spec.source.path]"}
  - says: A rule with a `name` holds for that application alone
    fixture: sets/ignored-differences
    swap: {'{name: "${id}-qa", jq': "{jq"}
  - says: An ignored edit does not disturb a rollout
    fixture: sets/ignored-differences-in-a-rollout
    swap: {"      ignoreApplicationDifferences: [{jsonPointers: [/spec/revisionHistoryLimit]}]\n": ""}
  - says: An ignored field in a list is overwritten when the rest of the list changes
    none: the docs give this as a limitation that may be lifted
  - says: "`templatePatch` is filled in for each element, and changes any field but the project"
    fixture: sets/template-patch
    swap: {"{{- if .auto}}": "{{- if .env}}"}
  - says: An element that the generator drops loses its application and its resources
    fixture: sets/git-files
    swap: {"      goTemplate: true": "      goTemplate: true\n      syncPolicy: {preserveResourcesOnDeletion: true}"}
  - says: Selectors count on the innermost generators of a matrix or a merge
    fixture: sets/nested-selectors
    swap: {"&old {matchLabels: {age: old}}": "&old {}"}
  - says: An element with an unknown project or cluster gets no application, and the others get theirs
    fixture: sets/bad-element
    swap: {'{env: lost, project: "${id}-absent"': '{env: lost, project: "${id}"'}
  - says: An element that turns invalid keeps its application
    fixture: sets/bad-element
    swap: {', {env: prod, project: "${id}-gone", cluster: in-cluster}': ""}
  - says: An element that cannot be rendered stops the set, which deletes nothing
    fixture: sets/bad-element
    swap: {"[*dev, {env: prod}]": "[*dev]"}
  - says: "`argocd appset create --dry-run` previews the applications"
    none: it asks the API server, and no controller acts
  - says: An element that repeats a name does not overwrite that application
    fixture: sets/bad-element
    swap: {'[*dev, {env: prod, project: "${id}-gone"': '[{env: prod, project: "${id}-gone"'}
  - says: An update keeps the finalizers of deletion hooks
    fixture: sets/hook-finalizers
    swap: {"hook: PreDelete": "hook: Skip"}
  - says: The controller's `global.preserved.annotations` are kept in every set
    fixture: controllers/controller-policy
    variant: overridden
    swap: {"preserved.annotations: ticket": "preserved.annotations: other"}
  - says: So are its `global.preserved.labels`
    fixture: controllers/controller-policy
    variant: overridden
    swap: {"preserved.labels: shift": "preserved.labels: other"}
  - says: With `--dryrun`, the controller changes no application
    none: a fixture cannot set that option
