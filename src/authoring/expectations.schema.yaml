$schema: http://json-schema.org/draft-07/schema#
title: rollcheck expectations
type: object
required: [format, versions]
additionalProperties: false
patternProperties: {"^x-": {description: "Ignored: a place for anchors."}}
properties:
  format: {enum: [1, "1"]}
  versions: {$ref: "#/definitions/versions"}
  fixtures:
    description: The known violations of each fixture. Whatever is not listed is expected to pass.
    type: [object, "null"]
    additionalProperties:
      anyOf: [{type: [array, "null"], items: {$ref: "#/definitions/known"}}, {$ref: "#/definitions/known"}]
definitions:
  versions:
    description: Argo CD versions, such as 3.4.3.
    type: [array, string]
    minItems: 1
    items: {type: [string, integer]}
  known:
    type: object
    required: [versions, rule]
    additionalProperties: false
    properties:
      versions: {$ref: "#/definitions/versions"}
      variant: {description: "Without it, every variant.", type: [string, integer]}
      rule: {enum: [order, max-update, progress, window, unmatched, prune, waves, termination, expect]}
      application: {description: "A short name. Without it, any application.", type: [string, integer]}
      report: {description: A link to the public report., type: string}
      when: {description: "`sometimes` marks a race, and accepts a pass too.", enum: [always, sometimes]}
