title: shop/plain
description: One of each kind of value that an example is made up for.
$id: /shop/plain/1.0.0
$schema: https://json-schema.org/draft-07/schema#
type: object
properties:
  $schema: {type: string}
  short: {type: string, maxLength: 10}
  exact: {type: string, minLength: 20, maxLength: 20}
  given: {type: string, default: usual}
  fixed: {type: integer, const: 3}
  level: {type: integer, enum: [-1, 2, 3]}
  day: {type: string, enum: [mo, tu, we, th, fr, sa, su]}
  share: {type: number, minimum: 0, maximum: 1}
  amount: {type: number}
  stars: {type: integer, minimum: 1, maximum: 50}
  flags: {type: array, maxItems: 3, items: {type: boolean}}
  pair: {type: array, minItems: 2, items: {type: string}}
  labels: {type: object, additionalProperties: {type: integer, minimum: 0}}
