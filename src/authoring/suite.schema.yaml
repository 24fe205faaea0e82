$schema: http://json-schema.org/draft-07/schema#
title: rollcheck suite
type: object
required: [format, about, fixtures]
additionalProperties: false
patternProperties: {"^x-": {description: "Ignored: a place for anchors."}}
properties:
  format: {enum: [1, "1"]}
  about: {description: What these fixtures have in common., type: string}
  fixtures:
    description: Bundled names, globs over them, and paths from this file.
    type: [array, string]
    minItems: 1
    items: {type: string}
