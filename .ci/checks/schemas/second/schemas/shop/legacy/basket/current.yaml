title: shop/legacy/basket
description: |
  Overrides, definitions and texts that YAML could misread.

    An indented line: with a colon # and no comment
$id: /shop/legacy/basket/1.0.0
$schema: 'https://json-schema.org/draft-07/schema#'
type: object
definitions:
  price: {type: number, minimum: 0.5}
allOf:
  - $ref: /fragment/shop/visit/1.0.0
  - required: [event]
    properties:
      event:
        type: object
        properties:
          totalPrice: {$ref: '#/definitions/price', description: " Starts with a space, and is long enough to be folded over more than a single line of the file.\n\n"}
          startedMs: {type: integer, maximum: 9223372036854775807}
          answer: {type: string, enum: [yes, no, 'null', '1e3', '0x1F', '010', '1_000', '12:30:00', '2026-10-21', '~', '', '=', '<<', 'Grüße 🛒']}
          firstVisit: {$ref: /fragment/shop/visit/1.0.0, required: [shop]}
          requestId: {$ref: '/fragment/common/2.0.0#/properties/meta/properties/request_id'}
          code:
            allOf:
              - {type: string, maxLength: 9, pattern: '^[a-z]', enum: [b, a, c]}
              - {maxLength: 4, pattern: '\w$', enum: [a, b], not: {const: c}}
          size:
            type: integer
            allOf:
              - {multipleOf: 4, anyOf: [{minimum: 0}, {maximum: -9}]}
              - {multipleOf: 6, anyOf: [{minimum: 5}, {const: 0}]}
examples:
  - $schema: {$ref: '#/$id'}
    dt: '2026-10-21T09:00:00Z'
    meta: {stream: baskets}
    shop: the corner shop
    event: {totalPrice: 2.50, answer: no}
