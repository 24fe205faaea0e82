$schema: http://json-schema.org/draft-07/schema#
title: rollcheck fixture
type: object
required: [format, about, basis, manifests, steps]
additionalProperties: false
patternProperties: {"^x-": {description: "Ignored: a place for anchors."}}

x-variable: &variable {$ref: "#/definitions/variable"}
x-names: &names {type: [string, array], items: {type: string}}
x-flag: &flag {anyOf: [{type: boolean}, {enum: ["true", "false"]}, *variable]}
x-integer: &integer {type: [integer, string]}
x-controller: &controller {anyOf: [{enum: [application-controller, applicationset-controller]}, *variable]}
x-condition: &condition {anyOf: [{$ref: "#/definitions/condition"}, *variable]}
x-manifests: &manifests
  anyOf:
    - {type: array, items: {anyOf: [{$ref: "#/definitions/manifest"}, *variable]}}
    - {$ref: "#/definitions/manifest"}
    - *variable
x-files: &files
  description: Paths, which may have braces, and for each its text or a stock object.
  type: [object, string, "null"]
  additionalProperties: {anyOf: [{type: string}, {$ref: "#/definitions/stock"}]}

properties:
  format: {enum: [1, "1"]}
  about: {description: "What happens, and what is right.", type: string}
  basis:
    description: "`documented` if Argo CD's docs promise it, `intent` if a report or a reason asks for it."
    enum: [documented, intent]
  links: {<<: *names, description: Documentation pages and public reports.}
  workaround: {description: What users can do about the fault., type: string}
  subject:
    description: What is put to the test. Only a rollout plays under the reference controller.
    anyOf: [{enum: [rollout, application-controller, cli, deletion]}, *variable]
  needs:
    type: [object, string]
    additionalProperties: false
    properties:
      ownCluster: {<<: *flag, description: No other fixture may share the cluster.}
      realPods: {<<: *flag, description: A kubelet must run its pods.}
      argocd: {description: "The oldest version, in quotes.", type: [string, integer]}
  settings: {description: Keys of argocd-cm to set while the scenario plays., type: [object, string]}
  variants:
    description: "Each is played on its own, with its values for ${var.NAME}."
    type: object
    additionalProperties: {type: [object, "null"]}
  files: *files
  manifests: {<<: *manifests, description: The objects that `start` applies.}
  steps:
    description: At least one is a `wait`.
    type: [array, string]
    items: {anyOf: [{enum: [start, settle, refresh]}, {$ref: "#/definitions/step"}, *variable]}

definitions:
  variable: {type: string, pattern: "\\$\\{var\\."}
  manifest:
    type: object
    required: [kind]
    properties:
      apiVersion: {type: string, examples: [argoproj.io/v1alpha1]}
      kind: {type: string, examples: [ApplicationSet, Application, AppProject]}
      metadata: {type: [object, string]}
  stock:
    type: object
    required: [stock]
    additionalProperties: false
    properties:
      stock: {anyOf: [{enum: [Deployment, ConfigMap, Job, Pod]}, *variable]}
      name: {description: "By default from the path: dev/web.yaml gives dev-web.", type: string}
      version: {description: By default the commit's name., type: [string, integer]}
      annotations: {type: [object, string]}
      hook: {type: string, examples: [PreSync, Sync, PostSync, SyncFail, PreDelete, PostDelete, Skip]}
      wave: *integer
  step:
    type: object
    minProperties: 1
    maxProperties: 2
    additionalProperties: false
    properties:
      start: {description: Applies `manifests`. Comes first unless it is listed., type: "null"}
      commit:
        description: Commits, and tells Argo CD.
        type: [object, string]
        required: [name]
        additionalProperties: false
        properties:
          name: {description: Also its tag. The first commit is A., type: [string, integer]}
          files: *files
          remove: {<<: *names, description: Files and directories.}
          refresh: {<<: *flag, description: "With false, Argo CD is not told."}
      apply: {<<: *manifests, description: Applies more objects.}
      patch:
        description: A JSON merge patch.
        type: [object, string]
        required: [object, merge]
        additionalProperties: false
        properties:
          object: {<<: *names, description: Kind/name}
          merge: {type: [object, string]}
      delete: {<<: *names, description: "Deletes Kind/name, and does not wait."}
      refresh: {description: "Refreshes these applications, in this order.", type: [string, array, "null"]}
      hold: {<<: *names, description: These workloads' pods stay unready.}
      release: {<<: *names, description: "These workloads' pods become ready, or succeed."}
      fail: {<<: *names, description: These workloads fail.}
      pause: *controller
      resume: *controller
      restart: *controller
      argocd:
        description: Runs the argocd CLI.
        type: [object, string]
        required: [args]
        additionalProperties: false
        properties:
          args: {type: [array, string]}
          exit: {<<: *integer, description: Any other exit code is a violation.}
      wait: {<<: *condition, description: A state that the scenario must reach.}
      nudge: {<<: *flag, description: "Beside `wait`. With false, Argo CD is not refreshed meanwhile."}
      settle: {description: Runs barrier rounds until nothing moves., type: "null"}
      expect: {<<: *condition, description: "Settles, then reads. If unmet, it is a violation."}
  condition:
    description: Applications by their short names, and other objects as Kind/name.
    type: object
    minProperties: 1
    patternProperties:
      "/":
        type: [object, string]
        additionalProperties: false
        properties: {exists: *flag}
        patternProperties: {"^\\$": {$ref: "#/definitions/want"}}
    additionalProperties: {$ref: "#/definitions/application"}
  application:
    type: [object, string]
    additionalProperties: false
    patternProperties: {"^\\$\\{var\\.": {$ref: "#/definitions/want"}}
    properties:
      exists: {$ref: "#/definitions/truth"}
      sync: {anyOf: [{enum: [Synced, OutOfSync, Unknown]}, &other {$ref: "#/definitions/other"}]}
      health: {anyOf: [{enum: [Healthy, Progressing, Degraded, Suspended, Missing, Unknown]}, *other]}
      syncing: {description: Whether it has an operation., allOf: [&truth {$ref: "#/definitions/truth"}]}
      lastSync: {anyOf: [{enum: [Succeeded, Failed, Error, none]}, *other]}
      applied: {description: "The commit that it last applied, or none.", allOf: [&want {$ref: "#/definitions/want"}]}
      compared: {description: "The commit that it was last compared against, or none.", allOf: [*want]}
      done: {description: Whether the reference counts it as done with the newest change., allOf: [*truth]}
      claim: {anyOf: [{enum: [Waiting, Pending, Progressing, Healthy, none]}, *other]}
      messages: {description: "Its conditions and its operation's messages, as one text.", allOf: [*want]}
      syncs: {description: How many syncs of the newest change were asked for., allOf: [*want]}
      hookRuns: {description: How many hooks those syncs made., allOf: [*want]}
      claimFlips: {description: How often its claim has changed since anything last moved., allOf: [*want]}
  truth: {anyOf: [*flag, *other]}
  want: {anyOf: [{type: [string, number, boolean, "null"]}, *other]}
  other:
    anyOf:
      - {description: Any of these., type: array, minItems: 1}
      - {type: object, minProperties: 1, maxProperties: 1, additionalProperties: false, properties: {not: {}, contains: {}}}
      - *variable
